package netops

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
)

// NamedSends returns the running game's sends whose method is known.
func (g *Game) NamedSends() []*Send {
	return lists.Filter(g.Sends(), func(send *Send) bool { return send.Method != "" && !flow.IsTestOrEditorCode(send.Func) })
}

// AlwaysReliable reports whether the game only uses WebSocket, which ignores transfer modes and channels.
func (g *Game) AlwaysReliable() bool { return !g.MayLose("unreliable") }

// OrderedAsReliable returns the name of a transport of the game that sends `unreliable_ordered` reliably, or "".
func (g *Game) OrderedAsReliable() string {
	if index := slices.IndexFunc(g.Endpoints(), (*Endpoint).orderedIsReliable); index >= 0 {
		return g.Endpoints()[index].Transport
	}
	return ""
}

func (e *Endpoint) orderedIsReliable() bool { return e.Service != nil && e.Service.OrderedIsReliable }

// MayLose reports whether any of the game's transports can lose a packet of a transfer mode.
func (g *Game) MayLose(transfer string) bool {
	loses := func(endpoint *Endpoint) bool {
		return endpoint.Transport != "WebSocket" && (transfer != "unreliable_ordered" || !endpoint.orderedIsReliable())
	}
	return transfer != "reliable" && (len(g.Endpoints()) == 0 || slices.ContainsFunc(g.Endpoints(), loses))
}

// Delivery returns the one declaration that decides how a send travels, or nil.
func (g *Game) Delivery(send *Send) *RPC {
	rpcs, sure := g.Declarations(send)
	differs := func(rpc *RPC) bool {
		return !rpc.Certain || rpc.Transfer != rpcs[0].Transfer || rpc.Channel != rpcs[0].Channel
	}
	if !sure || len(rpcs) == 0 || slices.ContainsFunc(rpcs, differs) || flow.IsTestOrEditorCode(send.Func) || g.Configured(send.On, send.Method) {
		return nil
	}
	return rpcs[0]
}

package netops

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/parser"
)

// NamedSends returns the running game's sends whose method is known.
func (g *Game) NamedSends() []*Send {
	return lists.Filter(g.Sends(), func(send *Send) bool { return send.Method != "" && !flow.IsTestOrEditorCode(send.Func) })
}

func (g *Game) RpcsNamed(name string) []*RPC {
	return g.rpcsByName.Get(name, func() []*RPC {
		var rpcs []*RPC
		for _, fn := range g.Methods(name) {
			if rpc := g.RPCOf(fn); rpc != nil {
				rpcs = append(rpcs, rpc)
			}
		}
		return slices.Clip(rpcs)
	})
}

// Stub reports whether the method does nothing.
func (r *RPC) Stub() bool {
	return !slices.ContainsFunc(r.Func.Syntax.Body.Stmts, func(stmt parser.Stmt) bool {
		_, keyword := stmt.(*parser.Keyword)
		return !keyword
	})
}

// AlwaysReliable reports whether the game only uses WebSocket, which ignores transfer modes and channels.
func (g *Game) AlwaysReliable() bool {
	return len(g.Endpoints()) > 0 && !slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Transport != "WebSocket" })
}

// Delivery returns the one declaration that decides how a send travels, or nil.
func (g *Game) Delivery(send *Send) *RPC {
	rpcs, sure := g.Declarations(send)
	if !sure || len(rpcs) == 0 || flow.IsTestOrEditorCode(send.Func) || g.Configured(send.On, send.Method) ||
		slices.ContainsFunc(rpcs, func(rpc *RPC) bool {
			return !rpc.Certain || rpc.Transfer != rpcs[0].Transfer || rpc.Channel != rpcs[0].Channel
		}) {
		return nil
	}
	return rpcs[0]
}

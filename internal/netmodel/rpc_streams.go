package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Streams reports whether a frame callback, a tick or a timer can repeat a send with no key press or change of state to set it off.
func (g *Game) Streams(send *Send) bool {
	return g.ticks(send.Func, send.Syntax, map[*resolve.Func]bool{})
}

func (g *Game) ticks(fn *resolve.Func, site parser.Node, seen map[*resolve.Func]bool) bool {
	graph := g.Flow.Graph(fn)
	if seen[fn] || slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool {
		return test.Holds && mentionsName(fn, test.Cond, "is_action_just_pressed", "is_action_just_released")
	}) {
		return false
	}
	seen[fn] = true
	if PerFrame(fn) || fn.Name == "_integrate_forces" || graph.At(site).Loop != nil && len(fn.Awaits) > 0 {
		return true
	}
	if g.RPCOf(fn) != nil && slices.ContainsFunc(g.SendsOf(fn.Class, fn.Name), func(send *Send) bool { return g.ticks(send.Func, send.Syntax, seen) }) {
		return true
	}
	return slices.ContainsFunc(g.Flow.Entries(fn), func(entry *flow.Entry) bool {
		if entry.Kind != flow.Connected {
			return entry.From != nil && g.ticks(entry.From, entry.Site, seen)
		}
		signal := entry.Connection.Signal
		if signal.Name == "timeout" && !signal.On.Is("SceneTreeTimer") || strings.Contains(signal.Name, "tick") || strings.HasSuffix(signal.Name, "_frame") {
			return !entry.Connection.OneShot
		}
		emissions, _ := g.Flow.Emissions(signal)
		return slices.ContainsFunc(emissions, func(emission *flow.Emission) bool { return g.ticks(emission.Call.Func, emission.Call.Syntax, seen) })
	})
}

// AlwaysReliable reports whether the game only uses WebSocket, which ignores transfer modes and channels.
func (g *Game) AlwaysReliable() bool {
	return len(g.Endpoints()) > 0 && !slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Transport != "WebSocket" })
}

// Delivery returns the one declaration that decides how a send travels, or nil.
func (g *Game) Delivery(send *Send) *RPC {
	rpcs, sure := g.Declarations(send)
	if !sure || len(rpcs) == 0 || Offstage(send.Func) || g.Configured(send.On, send.Method) ||
		slices.ContainsFunc(rpcs, func(rpc *RPC) bool {
			return !rpc.Certain || rpc.Transfer != rpcs[0].Transfer || rpc.Channel != rpcs[0].Channel
		}) {
		return nil
	}
	return rpcs[0]
}

// Switched reports whether code turns a frame callback on or off, so that it may run only now and then.
func (g *Game) Switched(callback *resolve.Func) bool {
	return slices.ContainsFunc(g.Calls("set"+callback.Name), func(call *resolve.Call) bool {
		return call.On().Class.Related(callback.Class) && call.Arg(0).Const == false && !OnStart(call.Func) && g.PeersAt(call.Func, call.Syntax) != 0
	})
}

// SameDirection reports whether two sends can travel from one peer to the same other peer.
func (g *Game) SameDirection(a, b *Send) bool {
	return g.senderKinds(a)&g.senderKinds(b) != 0
}

func (g *Game) senderKinds(send *Send) Peers {
	peers := g.PeersAt(send.Func, send.Syntax).AnyAuthority()
	if id, _ := send.PeerID(); id == 1 {
		return peers & Client
	}
	if rpc := g.Delivery(send); rpc != nil && !rpc.AnyPeer && !slices.ContainsFunc(send.On.Nodes, g.peerOwned) {
		return peers & Server
	}
	return peers
}

// OneOff returns the place where an RPC does something that no later call makes up for; nil if none is known.
func (g *Game) OneOff(fn *resolve.Func) *Evidence {
	for _, change := range g.Changes(fn) {
		switch change.Kind {
		case ChangesHealth, ChangesScore, ChangesInventory, ChangesAuthority:
			return &Evidence{change.At(), "it " + change.Describe()}
		case Spawns, Frees:
			// What a helper adds or frees is mostly a sound or a spark.
			if change.Func == fn && !g.addsEffect(fn) {
				return &Evidence{change.At(), "it " + change.Describe()}
			}
		}
	}
	for _, call := range fn.Calls {
		if call.Name == "append_text" || call.Name == "add_text" {
			return &Evidence{call.At(), "it adds a line of text"}
		}
	}
	for _, write := range fn.Writes {
		if write.Name == "text" && write.Op == "+=" && write.Local == nil {
			return &Evidence{write.At(), "it adds a line of text"}
		}
	}
	return nil
}

// addsEffect reports whether a function adds a node that is not known to take part in the game's physics or networking.
func (g *Game) addsEffect(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		if call.Name != "add_child" {
			return false
		}
		child := call.Arg(0)
		return !child.Is("CollisionObject2D") && !child.Is("CollisionObject3D")
	})
}

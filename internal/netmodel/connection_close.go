package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// closes returns the calls of close() on a multiplayer peer.
func (g *Game) closes() []*resolve.Call {
	return filter(g.Calls("close"), func(call *resolve.Call) bool { return onPeer(call) && !Offstage(call.Func) })
}

// onPeer reports whether a call is made on a multiplayer peer.
func onPeer(call *resolve.Call) bool {
	return call.Receiver != nil && (call.On().Is("MultiplayerPeer") || lastName(call.Receiver) == "multiplayer_peer")
}

// Cutoff returns the call that, in the frame of a send, ends the connection which it travels on; nil if none is bound to.
func (g *Game) Cutoff(send *Send) (cut *resolve.Call, route []*resolve.Call) {
	cuts := g.phases.cuts.get(func() []*resolve.Call {
		// Other transports deliver what is queued before they hang up.
		if len(g.Networks()) > 1 || !slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Transport == "ENet" }) {
			return nil
		}
		return append(g.closes(), filter(g.Calls("disconnect_peer"), func(call *resolve.Call) bool { return onPeer(call) || onAPI(call, call.Name) })...)
	})
	if len(cuts) == 0 || send.Later || !g.nearCut(send.Func, cuts) && !g.runsLocally(send, cuts) {
		return nil, nil
	}
	walk := &sequel{game: g, peers: g.PeersAt(send.Func, send.Syntax), harmless: testsPeerExists, ends: isAwait, leaves: func(*resolve.Func) bool { return true }}
	walk.visit = func(call *resolve.Call, via []*resolve.Call) {
		if cut == nil && slices.Contains(cuts, call) && (call.Name == "close" || kicksTarget(call, send, via)) {
			cut, route = call, via
		}
	}
	for _, rpc := range g.localRuns(send) {
		walk.enter(rpc.Func, send.Call, nil, maxSequelDepth)
	}
	walk.from(send.Func, send.Syntax, nil, 1)
	return cut, route
}

// localRuns returns the RPCs that a broadcast runs on the sender too.
func (g *Game) localRuns(send *Send) []*RPC {
	rpcs, sure := g.Declarations(send)
	return filter(rpcs, func(rpc *RPC) bool { return sure && rpc.CallLocal && !send.Targeted })
}

func (g *Game) runsLocally(send *Send, cuts []*resolve.Call) bool {
	return slices.ContainsFunc(g.localRuns(send), func(rpc *RPC) bool { return g.nearCut(rpc.Func, cuts) })
}

// nearCut spares the walk from a function that neither leads to a cut nor is called by one that does.
func (g *Game) nearCut(fn *resolve.Func, cuts []*resolve.Call) bool {
	cutting := g.phases.cutting.get(func() map[*resolve.Func]bool {
		found := map[*resolve.Func]bool{}
		var climb func(*resolve.Func, int)
		climb = func(fn *resolve.Func, height int) {
			if found[fn] = true; height > 0 {
				for _, caller := range g.Flow.Callers(fn) {
					climb(caller.From, height-1)
				}
			}
		}
		for _, cut := range cuts {
			climb(cut.Func, maxSequelDepth-1)
		}
		return found
	})
	return cutting[fn] || slices.ContainsFunc(g.Flow.Callers(fn), func(caller *flow.Entry) bool { return cutting[caller.From] })
}

func isAwait(_ *resolve.Func, step *flow.Step) bool {
	_, awaits := step.Node.(*parser.Await)
	return awaits
}

// testsPeerExists reports whether a test only makes sure that there is a peer to close.
func testsPeerExists(fn *resolve.Func, test *flow.Test) bool {
	return testsConnection(fn, test.Cond) || contains(fn, test.Cond, func(part resolve.Expr) bool { return part.Value().Is("MultiplayerPeer") })
}

// kicksTarget reports whether a call of disconnect_peer is given the id that a send goes to.
func kicksTarget(kick *resolve.Call, send *Send, route []*resolve.Call) bool {
	if send.Peer == nil || len(kick.Args) == 0 {
		return false
	}
	kicked, target := passedAlong(Source(kick.Func, kick.Args[0]), route), passedAlong(Source(send.Func, send.Peer), route)
	return kicked.Func == target.Func && kicked.Text() == target.Text() && kicked.Func.Variable(kicked.Syntax) == target.Func.Variable(target.Syntax)
}

// passedAlong replaces a parameter with the argument that a route's calls give it.
func passedAlong(expr resolve.Expr, route []*resolve.Call) resolve.Expr {
	for _, call := range slices.Backward(route) {
		index := slices.Index(expr.Func.Params, expr.Func.Variable(expr.Syntax))
		if call.Name == expr.Func.Name && index >= 0 && index < len(call.Args) {
			expr = Source(call.Func, call.Args[index])
		}
	}
	return expr
}

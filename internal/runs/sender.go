package runs

import (
	"path"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// SenderState is a set of what `get_remote_sender_id()` can give at a place, over all the ways there.
type SenderState uint8

// The members of a [SenderState].
const (
	// SenderValid is for a way on which an RPC is being handled.
	SenderValid SenderState = 1 << iota
	// SenderLost is for a way from an RPC that an `await` has suspended.
	SenderLost
	// SenderAbsent is for a way on which no RPC is being handled, and SenderUnknown for one on which that is not known.
	SenderAbsent
	SenderUnknown
)

// SenderAt returns what the sender's id can be at a place.
func (g *Game) SenderAt(fn *resolve.Func, node parser.Node) SenderState {
	return g.senderAt(fn, node, g.senders.Get)
}

func (g *Game) senderAt(fn *resolve.Func, node parser.Node, onEntry func(flow.Vertex) SenderState) SenderState {
	if !g.Flow.Graph(fn).Live(node) {
		return 0
	}
	state := onEntry(flow.Vertex{Func: fn})
	if state&SenderValid != 0 && g.Flow.AwaitBefore(fn, node) != nil {
		if state |= SenderLost; g.Flow.AlwaysAwaits(fn, node) {
			state &^= SenderValid
		}
	}
	return state
}

func (g *Game) solveSender(vertex flow.Vertex, onEntry func(flow.Vertex) SenderState) (state SenderState) {
	edges := g.CallGraph.Edges(vertex)
	if slices.ContainsFunc(edges, receivesRPC) {
		return SenderValid // Called as a plain function, it is no part of the caller's RPC.
	}
	for _, edge := range edges {
		state |= g.senderAlong(edge, onEntry)
	}
	return state
}

func receivesRPC(edge *flow.Edge) bool { return edge.Trigger == api.RPC }

func (g *Game) senderAlong(edge *flow.Edge, onEntry func(flow.Vertex) SenderState) SenderState {
	switch {
	case !edge.Sure:
		return SenderUnknown
	case g.leavesRPC(edge):
		return SenderAbsent
	case edge.Kind == flow.Called:
		return g.senderAt(edge.From, edge.Site, onEntry)
	case edge.Kind == flow.Handled:
		return onEntry(edge.Source())
	}
	return SenderUnknown
}

// leavesRPC reports whether an edge is taken between packets, when no RPC is being handled.
func (g *Game) leavesRPC(edge *flow.Edge) bool {
	const between = api.Tick | api.UserAction | api.Session | api.Timer | api.Delay | api.Overlap | api.Finished
	switch {
	case edge.Kind == flow.Callback && edge.Trigger&api.Arrival != 0:
		// A node that an RPC or a spawner adds still sees the sender.
		return g.onlyAtTop(edge.To.Func.Class)
	case edge.Kind == flow.Fired && edge.Trigger != api.Control && !edge.Connection.On.IsObject():
		return edge.Connection.Deferred
	}
	return edge.Trigger&between != 0 || edge.Traits()&flow.Later != 0 && edge.Kind != flow.Threaded
}

// onlyAtTop reports whether a class's nodes are all autoloads or the current scene.
func (g *Game) onlyAtTop(class *resolve.Class) bool {
	places := g.Tree.PlacesOfClass(class)
	below := func(place tree.Place) bool { return path.Dir(place.Path) != tree.TreeRoot }
	added := func(add *netops.Add) bool { return slices.Contains(add.Child.Classes, class) }
	return len(places) > 0 && len(class.Subclasses) == 0 && !slices.ContainsFunc(places, below) && !slices.ContainsFunc(g.Ops.Adds(), added)
}

// LostSender returns the RPC whose sender is lost at a place, and the `await` that loses it; nil if none is.
func (g *Game) LostSender(fn *resolve.Func, node parser.Node) (rpc *resolve.Func, await resolve.Expr) {
	if g.SenderAt(fn, node)&SenderLost == 0 {
		return nil, await
	}
	losesAt := func(fn *resolve.Func, site parser.Node) bool {
		suspension := g.Flow.AwaitBefore(fn, site)
		await = resolve.Expr{Func: fn, Syntax: suspension}
		return suspension != nil && g.senders.Get(flow.Vertex{Func: fn})&SenderValid != 0
	}
	if !losesAt(fn, node) {
		g.senderPath(fn, SenderLost, func(edge *flow.Edge) bool { return edge.FromCode() && losesAt(edge.From, edge.Site) })
	}
	return g.senderPath(await.Func, SenderValid, receivesRPC).Start(), await
}

// WayOutsideRPC returns a way into a function on which no RPC is being handled, or nil.
func (g *Game) WayOutsideRPC(fn *resolve.Func) *flow.Evidence {
	switch edge := g.senderPath(fn, SenderAbsent, g.leavesRPC).First(); {
	case edge == nil:
		return nil
	case edge.Kind == flow.Callback:
		return &flow.Evidence{At: edge.At, Says: "the engine calls " + edge.To.Func.Describe() + " outside any RPC"}
	case edge.Traits()&flow.Later != 0:
		return &flow.Evidence{At: edge.At, Says: "this runs it later, when no RPC is being handled"}
	default:
		return &flow.Evidence{At: edge.At, Says: "`" + edge.Connection.Name + "` is emitted outside any RPC"}
	}
}

// senderPath goes up the edges that bring a state, to the one that causes it.
func (g *Game) senderPath(fn *resolve.Func, state SenderState, causes func(*flow.Edge) bool) flow.Path {
	return g.CallGraph.Ascend(fn, func(edge *flow.Edge) flow.Verdict {
		brings := g.senders.Get(edge.To)&state != 0 && (receivesRPC(edge) || g.senderAlong(edge, g.senders.Get)&state != 0)
		switch {
		case !brings:
			return flow.Skip
		case causes(edge):
			return flow.Stop
		}
		return flow.Follow
	})
}

// SenderReads returns the calls of `get_remote_sender_id`.
func (g *Game) SenderReads() []*resolve.Call { return g.API.Calls(g.Program, api.ReadsSender) }

// ConsultsSender reports whether a function may read the sender's id, by itself or through what it runs or arranges to run.
func (g *Game) ConsultsSender(fn *resolve.Func) bool {
	return g.consulting.Get(func() *flow.Leaders {
		var readers []*resolve.Func
		for _, read := range g.Calls("get_remote_sender_id", "get_rpc_sender_id") {
			for fn := read.Func; fn != nil; fn = fn.Outer {
				readers = append(readers, fn)
			}
		}
		return g.CallGraph.Above(flow.Remote, readers...)
	}).Has(fn)
}

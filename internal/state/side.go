package state

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// Side says whether a place is for a single peer.
type Side uint8

// The sides.
const (
	// Shared is for a place that any client may get to, and for one of which too little is known.
	Shared Side = iota
	ServerOnly
	// OwnerOnly is for a place that a client gets to only for its own node, whichever object the code is on.
	OwnerOnly
	Nobody
)

func (s Side) String() string { return [...]string{"shared", "server", "owner", "nobody"}[s] }

// Place is a site in a function.
type Place struct {
	Func *resolve.Func
	Site parser.Node
}

// At returns the place in its file.
func (p Place) At() project.Location { return p.Func.Locate(p.Site) }

// SideOf returns whom a place is for.
func (g *Game) SideOf(place Place) Side {
	switch peers := g.Runs.PeersAt(place.Func, place.Site); {
	case peers == 0:
		return Nobody
	case peers&role.Client == 0:
		return ServerOnly
	case g.bystanders.Reach(place.Func, place.Site):
		return Shared
	}
	return OwnerOnly
}

// OnlyAtStart reports whether a place runs only as its node is made or enters the tree.
func (g *Game) OnlyAtStart(place Place) bool { return !g.afterStart.Reach(place.Func, place.Site) }

// FollowsRPC reports whether the arrival of an RPC can lead to a place.
func (g *Game) FollowsRPC(place Place) bool { return g.byRPC.Reach(place.Func, place.Site) }

// SideAfterStart is [Game.SideOf] less the ways from a node's start. A helper that every peer calls in `_ready`, and only the server later, is the server's.
func (g *Game) SideAfterStart(place Place) Side {
	switch side := g.SideOf(place); {
	case side == Nobody || g.OnlyAtStart(place):
		return Nobody
	case side == ServerOnly || !g.clientsLater.Reach(place.Func, place.Site):
		return ServerOnly
	case side == OwnerOnly || !g.bystandersLater.Reach(place.Func, place.Site):
		return OwnerOnly
	}
	return Shared
}

func (g *Game) prepareSides() {
	client := func(fn *resolve.Func, site parser.Node) bool { return g.Runs.PeersAt(fn, site)&role.Client != 0 }
	bystander := func(fn *resolve.Func, site parser.Node) bool {
		return g.Runs.PeersAt(fn, site)&role.Client&role.Others != 0 && !g.forOwner(fn, site)
	}
	// A start that waits may go on for ever.
	later := func(edge *flow.Edge) bool {
		return edge.Trigger&(api.Start|api.SpawnFunction) == 0 || edge.To.Func != nil && len(edge.To.Func.Awaits) > 0
	}
	g.forOwner = g.Flow.Guarded(g.passedByOwner)
	g.bystanders = g.CallGraph.Paths(flow.Search{From: api.AnyTrigger, Avoid: flow.Remote, Through: bystander})
	g.bystandersLater = g.CallGraph.Paths(flow.Search{From: api.AnyTrigger, Starts: later, Avoid: flow.Remote, Through: bystander})
	g.clientsLater = g.CallGraph.Paths(flow.Search{From: api.AnyTrigger, Starts: later, Avoid: flow.Remote, Through: client})
}

// BehindOwnerTest reports whether a place's own function lets only the owner of some node through to it.
func (g *Game) BehindOwnerTest(place Place) bool { return g.forOwner(place.Func, place.Site) }

func (g *Game) passedByOwner(fn *resolve.Func, test *flow.Test) bool {
	return g.Runs.TestsOwnPlayer(fn, test) && test.Holds == g.trueForOwner(flow.Source(fn, test.Cond))
}

// trueForOwner says which way round a test for the peer's own player is written.
func (g *Game) trueForOwner(cond resolve.Expr) bool {
	if call := flow.CallIn(cond.Func, cond.Syntax); call != nil && g.API.Call(call).Guard != api.IsAuthority {
		callees, _ := call.Callees()
		cond = flow.Source(callees[0], callees[0].Returns[0].Value)
	}
	comparison, ok := cond.Syntax.(*parser.Binary)
	return !ok || comparison.Op == "=="
}

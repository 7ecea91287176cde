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

// Arrives reports whether an RPC or a replicated value that comes in can lead to a place.
func (g *Game) Arrives(place Place) bool {
	return g.byRPC.Reach(place.Func, place.Site) || g.byArrival.Reach(place.Func, place.Site)
}

// bystanderPaths are those that a client can take for a node which is not its own.
func (g *Game) bystanderPaths() *flow.Paths {
	forOwner := g.Flow.Guarded(func(fn *resolve.Func, test *flow.Test) bool {
		return g.Runs.TestsOwnPlayer(fn, test) && test.Holds == g.trueForOwner(flow.Source(fn, test.Cond))
	})
	return g.CallGraph.Paths(flow.Search{From: api.AnyTrigger, Avoid: flow.Remote, Through: func(fn *resolve.Func, site parser.Node) bool {
		return g.Runs.PeersAt(fn, site)&role.Client&role.Others != 0 && !forOwner(fn, site)
	}})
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

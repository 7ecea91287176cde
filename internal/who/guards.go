package who

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// sieve is what the tests before a place do to a crowd, beyond what [runs.Game.Passing] says. Each is the nearest of its kind, or nil.
type sieve struct {
	// opaque may depend on the role in a way that is not understood.
	opaque *flow.Test
	// owner passes on the peer that owns the node that the code runs on, and player on one that owns another or presses a key.
	owner, player *flow.Test
}

type guardIn struct {
	fn    *resolve.Func
	guard *flow.Guard
}

func (g *Game) sieveAt(fn *resolve.Func, node parser.Node) sieve {
	return g.sieveOf(guardIn{fn, g.model.Flow.Graph(fn).Guard(node)})
}

func (g *Game) sieveOf(tests guardIn) sieve {
	if tests.guard == nil {
		return sieve{}
	}
	return g.sieves.Get(tests, func() sieve {
		fn, test, result := tests.fn, tests.guard.Test, g.sieveOf(guardIn{tests.fn, tests.guard.Outer})
		switch g.model.Runs.KindOfTest(fn, test) {
		case runs.OwnPlayer:
			switch own, here := g.passesForOwner(fn, test); {
			case own && here:
				result.owner = test
			case own:
				result.player = test
			default:
				result.opaque = test
			}
		case runs.Opaque:
			result.opaque = test
		}
		if g.awaitsKey(fn, test) {
			result.player = test
		}
		return result
	})
}

// awaitsKey reports whether a test passes only while the local player presses something.
func (g *Game) awaitsKey(fn *resolve.Func, test *flow.Test) bool {
	call := flow.CallIn(fn, test.Cond)
	return call != nil && test.Holds && test.Case == nil && call.On().Name == "Input" && len(call.Args) > 0
}

// passesForOwner reads a test for the peer's own player. own is set if only that peer passes, and here if the player
// is the node that the code runs on or a part of its scene.
func (g *Game) passesForOwner(fn *resolve.Func, test *flow.Test) (own, here bool) {
	cond, holds := flow.Source(fn, test.Cond), test.Holds
	if call := flow.CallIn(cond.Func, cond.Syntax); call != nil {
		if g.model.API.Call(call).Guard == api.IsAuthority {
			return holds, g.inOwnScene(flow.Subject(call))
		}
		callees, _ := call.Callees()
		if len(callees) != 1 || len(callees[0].Returns) != 1 || !g.model.Runs.TestsOwnPlayer(fn, test) {
			return false, false
		}
		own, here = g.passesForOwner(callees[0], &flow.Test{Cond: callees[0].Returns[0].Value, Holds: holds})
		return own, here && g.inOwnScene(flow.Subject(call))
	}
	comparison, ok := cond.Syntax.(*parser.Binary)
	if !ok || comparison.Op != "==" && comparison.Op != "!=" || !g.model.Runs.TestsOwnPlayer(fn, test) {
		return false, false
	}
	other := resolve.Expr{Func: cond.Func, Syntax: comparison.X}
	if g.model.Ops.IsOwnID(other) {
		other.Syntax = comparison.Y
	}
	return holds == (comparison.Op == "=="), g.belongsHere(other)
}

// belongsHere reports whether an id is read from the node that the code runs on, or from a part of its scene.
func (g *Game) belongsHere(id resolve.Expr) bool {
	id = netops.Unconverted(id)
	if call := flow.CallIn(id.Func, id.Syntax); call != nil {
		return g.inOwnScene(flow.Subject(call))
	}
	selector, ok := id.Syntax.(*parser.Selector)
	return !ok || g.inOwnScene(resolve.Expr{Func: id.Func, Syntax: selector.X})
}

// guarded narrows those who enter a function to those who get to one of its places.
func (g *Game) guarded(c crowd, fn *resolve.Func, node parser.Node) crowd {
	if g.model.Runs.OnlyOffline(fn, node) {
		return crowd{}
	}
	passing := g.model.Runs.Passing(fn, node)
	if c = c.only(passing); c.all() == 0 {
		return c
	}
	tests := g.sieveAt(fn, node)
	switch {
	case passing&^role.Server == 0 || passing&^role.Authority == 0:
		// One peer at most passes, so there is no more to know.
		return crowd{each: c.all()}
	case tests.owner != nil && g.model.Tree.OwnerOfClass(fn.Class) == tree.PeerOwned:
		return crowd{each: c.all() & role.Authority}
	case tests.owner != nil || tests.player != nil:
		return crowd{player: c.all() & role.Players}
	case g.model.Runs.GuardAt(fn, node) != runs.Understood:
		return c.pastOpaqueTest()
	}
	return c
}

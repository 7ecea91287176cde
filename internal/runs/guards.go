package runs

import (
	"cmp"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// split is the peers for which a condition can be true, and those for which it can be false.
// `multiplayer.is_server()` is {Server | Offline, Client}.
type split struct{ yes, no role.Set }

// everybody is any peer, in a session or not.
const everybody = role.Anyone | role.Offline

var (
	undecided = split{everybody, everybody}
	// hasPeer fails only offline, and even there the default peer passes it.
	hasPeer     = split{everybody, role.Offline}
	isServer    = exactly(role.Server | role.Offline)
	isAuthority = exactly(role.Authority | role.Offline)
)

func exactly(peers role.Set) split { return split{peers, everybody &^ peers} }

func (s split) not() split { return split{s.no, s.yes} }

func (s split) roles() split { return split{s.yes.Roles(), s.no.Roles()} }

func (s split) side(holds bool) role.Set {
	if holds {
		return s.yes
	}
	return s.no
}

// open returns the peers in a session for which the condition can go either way.
func (s split) open() role.Set { return s.yes & s.no & role.Anyone }

// guardReader reads what conditions say of the peer that evaluates them.
//
// A condition can call a predicate or read a flag, which has conditions of its own, and so on in a circle.
// Each reader leaves those to a reader below it, so that no answer ever waits for itself.
type guardReader struct {
	game *Game
	// below reads predicates and the values of flags. The last reader has none.
	below *guardReader
	// flagless reads the guards under which a flag is set. It is nil in a reader that leaves flags unread.
	flagless *guardReader

	steps      lazy.Map[*resolve.Func, []role.Set]
	predicates lazy.Map[*resolve.Func, split]
	flags      lazy.Map[flag, split]
}

// maxPredicateDepth is how many predicates and flags deep a guard is read.
const maxPredicateDepth = 5

func newGuardReader(g *Game) *guardReader {
	var reader, flagless *guardReader
	for range maxPredicateDepth + 1 {
		flagless = &guardReader{game: g, below: flagless}
	}
	for range maxPredicateDepth + 1 {
		reader = &guardReader{game: g, below: reader, flagless: flagless}
	}
	return reader
}

// Passing returns the peers that the function's own guards let through to a node. A game with no session counts as a server.
func (g *Game) Passing(fn *resolve.Func, node parser.Node) role.Set {
	passing := g.guards.passing(fn, node)
	if passing&role.Offline != 0 && passing&role.Server == 0 {
		passing |= role.Server
	}
	return passing & role.Anyone
}

// OnlyOffline reports whether the function's own guards keep every peer of a session from a node.
func (g *Game) OnlyOffline(fn *resolve.Func, node parser.Node) bool {
	return g.guards.passing(fn, node) == role.Offline
}

// Actors returns the peers for which a function does anything.
func (g *Game) Actors(fn *resolve.Func) role.Set {
	var peers role.Set
	for _, step := range g.Flow.Graph(fn).Steps {
		switch step.Node.(type) {
		case *parser.ExprStmt, *parser.Assign:
			peers |= g.Passing(fn, step.Node)
		}
	}
	return peers
}

// TestsRole reports whether the kind of peer alone decides a test, or whether it asks how the connection stands.
func (g *Game) TestsRole(fn *resolve.Func, test *flow.Test) bool {
	outcome := g.guards.splitTest(fn, test)
	return outcome != undecided && (outcome.open() == 0 || outcome.open() == role.Host) || g.TestsConnection(fn, test.Cond)
}

// AlwaysTrueFor returns the peers in a session for which a condition cannot be false.
func (g *Game) AlwaysTrueFor(cond resolve.Expr) role.Set {
	return role.Anyone &^ g.guards.split(cond.Func, cond.Syntax).no
}

// TestsServer reports whether a test tells the server from clients, and nothing else.
func (g *Game) TestsServer(fn *resolve.Func, test *flow.Test) bool {
	outcome := g.guards.splitTest(fn, test).roles()
	return outcome.open() == 0 && outcome.yes&role.Anyone != 0 && outcome.no&role.Anyone != 0
}

// TestsConnection reports whether a condition asks if there is a peer, or how its connection stands.
func (g *Game) TestsConnection(fn *resolve.Func, cond parser.Expr) bool {
	return flow.MentionsName(fn, cond, "has_multiplayer_peer", "multiplayer_peer", "get_connection_status")
}

// OnlyRoleTests reports whether nothing but the kind of peer and its connection decides if a place runs.
func (g *Game) OnlyRoleTests(fn *resolve.Func, site parser.Node) bool {
	return !g.testsMoreThanRole(fn, site)
}

func (r *guardReader) passing(fn *resolve.Func, node parser.Node) role.Set {
	graph := r.game.Flow.Graph(fn)
	if !graph.Branches() && len(fn.Awaits)+len(fn.Returns) == 0 && !fn.Syntax.Broken && !r.game.Ops.Starts(fn) && graph.Live(node) {
		return everybody
	}
	return r.steps.Get(fn, func() []role.Set { return r.passingSteps(graph) })[graph.At(node).Index]
}

func (r *guardReader) passingSteps(graph *flow.Graph) []role.Set {
	// A step's own effect, such as starting a client, shows only in those after it.
	passing, leaving := make([]role.Set, len(graph.Steps)), make([]role.Set, len(graph.Steps))
	passing[0], leaving[0] = everybody, everybody
	// Steps are in source order, and a loop's next pass lets no one through that its first did not.
	for _, step := range graph.Steps[1:] {
		var peers role.Set
		for _, before := range step.Prev {
			peers |= leaving[before.Index]
		}
		if step.Test != nil && peers != 0 {
			peers &= r.splitTest(graph.Func, step.Test).side(step.Test.Holds)
		}
		passing[step.Index], leaving[step.Index] = peers, r.game.afterStep(graph, step, peers)
	}
	return passing
}

// afterStep returns who peers are once they have started a side, or waited for `connected_to_server`.
func (g *Game) afterStep(graph *flow.Graph, step *flow.Step, peers role.Set) role.Set {
	if await, ok := step.Node.(*parser.Await); ok {
		if signal := graph.Func.Eval(await.X).Member; signal != nil && g.API.Signal(signal.On, signal.Name).Trigger == api.Connected {
			return peers & role.Client
		}
	}
	side := g.Ops.SideAfter(graph.Call(step))
	if side == role.Anyone || peers == 0 {
		return peers
	}
	return cmp.Or(peers&side, side)
}

// StopsServer reports whether the server never has an outcome of a test.
func (g *Game) StopsServer(fn *resolve.Func, test *flow.Test) bool {
	return test.Case == nil && g.guards.split(fn, test.Cond).side(test.Holds)&role.Server == 0
}

// Package runs says in what context a line runs: on which peers, set off by what, whether the sender's id is valid,
// and whether a peer exists yet. Each context is a fixed point over the call graph.
//
// The contexts build on each other in this order, so that none waits for itself:
//
//	startup     whether a peer can exist yet
//	guards      whom a function's own tests let through (conditions, flags)
//	kinds       which kinds of peer the game has
//	reach, May  whom nothing rules out (signals, rpcs, switches)
//	variation   whether a value depends on the role, and so whether a test is opaque (opacity)
//	reach, Sure whom a known path leads there (residents)
package runs

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/export"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// Game is the contexts of a project's code.
type Game struct {
	*netops.Code
	Ops     *netops.Game
	Tree    *tree.Game
	Pairing *pairing.Game
	Export  *export.Game
	// HostPlays is what the user says of whether the server also has a player; nil leaves it to the model.
	HostPlays *bool

	triggers                                             *flow.Solver[flow.Vertex, api.Trigger]
	during                                               lazy.Map[api.Trigger, *flow.Paths]
	unconditional, onArrival, everyFrame, setUp, streams *flow.Paths
	looped                                               *flow.Solver[flow.Vertex, bool]

	retired lazy.Value[[]*resolve.Value]
	startup lazy.Value[*startup]
	// clientStartup is the start of a peer that is going to join.
	clientStartup lazy.Value[*startup]
	connecting    lazy.Value[map[*resolve.Call][]*flow.Evidence]

	guards            *guardReader
	testsMoreThanRole func(*resolve.Func, parser.Node) bool
	variations        *flow.Solver[any, bool]
	opacities         lazy.Map[parser.Node, opacity]
	guardOpacities    lazy.Map[guardFor, opacity]
	sideChoosers      lazy.Value[map[*resolve.Var]bool]

	hostPlays      lazy.Value[bool]
	soleKinds      lazy.Value[Reach]
	kinds          lazy.Map[*resolve.Class, Reach]
	may, sure      *flow.Solver[any, Reach]
	switches       lazy.Map[string, *resolve.ByClass[*resolve.Call]]
	neighbourhoods lazy.Map[*resolve.Class, []*resolve.Class]
	players        players

	senders    *flow.Solver[flow.Vertex, SenderState]
	consulting lazy.Value[*flow.Leaders]
}

// New returns the contexts of a game.
func New(paired *pairing.Game, builds *export.Game, hostPlays *bool) *Game {
	g := &Game{Code: paired.Code, Ops: paired.Ops, Tree: paired.Tree, Pairing: paired, Export: builds, HostPlays: hostPlays}
	g.triggers = flow.NewSolver(g.solveTriggers, func(a, b api.Trigger) api.Trigger { return a | b })
	g.guards = newGuardReader(g)
	g.testsMoreThanRole = g.Flow.Guarded(func(fn *resolve.Func, test *flow.Test) bool { return !g.TestsRole(fn, test) })
	g.variations = flow.NewBoolSolver(g.solveVariation)
	g.may, g.sure = g.newReachSolver(false), g.newReachSolver(true)
	g.senders = flow.NewSolver(g.solveSender, func(a, b SenderState) SenderState { return a | b })
	g.looped = flow.NewBoolSolver(g.solveLooped)
	g.sharedSearches()
	return g
}

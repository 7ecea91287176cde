// Package state knows, for each member and each visible property of a node, which peers change it, which read it,
// and what carries it from one peer to the others.
package state

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// Game is the state of a project's nodes.
type Game struct {
	*netops.Code
	Ops   *netops.Game
	Tree  *tree.Game
	Runs  *runs.Game
	Taint *taint.Game

	taken   lazy.Map[*netops.Synchronizer, *Taken]
	pieces  lazy.Map[pieceKey, *Piece]
	sites   lazy.Value[map[api.Look][]site]
	looks   lazy.Map[api.Look, *lookChanges]
	entries lazy.Value[*entries]
	listed  lazy.Map[*project.Scene, *listings]

	// bystanders are the paths that a client can take for a node which is not its own.
	bystanders, bystandersLater, clientsLater *flow.Paths
	afterStart, byRPC, byArrival, onLeave     *flow.Paths
	forOwner                                  func(*resolve.Func, parser.Node) bool
	derived                                   *taint.Influence
	leaverFree                                lazy.Value[bool]
}

// New returns the state of a game.
func New(values *taint.Game) *Game {
	g := &Game{Code: values.Code, Ops: values.Ops, Tree: values.Tree, Runs: values.Runs, Taint: values}
	local := func(from api.Trigger) *flow.Paths {
		return g.CallGraph.Paths(flow.Search{From: from, Avoid: flow.Remote})
	}
	g.prepareSides()
	g.afterStart, g.byRPC = local(api.AnyTrigger&^(api.Start|api.SpawnFunction)), local(api.RPC)
	g.byArrival, g.onLeave = local(api.Replicated), g.CallGraph.Paths(flow.Search{From: api.Leave})
	g.derived = values.Influence(taint.Cause{
		Is: func(read resolve.Expr) bool {
			piece := g.ReadBy(read)
			return piece != nil && piece.sent().Carrier != Nothing
		},
		Through: func(resolve.Expr, *resolve.Var) bool { return true },
		Along:   func(edge *flow.Edge) bool { return edge.Sure },
	})
	return g
}

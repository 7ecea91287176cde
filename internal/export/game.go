// Package export knows how a game is shipped: its export presets, and whether a server runs headless.
package export

import (
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
)

// Game is a project's builds.
type Game struct {
	*netops.Code
	Ops *netops.Game

	platformTests *flow.Solver[resolve.Expr, bool]
	builds        lazy.Value[[]*Build]
	headless      lazy.Value[*flow.Evidence]
}

// New returns the builds of a game.
func New(ops *netops.Game) *Game {
	return &Game{Code: ops.Code, Ops: ops, platformTests: flow.NewBoolSolver(solveAsksPlatform)}
}

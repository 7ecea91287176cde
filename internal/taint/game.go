// Package taint follows values from where they come from to what is done with them, and knows what a function changes.
package taint

import (
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/tree"
)

// Game is the flow of a project's values.
type Game struct {
	*netops.Code
	Ops  *netops.Game
	Tree *tree.Game
	Runs *runs.Game

	states states
	traces lazy.Map[*resolve.Var, []*Use]
}

// New returns the flow of a game's values.
func New(contexts *runs.Game) *Game {
	return &Game{Code: contexts.Code, Ops: contexts.Ops, Tree: contexts.Tree, Runs: contexts}
}

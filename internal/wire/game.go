// Package wire knows what is at the other end: which scripts meet at a node path, and which declaration receives a send.
package wire

import (
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/tree"
)

// Game is a project as its partners, and its own other peers, meet it.
type Game struct {
	*netops.Code
	Ops     *netops.Game
	Tree    *tree.Game
	Pairing *pairing.Game
	Runs    *runs.Game

	// runsOf gives the contexts of this project or of a partner.
	runsOf        func(*tree.Game) *runs.Game
	meetings      lazy.Value[[]*NodePair]
	placedClasses lazy.Value[map[*resolve.Class]bool]
}

// New returns what meets a game on the wire.
func New(own *runs.Game, runsOf func(*tree.Game) *runs.Game) *Game {
	return &Game{Code: own.Code, Ops: own.Ops, Tree: own.Tree, Pairing: own.Pairing, Runs: own, runsOf: runsOf}
}

// Package taint is the one flow of values, and knows what a function changes.
//
// The flow is a graph of holders: locals, parameters, members, results and the arguments of signals. A holder's edges are
// worked out once, when first asked for. [Game.Trace] says where a value goes; [Game.Origins] and [Game.Source] where it comes from.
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

	junctions lazy.Map[state, *junction]
	questions lazy.Map[query, *question]
	byWrite   lazy.Map[*junction, map[*resolve.Write][]*step]
	reads     lazy.Map[*resolve.Var, []resolve.Expr]
	parts     lazy.Map[*resolve.Var, []resolve.Expr]
	mentions  lazy.Map[string, map[*resolve.Var][]resolve.Expr]
	ownID     *Source

	changes lazy.Map[*resolve.Func, []*Change]
	below   lazy.Map[*resolve.Func, []*Change]

	firstAsk      lazy.Map[*resolve.Func, ask]
	everyone      lazy.Map[*resolve.Var, bool]
	unaskedChange func(*resolve.Func) *Change
}

// New returns the flow of a game's values.
func New(contexts *runs.Game) *Game {
	g := &Game{Code: contexts.Code, Ops: contexts.Ops, Tree: contexts.Tree, Runs: contexts}
	g.ownID = g.Source(Computed|Sent, g.asksOwnID)
	g.unaskedChange = g.FindUnasked(func(*Change) bool { return true })
	return g
}

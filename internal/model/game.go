// Package model puts the stages of the analysis together. Each is a go/analysis Analyzer, which rules name as a prerequisite.
//
// A stage's result never changes once it is made. It works costly answers out when they are first asked for, but each follows
// from its question alone, so that rules can ask in any order and at the same time.
package model

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/export"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/project"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/state"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/internal/usage"
	"gdnetlint/internal/wire"
)

// Game is a project with the results of its stages. In what a rule is given, those that it does not require are nil.
type Game struct {
	*netops.Code
	// Profile is the user's choice of how much cheating matters: "coop", "competitive", or anything else for the standard one.
	Profile string

	Ops     *netops.Game
	Tree    *tree.Game
	Pairing *pairing.Game
	Export  *export.Game
	Runs    *runs.Game
	Wire    *wire.Game
	Taint   *taint.Game
	State   *state.Game
	Usage   *usage.Game

	unit *unit
}

// Settings is what the user says of a project.
type Settings struct {
	Version project.Version
	Profile string
	// HostPlays says whether the server also has a player; nil leaves it to the model.
	HostPlays *bool
}

// New loads a project, and runs the stages that pairing needs. [Link] runs the rest.
func New(found *project.Project, settings Settings) *Game {
	game := &Game{Profile: settings.Profile}
	game.unit = &unit{project: found, settings: settings, game: game}
	game.take(game.unit.mustRun(Tree))
	return game
}

// Link tells games how they are paired, and runs the stages that depend on that. It takes every game that a link names.
func Link(games []*Game, links []*pairing.Link) {
	byTree := map[*tree.Game]*Game{}
	for _, game := range games {
		byTree[game.Tree], game.unit.links, game.unit.byTree = game, links, byTree
	}
	for _, game := range games {
		for _, stage := range lastStages {
			game.take(game.unit.mustRun(stage))
		}
	}
}

// For returns the game as an analyzer's pass sees it: with the stages that it requires, and those that they build on.
func For(pass *analysis.Pass) *Game {
	whole := pass.ResultOf[Project].(*unit).game
	game := &Game{Code: whole.Code, Profile: whole.Profile, unit: whole.unit}
	for _, result := range pass.ResultOf {
		game.take(result)
	}
	return game
}

func (g *Game) take(result any) {
	switch stage := result.(type) {
	case *netops.Game:
		g.Code, g.Ops = stage.Code, stage
	case *tree.Game:
		g.Tree = stage
		g.take(stage.Ops)
	case *pairing.Game:
		g.Pairing = stage
		g.take(stage.Tree)
	case *export.Game:
		g.Export = stage
		g.take(stage.Ops)
	case *runs.Game:
		g.Runs = stage
		g.take(stage.Pairing)
		g.take(stage.Export)
	case *wire.Game:
		g.Wire = stage
		g.take(stage.Runs)
	case *usage.Game:
		g.Usage = stage
		g.take(stage.Game)
	case *state.Game:
		g.State = stage
		g.take(stage.Taint)
	case *taint.Game:
		g.Taint = stage
		g.take(stage.Runs)
	}
}

// Of returns the game that a tree belongs to: this one, or a partner.
func (g *Game) Of(owner *tree.Game) *Game { return g.unit.byTree[owner] }

// Partners returns the other projects that this one is linked to.
func (g *Game) Partners() []*Game {
	var partners []*Game
	for _, partner := range g.Pairing.Partners() {
		partners = append(partners, g.Of(partner))
	}
	return partners
}

// WithPartners returns the game's partners, and then the game.
func (g *Game) WithPartners() []*Game { return append(g.Partners(), g) }

// Groups divides games into those that are linked, directly or through others. It keeps their order.
func Groups(games []*Game) [][]*Game {
	var groups [][]*Game
	grouped := map[*Game]bool{}
	for _, game := range games {
		if grouped[game] {
			continue
		}
		group := []*Game{game}
		for i := 0; i < len(group); i++ {
			grouped[group[i]] = true
			for _, partner := range group[i].Partners() {
				group = lists.AppendNew(group, partner)
			}
		}
		slices.SortFunc(group, func(a, b *Game) int { return cmp.Compare(a.Root, b.Root) })
		groups = append(groups, group)
	}
	return groups
}

package model

import (
	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/project"
	"gdnetlint/internal/tree"
)

// unit is one project as the driver sees it: the input of its stages, and their results.
type unit struct {
	project  *project.Project
	settings Settings
	game     *Game
	// links and byTree are the same for all projects of a run. They are set before any stage that needs them runs.
	links  []*pairing.Link
	byTree map[*tree.Game]*Game

	results lazy.Map[*analysis.Analyzer, outcome]
}

type outcome struct {
	result any
	err    error
}

// Run runs an analyzer on the game, after each of its prerequisites that has not run yet. It is safe for concurrent use.
func (g *Game) Run(analyzer *analysis.Analyzer) (any, error) { return g.unit.run(analyzer) }

func (u *unit) run(analyzer *analysis.Analyzer) (any, error) {
	pass := &analysis.Pass{Analyzer: analyzer, ResultOf: map[*analysis.Analyzer]any{}}
	for _, required := range analyzer.Requires {
		result, err := u.resultOf(required)
		if err != nil {
			return nil, err
		}
		pass.ResultOf[required] = result
	}
	return analyzer.Run(pass)
}

func (u *unit) resultOf(analyzer *analysis.Analyzer) (any, error) {
	if analyzer == Project {
		return u, nil
	}
	done := u.results.Get(analyzer, func() outcome {
		result, err := u.run(analyzer)
		return outcome{result, err}
	})
	return done.result, done.err
}

// mustRun returns the result of one of this package's stages, none of which fails.
func (u *unit) mustRun(stage *analysis.Analyzer) any {
	result, err := u.resultOf(stage)
	if err != nil {
		panic(err)
	}
	return result
}

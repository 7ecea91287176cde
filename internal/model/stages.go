package model

import (
	"errors"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/export"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/state"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/internal/usage"
	"gdnetlint/internal/wire"
)

// Project is the input of the stages, as a package's files are to Go's analyzers. The driver supplies its result.
var Project = &analysis.Analyzer{
	Name: "project", Doc: "a project, its settings and its links to others", ResultType: reflect.TypeFor[*unit](),
	Run: func(*analysis.Pass) (any, error) { return nil, errors.New("there is no Godot project: use Game.Run") },
}

// The stages.
var (
	Program = stage("program", "names, types and constant values", func(_ *analysis.Pass, u *unit) *resolve.Program {
		return resolve.New(u.project)
	})
	Ops = stage("netops", "the call graph and the network operations", func(pass *analysis.Pass, u *unit) *netops.Game {
		return netops.New(pass.ResultOf[Program].(*resolve.Program), u.settings.Version)
	}, Program)
	Tree = stage("tree", "run-time paths, owners and networks", func(pass *analysis.Pass, _ *unit) *tree.Game {
		return tree.New(pass.ResultOf[Ops].(*netops.Game))
	}, Ops)
	Pairing = stage("pairing", "the projects at the other end", func(pass *analysis.Pass, u *unit) *pairing.Game {
		return pairing.New(pass.ResultOf[Tree].(*tree.Game), u.links)
	}, Tree)
	Export = stage("export", "export presets and headless servers", func(pass *analysis.Pass, _ *unit) *export.Game {
		return export.New(pass.ResultOf[Ops].(*netops.Game))
	}, Ops)
	Runs = stage("runs", "who runs a line, and when", func(pass *analysis.Pass, u *unit) *runs.Game {
		return runs.New(pass.ResultOf[Pairing].(*pairing.Game), pass.ResultOf[Export].(*export.Game), u.settings.HostPlays)
	}, Pairing, Export)
	Wire = stage("wire", "the scripts that meet at a node path", func(pass *analysis.Pass, u *unit) *wire.Game {
		return wire.New(pass.ResultOf[Runs].(*runs.Game), func(other *tree.Game) *runs.Game { return u.byTree[other].Runs })
	}, Runs)
	Taint = stage("taint", "where values go", func(pass *analysis.Pass, _ *unit) *taint.Game {
		return taint.New(pass.ResultOf[Runs].(*runs.Game))
	}, Runs)
	State = stage("state", "who changes a value, and what carries it", func(pass *analysis.Pass, _ *unit) *state.Game {
		return state.New(pass.ResultOf[Taint].(*taint.Game))
	}, Taint)
	Usage = stage("usage", "whether anything runs a script, a scene or a method", func(pass *analysis.Pass, _ *unit) *usage.Game {
		return usage.New(pass.ResultOf[Pairing].(*pairing.Game))
	}, Pairing)
)

// lastStages are those that no other builds on.
var lastStages = []*analysis.Analyzer{Wire, State, Usage}

func stage[T any](name, doc string, run func(*analysis.Pass, *unit) T, requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, Requires: append(requires, Project), ResultType: reflect.TypeFor[T](),
		Run: func(pass *analysis.Pass) (any, error) { return run(pass, pass.ResultOf[Project].(*unit)), nil },
	}
}

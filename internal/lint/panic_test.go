package lint

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules"
)

func demoOptions() Options {
	return Options{FS: os.DirFS("../../fixtures"), WorkDir: "demo", Paths: []string{"demo"}, Rules: rules.All()}
}

func summaries(result Result) (lines []string) {
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprint(f.At.File.Path, f.At.Start, f.Rule, f.Message, f.Symbol, f.Digest))
	}
	return lines
}

// wrecker is a rule that panics in the middle of a search, which it shares with no other.
func wrecker() *rules.Rule {
	run := func(pass *analysis.Pass) (any, error) {
		game := model.For(pass)
		game.CallGraph.Paths(flow.Search{Through: func(*resolve.Func, parser.Node) bool { panic("out of order") }}).Reach(game.Funcs[0], game.Funcs[0].Syntax)
		return []finding.Finding{}, nil
	}
	return &rules.Rule{Name: "wrecker", Analyzer: &analysis.Analyzer{Run: run, Requires: rules.All()[0].Analyzer.Requires}}
}

func TestAPanicCostsOnlyThatRule(t *testing.T) {
	want := summaries(Run(demoOptions()))
	for _, cache := range []*project.Cache{nil, project.NewCache()} {
		for _, position := range []int{0, len(rules.All()) / 2, len(rules.All())} {
			options := demoOptions()
			options.Cache, options.Rules = cache, slices.Insert(slices.Clone(options.Rules), position, wrecker())
			result := Run(options)
			if got := summaries(result); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("a panic in rule %d leaves\n%q, want\n%q", position, got, want)
			}
			if got := fmt.Sprint(result.Failures); !strings.Contains(got, "the rule wrecker failed on the project ") || strings.Count(got, "failed") != strings.Count(got, "wrecker") {
				t.Errorf("the failures are %s", got)
			}
		}
	}
}

// trap panics when a script is opened, which happens on another goroutine.
type trap struct{ fs.FS }

func (t trap) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, ".gd") {
		panic("trapped")
	}
	return t.FS.Open(name)
}

func TestAPanicWhileLoadingIsAFailure(t *testing.T) {
	sound := demoOptions()
	sound.Cache = project.NewCache()
	trapped := sound
	trapped.FS = trap{sound.FS}
	if result := Run(trapped); len(result.Failures) != 1 || !strings.Contains(result.Failures[0].Error(), "trapped") {
		t.Errorf("the failures are %v", result.Failures)
	}
	if got, want := summaries(Run(sound)), summaries(Run(demoOptions())); !slices.Equal(got, want) {
		t.Errorf("the next run with the cache finds\n%q, want\n%q", got, want)
	}
}

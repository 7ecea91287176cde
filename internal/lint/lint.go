// Package lint runs the rules over projects and chooses what to report.
package lint

import (
	"io/fs"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

// Options says what to check. Every path is a path in FS.
type Options struct {
	FS fs.FS
	// WorkDir bounds the search for paired projects outside a repository.
	WorkDir string
	// Paths holds the files and folders to report on. They exist.
	Paths []string
	Rules []*rules.Rule
	// Addons reports findings under addons/ too.
	Addons bool
	// Godot overrides the version that projects declare, unless it is zero.
	Godot project.Version
}

// Result is the outcome of one run.
type Result struct {
	// Findings is sorted, and holds every severity.
	Findings                  []finding.Finding
	Projects, Scripts, Scenes int
	// Godot3 holds the roots of the projects that were skipped as Godot 3.
	Godot3 []string
	// Failures holds the rules that could not finish. The findings of the others stand.
	Failures []error
}

// Run checks the projects that hold the paths.
func Run(options Options) Result {
	w := Load(options)
	result := Result{Projects: len(w.Checked), Godot3: w.godot3}
	for _, game := range w.Checked {
		result.Scripts += len(game.Scripts)
		result.Scenes += len(game.Scenes)
	}
	for _, group := range netmodel.Groups(w.Checked) {
		for _, rule := range options.Rules {
			// Little else can be judged in a project that is still to be ported.
			if rule.Name != "godot3-name" && slices.ContainsFunc(group, unported) {
				continue
			}
			findings, err := runRule(rule, group)
			if err != nil {
				result.Failures = append(result.Failures, err)
			}
			for _, found := range findings {
				if w.reports(found, group) {
					identify(&found, ownerOf(found.At.File.Path, group))
					result.Findings = append(result.Findings, found)
				}
			}
		}
	}
	slices.SortStableFunc(result.Findings, finding.Compare)
	result.Findings = slices.CompactFunc(result.Findings, func(a, b finding.Finding) bool { return finding.Compare(a, b) == 0 })
	return result
}

func unported(game *netmodel.Game) bool { return game.Settings.Version().Major == 3 }

// reports says whether the user asked for a finding. One between two projects concerns both.
func (w *Workspace) reports(found finding.Finding, group []*netmodel.Game) bool {
	name := found.At.File.Path
	owner := ownerOf(name, group)
	if !w.options.Addons && owner != nil && strings.HasPrefix(owner.Res(name), "res://addons/") {
		return false
	}
	return w.selected(name) || slices.ContainsFunc(found.Related, func(related finding.Related) bool {
		other := ownerOf(related.At.File.Path, group)
		return other != nil && other != owner && w.selected(related.At.File.Path)
	})
}

func (w *Workspace) selected(name string) bool {
	return slices.ContainsFunc(w.options.Paths, func(dir string) bool { return project.Within(name, dir) })
}

// ownerOf returns the innermost project that holds a file, or nil.
func ownerOf(name string, group []*netmodel.Game) *netmodel.Game {
	var owner *netmodel.Game
	for _, game := range group {
		if project.Within(name, game.Root) && (owner == nil || len(game.Root) > len(owner.Root)) {
			owner = game
		}
	}
	return owner
}

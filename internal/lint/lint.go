// Package lint runs the rules over projects and chooses what to report.
package lint

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"gdnetlint/internal/config"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/parallel"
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
	// Open holds the other folders that the user works on. Their projects may be partners, and are not reported on.
	Open  []string
	Rules []*rules.Rule
	// Editing holds the files that are open in an editor. They keep their severities, since new code is not attached yet.
	Editing []string
	// Addons reports findings under addons/ too.
	Addons bool
	// Godot overrides the version that projects declare, unless it is zero.
	Godot project.Version
	// Cache, if not nil, keeps parsed files for the next run.
	Cache *project.Cache
	// Config may be nil. The other options win over it.
	Config *config.Config
	// Profile overrides the configured one, unless it is "".
	Profile string
	// Only names those of Rules that the user asked for by name. They run even where Config turns them off.
	Only []string
	// MinSeverity is the mildest finding that counts as hidden by addons/ or exclude. Zero stands for a warning.
	MinSeverity finding.Severity
	// Found, if not nil, is told how many scripts, scenes and resources the checked projects have, before they are read.
	Found func(files int)
	// Progress, if not nil, is told of each stage as it begins.
	Progress func(stage string)
}

// Result is the outcome of one run.
type Result struct {
	// Findings is sorted, and holds every severity.
	Findings                  []finding.Finding
	Projects, Scripts, Scenes int
	// Withheld holds the findings that only another profile reports, and those in unit tests and editor code.
	Withheld []finding.Finding
	// Games holds the models of the checked projects. They are not safe for concurrent use.
	Games []*model.Game
	// Skips, if not nil, reports whether this run left a rule out of a file that a run with other flags, or after a repair, would check.
	Skips func(file, rule string) bool
	// Godot3 holds the roots of the projects that were skipped as Godot 3.
	Godot3 []string
	// Gaps says what the run left out.
	Gaps []finding.Gap
	// GapsOf, if not nil, is [Workspace.GapsOf].
	GapsOf func(games ...*model.Game) []finding.Gap
	// Review, if not nil, chooses what to report of the findings of a played session, and says what it hid.
	Review func(played []finding.Finding) ([]finding.Finding, []finding.Gap)
	// Failures holds the rules that could not finish. The findings of the others stand.
	Failures []error
}

// Run checks the projects that hold the paths. A panic becomes one of the result's failures.
func Run(options Options) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			options.Cache.DropModels()
			result = Result{Failures: append(result.Failures, fmt.Errorf("the check failed outside any rule: %v", cause))}
		}
	}()
	w := newWorkspace(options)
	defer w.awaitReads()
	w.load()
	result = Result{Projects: len(w.Checked), Godot3: w.godot3}
	for _, game := range w.Checked {
		result.Scripts += game.ScriptCount()
		result.Scenes += len(game.Scenes)
	}
	var hidden []finding.Finding
	for _, group := range model.Groups(w.Checked) {
		findings, failures := w.runRules(group)
		result.Failures = append(result.Failures, failures...)
		for _, found := range findings {
			if !w.asksFor(found, group) {
				continue
			}
			owner := ownerOf(found.At.File.Path, group)
			withheld := found.Competitive && !rules.Competitive.Runs(owner.Profile) || w.inTestOrEditorCode(found, owner)
			if !withheld {
				w.setSeverity(&found, group)
			}
			if w.hides(fileIn(found.At.File.Path, group)) {
				// A file that could not be read is a gap already.
				if !withheld && found.Rule != syntaxRule && found.Severity >= cmp.Or(options.MinSeverity, finding.Warning) {
					hidden = append(hidden, found)
				}
				continue
			}
			identify(&found, owner)
			if found.Fix != nil && slices.ContainsFunc(found.Fix.Edits, func(edit finding.Edit) bool { return edit.At.File.Decoded }) {
				found.Fix = nil // It would change the file's encoding.
			}
			if withheld {
				result.Withheld = append(result.Withheld, found)
			} else {
				result.Findings = append(result.Findings, found)
			}
		}
	}
	result.Games, result.Skips, result.Review = w.Checked, w.skips, w.review
	result.Findings = sortedOnce(result.Findings)
	result.Gaps, result.GapsOf = append(w.Gaps(), w.hiddenGaps(hidden)...), w.GapsOf
	return result
}

func sortedOnce(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, finding.Compare)
	return slices.CompactFunc(findings, func(a, b finding.Finding) bool { return finding.Compare(a, b) == 0 })
}

// runRules returns a group's findings that no suppression hides.
func (w *Workspace) runRules(group []*model.Game) (findings []finding.Finding, failures []error) {
	var chosen []*rules.Rule
	var unusedRule *rules.Rule
	for _, rule := range w.options.Rules {
		switch {
		case !w.runs(rule.Name, group):
		case rule.Name == rules.UnusedSuppression:
			unusedRule = rule
		default:
			chosen = append(chosen, rule)
		}
	}
	w.begin("checking %s", group[0].Name())
	var finished []string
	for i, run := range parallel.MapWaiting(chosen, func(rule *rules.Rule) ruleRun { return runRule(rule, group) }) {
		if run.err != nil {
			failures = append(failures, run.err)
		} else {
			findings, finished = append(findings, run.findings...), append(finished, chosen[i].Name)
		}
	}
	suppressions := suppressionsIn(group)
	findings = suppress(findings, suppressions, group)
	if unusedRule != nil {
		findings = append(findings, suppress(w.unused(unusedRule, suppressions, finished, group), suppressions, group)...)
	}
	return findings, failures
}

// ownerOf returns the innermost project that holds a file, or nil.
func ownerOf(name string, group []*model.Game) *model.Game {
	var owner *model.Game
	for _, game := range group {
		if project.Within(name, game.Root) && (owner == nil || len(game.Root) > len(owner.Root)) {
			owner = game
		}
	}
	return owner
}

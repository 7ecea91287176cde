package lint

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/usage"
	"gdnetlint/rules"
)

// demoteUnused makes a note of an error or a warning in something that the game never runs.
func (w *Workspace) demoteUnused(found *finding.Finding, game *model.Game) {
	if game == nil || found.Severity == finding.Note || slices.Contains(w.options.Editing, found.At.File.Path) {
		return
	}
	needs := w.ruleNamed(found.Rule).Needs
	if needs == rules.NeedsNothing {
		return
	}
	res, script := game.Res(found.At.File.Path), scriptAt(game, found.At)
	if csharpFileAt(game, found.At) != nil {
		if script == nil {
			return
		}
		res = script.Res
	}
	unused := finding.Unused{Kind: finding.UnusedScene, Name: res, Severity: found.Severity}
	if script != nil && !script.BuiltIn() {
		unused.Kind = finding.UnusedScript
	}
	verdict := game.Usage.OfFile(res)
	if verdict == usage.Used && script != nil && needs == rules.NeedsRunning {
		if method := game.Usage.MethodAt(script, found.At); method != nil {
			verdict, unused.Kind, unused.Name = game.Usage.OfMethod(method), finding.UnusedFunction, method.At().Text()
		}
	}
	// A test or a tool needs its scripts to compile, too.
	if verdict == usage.Used || verdict == usage.OnlyOffline && needs == rules.NeedsLoading {
		return
	}
	found.Severity, found.Unused = finding.Note, &unused
	found.Message += fmt.Sprintf(" (never runs in the game: "+unusedReasons[verdict]+")", path.Base(unused.Name))
}

var unusedReasons = map[usage.Verdict]string{
	usage.Unmentioned:  "nothing mentions `%s`",
	usage.OnlyByUnused: "only unused code or scenes mention `%s`",
	usage.OnlyOffline:  "`%s` serves only tests or offline tools",
}

// inTestOrEditorCode reports whether a finding is about running a line of a unit test or an editor plugin.
func (w *Workspace) inTestOrEditorCode(found finding.Finding, game *model.Game) bool {
	script := scriptAt(game, found.At)
	if script == nil || w.ruleNamed(found.Rule).Needs != rules.NeedsRunning {
		return false
	}
	return flow.IsTestOrEditorCode(cmp.Or(game.Usage.MethodAt(script, found.At), game.ClassOf(script).Init))
}

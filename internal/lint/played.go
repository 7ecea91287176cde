package lint

import (
	"cmp"
	"slices"

	"gdnetlint/internal/config"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
)

// review applies suppressions and the configuration to what playing the games showed, and returns what the exclusions hid as gaps.
// It hides nothing under addons/, since the fault has happened in the user's game.
func (w *Workspace) review(played []finding.Finding) (findings []finding.Finding, hidden []finding.Gap) {
	games := slices.Concat(model.Groups(w.Checked)...)
	played = slices.Clone(played)
	for i, found := range played {
		played[i].Node = cmp.Or(found.Node, nodeAt(found.At, ownerOf(found.At.File.Path, games)))
	}
	var excluded []finding.Finding
	for _, found := range suppress(played, suppressionsIn(games), games) {
		file := fileIn(found.At.File.Path, games)
		level := w.options.Config.Level(found.Rule, file)
		if chosen, ok := finding.ParseSeverity(level); ok {
			found.Severity = chosen
		}
		switch {
		case level == config.Off:
		case !w.options.Config.Excludes(file):
			identify(&found, ownerOf(file.Path, games))
			findings = append(findings, found)
		case found.Severity >= finding.Warning:
			excluded = append(excluded, found)
		}
	}
	return sortedOnce(findings), w.hiddenGaps(excluded)
}

// nodeAt returns the path of the node whose section in a scene holds a place, or "".
func nodeAt(at project.Location, game *model.Game) string {
	if game == nil {
		return ""
	}
	scene := game.Scene(game.Res(at.File.Path))
	if scene == nil {
		return ""
	}
	for _, decl := range scene.Decls {
		if decl.Section != nil && holds(sectionOf(decl), at) {
			return decl.Path
		}
	}
	return ""
}

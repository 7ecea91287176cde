package lint

import (
	"fmt"
	"io/fs"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
)

// emptyPaths names the paths that hold nothing that was read.
func (w *Workspace) emptyPaths() []finding.Gap {
	var empty []string
	paths := distinct(w.options.Paths)
	for _, name := range paths {
		skipped := slices.ContainsFunc(w.godot3, func(root string) bool { return project.Within(name, root) || project.Within(root, name) })
		if !skipped && !slices.ContainsFunc(w.Checked, func(game *model.Game) bool { return game.Reads(name) }) {
			empty = append(empty, name)
		}
	}
	if len(empty) < len(paths) {
		// A hook passes every changed file, and nobody expects a picture to be checked.
		empty = slices.DeleteFunc(empty, func(name string) bool {
			info, err := fs.Stat(w.options.FS, name)
			return err == nil && !info.IsDir() && !project.IsSource(name)
		})
	}
	return w.gap(finding.GapEmptyPath, empty, "path holds", "paths hold", " no script or text scene to check (%s)")
}

// hiddenGaps counts the findings that only their place keeps from being shown.
func (w *Workspace) hiddenGaps(hidden []finding.Finding) []finding.Gap {
	var inAddons, excluded []string
	games := slices.Concat(model.Groups(w.Checked)...)
	for _, found := range sortedOnce(hidden) {
		if name := found.At.File.Path; w.options.Config.Excludes(fileIn(name, games)) {
			excluded = append(excluded, name)
		} else {
			inAddons = append(inAddons, name)
		}
	}
	var gaps []finding.Gap
	add := func(kind string, files []string, reason string) {
		if len(files) > 0 {
			message := counted(len(files), "finding", "findings") + fmt.Sprintf(reason, w.names(distinct(files)))
			gaps = append(gaps, finding.Gap{Kind: kind, Count: len(files), Message: message, Files: distinct(files), Hidden: true})
		}
	}
	add(finding.GapAddons, inAddons, " under addons/ (in %s; show with gdnetlint --addons)")
	add(finding.GapExcluded, excluded, " by exclude (in %s)")
	return gaps
}

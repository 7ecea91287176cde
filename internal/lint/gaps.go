package lint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
)

// namesShown is how many of a gap's files its message names.
const namesShown = 2

// Gaps says what was not read of the paths, of their projects and of the projects that those are paired with. It runs no rule.
func (w *Workspace) Gaps() []finding.Gap {
	games := slices.Concat(model.Groups(w.Checked)...)
	return slices.Concat(w.emptyPaths(), w.skippedProjects(), w.GapsOf(games...))
}

// GapsOf says what was not read of some of the workspace's games.
func (w *Workspace) GapsOf(games ...*model.Game) []finding.Gap {
	var old, binary, ignored, broken []string
	var dangling []project.Reference
	for _, game := range games {
		if unported(game) {
			old = append(old, game.Root)
			continue
		}
		unread := game.Unread()
		binary = append(binary, filesAt(game, unread.BinaryScenes)...)
		ignored, dangling = append(ignored, filesAt(game, unread.Ignored)...), append(dangling, unread.Dangling...)
		for _, problem := range unread.Broken {
			broken = append(broken, problem.At.File.Path)
		}
	}
	slices.Sort(broken)
	return slices.Concat(
		w.gap(finding.GapGodot3, old, "Godot 3 project", "Godot 3 projects", " (%s), apart from what to port"),
		w.gap(finding.GapBinaryScene, binary, "binary scene", "binary scenes", " (%s; save as .tscn)"),
		w.gap(finding.GapSyntax, slices.Compact(broken), "file could not be read in full", "files could not be read in full", " (%s)"),
		w.gap(finding.GapIgnored, ignored, "file is used from an ignored folder", "files are used from ignored folders", " (%s)"),
		w.danglingGap(dangling),
		w.pairingGaps(games),
		w.boundGap(games),
	)
}

func (w *Workspace) skippedProjects() []finding.Gap {
	return w.gap(finding.GapGodot3, w.godot3, "Godot 3 project", "Godot 3 projects", " (%s; gdnetlint --godot 4 lists what to port)")
}

func (w *Workspace) danglingGap(references []project.Reference) []finding.Gap {
	if len(references) == 0 {
		return nil
	}
	var files []string
	for _, reference := range references {
		files = append(files, reference.At.File.Path)
	}
	first := references[0]
	example := fmt.Sprintf("`%s` at %s:%d", first.Target, w.display(first.At.File.Path), first.At.Line())
	if strings.HasPrefix(first.Target, "res://../") {
		example = "outside the project: " + example
	}
	message := counted(len(files), "reference leads", "references lead") + " nowhere (" + andMore(example, len(files)-1) + ")"
	return []finding.Gap{{Kind: finding.GapDangling, Count: len(files), Message: message, Files: distinct(files)}}
}

// boundGap names the searches that have stopped short in games with netcode. Most are made by rules.
func (w *Workspace) boundGap(games []*model.Game) []finding.Gap {
	var bounds []project.Bound
	var files []string
	for _, game := range games {
		if len(game.Bounds()) == 0 || len(game.Ops.RPCs()) == 0 && !game.Ops.Multiplayer() {
			continue
		}
		for _, bound := range game.Bounds() {
			bounds, files = append(bounds, bound), append(files, bound.File)
		}
	}
	if len(bounds) == 0 {
		return nil
	}
	example := fmt.Sprintf("too many %s in `%s`", bounds[0].What, w.display(bounds[0].File))
	message := counted(len(bounds), "search", "searches") + " stopped at a limit (" + andMore(example, len(bounds)-1) + ")"
	return []finding.Gap{{Kind: finding.GapBound, Count: len(bounds), Message: message, Files: distinct(files)}}
}

// gap returns a gap that counts files, or none if there are none. The names take the place of %s in rest.
func (w *Workspace) gap(kind string, files []string, one, many, rest string) []finding.Gap {
	if len(files) == 0 {
		return nil
	}
	message := counted(len(files), one, many) + fmt.Sprintf(rest, w.names(files))
	return []finding.Gap{{Kind: kind, Count: len(files), Message: message, Files: files}}
}

func (w *Workspace) names(files []string) string {
	// The game's own files say more than an addon's.
	inAddon := func(name string) bool { return strings.Contains("/"+name, "/addons/") }
	files = slices.Concat(slices.DeleteFunc(slices.Clone(files), inAddon), slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !inAddon(name) }))
	var names []string
	for _, name := range files[:min(len(files), namesShown)] {
		names = append(names, "`"+w.display(name)+"`")
	}
	return andMore(strings.Join(names, ", "), len(files)-len(names))
}

// display returns a path from the working directory.
func (w *Workspace) display(name string) string {
	relative, _ := filepath.Rel(filepath.FromSlash(w.options.WorkDir), filepath.FromSlash(name)) // Both are relative to one root.
	return filepath.ToSlash(relative)
}

func andMore(shown string, others int) string {
	if others == 0 {
		return shown
	}
	return fmt.Sprintf("%s and %d more", shown, others)
}

func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// filesAt turns res:// paths into paths in the file system.
func filesAt(game *model.Game, paths []string) []string {
	files := make([]string, len(paths))
	for i, res := range paths {
		files[i] = path.Join(game.Root, strings.TrimPrefix(res, "res://"))
	}
	return files
}

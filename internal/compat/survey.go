package compat

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
)

// omission is one thing that a comparison left out.
type omission struct {
	// name is as messages show it, and file is "" for a node.
	name, file string
	// hides is set if it may hide a change.
	hides bool
}

// survey gathers omissions.
type survey struct {
	Sources
	revision Revision
	byKind   map[string][]omission
}

func (s *survey) add(kind string, left omission) { s.byKind[kind] = append(s.byKind[kind], left) }

func (s *survey) addPath(kind, name string, hides bool) {
	s.add(kind, omission{quoted(s.Display(name)), name, hides})
}

func fileOf(game *model.Game, res string) string {
	return path.Join(game.Root, strings.TrimPrefix(res, "res://"))
}

func (s *survey) addComparison(c *comparison) {
	old, now := c.old.Unread(), c.now.Unread()
	old.Broken, now.Broken = problems(c.old), problems(c.now)
	changed := map[string]bool{}
	differs := func(res string) bool {
		if _, known := changed[res]; !known {
			changed[res] = !s.same(fileOf(c.old, res), fileOf(c.now, res))
		}
		return changed[res]
	}
	for _, res := range slices.Concat(now.BinaryScenes, old.BinaryScenes) {
		s.addPath(finding.GapBinaryScene, fileOf(c.now, res), differs(res))
	}
	for _, res := range slices.Concat(now.Ignored, old.Ignored) {
		s.addPath(finding.GapIgnored, fileOf(c.now, res), differs(res))
	}
	for _, problem := range now.Broken {
		s.addProblem(problem, "", differs(c.now.Res(problem.At.File.Path)))
	}
	for _, problem := range old.Broken {
		res := c.old.Res(problem.At.File.Path)
		if !slices.ContainsFunc(now.Broken, func(other project.Problem) bool { return c.now.Res(other.At.File.Path) == res }) {
			s.addProblem(problem, "@"+s.revision.ID, differs(res))
		}
	}
	oneSided := eitherAlone(targets(old.Dangling), targets(now.Dangling))
	for _, reference := range slices.Concat(now.Dangling, old.Dangling) {
		changed[reference.Target] = slices.Contains(oneSided, reference.Target)
		s.add(finding.GapDangling, omission{quoted(reference.Target), reference.At.File.Path, changed[reference.Target]})
	}
	for _, node := range eitherAlone(unreadNodes(c.old), unreadNodes(c.now)) {
		if !changed[node.file] {
			s.add(gapUnreadNode, omission{name: quoted(node.label), hides: true})
		}
	}
	for _, name := range c.doubts {
		s.add(gapUnknownNode, omission{name: quoted(name), hides: true})
	}
}

// addProblem gives the cause too, since check cannot show that of an old file.
func (s *survey) addProblem(problem project.Problem, mark string, changed bool) {
	file := problem.At.File.Path
	if path.Base(file) == "export_presets.cfg" {
		return // It has no part in the comparison.
	}
	name := quoted(s.Display(file) + mark)
	if changed {
		name += fmt.Sprintf(" [line %d: %s]", problem.At.Line(), problem.Message)
	}
	s.add(finding.GapSyntax, omission{name, file, changed})
}

func targets(references []project.Reference) (names []string) {
	for _, reference := range references {
		names = append(names, reference.Target)
	}
	return names
}

func (s *survey) addProjects(v *Coverage) {
	// A project with nothing on the wire breaks no other, but one must have been compared.
	matters := func(game *model.Game) bool {
		unread := game.Unread()
		return len(v.Games) == 0 || game.Ops.Multiplayer() || len(game.Ops.RPCs())+len(unread.BinaryScenes)+len(unread.Broken) > 0
	}
	godot3 := slices.DeleteFunc(s.godot3(), func(root string) bool {
		return slices.ContainsFunc(v.Games, func(game *model.Game) bool { return game.Root == root }) // The settings ask for Godot 4.
	})
	for _, root := range godot3 {
		s.addPath(finding.GapGodot3, root, !s.sameProject(root))
	}
	for _, game := range v.unmatched {
		if !slices.Contains(godot3, game.Root) && !s.inOtherWorktree(game.Root) {
			s.addPath(gapNewProject, game.Root, matters(game))
		}
	}
	for _, game := range v.revision.Games {
		compared := slices.ContainsFunc(v.comparisons, func(c *comparison) bool { return c.old == game })
		if !compared && project.Within(game.Root, s.Folder) && !slices.Contains(godot3, game.Root) {
			s.addPath(gapOldProject, game.Root, matters(game))
		}
	}
	for _, submodule := range s.Submodules {
		holds := func(game *model.Game) bool { return project.Within(submodule.Path, game.Root) }
		if project.Within(submodule.Path, s.Folder) || slices.ContainsFunc(v.Games, holds) {
			s.addPath(gapSubmodule, submodule.Path, submodule.Changed)
		}
	}
}

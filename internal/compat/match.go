package compat

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/project"
)

// clue is one way to tell that an old site and a new one are the same node.
type clue struct {
	// key is equal for the two, and "" where the clue says nothing.
	key func(*site) string
	// fits, if set, must hold for them and for no other pair with either.
	fits func(old, now *site) bool
}

// clues returns the strongest first.
func clues() []clue {
	both := func(a, b string) string {
		if a == "" || b == "" {
			return ""
		}
		return a + "\n" + b
	}
	names := func(s *site) string { return strings.Join(s.names, "\n") }
	at := func(s *site) string { return s.path }
	scene := func(s *site) string {
		file, _, _ := strings.Cut(s.origin, ".tscn:")
		return file
	}
	return []clue{
		{key: func(s *site) string { return both(s.path, s.origin) }},
		{key: func(s *site) string { return both(s.path, names(s)) }},
		{key: func(s *site) string { return both(s.origin, path.Base(s.path)) }},
		{key: func(s *site) string { return s.origin }},
		{key: func(s *site) string { return both(scene(s), names(s)) }},
		{at, overlap},
		{at, func(old, _ *site) bool { return !strings.HasSuffix(old.path, anyName) && old.path[0] == '/' }},
		{names, func(old, _ *site) bool { return old.table != nil }},
		{scene, overlap},
		{scene, func(old, now *site) bool { return old.spawner != nil && min(len(old.names), len(now.names)) == 0 }},
	}
}

func overlap(a, b *site) bool { return len(without(a.names, b.names)) < len(a.names) }

// compareAll pairs the sites of one kind, reports what became of their paths, and compares what they list.
func (c *comparison) compareAll(find func(*netmodel.Game) []*site, compare func(old, now *site)) {
	olds, nows := find(c.old), find(c.now)
	paired := map[*site]bool{}
	for _, clue := range clues() {
		oldsByKey, nowsByKey := clue.index(olds, paired), clue.index(nows, paired)
		for _, old := range olds {
			key := clue.key(old)
			if paired[old] || key == "" {
				continue
			}
			if now := clue.pick(old, oldsByKey[key], nowsByKey[key], paired); now != nil {
				paired[old], paired[now] = true, true
				c.comparePaths(old, now)
				if old.known && now.known && old.path != "" && now.path != "" {
					compare(old, now)
				}
			}
		}
	}
	for _, old := range olds {
		if at, gone := absent(old, c.now); gone && !paired[old] && !mayRemain(old, nows, paired) {
			c.reportPath(finding.Warning, at, old.at, "-"+old.label, fmt.Sprintf("`%s` is removed, so a new build drops what an old one sends to it", old.label))
		}
	}
	for _, now := range nows {
		if at, fresh := absent(now, c.old); fresh && !paired[now] && !mayRemain(now, olds, paired) {
			c.reportPath(finding.Warning, now.at, at, "+"+now.label, fmt.Sprintf("`%s` is new, so an old build drops what a new one sends to it", now.label))
		}
	}
}

func (c clue) index(sites []*site, paired map[*site]bool) map[string][]*site {
	byKey := map[string][]*site{}
	for _, s := range sites {
		if key := c.key(s); key != "" && !paired[s] {
			byKey[key] = append(byKey[key], s)
		}
	}
	return byKey
}

func (c clue) pick(old *site, rivals, candidates []*site, paired map[*site]bool) *site {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(now *site) bool { return paired[now] || c.fits != nil && !c.fits(old, now) })
	if len(candidates) == 0 {
		return nil
	}
	if c.fits != nil && (len(candidates) > 1 || slices.ContainsFunc(rivals, func(rival *site) bool { return rival != old && c.fits(rival, candidates[0]) })) {
		return nil
	}
	return candidates[0]
}

// mayRemain reports whether one of the other version's sites could be this one after all.
func mayRemain(s *site, others []*site, paired map[*site]bool) bool {
	return slices.ContainsFunc(others, func(other *site) bool { return !paired[other] && (other.path == s.path || overlap(s, other)) })
}

// absent reports whether a networked node is certainly missing from its scene, or from the autoloads, in the other
// version. It returns where the node would be.
func absent(s *site, other *netmodel.Game) (project.Location, bool) {
	if !s.addressed || s.path == "" || s.node == nil {
		return project.Location{}, false
	}
	appearances, _ := s.node.Appearances()
	for _, node := range appearances {
		if node.Scene == nil {
			top, _, _ := strings.Cut(strings.TrimPrefix(node.Path(), "/root/"), "/")
			return other.Settings.File.Line(1), node.Path() == s.label && other.TreeRoot().Child(top) == nil
		}
		scene := other.Scene(node.Scene.Res)
		if scene == nil || scene.Root() == nil || node.Parent != nil && !strings.HasSuffix(s.label, "/"+node.Path()) {
			continue
		}
		if last, rest := scene.Root().Follow(node.Path()); last != nil && rest != "" && !last.Opaque() {
			return last.At(), true
		}
	}
	return project.Location{}, false
}

func (c *comparison) comparePaths(old, now *site) {
	if !old.addressed || !now.addressed || old.path == "" || now.path == "" || old.path[0] != now.path[0] {
		return
	}
	from, to := strings.Split(old.path, "/"), strings.Split(now.path, "/")
	same := func(a, b string) bool { return a == b || a == anyName || b == anyName }
	if slices.EqualFunc(from, to, same) {
		return
	}
	// What has moved is the ancestor at which the paths part, and all below it is the same change.
	oldLabel, nowLabel, oldNode, nowNode := old.label, now.label, old.node, now.node
	for len(from) > 2 && len(to) > 2 && from[len(from)-1] == to[len(to)-1] && !slices.EqualFunc(from[:min(len(from), len(to))-1], to[:min(len(from), len(to))-1], same) {
		from, to = from[:len(from)-1], to[:len(to)-1]
		oldLabel, nowLabel, oldNode, nowNode = path.Dir(oldLabel), path.Dir(nowLabel), parentOf(oldNode), parentOf(nowNode)
	}
	c.reportPath(finding.Error, placeOf(c.now, nowNode, now), placeOf(c.old, oldNode, old), oldLabel+" "+nowLabel,
		fmt.Sprintf("`%s` is now `%s`, so old and new builds drop each other's RPCs, spawns and updates for it and the nodes below it", oldLabel, nowLabel))
}

func parentOf(node *project.Node) *project.Node {
	if node == nil {
		return nil
	}
	return node.Parent
}

// placeOf returns the line that names a node. For an instanced scene's root, that is in the scene around it.
func placeOf(game *netmodel.Game, node *project.Node, s *site) project.Location {
	if node == nil || node == game.TreeRoot() {
		return s.at
	}
	for _, lifted := range node.Lifted() {
		if node.Parent == nil && lifted.Name != node.Name && slices.Contains(strings.Split(s.label, "/"), lifted.Name) {
			return lifted.At()
		}
	}
	return node.At()
}

func (c *comparison) reportPath(severity finding.Severity, at, was project.Location, what, message string) {
	c.changes = append(c.changes, change{was: was, what: what, path: what, Finding: finding.Finding{
		Rule: nodePath, Severity: severity, At: at, Message: message,
		Help: "keep networked nodes at the same paths, or turn old builds away when they connect",
	}})
}

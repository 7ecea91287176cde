package compat

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
)

// reportRemoved reports an old node, and returns true, if the new version certainly lacks it.
func (c *comparison) reportRemoved(old *site) bool {
	was, at, gone := absent(old, c.old, c.now)
	if gone {
		c.reportPath(finding.Warning, at, was, "-"+old.label, fmt.Sprintf("`%s` is removed, so a new build drops what an old one sends to it", old.label))
		c.count(old, old)
	}
	return gone
}

// reportAdded reports a new node, and returns true, if the old version certainly lacks it.
func (c *comparison) reportAdded(now *site) bool {
	at, was, fresh := absent(now, c.now, c.old)
	if fresh {
		c.reportPath(finding.Warning, at, was, "+"+now.label, fmt.Sprintf("`%s` is new, so an old build drops what a new one sends to it", now.label))
		c.count(now, now)
	}
	return fresh
}

// absent reports whether a networked node is certainly missing from the other version, since the autoload that holds it is,
// or it is missing from its scene, or so is the node that code adds it to. It returns what makes the node, and where that would be.
func absent(s *site, own, other *model.Game) (here, there project.Location, missing bool) {
	if !s.addressed || s.path == "" {
		return here, there, false
	}
	for _, autoload := range own.Autoloads {
		if project.Within(s.label, autoload.Node.Path()) && other.TreeRoot().Child(autoload.Name) == nil {
			if other.Loose || holds(problems(other), other.Settings.File) || addedByCode(autoload, other) {
				return here, there, false
			}
			if here = s.at; s.node == nil {
				here = autoload.At
			}
			return here, other.Settings.File.Line(1), true
		}
	}
	if s.node != nil {
		if at, missing := absentFromScene(s.node, s.label, other); missing {
			return s.at, at, true
		}
	}
	for _, add := range own.Ops.Adds() {
		if !s.isAddedBy(add) {
			continue
		}
		for _, parent := range add.Parent().Nodes {
			for _, place := range own.Tree.Places(parent) {
				if at, missing := absentFromScene(parent, place.Path, other); missing && strings.HasPrefix(s.label, place.Path+"/") {
					return parent.At(), at, true
				}
			}
		}
	}
	return here, there, false
}

// isAddedBy reports whether a call adds the site's node, or the scene that holds it.
func (s *site) isAddedBy(add *netops.Add) bool {
	switch {
	case s.node != nil:
		// What a spawner makes goes with the spawner, which has a site of its own.
		return slices.Contains(add.Scenes, s.node.Scene) && !strings.Contains(s.path, anyName)
	case s.table != nil:
		return slices.Contains(add.Child.Classes, s.table.Class)
	case s.spawner != nil:
		return s.spawner.Is(add.Child)
	}
	return s.sync.Is(add.Child)
}

// addedByCode reports whether a version without an autoload puts its script or its scene in the tree from code, perhaps at the same path.
func addedByCode(autoload *project.Autoload, game *model.Game) bool {
	script, _ := autoload.Node.Script()
	scene := autoload.Node.Instanced()
	return slices.ContainsFunc(game.Ops.Adds(), func(add *netops.Add) bool {
		if name := game.Ops.Naming(add).Fixed; name != "" {
			return name == autoload.Name
		}
		return script != nil && add.Child.Class != nil && add.Child.Class.Script.Res == script.Res ||
			scene != nil && slices.Contains(add.Scenes, game.Scene(scene.Res))
	})
}

func absentFromScene(own *project.Node, label string, other *model.Game) (project.Location, bool) {
	appearances, _ := own.Appearances()
	for _, node := range appearances {
		if node.Scene == nil {
			continue
		}
		scene := other.Scene(node.Scene.Res)
		if scene == nil || node.Parent != nil && !strings.HasSuffix(label, "/"+node.Path()) {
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
func placeOf(game *model.Game, node *project.Node, s *site) project.Location {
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

package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// ServerAlone reports whether only the server makes an add, and nothing may give clients the same node.
func (g *Game) ServerAlone(add *Add, scene *project.Scene) bool {
	if !g.Whole() || len(scene.Instances)+len(g.SceneChanges(scene)) > 0 || g.Networked(scene) == nil {
		return false
	}
	if peers := g.PeersAt(add.Func, add.Syntax); peers&Client != 0 || peers == 0 {
		return false
	}
	if g.mayBeSolo(add) {
		return false
	}
	parent := add.Parent()
	mayCover := func(spawner *Spawner) bool {
		listed := spawner.Listed()
		lost := spawner.Parent().Partial || len(spawner.Parent().Nodes) == 0 || parent.Partial || len(parent.Nodes) == 0
		return (listed.Partial || spawner.Hidden() || slices.Contains(listed.Scenes, scene)) && (lost || spawner.Watches(parent))
	}
	return !slices.ContainsFunc(g.Spawners(), mayCover) && !slices.ContainsFunc(g.Calls("add_child", "add_sibling"), func(other *resolve.Call) bool {
		return other != add.Call && g.mayMirror(other, add, scene) && g.PeersAt(other.Func, other.Syntax)&Client != 0
	})
}

// mayBeSolo reports whether an add can belong to a game for one player: it comes with starting a server, not with a peer that joins or a test of the role.
func (g *Game) mayBeSolo(add *Add) bool {
	if slices.Contains(g.RunFrom(g.HandlersOf("peer_connected")...), add.Func) {
		return false
	}
	runs := g.RunFrom(add.Func)
	starts := slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Serves && slices.Contains(runs, endpoint.Func) })
	return starts || g.Passing(add.Func, add.Syntax)&Client != 0 && !g.SurelyAt(add.Func, add.Syntax, Server)
}

// mayMirror reports whether a call can add the same scene as an add, or a counterpart under the same parent.
func (g *Game) mayMirror(call *resolve.Call, add *Add, scene *project.Scene) bool {
	child := call.Arg(0)
	scenes := instancesIn(child)
	if slices.Contains(scenes, scene) {
		return true
	}
	if !slices.ContainsFunc(add.Parent().Nodes, call.On().Holds) && call.Func.Class != add.Func.Class {
		return false
	}
	name := g.Naming(add)
	return child.Partial || slices.ContainsFunc(scenes, func(other *project.Scene) bool {
		return g.Networked(other) != nil && g.SpawnedBy(other) == nil && (name.Given || other.Root().Name == scene.Root().Name)
	})
}

// DeadEnd returns the stored spawn_path that names no node in any scene that has the spawner, and the node at which it stops.
func (s *Spawner) DeadEnd() (setting project.Setting, last *project.Node) {
	if len(s.Writes("spawn_path")) > 0 || s.Hidden() || s.Unused() {
		return setting, nil
	}
	for _, node := range s.Appearances() {
		stored, ok := node.Property("spawn_path")
		if !ok || stored.Value.Arg() == "" {
			continue
		}
		path := stored.Value.Arg()
		reached, rest := node.Follow(path)
		missing, _, _ := strings.Cut(rest, "/")
		switch {
		case IsFilePath(path):
			reached = node
		case missing == ".." && len(node.Lifted()) > 0 && len(s.game.AddsOf(node.Scene)) == 0:
			continue
		case strings.HasPrefix(path, "/") || rest == "" || missing == ".." || reached == nil || reached.Opaque() || s.game.mayMake(strings.TrimPrefix(missing, "%")):
			return setting, nil
		}
		if last == nil {
			setting, last = stored, reached
		}
	}
	return setting, last
}

// IsFilePath reports whether a text names a file, not a node.
func IsFilePath(path string) bool {
	return strings.HasPrefix(path, "res://") || strings.HasPrefix(path, "uid://") || project.Ext(path) == ".tscn"
}

// mayMake reports whether code is known to be able to make a node of that name.
func (g *Game) mayMake(name string) bool {
	return slices.ContainsFunc(g.Writes("name"), func(write *resolve.Write) bool { return slices.Contains(write.Assigned().Texts, name) }) ||
		slices.ContainsFunc(g.Scenes, func(scene *project.Scene) bool {
			return len(g.AddsOf(scene)) > 0 && scene.Root().Name == name
		})
}

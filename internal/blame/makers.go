package blame

import (
	"slices"
	"strings"

	"gdnetlint/internal/console"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// maker is one way in which a node comes into the tree at run time.
type maker struct {
	// call is nil for a main scene, and for a scene that no known code adds.
	call *resolve.Call
	// add is set if the call is add_child or add_sibling.
	add    *netops.Add
	parent *resolve.Value
	// scene is nil for a node that is made in code, or from a scene that is not known.
	scene   *project.Scene
	spawner *netops.Spawner
	// atStart is set for a main scene.
	atStart bool
}

// makersOf returns a game's makers, those with a call first.
func (s *Source) makersOf(game *model.Game) []*maker {
	return s.makers.Get(game, func() []*maker {
		var makers []*maker
		made := map[*project.Scene]bool{}
		each := func(way maker, scenes []*project.Scene) {
			if len(scenes) == 0 && way.call != nil {
				makers = append(makers, &way)
			}
			for _, scene := range scenes {
				if scene.Root() != nil {
					makers, made[scene] = append(makers, &maker{way.call, way.add, way.parent, scene, way.spawner, way.atStart}), true
				}
			}
		}
		for _, spawn := range game.Ops.Spawns() {
			if spawn.Add == nil {
				each(maker{call: spawn.Call, parent: spawn.Spawner.Parent(), spawner: spawn.Spawner}, spawn.Scenes)
			}
		}
		for _, add := range game.Ops.AllAdds() {
			each(maker{call: add.Call, add: add, parent: add.Parent(), spawner: watcherOf(game, add.Parent())}, add.Scenes)
		}
		root := game.NodeValue(game.TreeRoot())
		each(maker{parent: root, atStart: true}, game.MainScenes())
		for _, scene := range game.Scenes {
			for _, call := range game.Ops.SceneChanges(scene) {
				each(maker{call: call, parent: root}, []*project.Scene{scene})
			}
		}
		for _, spawner := range game.Ops.Spawners() {
			each(maker{parent: spawner.Parent(), spawner: spawner}, slices.Concat(spawner.Listed().Scenes, spawner.Custom()))
		}
		each(maker{parent: resolve.Unknown()}, lists.Filter(game.Scenes, func(scene *project.Scene) bool { return !made[scene] }))
		return makers
	})
}

func watcherOf(game *model.Game, parent *resolve.Value) *netops.Spawner {
	for _, spawner := range game.Ops.Spawners() {
		if spawner.Watches(parent) {
			return spawner
		}
	}
	return nil
}

// class returns the script of the node that is made, or nil.
func (m *maker) class(game *model.Game) *resolve.Class {
	switch {
	case m.scene != nil:
		return game.ClassAt(m.scene.Root())
	case m.add != nil:
		return m.add.Child.Class
	}
	return nil
}

// fitsName says how well a name suits the node that is made, from 0 for not at all to 3.
func (m *maker) fitsName(game *model.Game, name string) int {
	var ownName, engineClass string
	if m.add != nil {
		ownName, engineClass = m.add.Child.Name, m.add.Child.Name
	}
	if m.scene != nil {
		ownName, engineClass = m.scene.Root().Name, m.scene.Root().Class()
	}
	naming := netops.Naming{Given: m.spawner != nil}
	if m.add != nil {
		naming = game.Ops.Naming(m.add)
	}
	if naming.Fixed != "" {
		ownName = naming.Fixed
	}
	stem := console.WithoutNumbers(name)
	switch {
	case name == ownName, stem != "" && stem == console.WithoutNumbers(ownName):
		return 3
	case generated(name): // Godot 4.0 builds it from the node's own name, and later versions from its class.
		if stem = strings.Trim(stem, "@"); stem == ownName || stem == console.WithoutNumbers(engineClass) {
			return 3
		}
		return 0
	case naming.Given && naming.Fixed == "":
		return 2
	case ownName == "":
		return 1
	}
	return 0
}

// generated reports whether Godot made up a name in a path, as it does for a node that has none of its own.
func generated(path string) bool { return strings.Contains(path, "@") }

package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Spawner is a MultiplayerSpawner.
type Spawner struct {
	Object
	parent    cached[*resolve.Value]
	listed    cached[*resolve.Value]
	functions cached[[]*resolve.Func]
	custom    cached[[]*project.Scene]
}

// spawning holds what is known of all spawners together.
type spawning struct {
	inFunction cached[map[*resolve.Func]bool]
	spawns     cached[[]*Spawn]
	ending     cached[[]*resolve.Func]
}

// Spawners returns the spawners in scenes, and those made in code.
func (g *Game) Spawners() []*Spawner {
	return g.spawners.get(func() []*Spawner {
		var spawners []*Spawner
		for _, object := range g.objects("MultiplayerSpawner") {
			spawners = append(spawners, &Spawner{Object: object})
		}
		return spawners
	})
}

// Parent returns the node that the spawner watches and adds to.
func (s *Spawner) Parent() *resolve.Value {
	return s.parent.get(func() *resolve.Value { return s.Target("spawn_path", "") })
}

// Listed returns the scenes of the auto spawn list, as a PackedScene that can be any of them.
func (s *Spawner) Listed() *resolve.Value {
	return s.listed.get(func() *resolve.Value {
		values := []*resolve.Value{{}}
		for _, node := range s.Appearances() {
			if setting, ok := node.Property("_spawnable_scenes"); ok {
				for _, reference := range setting.Value.Strings() {
					values = append(values, s.game.ResourceAt(s.game.Resolve(reference, setting.Scene.Res)))
				}
			}
		}
		for _, call := range s.Calls("add_spawnable_scene") {
			values = append(values, call.Func.Load(call.Arg(0)))
		}
		return resolve.Join(values)
	})
}

// SpawnerFor returns the spawner that is known to replicate an add of a scene, or nil.
func (g *Game) SpawnerFor(add *Add, scene *project.Scene) *Spawner {
	for _, spawner := range g.Spawners() {
		if slices.Contains(spawner.Listed().Scenes, scene) && spawner.Watches(add.Parent()) {
			return spawner
		}
	}
	return nil
}

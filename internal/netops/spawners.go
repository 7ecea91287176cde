package netops

import (
	"slices"
	"strings"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Spawner is a MultiplayerSpawner.
type Spawner struct {
	Object
	parent    lazy.Value[*resolve.Value]
	listed    lazy.Value[*resolve.Value]
	functions lazy.Value[[]*resolve.Func]
	custom    lazy.Value[[]*project.Scene]
}

// spawning holds what is known of all spawners together.
type spawning struct {
	inFunction lazy.Value[map[*resolve.Func]bool]
	spawns     lazy.Value[[]*Spawn]
}

// Spawners returns the spawners in scenes, and those made in code.
func (g *Game) Spawners() []*Spawner {
	return g.spawners.Get(func() []*Spawner {
		var spawners []*Spawner
		for _, object := range g.objects("MultiplayerSpawner") {
			spawners = append(spawners, &Spawner{Object: object})
		}
		return spawners
	})
}

// Parent returns the node that the spawner watches and adds to.
func (s *Spawner) Parent() *resolve.Value {
	return s.parent.Get(func() *resolve.Value { return s.Target("spawn_path", "") })
}

// Listed returns the scenes of the auto spawn list, as a PackedScene that can be any of them.
func (s *Spawner) Listed() *resolve.Value {
	return s.listed.Get(func() *resolve.Value {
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

// FunctionWrites returns the code that may give the spawner a spawn_function.
func (s *Spawner) FunctionWrites() []*resolve.Write { return s.Writes("spawn_function") }

// Functions returns the functions that can be the spawner's spawn_function.
func (s *Spawner) Functions() []*resolve.Func {
	return s.functions.Get(func() []*resolve.Func {
		var functions []*resolve.Func
		for _, write := range s.FunctionWrites() {
			funcs, _ := write.Assigned().Funcs()
			for _, fn := range funcs {
				functions = lists.AppendNew(functions, fn)
			}
		}
		return functions
	})
}

// Custom returns the scenes that the spawner's functions are known to be able to return.
func (s *Spawner) Custom() []*project.Scene {
	return s.custom.Get(func() []*project.Scene {
		var scenes []*project.Scene
		for _, fn := range s.Functions() {
			scenes = append(scenes, InstancesIn(fn.Result())...)
		}
		return scenes
	})
}

// SpawnedBy returns a spawner that lists a scene or whose spawn_function returns it; nil if none is known to.
func (g *Game) SpawnedBy(scene *project.Scene) *Spawner {
	for _, spawner := range g.Spawners() {
		if slices.Contains(spawner.Listed().Scenes, scene) || slices.Contains(spawner.Custom(), scene) {
			return spawner
		}
	}
	return nil
}

// InSpawnFunction reports whether a function is a spawn_function, or is run by one.
func (g *Game) InSpawnFunction(fn *resolve.Func) bool {
	return g.spawning.inFunction.Get(func() map[*resolve.Func]bool {
		var queue []*resolve.Func
		for _, write := range g.Writes("spawn_function") {
			funcs, _ := write.Assigned().Funcs()
			queue = append(queue, funcs...)
		}
		return lists.SetOf(g.Flow.RunFrom(queue...))
	})[fn]
}

package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// FunctionWrites returns the code that may give the spawner a spawn_function.
func (s *Spawner) FunctionWrites() []*resolve.Write { return s.Writes("spawn_function") }

// Functions returns the functions that can be the spawner's spawn_function.
func (s *Spawner) Functions() []*resolve.Func {
	return s.functions.get(func() []*resolve.Func {
		var functions []*resolve.Func
		for _, write := range s.FunctionWrites() {
			funcs, _ := write.Assigned().Funcs()
			for _, fn := range funcs {
				functions = appendNew(functions, fn)
			}
		}
		return functions
	})
}

// Custom returns the scenes that the spawner's functions are known to be able to return.
func (s *Spawner) Custom() []*project.Scene {
	return s.custom.get(func() []*project.Scene {
		var scenes []*project.Scene
		for _, fn := range s.Functions() {
			scenes = append(scenes, instancesIn(fn.Result())...)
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

// inSpawnFunction reports whether a function is a spawn_function, or is run by one.
func (g *Game) inSpawnFunction(fn *resolve.Func) bool {
	return g.spawning.inFunction.get(func() map[*resolve.Func]bool {
		var queue []*resolve.Func
		for _, write := range g.Writes("spawn_function") {
			funcs, _ := write.Assigned().Funcs()
			queue = append(queue, funcs...)
		}
		inside := map[*resolve.Func]bool{}
		for ; len(queue) > 0; queue = queue[1:] {
			if !inside[queue[0]] {
				inside[queue[0]] = true
				for _, call := range queue[0].Calls {
					queue = append(queue, g.Flow.Runs(call)...)
				}
			}
		}
		return inside
	})[fn]
}

// SetOnServerOnly reports whether a write gives a spawn_function to a spawner in use that clients never give one.
func (g *Game) SetOnServerOnly(write *resolve.Write) bool {
	return g.Whole() && slices.ContainsFunc(g.Spawns(), func(spawn *Spawn) bool {
		return spawn.Add == nil && spawn.Spawner.Is(write.On()) && !slices.ContainsFunc(spawn.Spawner.FunctionWrites(), func(other *resolve.Write) bool {
			return g.PeersAt(other.Func, other.Syntax)&Client != 0
		})
	}) && g.PeersAt(write.Func, write.Syntax) != 0
}

package netops

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// SpawnCalls returns the calls of MultiplayerSpawner.spawn.
func (g *Game) SpawnCalls() []*resolve.Call {
	return lists.Filter(g.Calls("spawn"), func(call *resolve.Call) bool { return call.Engine("MultiplayerSpawner") })
}

// Spawn is a call by which a spawner comes to replicate a node: an add that it covers, or its spawn().
type Spawn struct {
	*resolve.Call
	Spawner *Spawner
	// Add is nil for spawn().
	Add    *Add
	Scenes []*project.Scene
}

// Spawns returns the calls that are known to spawn a node, if the spawner's authority makes them.
func (g *Game) Spawns() []*Spawn {
	return g.spawning.spawns.Get(func() []*Spawn {
		var spawns []*Spawn
		for _, spawner := range g.Spawners() {
			for _, call := range g.SpawnCalls() {
				if spawner.Is(call.On()) && !flow.IsTestOrEditorCode(call.Func) {
					spawns = append(spawns, &Spawn{Call: call, Spawner: spawner, Scenes: spawner.Custom()})
				}
			}
			for _, scene := range spawner.Listed().Scenes {
				for _, add := range g.AddsOf(scene) {
					if g.SpawnerFor(add, scene) == spawner && !g.InSpawnFunction(add.Func) {
						spawns = append(spawns, &Spawn{add.Call, spawner, add, []*project.Scene{scene}})
					}
				}
			}
		}
		// A call counts once, however many scenes or spawners it can concern.
		first := map[*resolve.Call]*Spawn{}
		return lists.Filter(spawns, func(spawn *Spawn) bool {
			if known := first[spawn.Call]; known != nil {
				known.Scenes = slices.Concat(known.Scenes, spawn.Scenes)
				return false
			}
			first[spawn.Call] = spawn
			return true
		})
	})
}

// Watches reports whether a value is known to be able to be the spawner's parent node.
func (s *Spawner) Watches(node *resolve.Value) bool {
	return slices.ContainsFunc(s.Parent().Nodes, node.Holds) || s.Parent().SharesOrigin(node)
}

// WritesTo returns what the function of a spawn sets on the variable that holds the added node.
func (s *Spawn) WritesTo() []*resolve.Write {
	return lists.Filter(s.Func.Writes, func(write *resolve.Write) bool {
		if s.Add == nil {
			return write.Receiver != nil && flow.CallIn(s.Func, write.Receiver) == s.Call
		}
		if !flow.SameVariable(s.Func, write.Receiver, s.Args[0]) {
			return false
		}
		return s.Func.Variable(write.Receiver).Member || flow.Source(s.Func, write.Receiver).Syntax == flow.Source(s.Func, s.Args[0]).Syntax
	})
}

// Precedes reports whether the node is already spawned when a place in the same function runs.
func (s *Spawn) Precedes(site parser.Node) bool {
	return !s.Deferred && s.Syntax.Start < site.Range().Start && s.Spawner.game.Flow.Graph(s.Func).Reaches(s.Syntax, site)
}

// Spawners returns all that the call can concern, as when several levels share the script that makes it.
func (s *Spawn) Spawners() []*Spawner {
	return lists.Filter(s.Spawner.game.Spawners(), func(spawner *Spawner) bool {
		if s.Add == nil {
			return spawner.Is(s.On())
		}
		listed := func(scene *project.Scene) bool { return slices.Contains(spawner.Listed().Scenes, scene) }
		return slices.ContainsFunc(s.Scenes, listed) && spawner.Watches(s.Add.Parent())
	})
}

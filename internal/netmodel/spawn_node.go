package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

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
	return g.spawning.spawns.get(func() []*Spawn {
		var spawns []*Spawn
		for _, spawner := range g.Spawners() {
			for _, call := range g.SpawnCalls() {
				if spawner.Is(call.On()) && !Offstage(call.Func) {
					spawns = append(spawns, &Spawn{Call: call, Spawner: spawner, Scenes: spawner.Custom()})
				}
			}
			for _, scene := range spawner.Listed().Scenes {
				for _, add := range g.AddsOf(scene) {
					if g.SpawnerFor(add, scene) == spawner && !g.inSpawnFunction(add.Func) {
						spawns = append(spawns, &Spawn{add.Call, spawner, add, []*project.Scene{scene}})
					}
				}
			}
		}
		// A call counts once, however many scenes or spawners it can concern.
		first := map[*resolve.Call]*Spawn{}
		return filter(spawns, func(spawn *Spawn) bool {
			if known := first[spawn.Call]; known != nil {
				known.Scenes = slices.Concat(known.Scenes, spawn.Scenes)
				return false
			}
			first[spawn.Call] = spawn
			return true
		})
	})
}

// Owner returns who has authority over the spawner.
func (s *Spawner) Owner() Owner {
	if s.Node != nil {
		return s.game.OwnerOf(s.Node)
	}
	return s.game.ownerOfClass(s.Made.Func.Class)
}

// Watches reports whether a value is known to be able to be the spawner's parent node.
func (s *Spawner) Watches(node *resolve.Value) bool {
	return slices.ContainsFunc(s.Parent().Nodes, node.Holds) || s.Parent().SharesOrigin(node)
}

// SpawnOf returns the spawn that made the node which an expression names; nil unless the node is known to be a spawned one.
func (g *Game) SpawnOf(node resolve.Expr) *Spawn {
	if len(g.Spawns()) == 0 {
		return nil
	}
	value := node.Func.Class.Self()
	if node.Syntax != nil {
		value = node.Value()
	}
	maker, parent := makerOf(node), parentLookedIn(node)
	scenes := instancesIn(value)
	typed := len(scenes) > 0 && len(scenes) == len(value.Nodes) && (len(value.Origins) == 0 || maker == nil)
	for _, spawn := range g.Spawns() {
		switch {
		case maker == spawn.Call:
			return spawn
		case maker != nil && spawn.Add != nil && spawn.Func == node.Func && callIn(spawn.Func, spawn.Args[0]) == maker && g.Flow.Graph(spawn.Func).Reaches(spawn.Syntax, node.Syntax) && spawn.Syntax.Start < node.Syntax.Range().Start:
			return spawn
		case parent != nil && len(scenes) == len(value.Nodes) && spawn.Spawner.Watches(parent) && g.holdsOnlySpawned(spawn.Spawner):
			return spawn
		case typed && slices.Contains(spawn.Scenes, scenes[0]) && !slices.ContainsFunc(scenes, g.alsoLocal):
			return spawn
		}
	}
	return nil
}

// makerOf returns the call whose result a node is, or nil.
func makerOf(node resolve.Expr) *resolve.Call {
	if node.Syntax == nil {
		return nil
	}
	return callIn(node.Func, node.Syntax)
}

// parentLookedIn returns the node among whose children an expression finds its node, or nil.
func parentLookedIn(node resolve.Expr) *resolve.Value {
	call := makerOf(node)
	if name, ok := node.Syntax.(*parser.Ident); ok && call == nil {
		if local := node.Func.Local(name); local != nil && local.Loop != nil {
			for _, inside := range local.Func.CallsWithin(local.Loop) {
				if inside.Name == "get_children" && local.Func.Parent(inside.Syntax) == parser.Node(local.Loop) {
					return inside.On()
				}
			}
		}
	}
	if call == nil || len(call.Args) == 0 {
		return nil
	}
	id := callIn(call.Func, call.Args[0])
	if call.Name == "get_child" || strings.HasPrefix(call.Name, "get_node") && id != nil && id.Name == "str" && len(id.Args) == 1 {
		return call.On()
	}
	return nil
}

// holdsOnlySpawned reports whether no child of a spawner's parent is known to come from elsewhere.
func (g *Game) holdsOnlySpawned(spawner *Spawner) bool {
	placed := slices.ContainsFunc(spawner.Parent().Nodes, func(parent *project.Node) bool {
		return slices.ContainsFunc(parent.Children(), func(child *project.Node) bool { return child.Class() != "MultiplayerSpawner" })
	})
	return !placed && !slices.ContainsFunc(g.allAdds(), func(add *Add) bool {
		return spawner.Watches(add.Parent()) && !slices.ContainsFunc(g.Spawns(), func(spawn *Spawn) bool { return spawn.Add == add })
	})
}

// alsoLocal reports whether a scene can have an instance that no spawner made.
func (g *Game) alsoLocal(scene *project.Scene) bool {
	return len(scene.Instances) > 0 || g.SpawnedBy(scene) == nil || slices.ContainsFunc(g.AddsOf(scene), func(add *Add) bool {
		return g.SpawnerFor(add, scene) == nil || g.SurelyAt(add.Func, add.Syntax, Client)
	})
}

// EndsSession reports whether a function can be part of leaving the game, when spawned nodes no longer matter.
func (g *Game) EndsSession(fn *resolve.Func) bool {
	return slices.Contains(g.spawning.ending.get(func() []*resolve.Func {
		starts := slices.Concat(g.HandlersOf("server_disconnected"), g.HandlersOf("connection_failed"))
		for _, call := range g.closes() {
			starts = append(starts, call.Func)
		}
		for _, write := range g.peerAssignments() {
			starts = append(starts, write.Func)
		}
		return g.RunFrom(starts...)
	}), fn)
}

// AddedAgain returns the call that puts back the node which a call of remove_child takes out, directly or from a pool; nil if none is known to.
func (g *Game) AddedAgain(removal *resolve.Call) *resolve.Call {
	fn := removal.Func
	for _, next := range fn.Calls {
		if len(next.Args) == 0 || !SameVariable(fn, removal.Args[0], next.Args[0]) || next.Syntax.Start < removal.Syntax.Start {
			continue
		}
		switch next.Name {
		case "add_child":
			return next
		case "append", "push_back", "push_front":
			if add := g.addFromPool(next); add != nil {
				return add
			}
		}
	}
	return nil
}

func (g *Game) addFromPool(store *resolve.Call) *resolve.Call {
	if store.Receiver == nil {
		return nil
	}
	pool := store.Func.Variable(store.Receiver)
	for _, take := range g.Calls("pop_back", "pop_front", "pop_at") {
		if pool == nil || take.Receiver == nil || take.Func.Variable(take.Receiver) != pool {
			continue
		}
		for _, call := range take.Func.Calls {
			if call.Name == "add_child" && g.Flow.Graph(take.Func).Reaches(take.Syntax, call.Syntax) {
				return call
			}
		}
	}
	return nil
}

// WritesTo returns what the function of a spawn sets on the variable that holds the added node.
func (s *Spawn) WritesTo() []*resolve.Write {
	return filter(s.Func.Writes, func(write *resolve.Write) bool {
		if s.Add == nil {
			return write.Receiver != nil && callIn(s.Func, write.Receiver) == s.Call
		}
		return SameVariable(s.Func, write.Receiver, s.Args[0]) && Source(s.Func, write.Receiver).Syntax == Source(s.Func, s.Args[0]).Syntax ||
			SameVariable(s.Func, write.Receiver, s.Args[0]) && s.Func.Variable(write.Receiver).Member
	})
}

// Precedes reports whether the node is already spawned when a write in the same function is made.
func (s *Spawn) Precedes(write *resolve.Write) bool {
	return !s.Deferred && s.At().Start < write.At().Start && s.Spawner.game.Flow.Graph(s.Func).Reaches(s.Syntax, write.Syntax)
}

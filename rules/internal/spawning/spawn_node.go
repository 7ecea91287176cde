package spawning

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// spawnOf returns the spawn that made the node which an expression names; nil unless the node is known to be a spawned one.
func (p *pass) spawnOf(node resolve.Expr) *netops.Spawn {
	if len(p.Ops.Spawns()) == 0 {
		return nil
	}
	value := node.Func.Class.Self()
	if node.Syntax != nil {
		value = node.Value()
	}
	maker, parent := makerOf(node), parentLookedIn(node)
	scenes := netops.InstancesIn(value)
	typed := len(scenes) > 0 && len(scenes) == len(value.Nodes) && (len(value.Origins) == 0 || maker == nil)
	for _, spawn := range p.Ops.Spawns() {
		switch {
		case maker == spawn.Call:
			return spawn
		case maker != nil && spawn.Add != nil && flow.CallIn(spawn.Func, spawn.Args[0]) == maker && p.follows(node, spawn):
			return spawn
		case parent != nil && len(scenes) == len(value.Nodes) && spawn.Spawner.Watches(parent) && p.holdsOnlySpawned(spawn.Spawner):
			return spawn
		case typed && slices.Contains(spawn.Scenes, scenes[0]) && !slices.ContainsFunc(scenes, p.alsoLocal):
			return spawn
		}
	}
	return nil
}

// follows reports whether an expression comes after a spawn in the same function.
func (p *pass) follows(expr resolve.Expr, spawn *netops.Spawn) bool {
	return expr.Func == spawn.Func && spawn.Syntax.Start < expr.Syntax.Range().Start && p.Flow.Graph(spawn.Func).Reaches(spawn.Syntax, expr.Syntax)
}

// makerOf returns the call whose result a node is, or nil.
func makerOf(node resolve.Expr) *resolve.Call {
	if node.Syntax == nil {
		return nil
	}
	return flow.CallIn(node.Func, node.Syntax)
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
	id := flow.CallIn(call.Func, call.Args[0])
	if call.Name == "get_child" || strings.HasPrefix(call.Name, "get_node") && id != nil && id.Name == "str" && len(id.Args) == 1 {
		return call.On()
	}
	return nil
}

// holdsOnlySpawned reports whether no child of a spawner's parent is known to come from elsewhere.
func (p *pass) holdsOnlySpawned(spawner *netops.Spawner) bool {
	placed := slices.ContainsFunc(spawner.Parent().Nodes, func(parent *project.Node) bool {
		return slices.ContainsFunc(parent.Children(), func(child *project.Node) bool { return child.Class() != "MultiplayerSpawner" })
	})
	return !placed && !slices.ContainsFunc(p.Ops.AllAdds(), func(add *netops.Add) bool {
		return spawner.Watches(add.Parent()) && !slices.ContainsFunc(p.Ops.Spawns(), func(spawn *netops.Spawn) bool { return spawn.Add == add })
	})
}

// alsoLocal reports whether a scene can have an instance that no spawner made.
func (p *pass) alsoLocal(scene *project.Scene) bool {
	return len(scene.Instances) > 0 || p.Ops.SpawnedBy(scene) == nil || slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool {
		return p.Ops.SpawnerFor(add, scene) == nil || p.Runs.SurelyAt(add.Func, add.Syntax, role.Client)
	})
}

package spawning

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func spawnedNodeMoved() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "spawned-node-moved", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "A spawned node is reparented, added again or renamed",
		Harm: "A spawner sends a node's name and parent once. When the node leaves its parent, clients delete it, and it does not come back when it is " +
			"added again. A later name stays on the server, so RPCs miss. Name the node before adding it. To move it, free it and spawn a new one.",
		Quiet: "`request_ready()` is called before the node is added again; every peer renames the node.",
		GodotPrints: []string{
			"An error happened during last spawn, this usually means the 'ready' signal was not emitted by the spawned node.",
		},
		AlsoPrints: []string{
			`Condition "!spawn_queue.has(p_oid)" is true.`,
			"Signal 'ready' is already connected to given callable 'CALLABLE' in that object.",
		},
		Example: rule.Example{
			Shared: spawnerScene + unitScene,
			Bad: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _unhandled_key_input(_event: InputEvent) -> void:
	if multiplayer.is_server():
		var unit := UNIT.instantiate()
		$Units.add_child(unit, true)
		unit.name = "Boss"
`,
			Good: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _unhandled_key_input(_event: InputEvent) -> void:
	if multiplayer.is_server():
		var unit := UNIT.instantiate()
		unit.name = "Boss"
		$Units.add_child(unit, true)
`,
		},
	}, checkSpawnedNodeMoved, model.Ops, model.Runs, model.Taint)
}

func checkSpawnedNodeMoved(p *pass) {
	if len(p.Ops.Spawners()) == 0 {
		return
	}
	moved := func(call *resolve.Call, node resolve.Expr) *netops.Spawn {
		spawn := p.spawnOf(node)
		if spawn == nil || flow.IsTestOrEditorCode(call.Func) || p.Runs.PeersAt(call.Func, call.Syntax)&role.Server == 0 || readiedAgain(p, spawn.Scenes) {
			return nil
		}
		return spawn
	}
	for _, call := range p.Calls("reparent") {
		if spawn := moved(call, flow.Subject(call)); spawn != nil {
			p.Report(call.At(), "reparenting a node that %s spawned deletes it on clients", spawn.Spawner.Label()).
				Related(spawn.At(), "it is spawned here").
				Help("free it and spawn a new one under the other parent, or leave it in place and move it with a RemoteTransform")
		}
	}
	for _, call := range p.Calls("remove_child") {
		if len(call.Args) == 0 {
			continue
		}
		if again := p.addedAgain(call); again != nil {
			spawner := p.pooledUnder(call, again)
			if spawn := moved(call, resolve.Expr{Func: call.Func, Syntax: call.Args[0]}); spawn != nil {
				spawner = spawn.Spawner
			}
			if spawner != nil {
				p.Report(again.At(), "this adds again a node that %s spawned, but clients have deleted it and do not get it back", spawner.Label()).
					Related(call.At(), "it is despawned here").
					Help("spawn a new node, or call `request_ready()` before adding it back under the spawner")
			}
		}
	}
	for _, spawn := range p.Ops.Spawns() {
		checkAfterSpawn(p, spawn)
	}
}

func checkAfterSpawn(p *pass, spawn *netops.Spawn) {
	for _, value := range p.firstValues(spawn) {
		if value.Property != "name" || !value.onRoot || value.maker != spawn.Func || !spawn.Precedes(value.site) || nameReplicated(p, spawn) {
			continue
		}
		// Clients may run a helper too, and so get the same name.
		if value.Func == spawn.Func || p.Runs.PeersAt(value.Func, value.Syntax)&role.Client == 0 {
			p.Report(value.siteAt(), "the node is renamed after it is spawned, so clients keep the old name and its path differs between peers").
				Related(value.At(), "it is renamed here").Related(spawn.At(), "it is spawned here").Help("set `name` before the node is added")
		}
	}
	for _, call := range spawn.Func.Calls {
		if spawn.Add == nil && call.Name == "add_child" && len(call.Args) > 0 && flow.Source(call.Func, call.Args[0]).Syntax == parser.Expr(spawn.Syntax) &&
			!slices.ContainsFunc(call.Func.Calls, func(other *resolve.Call) bool { return other.Name == "remove_child" }) {
			p.Report(call.At(), "`spawn()` has already added this node, so adding it again fails").Help("remove the call of `add_child`")
		}
	}
}

func nameReplicated(p *pass, spawn *netops.Spawn) bool {
	return slices.ContainsFunc(spawn.Scenes, func(scene *project.Scene) bool {
		return slices.ContainsFunc(p.carriedBy(scene), func(carried carried) bool { return carried.Holder == scene.Root() && carried.Name == "name" })
	})
}

func readiedAgain(p *pass, scenes []*project.Scene) bool {
	return slices.ContainsFunc(p.Calls("request_ready"), func(call *resolve.Call) bool {
		on := call.On()
		return on.Partial || slices.ContainsFunc(scenes, func(scene *project.Scene) bool { return on.Holds(scene.Root()) })
	})
}

// addedAgain returns the call that puts back the node which a call of remove_child takes out, directly or from a pool; nil if none is known to.
func (p *pass) addedAgain(removal *resolve.Call) *resolve.Call {
	fn := removal.Func
	for _, next := range fn.Calls {
		if len(next.Args) == 0 || !flow.SameVariable(fn, removal.Args[0], next.Args[0]) || next.Syntax.Start < removal.Syntax.Start {
			continue
		}
		switch next.Name {
		case "add_child":
			return next
		case "append", "push_back", "push_front":
			if add := p.addFromPool(next); add != nil {
				return add
			}
		}
	}
	return nil
}

func (p *pass) addFromPool(store *resolve.Call) *resolve.Call {
	if store.Receiver == nil {
		return nil
	}
	pool := store.Func.Variable(store.Receiver)
	for _, take := range p.Calls("pop_back", "pop_front", "pop_at") {
		if pool == nil || take.Receiver == nil || take.Func.Variable(take.Receiver) != pool {
			continue
		}
		for _, call := range take.Func.Calls {
			if call.Name == "add_child" && p.Flow.Graph(take.Func).Reaches(take.Syntax, call.Syntax) {
				return call
			}
		}
	}
	return nil
}

// pooledUnder returns the spawner under which a listed scene is added again, where a container hides from the types what is added; or nil.
func (p *pass) pooledUnder(removal, again *resolve.Call) *netops.Spawner {
	if flow.IsTestOrEditorCode(again.Func) || len(again.Args) == 0 {
		return nil
	}
	for _, spawner := range p.Ops.Spawners() {
		if !spawner.Watches(removal.On()) || !spawner.Watches(again.On()) || p.Runs.PeersAt(again.Func, again.Syntax)&role.Server == 0 {
			continue
		}
		for _, origin := range p.Taint.Origins(resolve.Expr{Func: again.Func, Syntax: again.Args[0]}, taint.Sent) {
			if origin.Call() == nil {
				continue
			}
			scenes := netops.InstancesIn(origin.Value())
			listed := slices.ContainsFunc(scenes, func(scene *project.Scene) bool { return slices.Contains(spawner.Listed().Scenes, scene) })
			if listed && !readiedAgain(p, scenes) {
				return spawner
			}
		}
	}
	return nil
}

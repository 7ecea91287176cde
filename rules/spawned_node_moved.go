package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func spawnedNodeMoved() *Rule {
	return define(Rule{
		Name: "spawned-node-moved", Topic: topicSpawners, Severity: finding.Warning,
		Summary: "A spawned node is reparented, added again or renamed",
		Harm: "A spawner sends a node's name and parent once. When the node leaves its parent, clients delete it, and it does not come back when it is " +
			"added again. A later name stays on the server, so RPCs miss. Name the node before adding it. To move it, free it and spawn a new one.",
		Quiet: "`request_ready()` is called before the node is added again; every peer renames the node.",
		GodotPrints: []string{
			"An error happened during last spawn, this usually means the 'ready' signal was not emitted by the spawned node.",
		},
		Example: Example{
			Shared: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
spawn_path = NodePath("../Units")
-- unit.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
`,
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
	}, checkSpawnedNodeMoved)
}

func checkSpawnedNodeMoved(p *pass) {
	if len(p.Spawns()) == 0 {
		return
	}
	moved := func(call *resolve.Call, node resolve.Expr) *netmodel.Spawn {
		spawn := p.SpawnOf(node)
		if spawn == nil || netmodel.Offstage(call.Func) || p.PeersAt(call.Func, call.Syntax)&netmodel.Server == 0 || readiedAgain(p, spawn) {
			return nil
		}
		return spawn
	}
	for _, call := range p.Calls("reparent") {
		if spawn := moved(call, netmodel.Subject(call)); spawn != nil {
			p.report(call.At(), "reparenting a node that %s spawned deletes it on clients", spawn.Spawner.Label()).
				related(spawn.At(), "it is spawned here").
				help("free it and spawn a new one under the other parent, or leave it in place and move it with a RemoteTransform")
		}
	}
	for _, call := range p.Calls("remove_child") {
		if len(call.Args) == 0 {
			continue
		}
		if again := p.AddedAgain(call); again != nil {
			if spawn := moved(call, resolve.Expr{Func: call.Func, Syntax: call.Args[0]}); spawn != nil {
				p.report(again.At(), "this adds again a node that %s spawned, but clients have deleted it and do not get it back", spawn.Spawner.Label()).
					related(call.At(), "it is despawned here").
					help("spawn a new node, or call `request_ready()` before adding it back under the spawner")
			}
		}
	}
	for _, spawn := range p.Spawns() {
		checkAfterSpawn(p, spawn)
	}
}

func checkAfterSpawn(p *pass, spawn *netmodel.Spawn) {
	for _, write := range spawn.WritesTo() {
		if write.Name == "name" && spawn.Precedes(write) && !nameReplicated(p, spawn) {
			p.report(write.At(), "the node is renamed after it is spawned, so clients keep the old name and its path differs between peers").
				related(spawn.At(), "it is spawned here").help("set `name` before the node is added")
		}
	}
	for _, call := range spawn.Func.Calls {
		if spawn.Add == nil && call.Name == "add_child" && len(call.Args) > 0 && netmodel.Source(call.Func, call.Args[0]).Syntax == parser.Expr(spawn.Syntax) &&
			!slices.ContainsFunc(call.Func.Calls, func(other *resolve.Call) bool { return other.Name == "remove_child" }) {
			p.report(call.At(), "`spawn()` has already added this node, so adding it again fails").help("remove the call of `add_child`")
		}
	}
}

func nameReplicated(p *pass, spawn *netmodel.Spawn) bool {
	return slices.ContainsFunc(spawn.Scenes, func(scene *project.Scene) bool {
		return slices.ContainsFunc(p.CarriedBy(scene), func(carried netmodel.Carried) bool { return carried.Name == "name" })
	})
}

func readiedAgain(p *pass, spawn *netmodel.Spawn) bool {
	return slices.ContainsFunc(p.Calls("request_ready"), func(call *resolve.Call) bool {
		on := call.On()
		return on.Partial || slices.ContainsFunc(spawn.Scenes, func(scene *project.Scene) bool { return on.Holds(scene.Root()) })
	})
}

package rules

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

func spawnStateLost() *Rule {
	return define(Rule{
		Name: "spawn-state-lost", Topic: topicSpawners, Severity: finding.Warning,
		Summary: "A value that the server gives a spawned node is lost on clients",
		Harm: "The server sends spawn state only for synchronizers that it owns. If a client owns the synchronizer, the value is never sent, and the " +
			"client's default then replaces it: the player starts at the origin. Set the value in a `spawn_function`, which every peer runs. An " +
			"`@onready` initializer likewise overwrites a spawn value on clients; use a plain `var`.",
		Quiet: "A `spawn_function`, an RPC or the node's own start-up sets the value; a synchronizer of the server's carries it.",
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

[ext_resource type="Script" path="res://unit.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
-- unit.gd --
extends Node2D

func _enter_tree() -> void:
	set_multiplayer_authority(name.to_int())
`,
			Bad: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)

func add_unit(id: int) -> void:
	if multiplayer.is_server():
		var unit := UNIT.instantiate()
		unit.name = str(id)
		unit.position = Vector2(90, 40)
		$Units.add_child(unit)
`,
			Good: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)
	$Spawner.spawn_function = make

func add_unit(id: int) -> void:
	if multiplayer.is_server():
		$Spawner.spawn(id)

func make(id: int) -> Node:
	var unit := UNIT.instantiate()
	unit.name = str(id)
	unit.position = Vector2(90, 40)
	return unit
`,
		},
	}, checkSpawnStateLost)
}

func checkSpawnStateLost(p *pass) {
	checked := map[*project.Scene]bool{}
	for _, spawn := range p.Spawns() {
		if spawn.Spawner.Owner() == netmodel.PeerOwned {
			continue
		}
		for _, write := range spawn.WritesTo() {
			if carried, handover := p.Unsent(spawn, write); carried != nil {
				p.report(write.At(), "the server sets `%s` on a node whose synchronizer a client owns, so the value is never sent and the client's replaces it", write.Name).
					related(carried.At, "`%s` replicates it", carried.Sync.Label()).related(handover.At(), "the client gets the authority here").
					help("set it in a `spawn_function`, which every peer runs, or send it to the owner with an RPC")
				break
			}
		}
		for _, scene := range spawn.Scenes {
			if !checked[scene] {
				checked[scene] = true
				checkOnReadySpawnValues(p, scene)
			}
		}
	}
}

func checkOnReadySpawnValues(p *pass, scene *project.Scene) {
	class := p.ClassAt(scene.Root())
	if class == nil {
		return
	}
	for _, carried := range p.CarriedBy(scene) {
		// In any other mode, the next update mends the value.
		variable := class.Var(carried.Name)
		if !carried.Spawn || carried.Mode != netmodel.Never || variable == nil || resolve.Annotation(variable.Syntax.Annotations, "onready") == nil || variable.Syntax.Value == nil {
			continue
		}
		if writes, _ := variable.Writes(); len(writes) > 0 || slices.ContainsFunc(variable.Func.CallsWithin(variable.Syntax), drawsAtRandom) {
			p.report(variable.Func.Locate(variable.Ident), "`@onready` overwrites the value of `%s` that clients get with the spawn", carried.Name).
				related(carried.At, "it is sent only with the spawn").help("remove `@onready`, and set the first value on the server only")
		}
	}
}

func drawsAtRandom(call *resolve.Call) bool {
	return call.Name == "pick_random" || call.Receiver == nil && strings.HasPrefix(call.Name, "rand")
}

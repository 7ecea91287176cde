package spawning

// The files that the examples share: a game whose spawner replicates units.
const (
	netAutoloaded = `-- project.godot --
config_version=5

[application]

run/main_scene="res://main.tscn"

[autoload]

Net="*res://net.gd"
`

	hostsOrJoins = `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000, 3) == OK:
		multiplayer.multiplayer_peer = peer

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`

	spawnerScene = `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
spawn_path = NodePath("../Units")
`

	unitScene = `-- unit.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
`

	scriptedUnitScene = `-- unit.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://unit.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
`

	addsUnits = `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _unhandled_key_input(_event: InputEvent) -> void:
	if multiplayer.is_server():
		$Units.add_child(UNIT.instantiate(), true)
`
)

package replication

import "gdnetlint/rules/internal/rule"

// playerGame is what the examples share: players that replicate their motion and their health.
var playerGame = `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://player.tscn")
spawn_path = NodePath("..")
-- player.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:velocity")
properties/2/path = NodePath(".:health")

[node name="Player" type="CharacterBody2D"]
script = ExtResource("1")

[node name="Sprite" type="Sprite2D" parent="."]

[node name="Bar" type="ProgressBar" parent="."]
value = 100.0

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
` + rule.AddsPlayers(rule.NameAfterPeer)

// ownedPlayer starts the script of a player that its peer owns.
const ownedPlayer = rule.PlayerScript + `
var health := 100

func _enter_tree() -> void:
	set_multiplayer_authority(name.to_int())
`

package rules

import (
	"gdnetlint/internal/finding"
)

func replicationOrderMismatch() *Rule {
	return define(Rule{
		Name: "replication-order-mismatch", Topic: topicSynchronizers, Severity: finding.Error,
		Summary: "Server and client list a spawner's scenes, or a synchronizer's properties, in different orders",
		Harm: "A spawned scene travels as its index in the **Auto Spawn List**, and a value as its position among the properties of its mode. If the " +
			"two projects order them differently, the wrong scene appears or values land in the wrong property, and nothing is printed. Use the same " +
			"order on both sides.",
		Quiet: "The entries at one index have different names and neither is listed elsewhere, so they may be counterparts; code builds a list in a way " +
			"that cannot be followed.",
		Example: Example{
			Bad: `-- server/project.godot --
[application]
run/main_scene="res://main.tscn"
-- server/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
-- server/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:scale")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
-- client/project.godot --
[application]
run/main_scene="res://main.tscn"
-- client/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- client/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:scale")
properties/1/path = NodePath(".:position")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
			Good: `-- server/project.godot --
[application]
run/main_scene="res://main.tscn"
-- server/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
-- server/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:scale")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
-- client/project.godot --
[application]
run/main_scene="res://main.tscn"
-- client/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- client/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:scale")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
		},
	}, checkReplicationOrderMismatch)
}

func checkReplicationOrderMismatch(p *pass) {
	for _, disorder := range p.Disorders() {
		server, client := disorder.Server.Entries[disorder.Index], disorder.Client.Entries[disorder.Index]
		p.report(client.At, "%s lists its %s in another order than the server, so the server's %s arrives as %s",
			disorder.Client.Label(), disorder.Client.Of, code(server.Name), code(client.Name)).
			on(disorder.Client.Node).
			related(server.At, "the server has %s at this position", code(server.Name)).
			help("list the same %s in the same order on both sides", disorder.Client.Of)
	}
}

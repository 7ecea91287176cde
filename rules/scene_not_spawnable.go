package rules

import (
	"strconv"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/project"
)

func sceneNotSpawnable() *Rule {
	return define(Rule{
		Name: "scene-not-spawnable", Topic: topicSpawners, Severity: finding.Warning,
		Summary: "Only the server adds a networked scene, and no spawner replicates it",
		Harm: "A spawner replicates only the scenes in its **Auto Spawn List**, and only as direct children of its **Spawn Path**. A scene that inherits a " +
			"listed one does not count. Any other node exists on the server alone: clients never see it, and its RPCs and synchronizers miss.",
		Quiet: "Clients add the scene or a counterpart too; the scene has no RPC, synchronizer or spawner; a spawner's list or path is not known.",
		Fix:   "Adds the scene to the list of the spawner that watches the parent. Unsafe: clients start to get the node.",
		Example: Example{
			Shared: `-- project.godot --
config_version=5

[application]

run/main_scene="res://main.tscn"

[autoload]

Net="*res://net.gd"
-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000, 3) == OK:
		multiplayer.multiplayer_peer = peer

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- unit.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _unhandled_key_input(_event: InputEvent) -> void:
	if multiplayer.is_server():
		$Units.add_child(UNIT.instantiate(), true)
`,
			Bad: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
spawn_path = NodePath("../Units")
`,
			Good: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
spawn_path = NodePath("../Units")
`,
		},
	}, checkSceneNotSpawnable)
}

func checkSceneNotSpawnable(p *pass) {
	for _, add := range p.Adds() {
		for _, scene := range add.Scenes {
			if p.ServerAlone(add, scene) {
				reportNotSpawnable(p, add, scene)
				break
			}
		}
	}
}

func reportNotSpawnable(p *pass, add *netmodel.Add, scene *project.Scene) {
	found := p.report(add.At(), "only the server adds `%s`, and no spawner replicates it, so clients never get it", scene.Res).because(p.Networked(scene))
	for _, spawner := range p.Spawners() {
		if spawner.Watches(add.Parent()) {
			found.related(spawner.At(), "this spawner watches the parent, but does not list the scene").
				help("add the scene to the Auto Spawn List of %s", spawner.Label()).
				unsafeFix("List the scene in the spawner", listScene(spawner, scene))
			return
		}
	}
	if spawner := p.SpawnedBy(scene); spawner != nil {
		found.related(spawner.At(), "this spawner has the scene, but watches another node").
			help("add it directly under the node that the `spawn_path` of %s names", spawner.Label())
		return
	}
	found.help("add a MultiplayerSpawner that lists the scene and has this parent as its `spawn_path`")
}

func listScene(spawner *netmodel.Spawner, scene *project.Scene) edit {
	const key = "_spawnable_scenes"
	if spawner.Node == nil {
		return edit{}
	}
	var entries []string
	if setting, ok := spawner.Node.Property(key); ok {
		for _, entry := range setting.Value.Strings() {
			entries = append(entries, strconv.Quote(entry))
		}
	}
	entries = append(entries, strconv.Quote(scene.Res))
	decl := spawner.Node.Layers[0]
	return setProperty(decl.Scene.File, decl.Section, key, "PackedStringArray("+strings.Join(entries, ", ")+")")
}

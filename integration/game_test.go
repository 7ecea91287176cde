package integration

import "path"

const (
	projectFile = "config_version=5\n\n[application]\nrun/main_scene=\"res://main.tscn\"\n"

	mainScene = `[gd_scene format=3]

[ext_resource type="Script" path="res://lobby.gd" id="1"]

[node name="Lobby" type="Node"]
script = ExtResource("1")
`
	serverScript = `extends Node

func _ready() -> void:
	Engine.max_fps = 60
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7350) == OK:
		multiplayer.multiplayer_peer = peer

@rpc("authority", "reliable")
func greet() -> void:
	print("hello")
`
	clientScript = `extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7350) == OK:
		multiplayer.multiplayer_peer = peer

@rpc("authority", "reliable")
func greet() -> void:
	print("hello")
`
	// extraRPC shifts the ids of the RPCs on the side that declares it.
	extraRPC = `
@rpc("authority", "reliable")
func announce() -> void:
	print("news")
`
	spawnerScene = `[gd_scene format=3]

[node name="Arena" type="Node"]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://main.tscn")
`
	spawnerSetup = `extends Node

func configure(spawner: MultiplayerSpawner) -> void:
	spawner.spawn_path = ^".."
`
	godot3Call = `
func id() -> int:
	return get_tree().get_network_unique_id()
`
)

// writeGame writes a server and a client that have no findings.
func (s *sandbox) writeGame(folder string) {
	for side, script := range map[string]string{"server": serverScript, "client": clientScript} {
		s.write(path.Join(folder, side, "project.godot"), projectFile)
		s.write(path.Join(folder, side, "main.tscn"), mainScene)
		s.write(path.Join(folder, side, "lobby.gd"), script)
	}
}

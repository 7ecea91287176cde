package rule

// PlayerScenes is the part that the examples on authority share: a game whose spawner replicates a synchronized player.
const PlayerScenes = `-- main.tscn --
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

[node name="Player" type="CharacterBody2D"]
script = ExtResource("1")

[node name="Camera" type="Camera2D" parent="."]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
-- net.gd --
extends Node

func start(hosting: bool) -> void:
	var peer := ENetMultiplayerPeer.new()
	var error := peer.create_server(7000) if hosting else peer.create_client("localhost", 7000)
	if error == OK:
		multiplayer.multiplayer_peer = peer
		multiplayer.server_disconnected.connect(get_tree().quit)
		multiplayer.connection_failed.connect(get_tree().quit)
`

// AddsPlayers returns that game's main script, which sets each new player up with the given lines.
func AddsPlayers(setUp string) string {
	return `-- main.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(add_player)
	multiplayer.peer_disconnected.connect(remove_player)

func add_player(id: int) -> void:
	if not multiplayer.is_server():
		return
	var player: Node = preload("res://player.tscn").instantiate()
	` + setUp + `
	add_child(player, true)

func remove_player(id: int) -> void:
	if multiplayer.is_server() and has_node(str(id)):
		get_node(str(id)).queue_free()
`
}

// Parts of that game.
const (
	NameAfterPeer = "player.name = str(id)"
	PlayerScript  = "-- player.gd --\nextends CharacterBody2D\n"
	// OwnedPlayer is a player's script that takes its authority in the right way.
	OwnedPlayer = PlayerScript + `
func _enter_tree() -> void:
	set_multiplayer_authority(name.to_int())
`
)

// ProjectFor returns the project.godot of an example that needs a version of Godot.
func ProjectFor(version string) string {
	return `-- project.godot --
config_version=5

[application]

config/features=PackedStringArray("` + version + `")
`
}

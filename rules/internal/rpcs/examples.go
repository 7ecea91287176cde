package rpcs

// hostAndJoin is the part of an example that lets a player host or join.
const hostAndJoin = `-- project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
Shop="*res://shop.gd"
-- net.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	var peer := ENetMultiplayerPeer.new()
	if event.is_action_pressed("ui_home") and peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
	elif event.is_action_pressed("ui_end") and peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`

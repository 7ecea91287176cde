extends Node


func _ready() -> void:
	FileAccess.open(OS.get_environment("GAME_PID_FILE"), FileAccess.WRITE).store_string(str(OS.get_process_id()))
	multiplayer.connected_to_server.connect(func() -> void: greet.rpc_id(1))


func _host() -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	peer.create_server(7000)
	multiplayer.multiplayer_peer = peer


func _join() -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", 7000)
	multiplayer.multiplayer_peer = peer


# Clients may not call this, so the host refuses them.
@rpc
func greet() -> void:
	pass

class_name GdnetlintNetwork
extends RefCounted
## Follows the peer that the game opened to its MultiplayerAPI.

const THROTTLE_INTERVAL_MSEC: int = 5000

var api: SceneMultiplayer
var ping: GdnetlintPing

var _tree: SceneTree
var _is_server: bool
# Weak, since a game leaves by dropping its peer.
var _peer: WeakRef = weakref(null)
var _other_side: WeakRef = weakref(null)


func _init(tree: SceneTree, is_server: bool) -> void:
	_tree = tree
	_is_server = is_server


func opened(peer: MultiplayerPeer, serves: bool) -> void:
	if serves == _is_server:
		_peer = weakref(peer)
	else:
		_other_side = weakref(peer)


func status() -> Dictionary:
	var connected: bool = is_in_session()
	return {
		"open": _is_open(_peer),
		"wrong_side": _is_open(_other_side) and not _is_open(_peer),
		"connected": connected,
		"refuses": connected and (api.refuse_new_connections or api.multiplayer_peer.refuse_new_connections),
		"id": api.get_unique_id() if connected else 0,
		"sees": api.get_peers() if connected else [],
	}


func is_in_session() -> bool:
	if not _is_open(_peer):
		return false
	if api == null or api.multiplayer_peer != _peer.get_ref():
		api = _find_api(_tree.root)
	if api == null or root() == null or api.multiplayer_peer.get_connection_status() != MultiplayerPeer.CONNECTION_CONNECTED:
		return false
	if not is_instance_valid(ping) or ping.get_parent() != root():
		_stop_throttling(api.multiplayer_peer)
		ping = GdnetlintPing.new()
		ping.name = "GdnetlintPing"
		root().add_child(ping, false, Node.INTERNAL_MODE_BACK)
	return _is_server or 1 in api.get_peers()


## Returns the node that the paths in packets start from.
func root() -> Node:
	return _tree.root.get_node_or_null(api.root_path) if api else _tree.root


# ENet drops unreliable packets for seconds when a round trip is late, as it is on a busy machine. That would hide traffic, and pass for lost state.
func _stop_throttling(peer: MultiplayerPeer) -> void:
	if peer is ENetMultiplayerPeer and not _is_server:
		peer.get_peer(1).throttle_configure(THROTTLE_INTERVAL_MSEC, ENetPacketPeer.PACKET_THROTTLE_SCALE, 0)


func _is_open(peer: WeakRef) -> bool:
	return peer.get_ref() != null and peer.get_ref().get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED


func _find_api(node: Node) -> SceneMultiplayer:
	if node.multiplayer is SceneMultiplayer and node.multiplayer.multiplayer_peer == _peer.get_ref():
		return node.multiplayer
	for child: Node in node.get_children():
		var found: SceneMultiplayer = _find_api(child)
		if found:
			return found
	return null

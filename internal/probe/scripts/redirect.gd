@tool
class_name GdnetlintRedirect
extends RefCounted
## Opens the game's peer on loopback, whatever address and port the game names. Results are ints, since a game may have a class named Error.

const LOOPBACK: String = "127.0.0.1"

var _peer: Object
var _web: bool


func _init(peer: Object) -> void:
	_peer = peer
	_web = peer.is_class("WebSocketMultiplayerPeer")


## The arguments after the port are ENet's, or WebSocket's address and TLS options, which are dropped.
func create_server(port: int, second: Variant = 32, third: Variant = 0, in_bandwidth: int = 0, out_bandwidth: int = 0) -> int:
	var local_port: int = _ask("serve", port, 0 if _web else int(second))
	if local_port == 0:
		return ERR_CANT_CREATE
	if _web:
		return _opened(_peer.create_server(local_port, LOOPBACK), true)
	_peer.set_bind_ip(LOOPBACK)
	return _opened(_peer.create_server(local_port, second, third, in_bandwidth, out_bandwidth), true)


func create_client(address: String, second: Variant = null, channels: int = 0, in_bandwidth: int = 0, out_bandwidth: int = 0, _local_port: int = 0) -> int:
	if address.strip_edges().is_empty():
		return ERR_CANT_RESOLVE
	var authority: String = address.split("://")[-1].get_slice("/", 0)
	var proxy_port: int = _ask("dial", int(authority.get_slice(":", 1)) if _web else int(second), 0)
	if proxy_port == 0:
		return ERR_CANT_CONNECT
	if _web:
		var path: String = address.split("://")[-1].trim_prefix(authority)
		return _opened(_peer.create_client("ws://%s:%d%s" % [LOOPBACK, proxy_port, path]), false)
	_peer.set_bind_ip(LOOPBACK)
	return _opened(_peer.create_client(LOOPBACK, proxy_port, channels, in_bandwidth, out_bandwidth), false)


func _ask(kind: String, port: int, seats: int) -> int:
	if Engine.is_editor_hint():
		return 0
	return int(GdnetlintWire.ask({"kind": kind, "network": "tcp" if _web else "udp", "port": port, "seats": seats}).get("port", 0))


func _opened(error: int, serves: bool) -> int:
	if error == OK:
		GdnetlintPlay.probe.network.opened(_peer, serves)
	return error

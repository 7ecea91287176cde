@tool
class_name GdnetlintPlay
extends RefCounted
## What the rewritten lines of the game call.

## Set by the probe. It is not typed, so that tool scripts can load this one during the import.
static var probe: Object = null


## Stands for the receiver of `create_server` or `create_client`, when it is known to be a peer.
static func redirect(peer: Object) -> GdnetlintRedirect:
	return GdnetlintRedirect.new(peer)


## The same for a receiver that may be anything.
static func redirect_if_peer(receiver: Variant) -> Variant:
	if receiver is Object and (receiver.is_class("ENetMultiplayerPeer") or receiver.is_class("WebSocketMultiplayerPeer")):
		return redirect(receiver)
	return receiver


## Stands for `OS.get_cmdline_args()` and `OS.get_cmdline_user_args()`. The engine would take some of a game's arguments for its own.
static func arguments() -> PackedStringArray:
	return OS.get_environment("GDNETLINT_PLAY_ARGUMENTS").split("\n", false)


## Stands for `DisplayServer.get_name()`, so that only a dedicated server knows that it has no window.
static func display_name() -> String:
	if DisplayServer.get_name() != "headless" or OS.has_environment("GDNETLINT_PLAY_DEDICATED"):
		return DisplayServer.get_name()
	return "X11" if OS.get_name() == "Linux" else OS.get_name()


## Comes first in each RPC's body.
static func heard(node: Object, rpc_index: int, args: Array) -> void:
	if is_instance_valid(probe) and node is Node and OS.get_thread_caller_id() == OS.get_main_thread_id():
		probe.traffic.heard(node, rpc_index, args)

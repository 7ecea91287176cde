## What the code of a step can use.
extends Node

const PORT := 7000


## Stands in for ENetMultiplayerPeer.new(), so that no server listens beyond this machine.
static func local_peer() -> ENetMultiplayerPeer:
	var peer: ENetMultiplayerPeer = ClassDB.instantiate("ENetMultiplayerPeer")
	peer.set_bind_ip("127.0.0.1")
	return peer


func host() -> void:
	var peer := local_peer()
	peer.create_server(PORT)
	multiplayer.multiplayer_peer = peer


func join() -> void:
	var peer := local_peer()
	peer.create_client("127.0.0.1", PORT)
	multiplayer.multiplayer_peer = peer
	await connected()


func connected() -> void:
	await until(func() -> bool: return 1 in multiplayer.get_peers())


func until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


## Holds an input action down across a physics tick.
func press(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	Input.action_press(action)
	get_tree().root.push_input(event)
	for _tick in 3:
		await get_tree().physics_frame
	Input.action_release(action)


## Puts a script or a scene under /root, by the name given.
func add(path: String, node_name: String) -> Node:
	var resource := load(path)
	var added: Node = resource.instantiate() if resource is PackedScene else resource.new()
	added.name = node_name
	get_tree().root.add_child(added)
	return added


## Returns the node at a path from /root, or null.
func node(path: String) -> Node:
	return get_tree().root.get_node_or_null(path)

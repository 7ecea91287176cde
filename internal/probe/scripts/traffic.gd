class_name GdnetlintTraffic
extends RefCounted
## Counts what arrives at this peer by synchronizer and by RPC, and which RPCs and spawners have been used.

const RPC_HEADER: int = 3
const SYNC_HEADER: int = 8
const DELTA_HEADER: int = 16

## The paths of the nodes that spawners have made since the last snapshot.
var spawned: Array = []

## The bytes received since the last report, by "sync SCENE PATH" and "rpc INDEX".
var _bytes: Dictionary = {}
## The same names, and "spawner SCENE PATH", for all that has ever arrived.
var _used: Dictionary = {}
## The last request that each sender made with each RPC, for forging.
var _requests: Dictionary = {}


static func replicated(root: Node, property: NodePath) -> Variant:
	var node: Node = root.get_node_or_null(NodePath(property.get_concatenated_names())) if property.get_name_count() > 0 else root
	return node.get_indexed(NodePath(property.get_concatenated_subnames())) if node and property.get_subname_count() > 0 else null


func follow(node: Node) -> void:
	if not (node is MultiplayerSynchronizer or node is MultiplayerSpawner) or node.has_meta("gdnetlint_followed"):
		return
	node.set_meta("gdnetlint_followed", true)
	var declared: String = "%s %s" % [node.owner.scene_file_path, node.owner.get_path_to(node)] if node.owner else " " + node.get_class()
	if node is MultiplayerSpawner:
		node.spawned.connect(_count_spawn.bind("spawner " + declared))
	else:
		node.synchronized.connect(_count_update.bind(node, "sync " + declared, SceneReplicationConfig.REPLICATION_MODE_ALWAYS, {}))
		node.delta_synchronized.connect(_count_update.bind(node, "sync " + declared, SceneReplicationConfig.REPLICATION_MODE_ON_CHANGE, {}))


func heard(node: Node, index: int, args: Array) -> void:
	var sender: int = node.multiplayer.get_remote_sender_id() if node.is_inside_tree() else 0
	if sender == 0:
		return
	_used["rpc %d" % index] = true
	if sender == node.multiplayer.get_unique_id():
		return
	var size: int = RPC_HEADER
	for arg: Variant in args:
		size += GdnetlintValues.wire_size(arg)
	_add("rpc %d" % index, size)
	if sender != 1:
		_requests[[index, sender]] = [node.get_path(), args.duplicate(true)]


func report() -> Dictionary:
	var bytes: Dictionary = _bytes
	_bytes = {}
	return {"bytes": bytes, "used": _used.keys()}


## Returns the requests of a sender that name it, in their path or their arguments, with a victim's id in its place.
func forgeries(sender: int, victim: int) -> Array:
	var forged: Array = []
	for key: Array in _requests:
		var path: String = str(_requests[key][0])
		var args: Array = _requests[key][1]
		var swapped: Array = args.map(func(arg: Variant) -> Variant: return type_convert(victim, typeof(arg)) if str(arg) == str(sender) else arg)
		if key[1] != sender or not path.contains(str(sender)) and swapped == args:
			continue
		# The victim may have asked for the very same, as when all have one default name.
		var reworded: Array = swapped.map(func(arg: Variant) -> Variant: return arg + "2" if arg is String and arg != str(victim) else arg)
		for attempt: Array in [swapped] if reworded == swapped else [swapped, reworded]:
			forged.append({"rpc": key[0], "path": path.replace(str(sender), str(victim)), "args": Marshalls.variant_to_base64(attempt)})
	return forged


func _count_spawn(node: Node, label: String) -> void:
	_used[label] = true
	if node.is_inside_tree():
		spawned.append(str(node.get_path()))


func _count_update(synchronizer: MultiplayerSynchronizer, label: String, mode: int, last: Dictionary) -> void:
	var root: Node = synchronizer.get_node_or_null(synchronizer.root_path)
	if root == null:
		return
	var always: bool = mode == SceneReplicationConfig.REPLICATION_MODE_ALWAYS
	var size: int = SYNC_HEADER if always else DELTA_HEADER
	for property: NodePath in synchronizer.replication_config.get_properties():
		if synchronizer.replication_config.property_get_replication_mode(property) == mode:
			var value: Variant = replicated(root, property)
			if always or last.get(property) != hash(value):
				size += GdnetlintValues.wire_size(value)
			last[property] = hash(value)
	_add(label, size)


func _add(label: String, size: int) -> void:
	_bytes[label] = _bytes.get(label, 0) + size

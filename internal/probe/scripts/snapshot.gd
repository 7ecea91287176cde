class_name GdnetlintSnapshot
extends RefCounted
## Describes the tree: the nodes that have changed since the last time, and those that are gone.

## Past this many nodes, only those that take part in the network are described.
const MOST_PLAIN_NODES: int = 3000
const SHOWN: Dictionary = {
	"Node2D": ["position", "rotation", "scale"],
	"Node3D": ["position", "rotation", "scale", "visible"],
	"CanvasItem": ["visible", "modulate"],
	"Sprite2D": ["texture", "flip_h", "frame"],
	"AnimatedSprite2D": ["animation", "flip_h"],
	"SpriteBase3D": ["flip_h", "modulate"],
	"AnimatedSprite3D": ["animation"],
	"AnimationPlayer": ["assigned_animation"],
	"Label": ["text"],
	"Label3D": ["text"],
	"ProgressBar": ["value"],
	"TextureProgressBar": ["value"],
	"CollisionShape2D": ["disabled"],
	"CollisionShape3D": ["disabled"],
}

var _scripts: Dictionary
var _filtered: Array
var _shown_by_class: Dictionary = {}
var _root_path: String
var _last: Dictionary = {}
var _now: Dictionary
var _changed: Dictionary


func _init(plan: Dictionary) -> void:
	_scripts = plan["scripts"]
	_filtered = plan["filtered"]


func take(root: Node) -> Dictionary:
	_root_path = str(root.get_path())
	_now = {}
	_changed = {}
	for child: Node in root.get_children():
		_visit(child, "/root", false)
	var gone: Array = _last.keys().filter(func(path: String) -> bool: return not _now.has(path))
	_last = _now
	var camera: Node = root.get_viewport().get_camera_3d()
	if camera == null:
		camera = root.get_viewport().get_camera_2d()
	return {"changed": _changed, "gone": gone, "camera": path_of(camera), "cut": _now.size() > MOST_PLAIN_NODES}


## Returns a path as packets carry it, so that peers with different branches agree.
func on_wire(path: String) -> String:
	return "/root" + path.trim_prefix(_root_path)


func path_of(node: Node) -> String:
	return on_wire(str(node.get_path())) if node else ""


func node_at(root: Node, path: String) -> Node:
	return root.get_node_or_null(path.trim_prefix("/root/"))


func _visit(node: Node, parent_path: String, personal: bool) -> void:
	if node.is_queued_for_deletion():
		return
	var path: String = "%s/%s" % [parent_path, node.name]
	personal = personal or node is CanvasLayer or node is Viewport or node is Camera2D or node is Camera3D or _is_head(node)
	var networked: bool = node is MultiplayerSynchronizer or node is MultiplayerSpawner or node.get_script() != null or node.scene_file_path != ""
	if networked or _last.has(path) or _now.size() <= MOST_PLAIN_NODES:
		var described: Dictionary = _describe(node, personal)
		_now[path] = described.hash()
		if _last.get(path) != _now[path]:
			_changed[path] = described
	for child: Node in node.get_children():
		_visit(child, path, personal)


# What carries a camera bobs and sways for its own player alone.
func _is_head(node: Node) -> bool:
	return node.get_class() in ["Node3D", "SpringArm3D"] and node.scene_file_path == "" and node.get_children().any(func(child: Node) -> bool: return child is Camera3D)


func _describe(node: Node, personal: bool) -> Dictionary:
	var values: Dictionary = {}
	var described: Dictionary = {"class": node.get_class(), "authority": node.get_multiplayer_authority(), "values": values}
	for property: String in _shown(node):
		values[property] = GdnetlintValues.plain(node.get(property))
	if node.scene_file_path != "":
		described["scene"] = node.scene_file_path
	if personal:
		described["personal"] = true
	if node is Control:
		described["control"] = true
	if (node is CanvasItem or node is Node3D) and not node.is_visible_in_tree():
		described["hidden"] = true
	if node.get_script() != null:
		described["script"] = node.get_script().resource_path
		_add_members(node, _scripts.get(described["script"], {}), described)
	if node is MultiplayerSynchronizer:
		_add_synchronizer(node, described)
	elif node is MultiplayerSpawner:
		described["spawns_under"] = path_of(node.get_node_or_null(node.spawn_path))
		described["spawns"] = range(node.get_spawnable_scene_count()).map(node.get_spawnable_scene).map(_resolved)
	return described


func _resolved(path: String) -> String:
	var id: int = ResourceUID.text_to_id(path) if path.begins_with("uid://") else ResourceUID.INVALID_ID
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else path


func _shown(node: Node) -> Array:
	var engine_class: String = node.get_class()
	if not _shown_by_class.has(engine_class):
		_shown_by_class[engine_class] = []
		for base: String in SHOWN:
			if node.is_class(base):
				_shown_by_class[engine_class].append_array(SHOWN[base])
	return _shown_by_class[engine_class]


func _add_members(node: Node, script: Dictionary, described: Dictionary) -> void:
	if script.get("rpcs", false):
		described["rpcs"] = true
	for member: String in script.get("members", []):
		var value: Variant = node.get(member)
		if typeof(value) != TYPE_OBJECT:
			described["values"]["var " + member] = GdnetlintValues.plain(value)


func _add_synchronizer(synchronizer: MultiplayerSynchronizer, described: Dictionary) -> void:
	var root: Node = synchronizer.get_node_or_null(synchronizer.root_path)
	var config: SceneReplicationConfig = synchronizer.replication_config
	if root == null or config == null:
		return
	described["syncs"] = path_of(root)
	described["interval"] = maxf(synchronizer.replication_interval, synchronizer.delta_interval)
	var scene: String = synchronizer.owner.scene_file_path if synchronizer.owner else ""
	described["limited"] = not synchronizer.public_visibility or scene in _filtered or "" in _filtered
	for property: NodePath in config.get_properties():
		if config.property_get_replication_mode(property) != SceneReplicationConfig.REPLICATION_MODE_NEVER:
			described["values"]["sync %s" % property] = GdnetlintValues.plain(GdnetlintTraffic.replicated(root, property))

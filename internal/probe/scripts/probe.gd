class_name GdnetlintProbe
extends Node
## Carries out gdnetlint's commands in one peer. The command NAME is the method `do_NAME`.

## A player's screen would set this pace.
const PLAYER_FPS: int = 60

var network: GdnetlintNetwork
var traffic: GdnetlintTraffic = GdnetlintTraffic.new()
var hands: GdnetlintHands = GdnetlintHands.new()
## The scenario's failed expectations that gdnetlint has not been told of.
var failures: Array = []
var meeting: bool = false

var _wire: GdnetlintWire
var _snapshot: GdnetlintSnapshot
var _scenario: Object
var _in_scenario: bool = false
var _watched: Node
var _watched_place: Variant
var _moved_at: float = 0.0


static func attach(tree: SceneTree) -> GdnetlintProbe:
	var probe: GdnetlintProbe = GdnetlintProbe.new()
	probe.name = "GdnetlintProbe"
	probe.process_mode = Node.PROCESS_MODE_ALWAYS
	probe.network = GdnetlintNetwork.new(tree, OS.has_environment("GDNETLINT_PLAY_SERVER"))
	GdnetlintPlay.probe = probe
	tree.node_added.connect(probe.traffic.follow)
	tree.root.add_child(probe, false, Node.INTERNAL_MODE_BACK)
	return probe


func _init() -> void:
	_wire = GdnetlintWire.new({"kind": "commands"})
	_snapshot = GdnetlintSnapshot.new(JSON.parse_string(FileAccess.get_file_as_string("res://gdnetlint_play/plan.txt")))


# With no display, the window would be too small for any layout.
func _enter_tree() -> void:
	if DisplayServer.get_name() == "headless":
		get_window().size = Vector2i(ProjectSettings.get_setting("display/window/size/viewport_width"), ProjectSettings.get_setting("display/window/size/viewport_height"))


func _process(_delta: float) -> void:
	if not _wire.is_open():
		OS.kill(OS.get_process_id())
	if Engine.max_fps == 0 and DisplayServer.get_name() == "headless" and not OS.has_environment("GDNETLINT_PLAY_DEDICATED"):
		Engine.max_fps = PLAYER_FPS
	if is_instance_valid(_watched) and _moved_at == 0.0 and _watched.get("position") != _watched_place:
		_moved_at = Time.get_unix_time_from_system()
	var command: Dictionary = _wire.receive()
	if not command.is_empty():
		_wire.send({"result": await callv("do_" + command["do"], command["args"])})


func do_status() -> Dictionary:
	var status: Dictionary = network.status()
	status.merge({"failures": failures, "meeting": meeting, "in_scenario": _in_scenario})
	status["scene"] = get_tree().current_scene.scene_file_path if get_tree().current_scene else ""
	failures = []
	return status


func do_ping(patience_msec: float) -> float:
	return await network.ping.round_trip(network, int(patience_msec)) if network.is_in_session() else 0.0


func do_snapshot() -> Dictionary:
	var sight: Dictionary = _snapshot.take(network.root() if network.root() else get_tree().root)
	sight["spawned"] = traffic.spawned.map(_snapshot.on_wire)
	traffic.spawned = []
	sight["holding"] = hands.holding
	return {"sight": sight, "status": do_status()}


func do_controls() -> Array:
	return GdnetlintScreen.usable(get_tree().root).map(GdnetlintScreen.describe.bind(GdnetlintScreen.shields(get_tree().root)))


func do_labels() -> Array:
	var shown: Array = get_tree().root.find_children("*", "Label", true, false).filter(func(label: Label) -> bool: return label.is_visible_in_tree())
	return shown.map(func(label: Label) -> String: return GdnetlintValues.plain(label.text))


# An error in the game's handler ends only the function that it is in, so each of these still answers.
func do_press(path: String) -> void:
	if has_node(path):
		GdnetlintScreen.press(get_node(path))


func do_type(path: String, text: String, submit: bool) -> void:
	if has_node(path):
		GdnetlintScreen.type(get_node(path), text, submit)


func do_inputs(inputs: Array) -> Array:
	return GdnetlintHands.available(inputs)


func do_hold(input: String, held: bool) -> void:
	hands.set_held(get_tree().root, input, held)


func do_traffic() -> Dictionary:
	return traffic.report()


## Starts to watch for a node to move, and returns when the last one first did.
func do_watch(path: String) -> String:
	var moved_at: float = _moved_at
	_watched = _snapshot.node_at(network.root(), path) if path != "" and network.root() else null
	_watched_place = _watched.get("position") if _watched else null
	_moved_at = 0.0
	return "%.4f" % moved_at # JSON.stringify would round it.


func do_forgeries(sender: float, victim: float) -> Array:
	return traffic.forgeries(int(sender), int(victim))


func do_forge(path: String, method: String, args: String) -> void:
	if has_node(path):
		get_node(path).callv("rpc_id", [1, method] + Marshalls.base64_to_variant(args))


func do_quit() -> void:
	get_tree().quit()


func do_resume() -> void:
	meeting = false


## Starts one of the scenario's functions. It returns false if the scenario does not load.
func do_scenario(function: String, peer_name: String) -> bool:
	if _scenario == null:
		var script: GDScript = load("res://gdnetlint_play/scenario.gd")
		if script == null or not script.can_instantiate():
			return false
		_scenario = script.new()
	_run_scenario(function, GdnetlintPlayer.new(self, peer_name))
	return true


func _run_scenario(function: String, player: GdnetlintPlayer) -> void:
	_in_scenario = true
	await _scenario.call(function, player)
	_in_scenario = false

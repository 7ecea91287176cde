## Runs the steps that the test writes to standard input, and says when each is done.
extends Node

signal _answered

var _reader := Thread.new()


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	_reader.start(_read_steps)
	print("@ready")


func _read_steps() -> void:
	while true:
		var line := OS.read_string_from_stdin(65536).strip_edges()
		if line.is_empty():
			# The test is gone, so nothing else would end this process.
			OS.kill(OS.get_process_id())
			return
		_run.call_deferred(line)


func _run(code: String) -> void:
	if code == "@settle":
		await _settle()
	else:
		var script := GDScript.new()
		script.source_code = 'extends "res://proof_step.gd"\nfunc run() -> void:\n\t' + code.replace(" ;; ", "\n\t") + "\n"
		if script.reload() == OK:
			var step: Node = script.new()
			add_child(step)
			await step.call("run")
	print("@done")


## Returns once all that this peer has sent is handled, and the answers are too.
func _settle() -> void:
	for _frame in 3:
		await get_tree().process_frame
	if not _is_connected_client():
		return
	var waiting: Array[bool] = [true]
	_answered.connect(waiting.clear, CONNECT_ONE_SHOT)
	_ask.rpc_id(1)
	while not waiting.is_empty() and _is_connected_client():
		await get_tree().process_frame


func _is_connected_client() -> bool:
	return _is_connected_to(1)


func _is_connected_to(id: int) -> bool:
	var peer := multiplayer.multiplayer_peer
	if peer == null or peer.get_connection_status() != MultiplayerPeer.CONNECTION_CONNECTED:
		return false
	return id in multiplayer.get_peers()


@rpc("any_peer")
func _ask() -> void:
	var sender := multiplayer.get_remote_sender_id()
	for _frame in 2:
		await get_tree().process_frame
	if _is_connected_to(sender):
		_answer.rpc_id(sender)


@rpc
func _answer() -> void:
	_answered.emit()

@tool
extends Node
## Runs a program without a shell and without blocking the editor.

const TIME_LIMIT_SECONDS: int = 60
const CHUNK_BYTES: int = 65536

var _running: Array[Process] = []


class Process:
	var id: int
	var stdout: Thread = Thread.new()
	var stderr: Thread = Thread.new()
	var output: String
	var errors: String
	var cancelled: bool

	func is_done() -> bool:
		return not (stdout.is_alive() or stderr.is_alive() or OS.is_process_running(id))

	func stop() -> void:
		if OS.is_process_running(id):
			OS.kill(id)
		output = stdout.wait_to_finish()
		errors = stderr.wait_to_finish()


func _exit_tree() -> void:
	cancel()


## Ends all that this node runs.
func cancel() -> void:
	for process: Process in _running:
		process.cancelled = true
		process.stop()
	_running.clear()


## A limit of 0 is none.
func run(program: String, arguments: PackedStringArray, limit_seconds: int = TIME_LIMIT_SECONDS) -> Process:
	var process: Process = Process.new()
	# OS.execute would pass the arguments through a shell, unescaped.
	var pipes: Dictionary = OS.execute_with_pipe(program, arguments)
	if pipes.is_empty():
		process.errors = "%s could not be started." % program
		return process
	process.id = pipes["pid"]
	# Godot 4.3 has only blocking pipes, and a full one would stall the program.
	process.stdout.start(_drain.bind(pipes["stdio"]))
	process.stderr.start(_drain.bind(pipes["stderr"]))
	_running.append(process)
	var deadline: int = Time.get_ticks_msec() + limit_seconds * 1000
	while not process.is_done() and (limit_seconds == 0 or Time.get_ticks_msec() < deadline):
		await get_tree().process_frame
		if process not in _running:
			return process
	var timed_out: bool = not process.is_done()
	_running.erase(process)
	process.stop()
	if timed_out:
		process.output = ""
		process.errors = "It was stopped after %d seconds." % limit_seconds
	return process


func _drain(pipe: FileAccess) -> String:
	var bytes: PackedByteArray = []
	var chunk: PackedByteArray = pipe.get_buffer(CHUNK_BYTES)
	while not chunk.is_empty():
		bytes.append_array(chunk)
		chunk = pipe.get_buffer(CHUNK_BYTES)
	return bytes.get_string_from_utf8()

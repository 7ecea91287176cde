@tool
extends "report.gd"
## One played session. It runs the game's code, so only the Play button starts one.

const NO_TIME_LIMIT: int = 0

## One line on how it went.
var outcome: String
## The session's figures, or how far it got.
var account: String


func run(command: Command, program: String, lag_msec: int) -> void:
	var arguments: PackedStringArray = [
		"play", "--format", "json", "--engine", OS.get_executable_path(), "--lag", str(lag_msec), ProjectSettings.globalize_path("res://")
	]
	var process: Command.Process = await command.run(program, arguments, NO_TIME_LIMIT)
	if process.cancelled:
		outcome = "The session was stopped."
		return
	var session: Dictionary = _parse(process, "play the game").get("session", {})
	account = ("\n" + process.errors).replace("\ngdnetlint: ", "\n").strip_edges()
	if not problem.is_empty():
		outcome = problem
	elif session.has("failure"):
		outcome = "No session: %s." % session["failure"]
	else:
		var count: int = findings.size()
		outcome = "Played with %d ms of lag: %s finding%s." % [lag_msec, str(count) if count > 0 else "no", "" if count == 1 else "s"]

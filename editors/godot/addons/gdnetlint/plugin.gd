@tool
extends EditorPlugin
## Checks the project on every save, plays it when asked, and acts on what is chosen in the panel.

const Binary := preload("binary.gd")
const Check := preload("check.gd")
const Command := preload("command.gd")
const Finding := preload("finding.gd")
const FindingsPanel := preload("panel.gd")
const Fixer := preload("fixer.gd")
const Navigation := preload("navigation.gd")
const Play := preload("play.gd")
const Who := preload("who.gd")

# Saving a scene also saves its scripts; the pause makes that one check.
const PAUSE_SECONDS: float = 0.2

var _panel: FindingsPanel
var _command: Command
# A session has a command of its own, so that stopping it leaves a check running.
var _play_command: Command
var _pause: Timer
var _who: Who
var _binary: Binary = Binary.new()
var _latest: Check = Check.new()
var _played: Play = Play.new()
var _checking: bool = false
var _playing: bool = false
var _configured_binary: String


func _enter_tree() -> void:
	Binary.register_setting()
	_configured_binary = Binary.configured()
	_command = Command.new()
	add_child(_command)
	_play_command = Command.new()
	add_child(_play_command)
	_pause = Timer.new()
	_pause.one_shot = true
	_pause.timeout.connect(_check)
	add_child(_pause)

	_panel = FindingsPanel.new()
	_panel.check_requested.connect(_start_afresh)
	_panel.play_requested.connect(_play)
	_panel.stop_requested.connect(_play_command.cancel)
	_panel.place_chosen.connect(_open)
	_panel.fix_requested.connect(_fix)
	_panel.explanation_requested.connect(_explain)
	_panel.say("Checking...")
	add_control_to_bottom_panel(_panel, "gdnetlint")

	_who = Who.new()
	_who.audience = _panel
	_who.binary = _binary
	_who.answered.connect(_panel.show_who)
	add_child(_who)

	resource_saved.connect(_request_check.unbind(1))
	scene_saved.connect(_request_check.unbind(1))
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_request_check)
	EditorInterface.get_editor_settings().settings_changed.connect(_on_settings_changed)
	_request_check()


func _exit_tree() -> void:
	resource_saved.disconnect(_request_check.unbind(1))
	scene_saved.disconnect(_request_check.unbind(1))
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_request_check)
	EditorInterface.get_editor_settings().settings_changed.disconnect(_on_settings_changed)
	remove_child(_who)
	_who.queue_free()
	remove_control_from_bottom_panel(_panel)
	_panel.queue_free()


func _on_settings_changed() -> void:
	if _configured_binary != Binary.configured():
		_configured_binary = Binary.configured()
		_request_check()


func _request_check() -> void:
	_pause.start(PAUSE_SECONDS)


func _check() -> void:
	if _checking:
		_request_check()
		return
	var check: Check = Check.new()
	var program: String = _binary.locate()
	if program.is_empty():
		check.problem = _binary.problem
	else:
		_checking = true
		await check.run(_command, program, _latest.texts.keys())
		_checking = false
	if is_inside_tree():
		_latest = check
		_who.forget()
		_show_findings()
		_panel.show_gaps(check.gaps)
		_panel.say(_summary())


func _start_afresh() -> void:
	if not _playing:
		_show_session(Play.new())
	_request_check()


func _play(lag_msec: int) -> void:
	if _playing:
		return
	var play: Play = Play.new()
	var program: String = _binary.locate()
	if program.is_empty():
		play.outcome = _binary.problem
	# A scan moves the working directory, from which the report's paths start.
	elif EditorInterface.get_resource_filesystem().is_scanning():
		play.outcome = "Godot is scanning the project. Play when it is done."
	else:
		play.outcome = "Playing with %d ms of lag. The first session also imports the project." % lag_msec
		_playing = true
		_show_session(play)
		await play.run(_play_command, program, lag_msec)
		_playing = false
	if is_inside_tree():
		_show_session(play)


func _show_session(play: Play) -> void:
	_played = play
	_show_findings()
	_panel.show_playing(_playing)
	_panel.show_session(play.outcome, play.account)
	_panel.say(_summary())


func _show_findings() -> void:
	var findings: Array[Finding] = _played.findings.duplicate()
	findings.append_array(_latest.findings)
	_panel.show_findings(findings)


func _summary() -> String:
	if not _latest.problem.is_empty():
		return _latest.problem
	var count: int = _latest.findings.size() + _played.findings.size()
	if count > 0:
		return "%d finding%s" % [count, "" if count == 1 else "s"]
	return "No findings" if _latest.gaps.is_empty() else "No findings to show, but something was left out"


func _open(place: Finding.Place) -> void:
	var problem: String = Navigation.open(place)
	_panel.say(problem if problem else _summary())


func _fix(finding: Finding) -> void:
	var obstacle: String = Fixer.obstacle(finding, _latest.texts)
	if not obstacle.is_empty():
		_panel.say(obstacle)
		return
	var unwritten: String = Fixer.apply(finding, _latest.texts)
	if not unwritten.is_empty():
		_panel.say("%s could not be written." % unwritten)
	elif Fixer.needs_saving(finding):
		_panel.say("Fixed. Save the script to check again.")
	else:
		_request_check()


func _explain(finding: Finding) -> void:
	var program: String = _binary.locate()
	if program.is_empty():
		_panel.say(_binary.problem)
		return
	var process: Command.Process = await _command.run(program, ["explain", finding.rule])
	if is_inside_tree():
		_panel.show_explanation(finding, process.output + process.errors)

@tool
extends "driver.gd"
## Works the Play button, in integration/testdata/played.

const SESSION_MSEC: int = 150000

var _session: Label


func _work() -> void:
	_session = _panel.find_child("Session", true, false) as Label
	await _until(func() -> bool: return "finding" in _status.text)
	EditorInterface.save_scene_as("res://main.tscn", false)
	_press("Check")
	await get_tree().create_timer(2).timeout
	_saw("started unasked", _session.visible or _game_id() != 0)
	await _stop()
	await _play()
	await _fail_to_start()


func _stop() -> void:
	await _start()
	await _until(func() -> bool: return _game_id() != 0, SESSION_MSEC)
	_saw("buttons while playing", _play_buttons())
	var game: String = "/proc/%d" % _game_id()
	_press("Stop")
	await _until(func() -> bool: return _button("Play").visible and not DirAccess.dir_exists_absolute(game))
	_saw("stopped", _session.text)
	_saw("game outlived the stop", DirAccess.dir_exists_absolute(game))


func _play() -> void:
	var checked: int = _rows().size()
	(_panel.find_child("Lag", true, false) as SpinBox).value = 60
	await _start()
	await _until(func() -> bool: return _button("Play").visible, SESSION_MSEC)
	_saw("played", _session.text)
	_saw("figures", "round trip" in _details.get_parsed_text())
	_saw("buttons afterwards", _play_buttons())
	EditorInterface.save_scene_as("res://main.tscn", false)
	await get_tree().create_timer(2).timeout
	_saw("rows added", _rows().size() - checked)
	await _choose("main.gd")
	_saw("details", _details.get_parsed_text().get_slice("\n", 0))
	_saw("notes", "\nNote: " in _details.get_parsed_text())
	_saw("opened", EditorInterface.get_script_editor().get_current_script().resource_path)
	_press("Explain")
	await _until(func() -> bool: return "WHAT GOES WRONG" in _details.get_parsed_text())
	_saw("explained", "WHAT GOES WRONG" in _details.get_parsed_text())
	_press("Check")
	_saw("cleared", _rows().size() == checked and not _session.visible)


func _fail_to_start() -> void:
	_write("res://gdnetlint.toml", '[play]\nscenario = "absent.gd"\n')
	await _start()
	await _until(func() -> bool: return _button("Play").visible)
	_saw("bad scenario", "absent.gd`, which does not exist" in _session.text)
	_write("res://gdnetlint.toml", "")
	_write("res://main.gd", FileAccess.get_file_as_string("res://main.gd").replace("func _ready() -> void:", "func _ready() -> void:\n\tget_tree().quit(3)"))
	await _start()
	await _until(func() -> bool: return _button("Play").visible, SESSION_MSEC)
	_saw("no session", _session.text.begins_with("No session: the host") and "quit with status 3" in _details.get_parsed_text())


func _start() -> void:
	await _until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	_press("Play")


func _play_buttons() -> String:
	return " ".join(["Play", "Stop"].filter(func(title: String) -> bool: return _button(title).visible))


func _game_id() -> int:
	var path: String = OS.get_environment("GAME_PID_FILE")
	return FileAccess.get_file_as_string(path).to_int() if FileAccess.file_exists(path) else 0

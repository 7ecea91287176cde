@tool
extends EditorPlugin
## Works the panel through its controls. integration/godot_editor_test.go reads the "saw" lines.

const SETTING: String = "gdnetlint/binary/path"
const BUNDLED: String = "res://addons/gdnetlint/bin"
const DRIVE: String = "GDNETLINT_DRIVE"
const PATIENCE_MSEC: int = 40000

var _panel: Control
var _list: Tree
var _status: Label
var _gaps: Label
var _details: RichTextLabel


func _ready() -> void:
	# The editor that imports a played copy of the project loads this plugin too.
	if not OS.has_environment(DRIVE):
		return
	OS.unset_environment(DRIVE)
	await _until(func() -> bool: return EditorInterface.get_edited_scene_root() != null)
	_saw("enabled", EditorInterface.is_plugin_enabled("gdnetlint"))
	for list: Node in EditorInterface.get_base_control().find_children("Findings", "Tree", true, false):
		_list = list as Tree
		_panel = list.get_parent().get_parent() as Control
	if _panel:
		_status = _panel.find_child("Status", true, false) as Label
		_gaps = _panel.find_child("Gaps", true, false) as Label
		_details = _panel.find_child("Details", true, false) as RichTextLabel
		make_bottom_panel_item_visible(_panel)
		await _work()
		EditorInterface.set_plugin_enabled("gdnetlint", false)
		await _frames()
		_saw("panel after disabling", is_instance_valid(_panel))
	get_tree().quit()


func _work() -> void:
	await _browse()
	await _ask_who()
	await _offer_unsafe_fix()
	await _fix()
	await _add_awkward_files()
	await _open_unused_script()
	await _leave_out_a_file()
	await _break_setup()


func _browse() -> void:
	await _until(func() -> bool: return not _rows().is_empty())
	_saw("rows", " ".join(_rows().map(func(row: TreeItem) -> String: return row.get_text(0))))
	_saw("gaps in a whole game", _gaps.visible)
	_saw("program's folder scanned", EditorInterface.get_resource_filesystem().get_filesystem_path(BUNDLED) != null)
	await _choose("main.tscn")
	_saw("selected", " ".join(EditorInterface.get_selection().get_selected_nodes().map(func(node: Node) -> String: return node.name)))
	await _choose("lobby.gd")
	var path: String = EditorInterface.get_script_editor().get_current_script().resource_path
	_saw("caret", "%s:%d:%d" % [path, _code().get_caret_line() + 1, _code().get_caret_column() + 1])
	await _photograph()
	_press("Explain")
	await _until(func() -> bool: return "WHAT GOES WRONG" in _details.get_parsed_text())
	_saw("explained", "WHAT GOES WRONG" in _details.get_parsed_text())


func _ask_who() -> void:
	var who: Label = _panel.find_child("Who", true, false) as Label
	await _until(func() -> bool: return who.visible)
	_saw("who at the caret", who.text)
	_saw("who's chain", who.tooltip_text)
	_code().set_caret_line(_code().search("request_score.rpc_id", 0, 0, 0).y)
	await _until(func() -> bool: return "refresh_score" in who.text)
	_saw("who after moving", "refresh_score" in who.text)
	_code().insert_text("# typed\n", 0, 0)
	await _until(func() -> bool: return "Save" in who.text)
	_saw("who while unsaved", who.text)
	_code().undo()
	_code().set_caret_line(0)
	await _until(func() -> bool: return not who.visible)
	_saw("who outside a function", who.visible)


func _offer_unsafe_fix() -> void:
	await _choose("lobby.gd:30")
	_saw("buttons for an unsafe fix", _fix_buttons())
	var before: String = _code().text
	_press("Fix")
	_saw("plain button applied it", _code().text != before)
	_press("UnsafeFix")
	_saw("own button applied it", _code().text != before)
	_code().undo()


func _fix() -> void:
	await _choose("player.gd")
	_saw("buttons for a safe fix", _fix_buttons())
	var original: String = _code().text
	_code().insert_text("# typed\n", 0, 0)
	_press("Fix")
	_saw("stale fix", _status.text)
	_code().undo()
	_press("Fix")
	var fixed: String = _code().text
	_code().undo()
	_saw("undone", fixed != original and _code().text == original)
	_press("Fix")
	await _frames()
	var count: int = _rows().size()
	EditorInterface.save_scene_as("res://main.tscn", false)
	await _until(func() -> bool: return _rows().size() < count)
	_saw("cleared by saving", count - _rows().size())


func _add_awkward_files() -> void:
	var count: int = _rows().size()
	for file: String in ["res://wide.gd", "res://markup.tscn"]:
		DirAccess.rename_absolute(file + ".later", file)
	EditorInterface.get_resource_filesystem().scan()
	await _until(func() -> bool: return _rows().size() >= count + 2)
	await _choose("markup.tscn")
	_saw("markup kept", "[b]Spawner" in _details.get_parsed_text())
	# With an external editor, the fix is written to the file.
	await _choose("wide.gd")
	EditorInterface.get_editor_settings().set_setting("text_editor/external/use_external_editor", true)
	_press("Fix")
	EditorInterface.get_editor_settings().set_setting("text_editor/external/use_external_editor", false)


func _open_unused_script() -> void:
	var lists_draft: Callable = func() -> bool:
		return _rows().any(func(row: TreeItem) -> bool: return row.get_text(0).begins_with("draft.gd"))
	DirAccess.rename_absolute("res://draft.gd.later", "res://draft.gd")
	EditorInterface.edit_script(load("res://draft.gd") as Script)
	_press("Check")
	await _until(lists_draft)
	_saw("open draft listed", lists_draft.call())


func _leave_out_a_file() -> void:
	_write("res://gdnetlint.toml", FileAccess.get_file_as_string("res://quiet.toml.later"))
	_press("Check")
	await _until(func() -> bool: return _rows().is_empty())
	_saw("clean", _status.text)
	_write("res://uses.gd", 'func f() -> void:\n\tload("res://gone.tscn")\n')
	_press("Check")
	await _until(func() -> bool: return _gaps.visible)
	_saw("clean with a gap", _status.text)
	_saw("gap named", "leads nowhere" in _gaps.text)


func _break_setup() -> void:
	_write("res://gdnetlint.toml", "colour = 1\n")
	_press("Check")
	await _until(func() -> bool: return "could not" in _status.text)
	_saw("bad configuration", "colour" in _status.text)
	EditorInterface.get_editor_settings().set_setting(SETTING, "/missing/gdnetlint")
	await _until(func() -> bool: return "not found" in _status.text)
	_saw("wrong setting", _status.text.get_slice(". ", 0))
	_saw("gaps after a failure", _gaps.visible)
	DirAccess.rename_absolute(BUNDLED, BUNDLED + "_gone")
	EditorInterface.get_editor_settings().set_setting(SETTING, "")
	await _until(func() -> bool: return "on PATH" in _status.text)
	_saw("not installed", _status.text.get_slice(". ", 0))
	OS.set_environment("PATH", OS.get_environment("GDNETLINT_FOLDER"))
	_press("Check")
	await _until(func() -> bool: return "colour" in _status.text)
	_saw("run from PATH", "colour" in _status.text)


func _photograph() -> void:
	var path: String = OS.get_environment("GODOT_SCREENSHOT")
	if path:
		EditorInterface.distraction_free_mode = true
		await _choose("lobby.gd")
		await _frames()
		await RenderingServer.frame_post_draw
		get_viewport().get_texture().get_image().save_png(path)


func _rows() -> Array[TreeItem]:
	var rows: Array[TreeItem] = []
	if _list.get_root():
		rows = _list.get_root().get_children()
	return rows


func _choose(file: String) -> void:
	for row: TreeItem in _rows():
		if row.get_text(0).begins_with(file):
			row.select(0)
			break
	await _frames()


func _button(title: String) -> Button:
	return _panel.find_child(title, true, false) as Button


func _press(title: String) -> void:
	_button(title).pressed.emit()


func _fix_buttons() -> String:
	return " ".join(["Fix", "UnsafeFix"].filter(func(title: String) -> bool: return _button(title).visible and not _button(title).disabled))


func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _code() -> CodeEdit:
	return EditorInterface.get_script_editor().get_current_editor().get_base_editor() as CodeEdit


func _until(condition: Callable, patience_msec: int = PATIENCE_MSEC) -> void:
	var deadline: int = Time.get_ticks_msec() + patience_msec
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame


func _frames() -> void:
	for frame: int in 5:
		await get_tree().process_frame


func _saw(what: String, value: Variant) -> void:
	print("saw %s: %s" % [what, value])

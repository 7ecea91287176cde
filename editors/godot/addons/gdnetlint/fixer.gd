@tool
extends RefCounted
## Applies a fix, but only to the text that it was made for.

const Finding := preload("finding.gd")
const Navigation := preload("navigation.gd")

const BOM: PackedByteArray = [0xEF, 0xBB, 0xBF]


## Returns why the fix cannot be applied now, or "".
static func obstacle(finding: Finding, texts: Dictionary) -> String:
	for path: String in _paths(finding):
		if not path.begins_with("res://") or path.get_extension().to_lower() not in ["gd", "cs", "tscn"]:
			return "The plugin does not edit %s. Use gdnetlint --fix for this one." % path
		if path in EditorInterface.get_open_scenes():
			return "Close %s first: this fix edits the scene's file." % path
		var changed: String = "%s changed since the check, so nothing was fixed. Save it and try again." % path
		if not FileAccess.file_exists(path) or FileAccess.get_file_as_string(path) != texts.get(path):
			return changed
		if not _is_utf8(path):
			return "%s is not valid UTF-8, and the plugin would alter other text in it. Use gdnetlint --fix for this one." % path
		if path.get_extension().to_lower() == "cs" and _is_open(path):
			return "Close %s first: this fix edits its file." % path
		if _goes_through_editor(path):
			var code: CodeEdit = Navigation.open_code(path)
			if code == null:
				return "Godot could not open %s." % path
			if code.text != str(texts[path]).replace("\r", ""):
				return changed
	return ""


## Applies a fix that has no obstacle. Returns the file that could not be written, or "".
static func apply(finding: Finding, texts: Dictionary) -> String:
	for path: String in _paths(finding):
		var edits: Array[Finding.Place] = _last_first(finding, path)
		if _goes_through_editor(path):
			_edit_code(Navigation.open_code(path), edits)
		elif not _edit_file(path, texts[path], edits):
			return path
	return ""


static func needs_saving(finding: Finding) -> bool:
	return _paths(finding).any(_goes_through_editor)


static func _is_open(path: String) -> bool:
	return EditorInterface.get_script_editor().get_open_scripts().any(func(script: Script) -> bool: return script.resource_path == path)


static func _is_utf8(path: String) -> bool:
	var decoded: PackedByteArray = FileAccess.get_file_as_string(path).to_utf8_buffer()
	var stored: PackedByteArray = FileAccess.get_file_as_bytes(path)
	return stored == decoded or stored == BOM + decoded


static func _goes_through_editor(path: String) -> bool:
	return path.get_extension().to_lower() == "gd" and not Navigation.uses_external_editor()


static func _paths(finding: Finding) -> Array[String]:
	var paths: Array[String] = []
	for edit: Finding.Place in finding.edits:
		if edit.path not in paths:
			paths.append(edit.path)
	return paths


# Editing from the end keeps earlier positions valid. Insertions at one place keep their order.
static func _last_first(finding: Finding, path: String) -> Array[Finding.Place]:
	var edits: Array[Finding.Place] = []
	edits.assign(finding.edits.filter(func(edit: Finding.Place) -> bool: return edit.path == path))
	var key: Callable = func(edit: Finding.Place) -> Array[int]:
		return [edit.line, edit.column, edit.end_line, edit.end_column, finding.edits.find(edit)]
	edits.sort_custom(func(a: Finding.Place, b: Finding.Place) -> bool: return key.call(b) < key.call(a))
	return edits


static func _edit_code(code: CodeEdit, edits: Array[Finding.Place]) -> void:
	code.begin_complex_operation()
	for edit: Finding.Place in edits:
		code.remove_text(edit.line, edit.column, edit.end_line, edit.end_column)
		code.insert_text(edit.text.replace("\r", ""), edit.line, edit.column)
	code.end_complex_operation()


static func _edit_file(path: String, text: String, edits: Array[Finding.Place]) -> bool:
	var starts: Array[int] = [0]
	for line: String in text.split("\n"):
		starts.append(starts[-1] + line.length() + 1)
	for edit: Finding.Place in edits:
		text = text.substr(0, starts[edit.line] + edit.column) + edit.text + text.substr(starts[edit.end_line] + edit.end_column)
	var had_bom: bool = FileAccess.get_file_as_bytes(path).slice(0, BOM.size()) == BOM
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return false
	if had_bom:
		file.store_buffer(BOM)
	file.store_string(text)
	file.close()
	EditorInterface.get_resource_filesystem().update_file(path)
	return true

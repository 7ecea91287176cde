@tool
extends RefCounted
## Finds the gdnetlint program.

# An editor setting, so that a project's files never choose the program.
const SETTING: String = "gdnetlint/binary/path"


static func register_setting() -> void:
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	if not settings.has_setting(SETTING):
		settings.set_setting(SETTING, "")
	settings.set_initial_value(SETTING, "", false)
	settings.add_property_info({"name": SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE})


## Returns the program's absolute path, or "" when it is missing.
static func locate() -> String:
	var candidates: Array[String] = [configured()]
	if configured().is_empty():
		var windows: bool = OS.has_feature("windows")
		for folder: String in OS.get_environment("PATH").split(";" if windows else ":", false):
			candidates.append(folder.path_join("gdnetlint.exe" if windows else "gdnetlint"))
	for path: String in candidates:
		if path.is_absolute_path() and FileAccess.file_exists(path):
			return path
	return ""


static func why_missing() -> String:
	var where: String = "on PATH" if configured().is_empty() else "at " + configured()
	return "gdnetlint was not found %s. Install it, or give its full path in Editor Settings > Gdnetlint > Binary." % where


static func configured() -> String:
	return str(EditorInterface.get_editor_settings().get_setting(SETTING)).strip_edges()

@tool
extends RefCounted
## Finds the gdnetlint program: the one in the setting, else the one that came with the plugin, else one on PATH.

# An editor setting, so that a project's settings never choose the program.
const SETTING: String = "gdnetlint/binary/path"
const EXECUTABLE_MODE: int = 0b111_101_101

## Why [method locate] last found nothing.
var problem: String

var _copy: String
var _copied_at: int


static func register_setting() -> void:
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	if not settings.has_setting(SETTING):
		settings.set_setting(SETTING, "")
	settings.set_initial_value(SETTING, "", false)
	settings.add_property_info({"name": SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE})


static func configured() -> String:
	return str(EditorInterface.get_editor_settings().get_setting(SETTING)).strip_edges()


## Returns the program's absolute path, or "" when there is none to run.
func locate() -> String:
	if not configured().is_empty():
		problem = "gdnetlint was not found at %s. Correct or clear the path in Editor Settings > Gdnetlint > Binary." % configured()
		return configured() if _is_file(configured()) else ""
	var own_folder: String = (get_script() as Script).resource_path.get_base_dir()
	var bundled: String = own_folder.path_join("bin").path_join(_platform()).path_join(_file_name())
	if FileAccess.file_exists(bundled):
		return _runnable_copy(bundled)
	for folder: String in OS.get_environment("PATH").split(";" if OS.has_feature("windows") else ":", false):
		if _is_file(folder.path_join(_file_name())):
			return folder.path_join(_file_name())
	problem = "gdnetlint was not found on PATH or at %s. Unpack the plugin's zip for %s into the project, " % [bundled, _platform()]
	problem += "or give the program's full path in Editor Settings > Gdnetlint > Binary."
	return ""


# Godot's asset installer and some unzip tools drop the executable bit, and macOS quarantines what was downloaded.
# A copy of the bytes has neither trouble, and leaves the project's files as they are.
func _runnable_copy(bundled: String) -> String:
	var modified: int = FileAccess.get_modified_time(bundled)
	if modified != _copied_at or _copy.is_empty():
		_copied_at = modified
		var cache: String = EditorInterface.get_editor_paths().get_cache_dir().path_join("gdnetlint")
		_copy = cache.path_join(FileAccess.get_sha256(bundled)).path_join(_file_name())
	var error: Error = OK if FileAccess.file_exists(_copy) else _install(bundled, _copy)
	if error != OK:
		problem = "gdnetlint could not be copied to %s: %s." % [_copy, error_string(error)]
		return ""
	return _copy


# The copy gets its name only when it is whole, since another editor may be about to run it.
static func _install(source: String, target: String) -> Error:
	var partial: String = "%s.%d" % [target, OS.get_process_id()]
	var error: Error = DirAccess.make_dir_recursive_absolute(target.get_base_dir())
	if error == OK:
		error = DirAccess.copy_absolute(source, partial, EXECUTABLE_MODE)
	if error == OK:
		error = DirAccess.rename_absolute(partial, target)
	return error


# The names are those of the release's zips.
static func _platform() -> String:
	var system: String = "linux"
	if OS.has_feature("windows"):
		system = "windows"
	elif OS.has_feature("macos"):
		system = "darwin"
	return system + ("_arm64" if OS.has_feature("arm64") else "_amd64")


static func _file_name() -> String:
	return "gdnetlint.exe" if OS.has_feature("windows") else "gdnetlint"


static func _is_file(path: String) -> bool:
	return path.is_absolute_path() and FileAccess.file_exists(path)

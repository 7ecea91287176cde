@tool
extends "report.gd"
## One check of the project: its findings, what it left out, and the texts that their fixes were made for.

const ATTEMPTS: int = 4
const EDITING: String = "GDNETLINT_EDITING"

var texts: Dictionary = {}


## A text is known to be the checked one only if it was the same before and after the run,
## so a fix in a file that is not among [param likely_paths] takes a second run.
func run(command: Command, program: String, likely_paths: Array) -> void:
	var arguments: PackedStringArray = ["check", "--format", "json", ProjectSettings.globalize_path("res://")]
	var before: Dictionary = _read(likely_paths)
	for attempt: int in ATTEMPTS:
		OS.set_environment(EDITING, "\n".join(_open_files()))
		_parse(await command.run(program, arguments), "check the project")
		OS.unset_environment(EDITING)
		if not problem.is_empty():
			return
		var edited: Array = []
		for finding: Finding in findings:
			for edit: Finding.Place in finding.edits:
				edited.append(edit.path)
		var after: Dictionary = _read(edited)
		var steady: bool = after.keys().all(func(path: String) -> bool: return before.get(path) == after[path])
		# Godot's file scan moves the working directory for a moment, which leaves paths unresolved.
		if steady and findings.all(func(finding: Finding) -> bool: return not finding.place.path.is_empty()):
			texts = after
			return
		before = after
	findings.clear()
	gaps.clear()
	problem = "Files changed during the check. Check again."


## An open file keeps its severities even if nothing uses it, since new code is not attached yet.
func _open_files() -> PackedStringArray:
	var paths: PackedStringArray = []
	for scene: String in EditorInterface.get_open_scenes():
		paths.append(ProjectSettings.globalize_path(scene))
	for script: Script in EditorInterface.get_script_editor().get_open_scripts():
		paths.append(ProjectSettings.globalize_path(script.resource_path))
	return paths


func _read(paths: Array) -> Dictionary:
	var found: Dictionary = {}
	for path: String in paths:
		if not found.has(path) and FileAccess.file_exists(path):
			found[path] = FileAccess.get_file_as_string(path)
	return found

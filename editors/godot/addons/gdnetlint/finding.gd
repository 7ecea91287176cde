@tool
extends RefCounted
## One finding of the JSON report.

var rule: String
var severity: String
var message: String
var notes: PackedStringArray
var help: String
var fingerprint: String
var place: Place
var related: Array[Place] = []
var fix_title: String
var fix_is_safe: bool
var edits: Array[Place] = []


## A range in a file. Lines and columns count characters from 0, as CodeEdit does.
class Place:
	var path: String
	var line: int
	var column: int
	var end_line: int
	var end_column: int
	## The message of a related place, or the replacement of an edit.
	var text: String
	var node: String

	func _init(location: Dictionary, own_text: String = "") -> void:
		path = _resolve(str(location["path"]))
		line = int(location["line"]) - 1
		column = int(location["column"]) - 1
		end_line = int(location["end_line"]) - 1
		end_column = int(location["end_column"]) - 1
		text = own_text

	func label() -> String:
		return "%s:%d" % [path.trim_prefix("res://"), line + 1]

	# Paths start at the working directory: the project's folder, or a link to it that PWD names.
	func _resolve(reported: String) -> String:
		if reported.is_absolute_path():
			return ProjectSettings.localize_path(reported)
		for base: String in [ProjectSettings.globalize_path("res://"), OS.get_environment("PWD")]:
			var absolute: String = base.path_join(reported).simplify_path()
			if FileAccess.file_exists(absolute):
				return ProjectSettings.localize_path(absolute)
		return ""


func _init(json: Dictionary) -> void:
	rule = json["rule"]
	severity = json["severity"]
	message = json["message"]
	notes = PackedStringArray(json.get("notes", []))
	help = json["help"]
	fingerprint = json["fingerprint"]
	place = Place.new(json["location"])
	place.node = json.get("node", "")
	for evidence: Dictionary in json["related"]:
		related.append(Place.new(evidence["location"], evidence["message"]))
	var fix: Dictionary = json.get("fix", {})
	fix_title = fix.get("title", "")
	fix_is_safe = fix.get("safe", false)
	for edit: Dictionary in fix.get("edits", []):
		edits.append(Place.new(edit["location"], edit["text"]))

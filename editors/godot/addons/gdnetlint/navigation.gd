@tool
extends RefCounted
## Opens places in the editor.

const Finding := preload("finding.gd")

const LAYOUT_SECONDS: float = 0.05


## Returns why the place could not be opened, or "".
static func open(place: Finding.Place) -> String:
	if not place.path.begins_with("res://"):
		return "%s is outside this project." % place.label()
	if not FileAccess.file_exists(place.path):
		return "%s no longer exists." % place.path
	match place.path.get_extension().to_lower():
		"gd":
			return _open_line(place)
		"cs":
			return _open_csharp(place)
		"tscn":
			return _open_node(place)
		"tres":
			EditorInterface.edit_resource(load(place.path))
			return ""
	return "Godot has no editor for %s. Open it in a text editor." % place.label()


static func uses_external_editor() -> bool:
	return EditorInterface.get_editor_settings().get_setting("text_editor/external/use_external_editor")


## Opens a script in the built-in editor. Returns null if it cannot be opened.
static func open_code(path: String) -> CodeEdit:
	var script: Script = load(path) as Script
	if script == null:
		return null
	EditorInterface.edit_script(script)
	var editor: ScriptEditor = EditorInterface.get_script_editor()
	if editor.get_current_script() != script:
		return null
	EditorInterface.set_main_screen_editor("Script")
	return editor.get_current_editor().get_base_editor() as CodeEdit


static func _open_line(place: Finding.Place) -> String:
	if uses_external_editor():
		EditorInterface.edit_script(load(place.path) as Script, place.line + 1, place.column + 1)
		return ""
	var code: CodeEdit = open_code(place.path)
	if code == null:
		return "Godot could not open %s." % place.path
	# The caret is set here so as not to depend on where a version's edit_script starts counting.
	var line: int = mini(place.line, code.get_line_count() - 1)
	code.remove_secondary_carets()
	code.deselect()
	code.unfold_line(line)
	code.set_caret_line(line)
	code.set_caret_column(place.column)
	# A new tab has no size to centre in until it is laid out.
	code.get_tree().create_timer(LAYOUT_SECONDS).timeout.connect(code.center_viewport_to_caret)
	return ""


# Godot hands the line to the editor that is set under Dotnet, or else shows it itself.
static func _open_csharp(place: Finding.Place) -> String:
	if not ClassDB.class_exists("CSharpScript"):
		return "This build of Godot has no .NET. Open %s in a text editor." % place.label()
	var script: Script = load(place.path) as Script
	if script == null:
		return "Godot could not open %s." % place.path
	EditorInterface.edit_script(script, place.line + 1, place.column + 1)
	return ""


static func _open_node(place: Finding.Place) -> String:
	EditorInterface.open_scene_from_path(place.path)
	var root: Node = EditorInterface.get_edited_scene_root()
	if root == null or root.scene_file_path != place.path:
		return "Godot could not open %s." % place.path
	if place.node.is_empty():
		return ""
	var node: Node = root.get_node_or_null(place.node)
	if node == null:
		return "%s has no node %s any more." % [place.path, place.node]
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	return ""

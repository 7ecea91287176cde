@tool
extends Node
## Follows the caret in the script editor, and says which peers run the function that it is in.

## Both are empty when there is nothing to say.
signal answered(summary: String, chain: String)

const Binary := preload("binary.gd")
const Command := preload("command.gd")

const REPLY_VERSION: int = 1
# The caret must rest this long, so that scrolling through a script starts no program.
const REST_SECONDS: float = 0.3

## Nothing is asked while this is hidden.
var audience: Control
var binary: Binary

var _command: Command = Command.new()
var _rest: Timer = Timer.new()
var _code: CodeEdit
# The answer on show holds from _first_line to _last_line of this script.
var _path: String
var _first_line: int
var _last_line: int
# Only the answer to the latest question is shown.
var _question: int = 0


func _ready() -> void:
	add_child(_command)
	_rest.one_shot = true
	_rest.timeout.connect(_ask)
	add_child(_rest)
	EditorInterface.get_script_editor().editor_script_changed.connect(forget.unbind(1))
	audience.visibility_changed.connect(forget)
	forget()


## Asks again, since the answer may have changed.
func forget() -> void:
	_path = ""
	_question += 1
	_rest.start(REST_SECONDS)


func _on_caret_moved() -> void:
	var line: int = _code.get_caret_line() + 1
	if _path.is_empty() or line < _first_line or line > _last_line:
		answered.emit("", "")
		forget()


func _follow(code: CodeEdit) -> void:
	if is_instance_valid(_code):
		_code.caret_changed.disconnect(_on_caret_moved)
		_code.text_changed.disconnect(forget)
	_code = code
	if code:
		code.caret_changed.connect(_on_caret_moved)
		code.text_changed.connect(forget)


func _ask() -> void:
	var editor: ScriptEditor = EditorInterface.get_script_editor()
	var script: Script = editor.get_current_script()
	var in_file: bool = script != null and script.resource_path.get_extension() in ["gd", "cs"]
	_follow(editor.get_current_editor().get_base_editor() as CodeEdit if in_file else null)
	var program: String = binary.locate() if _code and audience.is_visible_in_tree() else ""
	if program.is_empty():
		answered.emit("", "")
		return
	if _code.get_version() != _code.get_saved_version():
		answered.emit("Save the script to see who runs this.", "")
		return
	var question: int = _question
	var path: String = script.resource_path
	var place: String = "%s:%d" % [ProjectSettings.globalize_path(path), _code.get_caret_line() + 1]
	_command.cancel()
	var process: Command.Process = await _command.run(program, ["who", "--function", "--format", "json", place])
	if is_inside_tree() and question == _question:
		_show(process.output, path)


# A line outside any function has no reply.
func _show(output: String, path: String) -> void:
	var json: JSON = JSON.new()
	if json.parse(output) != OK or not json.data is Dictionary or str(json.data.get("version")).to_int() != REPLY_VERSION:
		answered.emit("", "")
		return
	var reply: Dictionary = json.data
	var summary: String = reply["summary"]
	var lines: PackedStringArray = []
	if reply.has("function"):
		_path = path
		_first_line = int(reply["function"]["location"]["line"])
		_last_line = int(reply["function"]["location"]["end_line"])
	if reply.has("reason"):
		summary += " " + _describe(reply["reason"])
	for chain: Array in reply["chains"]:
		lines.append("\n".join(chain.map(_describe)))
	answered.emit(summary, "\n\n".join(lines))


func _describe(step: Dictionary) -> String:
	return "%s:%d: %s" % [str(step["location"]["path"]).get_file(), int(step["location"]["line"]), step["message"]]

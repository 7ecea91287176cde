extends SceneTree
## Saves what ClassDB knows as JSON, to the file named after `--`.
## The comment of the Go package one folder up has the commands.

const INSPECTOR_ONLY: int = PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if arguments.size() != 1:
		printerr("Name the output file after `--`.")
		quit(2)
		return
	var output: FileAccess = FileAccess.open(arguments[0], FileAccess.WRITE)
	if output == null:
		printerr("Cannot write %s: %s" % [arguments[0], error_string(FileAccess.get_open_error())])
		quit(1)
		return
	output.store_line(JSON.stringify(_api(), "\t"))
	output.close()
	quit()


func _api() -> Dictionary:
	var classes: Dictionary = {}
	for type: String in ClassDB.get_class_list():
		classes[type] = {
			"parent": ClassDB.get_parent_class(type),
			"methods": _methods(type),
			"properties": _properties(type),
			"signals": _signals(type),
			"constants": ClassDB.class_get_integer_constant_list(type, true),
		}
	return {
		"version": "{major}.{minor}-{status}".format(Engine.get_version_info()),
		"singletons": Engine.get_singleton_list(),
		"classes": classes,
	}


func _methods(type: String) -> Dictionary:
	var found: Dictionary = {}
	for info: Dictionary in ClassDB.class_get_method_list(type, true):
		var flags: int = info["flags"]
		found[info["name"]] = {
			"returns": _result_type(info["return"]),
			"args": _argument_types(info),
			"defaults": len(info["default_args"]),
			"vararg": bool(flags & METHOD_FLAG_VARARG),
			"virtual": bool(flags & METHOD_FLAG_VIRTUAL),
		}
	return found


func _properties(type: String) -> Dictionary:
	var found: Dictionary = {}
	for info: Dictionary in ClassDB.class_get_property_list(type, true):
		if not info["usage"] & INSPECTOR_ONLY:
			found[info["name"]] = _type_name(info)
	return found


func _signals(type: String) -> Dictionary:
	var found: Dictionary = {}
	for info: Dictionary in ClassDB.class_get_signal_list(type, true):
		found[info["name"]] = _argument_types(info)
	return found


func _argument_types(signature: Dictionary) -> PackedStringArray:
	var types: PackedStringArray = []
	for argument: Dictionary in signature["args"]:
		types.append(_type_name(argument))
	return types


func _result_type(info: Dictionary) -> String:
	if info["type"] == TYPE_NIL and not info["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT:
		return "void"
	return _type_name(info)


func _type_name(info: Dictionary) -> String:
	var id: int = info["type"]
	var hint: String = info["hint_string"]
	if id == TYPE_NIL:
		return "Variant"
	if id == TYPE_OBJECT:
		# A resource property names its class in the hint, or lists several there.
		for candidate: String in [info["class_name"], hint]:
			if ClassDB.class_exists(candidate):
				return candidate
	if id == TYPE_ARRAY and info["hint"] == PROPERTY_HINT_ARRAY_TYPE and hint.is_valid_ascii_identifier():
		return "Array[" + hint + "]"
	return type_string(id)

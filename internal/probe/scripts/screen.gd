class_name GdnetlintScreen
extends RefCounted
## The controls that a player could use now.

const BUTTON_SIGNALS: Array[String] = ["pressed", "toggled", "button_down", "button_up"]
const FIELD_SIGNALS: Array[String] = ["text_submitted"]


static func usable(root: Node) -> Array[Control]:
	var found: Array[Control] = []
	for control: Control in root.find_children("*", "Control", true, false):
		if not control.is_visible_in_tree() or not control.get_window().visible:
			continue
		if control is BaseButton and not control.disabled or (control is LineEdit or control is TextEdit) and control.editable:
			found.append(control)
	return found


## Returns the panels that take the mouse from whatever lies under them.
static func shields(root: Node) -> Array:
	return root.find_children("*", "Control", true, false).filter(func(control: Control) -> bool:
		var is_panel: bool = control.get_class() in ["Control", "Panel", "ColorRect"] and control.get_child_count() == 0
		return is_panel and control.mouse_filter == Control.MOUSE_FILTER_STOP and control.is_visible_in_tree())


static func describe(control: Control, panels: Array) -> Dictionary:
	var kind: String = "field"
	if control is BaseButton:
		kind = "on" if control.button_pressed else "button"
		if control is OptionButton or control is MenuButton or control is ColorPickerButton or control is LinkButton and control.uri != "":
			kind = "other"
	return {
		"path": str(control.get_path()),
		"kind": kind,
		"text": str(control.get("text")) if "text" in control else "",
		"hint": str(control.get("placeholder_text")) if "placeholder_text" in control else "",
		"covered": panels.any(func(panel: Control) -> bool:
			return panel.get_canvas() == control.get_canvas() and panel.is_greater_than(control) and panel.get_global_rect().encloses(control.get_global_rect())),
		"handlers": _handlers(control),
	}


## Emits what a click does, in the engine's order.
static func press(button: BaseButton) -> void:
	button.button_down.emit()
	if is_instance_valid(button) and button.toggle_mode:
		button.button_pressed = not button.button_pressed
	if is_instance_valid(button) and button.has_method("_pressed"):
		button.call("_pressed")
	if is_instance_valid(button):
		button.pressed.emit()
	if is_instance_valid(button):
		button.button_up.emit()


static func type(field: Control, text: String, submit: bool) -> void:
	field.set("text", text)
	if field is TextEdit:
		field.text_changed.emit()
		return
	field.text_changed.emit(field.text)
	if submit:
		field.text_submitted.emit(field.text)


## Names each handler as "SCRIPT METHOD", for its object's script and each base of that.
static func _handlers(control: Control) -> Array[String]:
	var callables: Array[Callable] = []
	if control.has_method("_pressed"):
		callables.append(Callable(control, "_pressed"))
	for signal_name: String in BUTTON_SIGNALS if control is BaseButton else FIELD_SIGNALS:
		if control.has_signal(signal_name):
			for connection: Dictionary in control.get_signal_connection_list(signal_name):
				callables.append(connection["callable"])
	var handlers: Array[String] = []
	for callable: Callable in callables:
		var target: Object = callable.get_object()
		var script: Script = target if target is Script else target.get_script() if target else null
		handlers.append(" %s" % callable.get_method())
		while script:
			handlers.append("%s %s" % [script.resource_path, callable.get_method()])
			script = script.get_base_script()
	return handlers

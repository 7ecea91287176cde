class_name GdnetlintHands
extends RefCounted
## Holds input actions, and keys that are named as in "KEY_SPACE".

## The input that is held, or "".
var holding: String = ""


## Returns those of the inputs that exist. Escape is left out, since it pauses or leaves. So is an action with no binding, unless the game has bound none.
static func available(inputs: Array) -> Array:
	var is_unbound: Callable = func(input: String) -> bool: return InputMap.has_action(input) and InputMap.action_get_events(input).is_empty()
	var binds: bool = inputs.any(func(input: String) -> bool: return InputMap.has_action(input) and not is_unbound.call(input))
	return inputs.filter(func(input: String) -> bool:
		if binds and is_unbound.call(input):
			return false
		var event: InputEvent = _event_for(input)
		return event != null and not (event is InputEventKey and KEY_ESCAPE in [event.keycode, event.physical_keycode]))


func set_held(viewport: Viewport, input: String, held: bool) -> bool:
	var event: InputEvent = _event_for(input)
	if event == null:
		return false
	# A focused control would take the key for itself.
	viewport.gui_release_focus()
	event.set("pressed", held)
	Input.parse_input_event(event)
	holding = input if held else ""
	return true


# The action's own key also serves code that asks for the key.
static func _event_for(input: String) -> InputEvent:
	if not InputMap.has_action(input):
		return _key(OS.find_keycode_from_string(input.trim_prefix("KEY_"))) if input.begins_with("KEY_") else null
	for bound: InputEvent in InputMap.action_get_events(input):
		if bound is InputEventKey:
			var key: InputEventKey = _key(bound.keycode if bound.keycode else bound.physical_keycode)
			if key and key.is_action(input):
				return key
	var action: InputEventAction = InputEventAction.new()
	action.action = input
	return action


static func _key(code: int) -> InputEventKey:
	if code == KEY_NONE:
		return null
	var key: InputEventKey = InputEventKey.new()
	key.keycode = code
	key.physical_keycode = code
	key.key_label = code
	return key

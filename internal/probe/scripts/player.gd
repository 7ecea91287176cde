class_name GdnetlintPlayer
extends RefCounted
## What a scenario's functions are given: one peer, to drive and to question.

const PATIENCE: float = 10.0

## "host" or "server", "client1", "client2" and so on, or "late".
var name: String
var tree: SceneTree
var id: int:
	get:
		return _probe.network.status()["id"]

var _probe: GdnetlintProbe
var _line: int = 0


func _init(probe: GdnetlintProbe, peer_name: String) -> void:
	_probe = probe
	name = peer_name
	tree = probe.get_tree()


## gdnetlint puts this before each helper in its copy of the scenario, so that a failure has a line.
func at(line: int) -> GdnetlintPlayer:
	_line = line
	return self


func expect(holds: Variant, what: String = "") -> bool:
	if not holds:
		_probe.failures.append({"line": _line, "what": what})
	return true if holds else false


func wait_until(condition: Callable, what: String = "", seconds: float = PATIENCE) -> bool:
	var line: int = _line
	var deadline: int = Time.get_ticks_msec() + int(seconds * 1000)
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await tree.process_frame
	return at(line).expect(condition.call(), what)


## Presses the button with that name or text, as soon as there is one.
func press(button: String) -> bool:
	if not await wait_until(func() -> bool: return _control(button) is BaseButton, "a button `%s` to press" % button):
		return false
	GdnetlintScreen.press(_control(button))
	await tree.process_frame
	return true


## Types into the field with that name or placeholder, and presses Enter if `submit` is set.
func type(field: String, text: String, submit: bool = false) -> bool:
	if not await wait_until(func() -> bool: return _control(field) is LineEdit or _control(field) is TextEdit, "a field `%s` to type in" % field):
		return false
	GdnetlintScreen.type(_control(field), text, submit)
	await tree.process_frame
	return true


## Holds an input action or a key such as "KEY_E": for so many seconds, or until a Callable returns true.
func hold(input: String, until: Variant = 0.2) -> bool:
	var line: int = _line
	if not expect(_probe.hands.set_held(tree.root, input, true), "an input action or a key `%s`" % input):
		return false
	var reached: bool = true
	if until is Callable:
		reached = await at(line).wait_until(until, "holding `%s` to have its effect" % input)
	else:
		await tree.create_timer(until, true, false, true).timeout
	_probe.hands.set_held(tree.root, input, false)
	await tree.process_frame
	return reached


## Waits until every peer has come to a `meet` or to the end of the step, and the link is quiet.
func meet() -> void:
	_probe.meeting = true
	while _probe.meeting:
		await tree.process_frame


## Returns the first node of that name, which may hold `*`, or null.
func find(pattern: String) -> Node:
	return tree.root.find_child(pattern, true, false)


func _control(wanted: String) -> Control:
	for control: Control in GdnetlintScreen.usable(tree.root):
		if wanted in [str(control.name), control.get("text"), control.get("placeholder_text")] or str(control.get_path()).ends_with("/" + wanted):
			return control
	return null

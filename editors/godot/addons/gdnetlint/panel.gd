@tool
extends VBoxContainer
## The list of findings, and the details of the selected one.

signal check_requested
signal play_requested(lag_msec: int)
signal stop_requested
signal place_chosen(place: Finding.Place)
signal fix_requested(finding: Finding)
signal explanation_requested(finding: Finding)

const Finding := preload("finding.gd")

const ICONS: Dictionary = {"error": &"StatusError", "warning": &"StatusWarning"}
const USUAL_LAG_MSEC: int = 100
const MOST_LAG_MSEC: int = 10000

var _status: Label = Label.new()
var _gaps: Label = Label.new()
var _session: Label = Label.new()
var _who: Label = Label.new()
var _list: Tree = Tree.new()
var _details: RichTextLabel = RichTextLabel.new()
var _fix: Button = Button.new()
var _unsafe_fix: Button = Button.new()
var _explain: Button = Button.new()
var _lag: SpinBox = SpinBox.new()
var _play: Button = Button.new()
var _stop: Button = Button.new()
var _selected: Finding
# What the details show while no finding is selected.
var _account: String


func _init() -> void:
	name = "gdnetlint"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = 220 * EditorInterface.get_editor_scale()
	add_child(_build_toolbar())
	add_child(_build_remark(_gaps, "Gaps"))
	add_child(_build_remark(_session, "Session"))
	add_child(_build_remark(_who, "Who"))
	var split: HSplitContainer = HSplitContainer.new()
	split.size_flags_vertical = SIZE_EXPAND_FILL
	split.add_child(_build_list())
	split.add_child(_build_details())
	add_child(split)
	_show_details(null)


func say(message: String) -> void:
	_status.text = message


func show_gaps(gaps: PackedStringArray) -> void:
	_gaps.visible = not gaps.is_empty()
	_gaps.text = "Left out: %s." % "; ".join(gaps) if _gaps.visible else ""
	_gaps.tooltip_text = "\n".join(gaps)


func show_who(summary: String, chain: String) -> void:
	_who.visible = not summary.is_empty()
	_who.text = summary
	_who.tooltip_text = chain


func show_playing(playing: bool) -> void:
	_play.visible = not playing
	_stop.visible = playing
	_lag.editable = not playing


func show_session(outcome: String, account: String) -> void:
	_session.visible = not outcome.is_empty()
	_session.text = outcome
	_session.tooltip_text = account
	_account = account
	if not account.is_empty():
		_list.deselect_all()
		_selected = null
	_show_details(_selected)


func show_findings(findings: Array[Finding]) -> void:
	var fingerprint: String = _selected.fingerprint if _selected else ""
	_show_details(null)
	_list.clear()
	var root: TreeItem = _list.create_item()
	for finding: Finding in findings:
		var row: TreeItem = _list.create_item(root)
		row.set_metadata(0, finding)
		row.set_icon(0, get_theme_icon(ICONS.get(finding.severity, &"NodeInfo"), &"EditorIcons"))
		row.set_text(0, finding.place.label())
		row.set_text(1, finding.message)
		if finding.fingerprint == fingerprint:
			# Keeping the selection must not move the user's caret.
			_list.set_block_signals(true)
			row.select(0)
			_list.set_block_signals(false)
			_show_details(finding)


func show_explanation(finding: Finding, explanation: String) -> void:
	if finding != _selected:
		return
	_show_details(finding)
	_details.push_font(get_theme_font(&"source", &"EditorFonts"))
	_details.add_text("\n\n" + explanation)
	_details.pop()


func _build_toolbar() -> Control:
	_status.name = "Status"
	_status.size_flags_horizontal = SIZE_EXPAND_FILL
	_wrap(_status)
	_fix.name = "Fix"
	_fix.text = "Apply fix"
	_fix.pressed.connect(_request_fix.bind(true))
	_unsafe_fix.name = "UnsafeFix"
	_unsafe_fix.text = "Apply unsafe fix"
	_unsafe_fix.tooltip_text = "This fix can change how the game behaves."
	_unsafe_fix.pressed.connect(_request_fix.bind(false))
	_explain.name = "Explain"
	_explain.text = "Explain rule"
	_explain.pressed.connect(func() -> void: explanation_requested.emit(_selected))
	var check: Button = Button.new()
	check.name = "Check"
	check.text = "Check again"
	check.pressed.connect(func() -> void: check_requested.emit())
	var toolbar: HBoxContainer = HBoxContainer.new()
	toolbar.add_child(_status)
	for control: Control in [_unsafe_fix, _fix, _explain, check, _build_play_controls()]:
		control.size_flags_vertical = SIZE_SHRINK_BEGIN
		toolbar.add_child(control)
	return toolbar


func _build_play_controls() -> Control:
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	_lag.name = "Lag"
	_lag.prefix = "Lag"
	_lag.suffix = "ms"
	_lag.tooltip_text = "What Play adds to the round trip."
	_lag.max_value = MOST_LAG_MSEC
	_lag.custom_arrow_step = 10
	_lag.custom_minimum_size.x = 130 * EditorInterface.get_editor_scale()
	_lag.value = settings.get_project_metadata("gdnetlint", "lag", USUAL_LAG_MSEC)
	_lag.value_changed.connect(func(lag: float) -> void: settings.set_project_metadata("gdnetlint", "lag", lag))
	_play.name = "Play"
	_play.text = "Play"
	_play.tooltip_text = "Runs a copy of the saved game with a host and clients, and lists what went wrong."
	_play.pressed.connect(func() -> void: play_requested.emit(int(_lag.value)))
	_stop.name = "Stop"
	_stop.text = "Stop"
	_stop.visible = false
	_stop.pressed.connect(func() -> void: stop_requested.emit())
	var controls: HBoxContainer = HBoxContainer.new()
	for control: Control in [VSeparator.new(), _lag, _play, _stop]:
		controls.add_child(control)
	return controls


func _build_remark(label: Label, title: String) -> Control:
	label.name = title
	label.visible = false
	# A label shows its tooltip only if it takes the mouse.
	label.mouse_filter = MOUSE_FILTER_PASS
	_wrap(label)
	return label


func _wrap(label: Label) -> void:
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size.x = 200 * EditorInterface.get_editor_scale()
	label.max_lines_visible = 4


func _build_list() -> Control:
	_list.name = "Findings"
	_list.size_flags_horizontal = SIZE_EXPAND_FILL
	_list.size_flags_stretch_ratio = 1.5
	_list.hide_root = true
	_list.hide_folding = true
	_list.allow_reselect = true
	_list.select_mode = Tree.SELECT_ROW
	_list.columns = 2
	_list.set_column_expand_ratio(1, 6)
	_list.set_column_clip_content(0, true)
	_list.set_column_clip_content(1, true)
	_list.set_column_custom_minimum_width(0, int(110 * EditorInterface.get_editor_scale()))
	_list.item_selected.connect(_on_row_selected, CONNECT_DEFERRED)
	return _list


func _build_details() -> Control:
	_details.name = "Details"
	_details.size_flags_horizontal = SIZE_EXPAND_FILL
	_details.selection_enabled = true
	_details.meta_clicked.connect(func(index: int) -> void: place_chosen.emit(_selected.related[index]))
	return _details


# Each kind of fix has its own button, so that habit never applies an unsafe one.
func _offers_fix(safe: bool) -> bool:
	return _selected != null and not _selected.edits.is_empty() and _selected.fix_is_safe == safe


func _request_fix(safe: bool) -> void:
	if _offers_fix(safe):
		fix_requested.emit(_selected)


func _on_row_selected() -> void:
	if _list.get_selected():
		_show_details(_list.get_selected().get_metadata(0))
		place_chosen.emit(_selected.place)


# Only add_text is used, because messages quote the user's code and must not be read as BBCode.
func _show_details(finding: Finding) -> void:
	_selected = finding
	_details.clear()
	_explain.disabled = finding == null
	_fix.disabled = not _offers_fix(true)
	_unsafe_fix.visible = _offers_fix(false)
	if finding == null:
		_details.add_text(_account)
		return
	_details.push_bold()
	_details.add_text("%s (%s)\n" % [finding.rule, finding.severity])
	_details.pop()
	_details.add_text(finding.message)
	for note: String in finding.notes:
		_details.add_text("\nNote: " + note)
	if not finding.help.is_empty():
		_details.add_text("\nHelp: " + finding.help)
	for index: int in finding.related.size():
		_details.newline()
		_details.push_meta(index)
		_details.add_text(finding.related[index].label())
		_details.pop()
		_details.add_text(" " + finding.related[index].text)
	if not finding.edits.is_empty():
		_details.add_text("\nFix: %s%s" % [finding.fix_title, "" if finding.fix_is_safe else " (can change behaviour)"])

@tool
extends RefCounted
## What one run of the program found, and what it left out.

const Command := preload("command.gd")
const Finding := preload("finding.gd")

const REPORT_VERSION: int = 1
const GAPS_UNKNOWN: Dictionary = {"message": "this gdnetlint is too old to say what it did not read (update it)"}

var findings: Array[Finding] = []
var gaps: PackedStringArray = []
var problem: String


## Returns the whole JSON report, or sets [member problem]. [param task] is what the program was to do.
func _parse(process: Command.Process, task: String) -> Dictionary:
	findings.clear()
	gaps.clear()
	var json: JSON = JSON.new()
	if json.parse(process.output) != OK or not json.data is Dictionary:
		var reason: String = process.errors.strip_edges()
		problem = "gdnetlint could not %s. %s" % [task, reason if reason else "It printed no report."]
		return {}
	var report: Dictionary = json.data
	if str(report.get("version")).to_int() != REPORT_VERSION:
		problem = "This plugin cannot read the program's report. Install both from the same release."
		return {}
	for entry: Dictionary in report.get("findings", []):
		findings.append(Finding.new(entry))
	var summary: Dictionary = report.get("summary", {})
	for gap: Dictionary in summary.get("gaps", [GAPS_UNKNOWN]):
		gaps.append(str(gap["message"]))
	return report

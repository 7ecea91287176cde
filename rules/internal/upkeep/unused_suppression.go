package upkeep

import (
	"gdnetlint/internal/finding"
	"gdnetlint/rules/internal/rule"
)

// UnusedSuppression names the one rule whose findings come from the driver, since only that sees what the other rules found.
const UnusedSuppression = "unused-suppression"

func unusedSuppression() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: UnusedSuppression, Topic: rule.TopicRun, Severity: finding.Warning, Needs: rule.NeedsNothing,
		Summary: "A suppression names no known rule, or matches nothing although its rule ran",
		Harm: "A misspelt or malformed suppression hides nothing. One that outlives its finding hides the next mistake in the same place. " +
			"Correct it or remove it.",
		Quiet: "Its rule did not run, is off for the file, or did not finish; a file of the project, or of one that it is paired with, " +
			"cannot be read in full. A malformed or misspelt suppression is still reported.",
		Unproved: "It is about gdnetlint's own comments, which Godot ignores.",
		Example: rule.Example{
			Bad: `-- player.gd --
extends Node

func jump() -> void:
	# gdnetlint: ignore sender-after-await -- the sender is only logged
	print("jump")
`,
			Good: `-- player.gd --
extends Node

func jump() -> void:
	print("jump")
`,
		},
	}, func(*pass) {})
}

package upkeep

import (
	"gdnetlint/internal/finding"
	"gdnetlint/rules/internal/rule"
)

func syntaxError() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "syntax-error", Topic: rule.TopicRun, Severity: finding.Warning, Needs: rule.NeedsNothing,
		Summary: "A file cannot be read in full",
		Harm: "The file has a syntax error or a Git conflict marker, is a Git LFS pointer, has an encoding that Godot does not load, cannot be opened, or is past a limit. Each file gets one such finding. " +
			"The rest of the file and of the project is still checked, but rules say nothing that depends on the unread part.",
		Quiet:  "Only syntax is judged: an unknown name or a wrong type is left to Godot.",
		CSharp: rule.CSharp{Differs: "The parser accepts more than the compiler does, so a file with no finding may still not build."},
		Example: rule.Example{
			Bad: `-- player.gd --
extends Node

func jump() -> void
	print("jump")
`,
			Good: `-- player.gd --
extends Node

func jump() -> void:
	print("jump")
`,
		},
	}, checkSyntaxError)
}

func checkSyntaxError(p *pass) {
	for _, problem := range p.Problems() {
		p.Report(problem.At, "%s", problem.Message).Help("%s", problem.Help)
	}
}

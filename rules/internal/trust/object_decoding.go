package trust

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func objectDecoding() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "object-decoding", Topic: rule.TopicSender, Severity: finding.Warning,
		Summary: "`allow_object_decoding` lets a peer run a script of its choice",
		Harm: "With object decoding on, the receiver builds whatever object a packet describes. It loads the script that the sender names " +
			"and runs its `_init`, before any check in the RPC. Leave it off, and send ids, paths or dictionaries of plain values.",
		Quiet: "It is set to `false`, or to a value that is not known.",
		Example: rule.Example{
			Bad: `-- network.gd --
extends Node

func _ready() -> void:
	multiplayer.allow_object_decoding = true
`,
			Good: `-- network.gd --
extends Node

func _ready() -> void:
	multiplayer.allow_object_decoding = false
`,
		},
	}, checkObjectDecoding, model.Ops)
}

func checkObjectDecoding(p *pass) {
	for _, write := range p.Ops.DecodesObjects() {
		if write.Assigned().Const == true && !flow.IsTestOrEditorCode(write.Func) {
			p.Report(write.At(), "`allow_object_decoding` is on, so any peer can make this one run a script of its choice").
				Help("leave it off, and send ids or dictionaries of plain values in place of objects")
		}
	}
}

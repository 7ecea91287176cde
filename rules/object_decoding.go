package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func objectDecoding() *Rule {
	return define(Rule{
		Name: "object-decoding", Topic: topicSender, Severity: finding.Warning,
		Summary: "`allow_object_decoding` lets a peer run a script of its choice",
		Harm: "With object decoding on, the receiver builds whatever object a packet describes. It loads the script that the sender names " +
			"and runs its `_init`, before any check in the RPC. Leave it off, and send ids, paths or dictionaries of plain values.",
		Quiet: "It is set to `false`, or to a value that is not known.",
		Example: Example{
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
	}, checkObjectDecoding)
}

func checkObjectDecoding(p *pass) {
	for _, write := range p.DecodesObjects() {
		if write.Assigned().Const == true && !netmodel.Offstage(write.Func) {
			p.report(write.At(), "`allow_object_decoding` is on, so any peer can make this one run a script of its choice").
				help("leave it off, and send ids or dictionaries of plain values in place of objects")
		}
	}
}

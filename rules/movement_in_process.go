package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func movementInProcess() *Rule {
	return define(Rule{
		Name: "movement-in-process", Topic: topicAuthority, Severity: finding.Note,
		Summary: "A networked body moves in `_process`",
		Harm: "`_process` runs once for each drawn frame, so its rate differs between peers, and on a headless server. " +
			"Collisions and anything that is added per frame then come out differently on each. " +
			"Move the body in `_physics_process`, which has the same rate everywhere.",
		Quiet: "The body's scene has no synchronizer, spawner or RPC; `_physics_process` runs the same code.",
		Example: Example{
			Shared: playerScenes + addsPlayers(nameAfterPeer),
			Bad: playerScript + `
func _process(_delta: float) -> void:
	move_and_slide()
`,
			Good: playerScript + `
func _physics_process(_delta: float) -> void:
	move_and_slide()
`,
		},
	}, checkMovementInProcess)
}

func checkMovementInProcess(p *pass) {
	for _, call := range p.Calls("move_and_slide") {
		process := p.InProcess(call)
		if process == nil || netmodel.Offstage(process) {
			continue
		}
		for _, node := range call.On().Nodes {
			if node.Scene == nil || node.Parent != nil {
				continue
			}
			if networked := p.Networked(node.Scene); networked != nil {
				p.report(call.At(), "`%s` moves in `_process`, so peers with other frame rates move it differently", node.Name).
					related(process.At(), "this runs once for each drawn frame").because(networked).help("move it in `_physics_process`")
				break
			}
		}
	}
}

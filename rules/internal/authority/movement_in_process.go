package authority

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func movementInProcess() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "movement-in-process", Topic: rule.TopicAuthority, Severity: finding.Note,
		Summary: "A networked body moves in `_process`",
		Harm: "`_process` runs once for each drawn frame, so its rate differs between peers, and on a headless server. " +
			"Collisions and anything that is added per frame then come out differently on each. " +
			"Move the body in `_physics_process`, which has the same rate everywhere.",
		Quiet: "The body's scene has no synchronizer, spawner or RPC; `_physics_process` runs the same code.",
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer),
			Bad: rule.PlayerScript + `
func _process(_delta: float) -> void:
	move_and_slide()
`,
			Good: rule.PlayerScript + `
func _physics_process(_delta: float) -> void:
	move_and_slide()
`,
		},
	}, checkMovementInProcess, model.Pairing, model.Runs)
}

func checkMovementInProcess(p *pass) {
	reports := map[*resolve.Func]rule.Report{}
	for _, call := range p.API.Calls(p.Program, api.Slides) {
		process := p.inProcess(call)
		if process == nil || flow.IsTestOrEditorCode(process) {
			continue
		}
		if first, reported := reports[process]; reported {
			first.Related(call.At(), "it moves here too")
			continue
		}
		for _, node := range call.On().Nodes {
			if node.Scene == nil || node.Parent != nil {
				continue
			}
			if networked := p.Pairing.Networked(node.Scene); networked != nil {
				reports[process] = p.Report(call.At(), "`%s` moves in `_process`, so peers with other frame rates move it differently", node.Name).
					Related(process.At(), "this runs once for each drawn frame").Because(networked).Help("move it in `_physics_process`")
				break
			}
		}
	}
}

// inProcess returns the _process that makes a call, itself or through helpers that nothing else runs; or nil.
func (p *pass) inProcess(call *resolve.Call) *resolve.Func {
	if p.Runs.TriggersOf(call.Func) != api.Frame {
		return nil
	}
	return p.Runs.During(call, api.Frame)
}

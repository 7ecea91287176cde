package authority

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func unguardedInput() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unguarded-input", Topic: rule.TopicAuthority, Severity: finding.Warning,
		Summary: "Local input drives every player's copy of a scene",
		Harm: "Each peer has an instance of the scene for every player, and Godot runs the callbacks of all of them. " +
			"With no test of who owns the instance, one player's keys move them all, or send RPCs in their names. " +
			"Return early unless `is_multiplayer_authority()`, or turn the callback off for the other players.",
		Quiet: "Anything may guard it: a test, `set_process` and its like, `process_mode`, a base class or a parent. Input that neither moves the node nor sends an RPC is not reported.",
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer),
			Bad: rule.OwnedPlayer + `
func _physics_process(_delta: float) -> void:
	velocity.x = Input.get_axis("ui_left", "ui_right") * 200
	move_and_slide()
`,
			Good: rule.OwnedPlayer + `
func _physics_process(_delta: float) -> void:
	if not is_multiplayer_authority():
		return
	velocity.x = Input.get_axis("ui_left", "ui_right") * 200
	move_and_slide()
`,
		},
	}, checkUnguardedInput, model.Ops, model.Tree, model.Runs, model.Wire)
}

func checkUnguardedInput(p *pass) {
	reported := map[parser.Node]bool{}
	for _, instance := range p.copies() {
		fn, site, does := instance.InputEffect()
		if fn == nil || reported[site] {
			continue
		}
		reported[site] = true
		p.Report(fn.Locate(site), "local input %s every player's `%s`, not only this peer's own", does, instance.Node.Name).
			Because(p.Runs.PerPlayer(instance.Scene)).
			Help("act on input only where this peer owns the node, for example after `if not is_multiplayer_authority(): return`")
	}
}

package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/parser"
)

func unguardedInput() *Rule {
	return define(Rule{
		Name: "unguarded-input", Topic: topicAuthority, Severity: finding.Warning,
		Summary: "Local input drives every player's copy of a scene",
		Harm: "Each peer has an instance of the scene for every player, and Godot runs the callbacks of all of them. " +
			"With no test of who owns the instance, one player's keys move them all, or send RPCs in their names. " +
			"Return early unless `is_multiplayer_authority()`, or turn the callback off for the other players.",
		Quiet: "Anything may guard it: a test, `set_process` and its like, `process_mode`, a base class or a parent. Input that neither moves the node nor sends an RPC is not reported.",
		Example: Example{
			Shared: playerScenes + addsPlayers(nameAfterPeer),
			Bad: ownedPlayer + `
func _physics_process(_delta: float) -> void:
	velocity.x = Input.get_axis("ui_left", "ui_right") * 200
	move_and_slide()
`,
			Good: ownedPlayer + `
func _physics_process(_delta: float) -> void:
	if not is_multiplayer_authority():
		return
	velocity.x = Input.get_axis("ui_left", "ui_right") * 200
	move_and_slide()
`,
		},
	}, checkUnguardedInput)
}

func checkUnguardedInput(p *pass) {
	reported := map[parser.Node]bool{}
	for _, instance := range p.Copies() {
		fn, site, does := instance.InputEffect()
		if fn == nil || reported[site] {
			continue
		}
		reported[site] = true
		p.report(fn.Locate(site), "local input %s every player's `%s`, not only this peer's own", does, instance.Node.Name).
			because(p.PerPlayer(instance.Scene)).
			help("act on input only where this peer owns the node, for example after `if not is_multiplayer_authority(): return`")
	}
}

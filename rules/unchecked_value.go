package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func uncheckedValue() *Rule {
	return define(Rule{
		Name: "unchecked-value", Topic: topicSender, Severity: finding.Warning, Profiles: Competitive,
		Summary: "A number or vector from a client is applied with no test or clamp",
		Harm: "A modified client can send any number: a step of a thousand metres, negative damage, or NaN. Knowing who sent it does not " +
			"make it fair. Clamp the value or reject it when it is out of range, or send the player's input and let the server work out " +
			"the result.",
		Quiet: "The value is compared, clamped, normalized or given to a function that tests it; it is an id or an index; only the server may " +
			"send it; the server does not apply it.",
		Example: Example{
			Shared: `-- gdnetlint.toml --
profile = "competitive"
`,
			Bad: `-- player.gd --
extends CharacterBody2D

@rpc("any_peer")
func steer(direction: Vector2) -> void:
	if multiplayer.get_remote_sender_id() == name.to_int():
		velocity = direction * 200.0
`,
			Good: `-- player.gd --
extends CharacterBody2D

@rpc("any_peer")
func steer(direction: Vector2) -> void:
	if multiplayer.get_remote_sender_id() == name.to_int():
		velocity = direction.limit_length(1.0) * 200.0
`,
		},
	}, checkUncheckedValue)
}

func checkUncheckedValue(p *pass) {
	for _, rpc := range p.OpenRPCs() {
		reported := map[*netmodel.Change]bool{}
		for _, param := range rpc.Func.Params {
			if use, change := p.AppliedUnchecked(param); use != nil && !reported[change] {
				reported[change] = true
				p.report(use.At(), "`%s` comes from a client and changes `%s` with no test or clamp", param.Name, change.Name).
					because(use.Path()...).
					help("clamp `%s` to what an honest client can send, or return when it is out of range", param.Name)
			}
		}
	}
}

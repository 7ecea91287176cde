package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func assertSideEffect() *Rule {
	return define(Rule{
		Name: "assert-side-effect", Topic: topicConnection, Severity: finding.Error,
		Summary: "A networking call sits inside `assert`, which release builds remove",
		Harm: "A release build removes each `assert` with everything in it. The game works in the editor, and the exported server never listens: " +
			"it goes on offline, where `is_server()` is true. Make the call first, and assert its stored result.",
		Quiet:       "The call only asks something, as `is_server()` does; a stored result is asserted.",
		GodotPrints: []string{"Supplied MultiplayerPeer must be connecting or connected."},
		Example: Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	assert(peer.create_server(7000) == OK)
	multiplayer.multiplayer_peer = peer
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	var error := peer.create_server(7000)
	assert(error == OK)
	multiplayer.multiplayer_peer = peer
`,
		},
	}, checkAssertSideEffect)
}

func checkAssertSideEffect(p *pass) {
	for _, assertion := range p.Calls("assert") {
		if !assertion.Global() || netmodel.Offstage(assertion.Func) {
			continue
		}
		for _, call := range assertion.Func.CallsWithin(assertion.Syntax) {
			if effect := p.Effect(call); effect != nil {
				p.report(call.At(), "`%s` is called inside `assert`, so it never runs in a release build", call.Name).
					related(effect.At(), "it leads to this networking call").
					help("make the call on a line of its own, and assert the stored result")
				break
			}
		}
	}
}

package connection

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func closedPeerKept() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "closed-peer-kept", Topic: rule.TopicConnection, Severity: finding.Warning,
		Summary: "The peer is closed or set to `null`, and code goes on asking for the role or the id",
		Harm: "A closed peer and `null` are not the same as being offline. " +
			"The id is then 0, `is_server()` and `is_multiplayer_authority()` are false, and each question logs an error. " +
			"Assign an `OfflineMultiplayerPeer`, which is what the game starts with.",
		Quiet: "An offline or new peer is assigned; the game quits, pauses, or leaves for a scene that does not ask; the code that asks tests something first.",
		GodotPrints: []string{
			"No multiplayer peer is assigned. Unable to get unique ID.",
			"The multiplayer instance isn't currently active.",
		},
		Example: rule.Example{
			Shared: `-- project.godot --
config_version=5

[autoload]

Net="*res://net.gd"
`,
			Bad: `-- net.gd --
extends Node

func leave() -> void:
	multiplayer.multiplayer_peer = null

func _process(_delta: float) -> void:
	if multiplayer.is_server():
		print("Tick")
`,
			Good: `-- net.gd --
extends Node

func leave() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()

func _process(_delta: float) -> void:
	if multiplayer.is_server():
		print("Tick")
`,
		},
	}, checkClosedPeerKept, model.Ops, model.Tree, model.Runs)
}

func checkClosedPeerKept(p *pass) {
	reported := map[*resolve.Call]bool{}
	for _, drop := range p.drops() {
		ask := p.askAfter(drop)
		if ask == nil || reported[ask] {
			continue
		}
		reported[ask] = true
		what := "the peer is set to `null`"
		if drop.Closed {
			what = "the closed peer stays assigned"
		}
		p.Report(drop.At(), "%s, so `%s` in %s logs an error and sees the id 0", what, ask.Name, ask.Func.Describe()).
			Related(ask.At(), "this still runs afterwards").
			Help("assign `OfflineMultiplayerPeer.new()` to `multiplayer.multiplayer_peer`")
	}
}

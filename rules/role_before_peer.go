package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/resolve"
)

func roleBeforePeer() *Rule {
	return define(Rule{
		Name: "role-before-peer", Topic: topicConnection, Severity: finding.Warning,
		Summary: "A peer's role is decided as the game starts, when everyone is the server",
		Harm: "Until a peer is assigned, `is_server()` is true and `get_unique_id()` is 1 on every machine, also on those that will join as clients. Code in an " +
			"autoload or in the first scene that asks once, in `_ready`, `_enter_tree` or an initializer, takes the server's branch everywhere. Ask after hosting " +
			"or joining, or inside the handler that needs the answer.",
		Quiet: "The question is asked again later; the function allows for offline play; an autoload or an earlier node can connect first; the scene is also loaded " +
			"later.",
		Example: Example{
			Shared: `-- project.godot --
config_version=5

[autoload]

Lobby="*res://lobby.gd"
`,
			Bad: `-- lobby.gd --
extends Node

func _ready() -> void:
	if multiplayer.is_server():
		multiplayer.peer_connected.connect(welcome)

func welcome(id: int) -> void:
	print("The server welcomes ", id)

func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, 7000) != OK:
		return
	multiplayer.multiplayer_peer = peer
`,
			Good: `-- lobby.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(welcome)

func welcome(id: int) -> void:
	if multiplayer.is_server():
		print("The server welcomes ", id)

func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, 7000) != OK:
		return
	multiplayer.multiplayer_peer = peer
`,
		},
	}, checkRoleBeforePeer)
}

func checkRoleBeforePeer(p *pass) {
	if !p.Joins() {
		return
	}
	reported := map[*resolve.Func]bool{}
	for _, call := range p.RoleQuestions() {
		evidence := p.BeforePeer(call)
		if evidence == nil || reported[call.Func] || !p.Settles(call) {
			continue
		}
		reported[call.Func] = true
		answer := "true"
		if call.Name == "get_unique_id" {
			answer = "1"
		}
		p.report(call.At(), "`%s()` is asked as the game starts, before any peer exists, so it is %s on future clients too", call.Name, answer).
			because(evidence...).
			help("ask after hosting or joining, or in the handler that needs the answer")
	}
}

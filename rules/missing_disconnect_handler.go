package rules

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
)

func missingDisconnectHandler() *Rule {
	return define(Rule{
		Name: "missing-disconnect-handler", Topic: topicConnection, Severity: finding.Note,
		Summary: "Nothing handles a peer that leaves, or a connection that fails",
		Harm: "A player that is added on `peer_connected` stays in the world after its peer has gone. " +
			"A client that ignores `connection_failed` waits for ever, and one that ignores `server_disconnected` stays in a frozen game. Connect these signals.",
		Quiet: "The signal is connected or awaited anywhere; the client watches `get_connection_status()` every frame; only an addon connects.",
		Example: Example{
			Bad: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(add_player)

func add_player(id: int) -> void:
	var player := Node.new()
	player.name = str(id)
	add_child(player)
`,
			Good: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(add_player)
	multiplayer.peer_disconnected.connect(remove_player)

func add_player(id: int) -> void:
	var player := Node.new()
	player.name = str(id)
	add_child(player)

func remove_player(id: int) -> void:
	if has_node(str(id)):
		get_node(str(id)).queue_free()
`,
		},
	}, checkMissingDisconnectHandler)
}

func checkMissingDisconnectHandler(p *pass) {
	if !p.Heeds("peer_disconnected") {
		if add := p.AddOnJoin(); add != nil {
			p.report(add.At(), "a node is added for each peer that connects, and nothing handles `peer_disconnected`, so it stays when the peer leaves").
				help("connect `multiplayer.peer_disconnected`, and free the peer's node there")
		}
	}
	client := slices.IndexFunc(p.Endpoints(), func(endpoint *netmodel.Endpoint) bool {
		return !endpoint.Serves && !strings.HasPrefix(endpoint.Func.Class.Script.Res, "res://addons/")
	})
	if client < 0 || slices.ContainsFunc(p.Calls("get_connection_status"), func(call *resolve.Call) bool {
		return p.EveryFrame(call.Func, call.Syntax) != nil || len(call.Func.Awaits) > 0
	}) {
		return
	}
	if ignored := slices.DeleteFunc([]string{"connection_failed", "server_disconnected"}, p.Heeds); len(ignored) > 0 {
		p.report(p.Endpoints()[client].At(), "the client ignores %s, so the player is not told when there is no server", list(ignored)).
			help("connect %s on `multiplayer`, and go back to the menu there", list(ignored))
	}
}

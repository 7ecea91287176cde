package connection

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func missingDisconnectHandler() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "missing-disconnect-handler", Topic: rule.TopicConnection, Severity: finding.Note,
		Summary: "Nothing handles a peer that leaves, or a connection that fails",
		Harm: "A player that is added on `peer_connected` stays in the world after its peer has gone. " +
			"A client that ignores `connection_failed` waits for ever, and one that ignores `server_disconnected` stays in a frozen game. Connect these signals.",
		Quiet: "The signal is connected or awaited anywhere; the client watches `get_connection_status()` every frame; only an addon connects.",
		Example: rule.Example{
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
	}, checkMissingDisconnectHandler, model.Ops, model.Runs, model.Wire)
}

func checkMissingDisconnectHandler(p *pass) {
	if !p.heeds("peer_disconnected") {
		if add := p.addOnJoin(); add != nil {
			p.Report(add.At(), "a node is added for each peer that connects, and nothing handles `peer_disconnected`, so it stays when the peer leaves").
				Help("connect `multiplayer.peer_disconnected`, and free the peer's node there")
		}
	}
	client := slices.IndexFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
		return !endpoint.Serves && !strings.HasPrefix(endpoint.Func.Class.Script.Res, "res://addons/")
	})
	if client < 0 || slices.ContainsFunc(p.Calls("get_connection_status"), func(call *resolve.Call) bool {
		return p.Runs.EveryFrame(call.Func, call.Syntax) != nil || len(call.Func.Awaits) > 0
	}) {
		return
	}
	if ignored := slices.DeleteFunc([]string{"connection_failed", "server_disconnected"}, p.heeds); len(ignored) > 0 {
		p.Report(p.Ops.Endpoints()[client].At(), "the client ignores %s, so the player is not told when there is no server", rule.List(ignored)).
			Help("connect %s on `multiplayer`, and go back to the menu there", rule.List(ignored))
	}
}

// heeds reports whether any code connects to a signal of that name, or awaits it.
func (p *pass) heeds(signal string) bool {
	return len(p.Flow.Connections(signal)) > 0 || slices.ContainsFunc(p.Funcs, func(fn *resolve.Func) bool {
		return slices.ContainsFunc(fn.Awaits, func(await *parser.Await) bool {
			return flow.Contains(fn, await.X, func(part resolve.Expr) bool { return flow.LastName(part.Syntax) == signal })
		})
	})
}

// addOnJoin returns a call that adds or spawns a node when a peer connects, or nil.
func (p *pass) addOnJoin() *resolve.Call {
	for _, fn := range p.Flow.RunFrom(p.Ops.HandlersOf("peer_connected")...) {
		for _, call := range fn.Calls {
			if len(fn.Params) > 0 && (call.Name == "add_child" && len(call.Arg(0).Origins) > 0 || call.Name == "spawn" && call.Engine("MultiplayerSpawner")) {
				return call
			}
		}
	}
	return nil
}

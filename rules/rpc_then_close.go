package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcThenClose() *Rule {
	return define(Rule{
		Name: "rpc-then-close", Topic: topicRPC, Severity: finding.Warning,
		Summary: "An RPC is lost because the connection is closed in the same frame",
		Harm: "With ENet, an RPC that is followed by `close()` or `disconnect_peer()` in the same frame never runs, even if it is reliable, and nothing is printed. " +
			"The kicked player never learns why. Wait a moment before closing, let the receiver hang up, or use `peer_disconnect_later()`.",
		Quiet: "There is an `await` between them; another peer is disconnected; the close has a condition of its own; the game does not use ENet.",
		Example: Example{
			Bad: `-- lobby.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func kick(id: int) -> void:
	explain.rpc_id(id, "Idle for too long")
	multiplayer.multiplayer_peer.disconnect_peer(id)

@rpc
func explain(reason: String) -> void:
	print(reason)
`,
			Good: `-- lobby.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func kick(id: int) -> void:
	explain.rpc_id(id, "Idle for too long")
	var peer := multiplayer.multiplayer_peer as ENetMultiplayerPeer
	peer.get_peer(id).peer_disconnect_later()

@rpc
func explain(reason: String) -> void:
	print(reason)
`,
		},
	}, checkRPCThenClose)
}

func checkRPCThenClose(p *pass) {
	for _, send := range p.Sends() {
		if netmodel.Offstage(send.Func) {
			continue
		}
		cut, route := p.Cutoff(send)
		if cut == nil {
			continue
		}
		found := p.report(send.At(), "%s never arrives, because `%s()` ends the connection in the same frame", send.Label(), cut.Name)
		for _, call := range route {
			found.related(call.At(), "it goes on through this call")
		}
		found.related(cut.At(), "the connection ends here").
			help("wait before `%s()`, as with `await get_tree().create_timer(0.5).timeout`, or let the receiver hang up", cut.Name)
	}
}

package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcRelayOff() *Rule {
	return define(Rule{
		Name: "rpc-relay-off", Topic: topicRPC, Severity: finding.Warning,
		Summary: "A client addresses another client while `server_relay` is off",
		Harm: "With `server_relay` off, a client knows no peer but the server. `rpc_id` to another client fails, and `rpc()` silently reaches the server alone. Send " +
			"the call to the server and have it pass the call on, or leave the relay on.",
		Quiet: "The id can be the server's; only the server sends; a broadcast does its work on the server; some code turns the relay on.",
		GodotPrints: []string{
			"Attempt to call RPC with unknown peer ID: ID.",
		},
		Example: Example{
			Bad: `-- friends.gd --
extends Node

func _ready() -> void:
	multiplayer.server_relay = false

func _on_friend_chosen(id: int) -> void:
	if not multiplayer.is_server():
		wave.rpc_id(id)

@rpc("any_peer")
func wave() -> void:
	print(multiplayer.get_remote_sender_id(), " waves")
`,
			Good: `-- friends.gd --
extends Node

func _ready() -> void:
	multiplayer.server_relay = true

func _on_friend_chosen(id: int) -> void:
	if not multiplayer.is_server():
		wave.rpc_id(id)

@rpc("any_peer")
func wave() -> void:
	print(multiplayer.get_remote_sender_id(), " waves")
`,
		},
	}, checkRPCRelayOff)
}

func checkRPCRelayOff(p *pass) {
	off := p.RelayOff()
	if off == nil {
		return
	}
	for _, send := range p.Sends() {
		if !netmodel.Offstage(send.Func) && p.ForOtherClient(send) && p.SentByClient(send) {
			p.report(send.At(), "a client sends %s to other clients, which it cannot reach while `server_relay` is off", send.Label()).
				related(off.At(), "the relay is turned off here").
				help("send it to the server with `rpc_id(1, ...)`, and have the server pass it on")
		}
	}
}

package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcInPeerConnected() *Rule {
	return define(Rule{
		Name: "rpc-in-peer-connected", Topic: topicRPC, Severity: finding.Note,
		Summary: "A client repeats an RPC to the server for every peer that connects",
		Harm: "`peer_connected` is emitted on clients too: once for the server, and once for each other client. A client that introduces itself to the server there " +
			"does so again for every player, which can register or spawn it twice. Use `connected_to_server`, which is emitted once.",
		Quiet: "The RPC goes to the new peer or is about it; the handler tests the id or a flag; only the server connects the handler; `server_relay` is off.",
		Example: Example{
			Bad: `-- lobby.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(introduce)

func introduce(_id: int) -> void:
	if not multiplayer.is_server():
		greet.rpc_id(1)

@rpc("any_peer")
func greet() -> void:
	print(multiplayer.get_remote_sender_id(), " says hello")
`,
			Good: `-- lobby.gd --
extends Node

func _ready() -> void:
	multiplayer.connected_to_server.connect(introduce)

func introduce() -> void:
	greet.rpc_id(1)

@rpc("any_peer")
func greet() -> void:
	print(multiplayer.get_remote_sender_id(), " says hello")
`,
		},
	}, checkRPCInPeerConnected)
}

func checkRPCInPeerConnected(p *pass) {
	if len(p.Flow.Connections("peer_connected")) == 0 || p.RelayOff() != nil || p.MaxClients() == 1 {
		return
	}
	for _, send := range p.Sends() {
		if id, _ := send.PeerID(); id != 1 || netmodel.Offstage(send.Func) {
			continue
		}
		if connection := p.OncePerPeer(send); connection != nil {
			p.report(send.At(), "each client sends %s to the server again for every peer that connects", send.Label()).
				related(connection.At, "`peer_connected` is emitted on clients too, once for each other peer").
				help("send it from a `connected_to_server` handler")
		}
	}
}

package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func rawPeerSignal() *Rule {
	return define(Rule{
		Name: "raw-peer-signal", Topic: topicConnection, Severity: finding.Warning,
		Summary: "An RPC is sent from the transport's `peer_connected` instead of the API's",
		Harm: "A handler that is connected to the peer before the peer is assigned runs before `multiplayer` has heard of the newcomer. " +
			"An RPC to that id is refused, and a broadcast leaves it out. Connect to `multiplayer.peer_connected`. " +
			"A broadcast is only a note, since it may be meant for the others.",
		Quiet: "The handler is connected after the peer is assigned, or deferred; it awaits before it sends; it sends nothing.",
		GodotPrints: []string{
			"Attempt to call RPC with unknown peer ID: ID.",
		},
		Fix: "Connects to `multiplayer` in place of the peer. Unsafe, because that connection outlasts the peer: hosting a second time connects it twice.",
		Example: Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		peer.peer_connected.connect(greet)
		multiplayer.multiplayer_peer = peer

func greet(id: int) -> void:
	welcome.rpc_id(id)

@rpc
func welcome() -> void:
	print("Welcome")
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.peer_connected.connect(greet)
		multiplayer.multiplayer_peer = peer

func greet(id: int) -> void:
	welcome.rpc_id(id)

@rpc
func welcome() -> void:
	print("Welcome")
`,
		},
	}, checkRawPeerSignal)
}

func checkRawPeerSignal(p *pass) {
	for _, connection := range p.Flow.Connections("peer_connected") {
		if !p.AheadOfAPI(connection) || netmodel.Offstage(connection.Call.Func) {
			continue
		}
		send := p.PromptSend(connection.Handlers)
		if send == nil {
			continue
		}
		r := p.report(connection.At, "the peer's own `peer_connected` fires before `multiplayer` knows the new id, so %s does not reach the newcomer", send.Label()).
			related(send.At(), "the handler sends it here").
			help("connect to `multiplayer.peer_connected`")
		if !send.ToOnePeer() {
			r.severity(finding.Note)
		}
		r.unsafeFix("Connect to multiplayer.peer_connected", connectToAPI(p, connection.Call)...)
	}
}

func connectToAPI(p *pass, call *resolve.Call) []edit {
	peer := call.Receiver
	if signal, ok := peer.(*parser.Selector); ok && signal.Name.Name == "peer_connected" {
		peer = signal.X
	}
	if peer == nil || len(p.Networks()) > 1 || !call.Func.Class.Instance().Is("Node") || call.Func.Name == "_init" || !call.Func.Eval(peer).Is("MultiplayerPeer") {
		return nil
	}
	return []edit{replace(call.Func.Class.Script, peer, "multiplayer")}
}

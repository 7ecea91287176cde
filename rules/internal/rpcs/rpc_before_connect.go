package rpcs

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func rpcBeforeConnect() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-before-connect", Topic: rule.TopicRPC, Severity: finding.Error,
		Summary: "A client sends an RPC before it is connected",
		Harm: "`create_client` only starts to connect. Until `connected_to_server` is emitted, every RPC is dropped, and so is its `call_local` half. A timer hides " +
			"the mistake on your own machine, and fails on a slower link. Send from a `connected_to_server` handler, or after awaiting that signal.",
		Quiet: "The RPC is in a `connected_to_server` handler; a signal is awaited first; the connection's status is tested; only the server gets there.",
		GodotPrints: []string{
			"Trying to call an RPC via a multiplayer peer which is not connected.",
		},
		Example: rule.Example{
			Bad: `-- lobby.gd --
extends Node

func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, 7000) != OK:
		return
	multiplayer.multiplayer_peer = peer
	greet.rpc_id(1)

@rpc("any_peer")
func greet() -> void:
	print(multiplayer.get_remote_sender_id(), " says hello")
`,
			Good: `-- lobby.gd --
extends Node

func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, 7000) != OK:
		return
	multiplayer.multiplayer_peer = peer
	await multiplayer.connected_to_server
	greet.rpc_id(1)

@rpc("any_peer")
func greet() -> void:
	print(multiplayer.get_remote_sender_id(), " says hello")
`,
		},
	}, checkRPCBeforeConnect, model.Ops, model.Runs)
}

func checkRPCBeforeConnect(p *pass) {
	for _, send := range p.Ops.Sends() {
		if send.Call == nil {
			continue
		}
		if evidence := p.Runs.WhileConnecting(send.Call); evidence != nil {
			found := p.Report(send.At(), "%s is sent while the client is still connecting, so it is dropped", send.Label()).Because(evidence...).
				Help("send it from a `connected_to_server` handler, or after `await multiplayer.connected_to_server`")
			if await := p.Flow.AwaitBefore(send.Func, send.Syntax); await != nil {
				found.Related(send.Func.Locate(await), "this waits for a fixed time, and connecting can take longer")
			}
		}
	}
}

package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
)

func rpcNodeMissing() *Rule {
	return define(Rule{
		Name: "rpc-node-missing", Topic: topicRPC, Severity: finding.Warning,
		Summary: "The other project has no node with RPCs at the sender's path",
		Harm: "An RPC goes to the node at the same path on the other peer, whatever its script is called. If the other project keeps that RPC on a node " +
			"with another name or parent, every call is lost. Give the two nodes the same path.",
		Quiet: "Either node is made, named or moved at run time; the project can also be its own server and client; the other project is not checked in the " +
			"same run.",
		GodotPrints: []string{
			"Failed to get path from RPC: PATH.",
			"Invalid packet received. Requested node was not found.",
		},
		Example: Example{
			Shared: `-- server/project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
-- server/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

@rpc("any_peer")
func ping() -> void:
	print(multiplayer.get_remote_sender_id())
-- client/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
		await multiplayer.connected_to_server
		ping.rpc_id(1)

@rpc("any_peer")
func ping() -> void:
	pass
`,
			Bad: `-- client/project.godot --
config_version=5

[autoload]
Client="*res://net.gd"
`,
			Good: `-- client/project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
`,
		},
	}, checkRPCNodeMissing)
}

func checkRPCNodeMissing(p *pass) {
	if len(p.Links) == 0 {
		return
	}
	reported := map[*resolve.Class]bool{}
	for _, send := range p.NamedSends() {
		if reported[send.On.Class] {
			continue
		}
		if ours, theirs := p.Astray(send); ours != nil && !toldByClient(p, theirs) {
			reported[send.On.Class] = true
			p.report(send.At(), "%s is sent to %s, where the other project has no node with RPCs, so the call is lost", send.Label(), ours.Path).
				related(theirs.Table.ByName[send.Method].Func.At(), "the other project has it at %s", theirs.Path).
				help("give the node the same path in both projects")
		}
	}
}

// toldByClient reports whether the game only serves, and its client's calls back go astray too. That is one mistake.
func toldByClient(p *pass, theirs *netmodel.Presence) bool {
	return !p.Joins() && slices.ContainsFunc(theirs.Game.NamedSends(), func(send *netmodel.Send) bool {
		if !theirs.Table.Class.Derives(send.On.Class) {
			return false
		}
		astray, _ := theirs.Game.Astray(send)
		return astray != nil
	})
}

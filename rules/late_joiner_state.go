package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
)

func lateJoinerState() *Rule {
	return define(Rule{
		Name: "late-joiner-state", Topic: topicConnection, Severity: finding.Note,
		Summary: "Lasting state changes only by a broadcast RPC, which a later peer never gets",
		Harm: "An RPC reaches the peers that are there when it is sent. Someone who joins later sees the first value: a closed door that is open for everyone else. " +
			"Replicate the variable with a MultiplayerSynchronizer, or send it to each newcomer.",
		Quiet: "A synchronizer has the variable; the script sends an RPC to single peers, or sends one when a peer joins; the value is sent or changed every frame; " +
			"the game takes one client, sets `refuse_new_connections`, or starts its matches by changing everyone's scene.",
		Example: Example{
			Shared: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
			Bad: `-- door.gd --
extends Node

var is_open := false

func open() -> void:
	set_open.rpc(true)

@rpc("call_local", "reliable")
func set_open(value: bool) -> void:
	is_open = value
`,
			Good: `-- door.gd --
extends Node

var is_open := false

func _ready() -> void:
	multiplayer.peer_connected.connect(catch_up)

func catch_up(id: int) -> void:
	if multiplayer.is_server():
		set_open.rpc_id(id, is_open)

func open() -> void:
	set_open.rpc(true)

@rpc("call_local", "reliable")
func set_open(value: bool) -> void:
	is_open = value
`,
		},
	}, checkLateJoinerState)
}

func checkLateJoinerState(p *pass) {
	if !p.AdmitsLatecomers() {
		return
	}
	reported := map[*resolve.Class]bool{}
	for _, rpc := range p.RPCs() {
		class := rpc.Func.Class
		sends := p.SendsOf(class, rpc.Name)
		if reported[class] || len(sends) == 0 || len(rpc.Func.Awaits) > 0 || netmodel.Offstage(rpc.Func) || !rpc.CallLocal && rpc.Transfer != "reliable" ||
			slices.ContainsFunc(sends, func(send *netmodel.Send) bool { return send.Targeted || netmodel.PerFrame(send.Func) }) || p.CatchesUp(class) {
			continue
		}
		for _, change := range p.OwnChanges(rpc.Func) {
			if change.Write != nil && change.Write.On().Self && p.OnlyByRPC(class.Var(change.Name)) && p.PeersAt(rpc.Func, change.Site)&netmodel.Client != 0 {
				reported[class] = true
				p.report(rpc.Func.At(), "`%s` reaches other peers only by a broadcast of `%s`, so a peer that joins later keeps the first value", change.Name, rpc.Name).
					related(change.At(), "it changes here").
					related(sends[0].At(), "it is sent to the peers that are there now").
					help("add `%s` to a MultiplayerSynchronizer, or send it to each newcomer on `peer_connected`", change.Name)
				break
			}
		}
	}
}

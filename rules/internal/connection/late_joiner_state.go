package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/rules/internal/rule"
)

func lateJoinerState() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "late-joiner-state", Topic: rule.TopicConnection, Severity: finding.Note,
		Summary: "Lasting state changes only by a broadcast RPC, which a later peer never gets",
		Harm: "An RPC reaches the peers that are there when it is sent. Someone who joins later sees the first value: a closed door that is open for everyone else. " +
			"Replicate the variable with a MultiplayerSynchronizer, or send it to each newcomer.",
		Quiet: "A synchronizer has the variable; the script sends an RPC to single peers, or sends one when a peer joins; the value is sent or changed every frame; " +
			"the game takes one client, sets `refuse_new_connections`, or starts its matches by changing everyone's scene.",
		Example: rule.Example{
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
	}, checkLateJoinerState, model.Ops, model.Pairing, model.Runs, model.Wire, model.Taint)
}

func checkLateJoinerState(p *pass) {
	if !p.admitsLatecomers() {
		return
	}
	var catchesUp lazy.Map[*resolve.Class, bool]
	greeters := p.greeters()
	reported := map[*resolve.Class]bool{}
	for _, rpc := range p.Ops.RPCs() {
		class := rpc.Func.Class
		sends := p.Ops.SendsOf(class, rpc.Name)
		if reported[class] || len(sends) == 0 || len(rpc.Func.Awaits) > 0 || flow.IsTestOrEditorCode(rpc.Func) || !rpc.CallLocal && rpc.Transfer != "reliable" ||
			slices.ContainsFunc(sends, func(send *netops.Send) bool { return send.Targeted || p.Runs.PerFrame(send.Func) }) || catchesUp.Get(class, func() bool { return p.catchesUp(class, greeters) }) {
			continue
		}
		for _, change := range p.Taint.OwnChanges(rpc.Func) {
			if change.Write != nil && change.Write.On().Self && p.onlyByRPC(class.Var(change.Name)) && p.Runs.PeersAt(rpc.Func, change.Site)&role.Client != 0 {
				reported[class] = true
				p.Report(rpc.Func.At(), "`%s` reaches other peers only by a broadcast of `%s`, so a peer that joins later keeps the first value", change.Name, rpc.Name).
					Related(change.At(), "it changes here").
					Related(sends[0].At(), "it is sent to the peers that are there now").
					Help("add `%s` to a MultiplayerSynchronizer, or send it to each newcomer on `peer_connected`", change.Name)
				break
			}
		}
	}
}

// admitsLatecomers reports whether the game serves more than one client, and neither shuts its doors nor moves everyone from a lobby to a match.
func (p *pass) admitsLatecomers() bool {
	if len(p.Writes("refuse_new_connections")) > 0 || p.Pairing.MaxClients() == 1 || !p.Ops.Serves() {
		return false
	}
	var broadcast []*resolve.Func
	for _, rpc := range p.Ops.RPCs() {
		if slices.ContainsFunc(p.Ops.SendsOf(rpc.Func.Class, rpc.Name), func(send *netops.Send) bool { return !send.Targeted }) {
			broadcast = append(broadcast, rpc.Func)
		}
	}
	broadcast = p.Flow.RunFrom(broadcast...)
	return !slices.ContainsFunc(p.API.Calls(p.Program, api.ChangesScene), func(call *resolve.Call) bool { return slices.Contains(broadcast, call.Func) })
}

// greeters returns what runs when a peer joins.
func (p *pass) greeters() map[*resolve.Func]bool {
	return lists.SetOf(p.Flow.RunFrom(slices.Concat(p.Ops.HandlersOf("peer_connected"), p.Ops.HandlersOf("connected_to_server"))...))
}

// catchesUp reports whether an RPC of the class goes to a single client, or is sent when a peer joins.
func (p *pass) catchesUp(class *resolve.Class, greeters map[*resolve.Func]bool) bool {
	return slices.ContainsFunc(p.Ops.Table(class).Names, func(name string) bool {
		return slices.ContainsFunc(p.Ops.SendsOf(class, name), func(send *netops.Send) bool {
			_, fixed := send.PeerID()
			return !fixed || greeters[send.Func]
		})
	})
}

// onlyByRPC reports whether nothing but occasional RPCs changes a member after its node has started, and no synchronizer has it.
func (p *pass) onlyByRPC(member *resolve.Var) bool {
	if member == nil || p.Ops.Replicates(member.Name) {
		return false
	}
	writes, _ := member.Writes()
	return !slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		if p.Ops.RPCOf(write.Func) == nil {
			return !p.Runs.OnStart(write.Func)
		}
		return slices.ContainsFunc(p.Ops.SendsOf(write.Func.Class, write.Func.Name), func(send *netops.Send) bool { return p.Runs.PerFrame(send.Func) })
	})
}

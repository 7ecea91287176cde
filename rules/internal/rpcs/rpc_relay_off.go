package rpcs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func rpcRelayOff() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-relay-off", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "A client addresses another client while `server_relay` is off",
		Harm: "With `server_relay` off, a client knows no peer but the server. `rpc_id` to another client fails, and `rpc()` silently reaches the server alone. Send " +
			"the call to the server and have it pass the call on, or leave the relay on.",
		Quiet: "The id can be the server's; only the server sends; a broadcast does its work on the server; some code turns the relay on.",
		GodotPrints: []string{
			"Attempt to call RPC with unknown peer ID: ID.",
		},
		Example: rule.Example{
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
	}, checkRPCRelayOff, model.Ops, model.Tree, model.Pairing, model.Runs, model.Taint)
}

func checkRPCRelayOff(p *pass) {
	off := p.Pairing.RelayOff()
	if off == nil {
		return
	}
	for _, send := range p.Ops.Sends() {
		if !flow.IsTestOrEditorCode(send.Func) && p.forOtherClient(send) && p.sentByClient(send) {
			p.Report(send.At(), "a client sends %s to other clients, which it cannot reach while `server_relay` is off", send.Label()).
				Related(off.At(), "the relay is turned off here").
				Help("send it to the server with `rpc_id(1, ...)`, and have the server pass it on")
		}
	}
}

// forOtherClient reports whether a send is meant for a client: by the id that it goes to, or because the server does nothing with it.
func (p *pass) forOtherClient(send *netops.Send) bool {
	if id, known := send.PeerID(); known {
		rpcs, sure := p.Ops.Declarations(send)
		return id > 1 || id <= 0 && sure && len(rpcs) == 1 && (id == -1 || p.onlyClientsAct(rpcs[0].Func))
	}
	if send.Peer == nil {
		return false
	}
	// A constant that a member starts with is a placeholder, unless it is the server's id.
	origins := slices.DeleteFunc(p.Taint.Origins(send.To(), taint.Computed|taint.Sent), func(origin taint.Origin) bool {
		id, _ := origin.Value().Int()
		return origin.Constant() && id != 1
	})
	peer := flow.Source(send.Func, send.Peer)
	v := peer.Func.LocalIn(peer.Syntax)
	chosen := v != nil && (v.Param != nil || v.Loop != nil)
	if len(origins) == 0 {
		return chosen && v.Loop != nil
	}
	return !slices.ContainsFunc(origins, func(origin taint.Origin) bool { return !p.namesAnyPlayer(origin, chosen) })
}

// namesAnyPlayer reports whether an id can be that of whichever player is meant. With no relay, a client's own engine names the server alone.
// An id of unknown origin can if it is chosen: by a caller, or by a loop.
func (p *pass) namesAnyPlayer(origin taint.Origin, chosen bool) bool {
	if origin.Edge != nil {
		return origin.Edge.Trigger&api.Session == 0 && origin.Edge.Kind != flow.Escaped
	}
	call := origin.Call()
	if p.API.Call(call).Guard == api.AuthorityID {
		return !call.On().Self && slices.ContainsFunc(call.On().Nodes, p.Tree.PeerOwned)
	}
	return chosen && p.API.Call(call).Guard == 0 && !origin.Constant()
}

func (p *pass) onlyClientsAct(fn *resolve.Func) bool {
	peers := p.Runs.Actors(fn)
	return peers != 0 && peers&role.Server == 0
}

// sentByClient reports whether a client is known to make a send.
func (p *pass) sentByClient(send *netops.Send) bool {
	peers := p.Runs.PeersAt(send.Func, send.Syntax)
	return peers != 0 && peers&role.Server == 0 || p.Runs.ReachAt(send.Func, send.Syntax).Surely(role.Client)
}

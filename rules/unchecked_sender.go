package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func uncheckedSender() *Rule {
	return define(Rule{
		Name: "unchecked-sender", Topic: topicSender, Severity: finding.Warning, Profiles: Trust,
		Summary: "An `any_peer` RPC changes the game and never asks who called",
		Harm: "Every connected peer can call an `any_peer` RPC, on any node and at any time. If it changes health, score, inventory, " +
			"position or authority, or spawns or frees a node, a modified client can do so at will. `is_server()` and " +
			"`is_multiplayer_authority()` say where the code runs, not who asked. Compare `multiplayer.get_remote_sender_id()` with the " +
			"peer that may call, or make it an `\"authority\"` RPC. Under the `competitive` profile, any change of a script's state counts.",
		Quiet: "The RPC is a stub or only cosmetic; it, a helper or a signal handler uses the sender, even just as a key; " +
			"`peer-id-from-argument` reports it.",
		Example: Example{
			Bad: `-- player.gd --
extends Node

var health: int = 100

@rpc("any_peer", "call_local")
func take_damage(amount: int) -> void:
	health -= amount
`,
			Good: `-- player.gd --
extends Node

var health: int = 100

@rpc("any_peer", "call_local")
func take_damage(amount: int) -> void:
	if multiplayer.get_remote_sender_id() != 1:
		return
	health -= amount
`,
		},
	}, checkUncheckedSender)
}

func checkUncheckedSender(p *pass) {
	for _, rpc := range p.OpenRPCs() {
		if netmodel.ReadsSender(rpc.Func) {
			continue
		}
		changes := p.ChangesBy(rpc)
		if len(changes) == 0 {
			continue
		}
		grave := slices.IndexFunc(changes, func(change *netmodel.Change) bool { return change.Kind != netmodel.ChangesOther })
		change := changes[max(grave, 0)]
		if !p.Unasked(rpc.Func, change) || p.ClaimIn(rpc) != nil {
			continue
		}
		found := p.report(rpc.Func.At(), "any peer can call `%s`, which %s without checking the sender", rpc.Name, change.Describe()).
			related(change.At(), "this %s", change.Describe()).
			help("return unless `multiplayer.get_remote_sender_id()` is a peer that may do this, or use `\"authority\"` if only the node's authority calls it")
		found.Competitive = grave < 0
	}
}

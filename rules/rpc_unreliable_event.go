package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/resolve"
)

func rpcUnreliableEvent() *Rule {
	return define(Rule{
		Name: "rpc-unreliable-event", Topic: topicRPC, Severity: finding.Note,
		Summary: "A one-off change of state is sent unreliably",
		Harm: "An unreliable RPC is not sent again when its packet is lost. That suits a stream, where the next value replaces the last. Damage, a spawn or a chat " +
			"line happens once, so a peer that misses it stays out of step. Make the RPC `\"reliable\"`.",
		Quiet: "The RPC is sent again and again, from a frame callback or a timer; it only moves something or plays an effect; the game uses WebSocket.",
		Example: Example{
			Bad: `-- player.gd --
extends Node

var health := 100

func _on_trap_sprung() -> void:
	if multiplayer.is_server():
		hurt.rpc(10)

@rpc("call_local", "unreliable")
func hurt(amount: int) -> void:
	health -= amount
`,
			Good: `-- player.gd --
extends Node

var health := 100

func _on_trap_sprung() -> void:
	if multiplayer.is_server():
		hurt.rpc(10)

@rpc("call_local", "reliable")
func hurt(amount: int) -> void:
	health -= amount
`,
		},
	}, checkRPCUnreliableEvent)
}

func checkRPCUnreliableEvent(p *pass) {
	if p.AlwaysReliable() {
		return
	}
	reported := map[*resolve.Func]bool{}
	for _, send := range p.Sends() {
		rpc := p.Delivery(send)
		if rpc == nil || rpc.Transfer == "reliable" || reported[rpc.Func] {
			continue
		}
		reported[rpc.Func] = true
		if slices.ContainsFunc(p.SendsOf(rpc.Func.Class, rpc.Name), p.Streams) {
			continue
		}
		if event := p.OneOff(rpc.Func); event != nil {
			p.report(rpc.Func.At(), "`%s` is %s, so a peer that loses the packet never sees the change", rpc.Name, rpc.Transfer).
				because(event).
				related(send.At(), "it is sent once, here").
				help("make it `\"reliable\"`")
		}
	}
}

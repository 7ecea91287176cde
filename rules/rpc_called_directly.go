package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcCalledDirectly() *Rule {
	return define(Rule{
		Name: "rpc-called-directly", Topic: topicSender, Severity: finding.Warning,
		Summary: "An RPC that acts for its sender is called as a plain function",
		Harm: "A plain call has no sender, so `get_remote_sender_id()` gives 0. The RPC then registers a ghost player with the id 0, or " +
			"looks for one and fails. Call it with `rpc_id` and `\"call_local\"`, which makes the caller the sender, or move the work to a " +
			"function that takes the id.",
		Quiet: "The RPC handles the id 0, or only compares the sender; the call is made while another RPC is being handled.",
		Example: Example{
			Bad: `-- lobby.gd --
extends Node

var names: Dictionary = {}

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		register("Ada")

@rpc("any_peer", "call_local")
func register(nickname: String) -> void:
	names[multiplayer.get_remote_sender_id()] = nickname
`,
			Good: `-- lobby.gd --
extends Node

var names: Dictionary = {}

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		register.rpc_id(1, "Ada")

@rpc("any_peer", "call_local")
func register(nickname: String) -> void:
	names[multiplayer.get_remote_sender_id()] = nickname
`,
		},
	}, checkRPCCalledDirectly)
}

func checkRPCCalledDirectly(p *pass) {
	for _, rpc := range p.RPCs() {
		if !p.ConsultsSender(rpc.Func) {
			continue
		}
		calls, _ := p.CallsOf(rpc.Func)
		for _, call := range calls {
			way, _ := p.OutsideRPC(call.Func, call.Syntax)
			if way == nil && (!call.Deferred || netmodel.Offstage(call.Func)) {
				continue
			}
			use := p.ActsForSender(rpc)
			if use == nil || use.Func == rpc.Func && p.Passing(use.Func, use.Syntax).AnyAuthority()&p.PeersAt(call.Func, call.Syntax) == 0 {
				continue
			}
			p.report(call.At(), "`%s` is called as a plain function, so it acts for peer 0, which does not exist", rpc.Name).
				related(use.At(), "the sender's id is 0 here").
				because(way).
				help("send it with `%s.rpc_id(1, ...)` and `\"call_local\"`, or move its work to a function that takes the peer's id", rpc.Name)
		}
	}
}

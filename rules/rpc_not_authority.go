package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcNotAuthority() *Rule {
	return define(Rule{
		Name: "rpc-not-authority", Topic: topicRPC, Severity: finding.Warning,
		Summary: "A peer that is not the node's authority sends an `authority` RPC",
		Harm: "An RPC without `\"any_peer\"` is accepted only from the node's authority: the server, unless `set_multiplayer_authority` says otherwise. " +
			"The sender gets no error, each receiver refuses the call, and with `call_local` it runs on the sender alone. " +
			"Guard the call with `is_multiplayer_authority()`, or make the RPC `\"any_peer\"` and check its sender.",
		Quiet:       "The sender may own the node; the receiving side's mode is `any_peer`; a test on the way may depend on the role in a manner that gdnetlint cannot read.",
		GodotPrints: []string{`RPC 'METHOD' is not allowed on node PATH from: ID. Mode is "authority", authority is ID.`},
		Example: Example{
			Shared: hostAndJoin,
			Bad: `-- shop.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		ring_bell.rpc()

@rpc("call_local")
func ring_bell() -> void:
	print("ding")
`,
			Good: `-- shop.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		ring_bell.rpc()

@rpc("any_peer", "call_local")
func ring_bell() -> void:
	print("ding")
`,
		},
	}, checkRPCNotAuthority)
}

func checkRPCNotAuthority(p *pass) {
	for _, send := range p.Sends() {
		rpcs, sure := p.Receivers(send)
		open := func(rpc *netmodel.RPC) bool { return rpc.AnyPeer || !rpc.Certain }
		if !sure || len(rpcs) == 0 || slices.ContainsFunc(rpcs, open) || netmodel.Offstage(send.Func) {
			continue
		}
		senders := p.UnauthorizedSenders(send, rpcs[0])
		if senders == 0 {
			continue
		}
		who, handover := "a peer that does not own this node", p.HandoverOf(send.On.Nodes)
		switch {
		case senders&netmodel.Client == 0:
			who = "the server, which does not own a client's node,"
		case handover == nil:
			who = "a client"
		}
		r := p.report(send.At(), "%s sends %s, which is accepted only from the node's authority", who, send.Label()).
			because(p.Trail(send.Func, send.Syntax, senders)...).
			related(rpcs[0].Annotated.At(), "this RPC has no `any_peer`").
			help("send it only if `is_multiplayer_authority()`, or add `\"any_peer\"` to its `@rpc` and check the sender there")
		if handover != nil {
			r.related(handover.At(), "the node is given to a peer here")
		}
	}
}

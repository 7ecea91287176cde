package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcMissingCallLocal() *Rule {
	return define(Rule{
		Name: "rpc-missing-call-local", Topic: topicRPC, Severity: finding.Note,
		Summary: "A playing host broadcasts a change of state and never applies it itself",
		Harm:    "Without `call_local`, `rpc()` runs on every peer but the sender. The clients see the change, and the host, who is a player too, does not.",
		Quiet:   "The sender also makes the change directly, or sends a value that it already holds; the RPC is for clients only; the server is dedicated.",
		Example: Example{
			Shared: hostAndJoin,
			Bad: `-- shop.gd --
extends Node

var is_open := false

func _unhandled_input(event: InputEvent) -> void:
	if multiplayer.is_server() and event.is_action_pressed("ui_accept"):
		open.rpc()

@rpc
func open() -> void:
	is_open = true
`,
			Good: `-- shop.gd --
extends Node

var is_open := false

func _unhandled_input(event: InputEvent) -> void:
	if multiplayer.is_server() and event.is_action_pressed("ui_accept"):
		open.rpc()

@rpc("call_local")
func open() -> void:
	is_open = true
`,
		},
	}, checkRPCMissingCallLocal)
}

func checkRPCMissingCallLocal(p *pass) {
	if !p.PlayingHost() {
		return
	}
	for _, send := range p.Sends() {
		rpcs, sure := p.Declarations(send)
		if send.Targeted || !sure || len(rpcs) != 1 || rpcs[0].CallLocal || !rpcs[0].Certain {
			continue
		}
		rpc := rpcs[0]
		changes := p.Changes(rpc.Func)
		if len(changes) == 0 || p.Passing(changes[0].Func, changes[0].Site)&netmodel.Host&netmodel.Authority == 0 || p.AppliedLocally(send, rpc) {
			continue
		}
		// Where clients send it too, it tells the others of something that each has done for itself.
		if p.SurelyAt(send.Func, send.Syntax, netmodel.Host) && p.PeersAt(send.Func, send.Syntax)&netmodel.Client == 0 {
			p.report(send.At(), "the host sends %s to the clients, and never runs it itself", send.Label()).
				related(changes[0].At(), "only clients make this change").
				because(p.Trail(send.Func, send.Syntax, netmodel.Host)...).
				help("add `\"call_local\"` to the `@rpc` of `%s`", rpc.Name)
		}
	}
}

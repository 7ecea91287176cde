package trust

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func senderOutsideRPC() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sender-outside-rpc", Topic: rule.TopicSender, Severity: finding.Error,
		Summary: "The sender's id is read where no RPC is being handled",
		Harm: "`get_remote_sender_id()` gives the caller only while its RPC runs. In a deferred call, a timer, `_process` or a handler of " +
			"`peer_connected` it gives 0, and `rpc_id(0, ...)` goes to every peer. Read the id in the RPC, and pass it on as an argument.",
		Quiet: "An RPC reaches the code at once, by a call or a signal; the code tests for 0; not every way to the code is known.",
		Example: rule.Example{
			Bad: `-- lobby.gd --
extends Node

var guests: Array[int] = []

@rpc("any_peer")
func join() -> void:
	admit.call_deferred()

func admit() -> void:
	guests.append(multiplayer.get_remote_sender_id())
`,
			Good: `-- lobby.gd --
extends Node

var guests: Array[int] = []

@rpc("any_peer")
func join() -> void:
	admit.call_deferred(multiplayer.get_remote_sender_id())

func admit(id: int) -> void:
	guests.append(id)
`,
		},
	}, checkSenderOutsideRPC, model.Ops, model.Runs, model.Taint)
}

func checkSenderOutsideRPC(p *pass) {
	for _, read := range p.Runs.SenderReads() {
		way, always := p.outsideRPC(read.Func, read.Syntax)
		if !always || p.expectsNoSender(read) {
			continue
		}
		harm := "so it is always 0"
		if reply := p.replyTo(read); reply != nil {
			harm = "so it is 0 and " + reply.Label() + " is sent to every peer"
		}
		p.Report(read.At(), "the sender is read where no RPC is being handled, %s", harm).
			Because(way).
			Help("pass the peer's id in as an argument; for this peer's own id, use `multiplayer.get_unique_id()`")
	}
}

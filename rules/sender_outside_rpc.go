package rules

import (
	"gdnetlint/internal/finding"
)

func senderOutsideRPC() *Rule {
	return define(Rule{
		Name: "sender-outside-rpc", Topic: topicSender, Severity: finding.Error,
		Summary: "The sender's id is read where no RPC is being handled",
		Harm: "`get_remote_sender_id()` gives the caller only while its RPC runs. In a deferred call, a timer, `_process` or a handler of " +
			"`peer_connected` it gives 0, and `rpc_id(0, ...)` goes to every peer. Read the id in the RPC, and pass it on as an argument.",
		Quiet: "An RPC reaches the code at once, by a call or a signal; the code tests for 0; not every way to the code is known.",
		Example: Example{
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
	}, checkSenderOutsideRPC)
}

func checkSenderOutsideRPC(p *pass) {
	for _, read := range p.SenderReads() {
		way, always := p.OutsideRPC(read.Func, read.Syntax)
		if !always || p.ExpectsNoSender(read) {
			continue
		}
		harm := "so it is always 0"
		if reply := p.ReplyTo(read); reply != nil {
			harm = "so it is 0 and " + reply.Label() + " is sent to every peer"
		}
		p.report(read.At(), "the sender is read where no RPC is being handled, %s", harm).
			because(way).
			help("pass the peer's id in as an argument; for this peer's own id, use `multiplayer.get_unique_id()`")
	}
}

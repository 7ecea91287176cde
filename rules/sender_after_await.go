package rules

import "gdnetlint/internal/finding"

func senderAfterAwait() *Rule {
	return define(Rule{
		Name: "sender-after-await", Topic: topicSender, Severity: finding.Error,
		Summary: "The sender's id is read after an `await`, when it is gone",
		Harm: "`get_remote_sender_id()` belongs to the packet being handled right now. Once an `await` has suspended the RPC it gives 0, " +
			"or the id of another peer whose RPC happened to resume it. A reply sent with `rpc_id(0, ...)` goes to every client. " +
			"Read the id into a variable before the first `await`.",
		Quiet: "The id was saved earlier, or is the operand of the `await`; the awaited call cannot suspend; the branch that awaits returns.",
		Example: Example{
			Bad: `-- shop.gd --
extends Node

@rpc("any_peer")
func request_balance() -> void:
	await get_tree().process_frame
	show_balance.rpc_id(multiplayer.get_remote_sender_id(), 100)

@rpc
func show_balance(coins: int) -> void:
	print(coins)
`,
			Good: `-- shop.gd --
extends Node

@rpc("any_peer")
func request_balance() -> void:
	var sender := multiplayer.get_remote_sender_id()
	await get_tree().process_frame
	show_balance.rpc_id(sender, 100)

@rpc
func show_balance(coins: int) -> void:
	print(coins)
`,
		},
	}, checkSenderAfterAwait)
}

func checkSenderAfterAwait(p *pass) {
	for _, read := range p.SenderReads() {
		state := p.SenderAt(read.Func, read.Syntax)
		if state.Lost == nil {
			continue
		}
		harm := "so it is 0 or another peer's"
		reply := p.ReplyTo(read)
		if reply != nil {
			harm = "so it is 0 and " + reply.Label() + " is sent to every peer"
		}
		r := p.report(read.At(), "the sender of `%s` is read after an `await`, %s", state.Lost.Name, harm).
			related(state.Await.At(), "the sender is forgotten while this waits").
			help("save `multiplayer.get_remote_sender_id()` in a variable at the top of `%s`, and use that", state.Lost.Name)
		if reply != nil && !reply.Syntax.Range().Contains(read.Syntax.Span) {
			r.related(reply.At(), "the id 0 makes this a broadcast")
		}
	}
}

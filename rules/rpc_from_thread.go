package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/parser"
)

func rpcFromThread() *Rule {
	return define(Rule{
		Name: "rpc-from-thread", Topic: topicRPC, Severity: finding.Error,
		Summary: "An RPC is sent from a thread",
		Harm: "Only the main thread may use multiplayer. An RPC in a `Thread` or a `WorkerThreadPool` task is dropped. Defer it, so that the main thread sends it at " +
			"the end of the frame.",
		Quiet: "The RPC, or the function that sends it, is deferred; the code tests which thread it is on.",
		Fix:   "Adds `.call_deferred`. Safe, unless the main thread may run the function too, where the RPC would then go out later than before.",
		GodotPrints: []string{
			"Multiplayer can only be manipulated from the main thread.",
		},
		Example: Example{
			Bad: `-- world.gd --
extends Node

func build() -> void:
	WorkerThreadPool.add_task(generate)

func generate() -> void:
	announce.rpc(randi())

@rpc
func announce(map_seed: int) -> void:
	print(map_seed)
`,
			Good: `-- world.gd --
extends Node

func build() -> void:
	WorkerThreadPool.add_task(generate)

func generate() -> void:
	announce.rpc.call_deferred(randi())

@rpc
func announce(map_seed: int) -> void:
	print(map_seed)
`,
		},
	}, checkRPCFromThread)
}

func checkRPCFromThread(p *pass) {
	for _, send := range p.ThreadedSends() {
		found := p.report(send.At(), "%s is sent from a thread, so it is dropped", send.Label()).
			related(send.Start.At(), "the thread starts here").
			help("send it with `%s.call_deferred(...)`", send.Call.Name)
		callee := send.Call.Syntax.Fun
		if _, alone := send.Func.Parent(send.Syntax).(*parser.ExprStmt); alone && callee.Range().End == send.Call.NameSpan.End {
			found.fixSafeIf(send.Always, "Defer the RPC", insertAt(send.Func.Class.Script, callee.Range().End, ".call_deferred"))
		}
	}
}

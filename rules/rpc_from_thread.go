package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/parser"
)

func rpcFromThread() *Rule {
	return define(Rule{
		Name: "rpc-from-thread", Topic: topicRPC, Severity: finding.Error,
		Summary: "An RPC is sent from a thread",
		Harm: "Only the main thread may use multiplayer. An RPC in a `Thread` or a `WorkerThreadPool` task is dropped. Defer it, so that the main thread sends it at " +
			"the end of the frame. Godot 4.0 does not drop it, but lets it race with the main thread, which is a warning.",
		Quiet: "The RPC, or the function that sends it, is deferred; the code tests which thread it is on.",
		Fix: "Writes `f.rpc.call_deferred()` if the project declares Godot 4.3 or later, and otherwise `call_deferred(\"rpc\", \"f\")`. Safe, unless the main " +
			"thread may run the function too or the project is on 4.0, where the RPC would then go out later than before. Not offered when the call " +
			"uses `multiplayer` or looks up a node, which a thread cannot do either.",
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
	call_deferred("rpc", "announce", randi())

@rpc
func announce(map_seed: int) -> void:
	print(map_seed)
`,
		},
	}, checkRPCFromThread)
}

func checkRPCFromThread(p *pass) {
	harm, severity, dropped := "so it is dropped", finding.Error, !p.Predates(netmodel.ThreadGuards)
	if !dropped {
		harm, severity = "where it races with the main thread's networking", finding.Warning
	}
	for _, send := range p.ThreadedSends() {
		found := p.report(send.At(), "%s is sent from a thread, %s", send.Label(), harm).
			related(send.Start.At(), "the thread starts here").severity(severity)
		if asksTree(send.Send) {
			found.help("move the statement to a function of its own, and run that with `call_deferred`")
			continue
		}
		found.help("send it with %s", deferredForm(p, send.Send)).fixSafeIf(send.Always && dropped, "Defer the RPC", deferSend(p, send.Send)...)
	}
}

// asksTree reports whether a send's node or arguments come from the scene tree, which fails on the thread even if the send is deferred.
func asksTree(send *netmodel.Send) (asks bool) {
	parser.Walk(send.Syntax, func(node parser.Node) bool {
		switch node := node.(type) {
		case *parser.GetNode:
			asks = true
		case *parser.Ident:
			asks = asks || slices.Contains([]string{"multiplayer", "get_multiplayer", "get_node", "get_node_or_null"}, node.Name)
		}
		return !asks
	})
	return asks
}

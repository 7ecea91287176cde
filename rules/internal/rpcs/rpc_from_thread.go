package rpcs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcFromThread() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-from-thread", Topic: rule.TopicRPC, Severity: finding.Error,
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
		CSharp: rule.CSharp{Differs: "`Task.Run`, `Task.Factory.StartNew`, the `ThreadPool` and `new Thread` start a thread too."},
		Example: rule.Example{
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
	}, checkRPCFromThread, model.Ops)
}

func checkRPCFromThread(p *pass) {
	harm, severity, dropped := "so it is dropped", finding.Error, !p.Predates(netops.ThreadGuards)
	if !dropped {
		harm, severity = "where it races with the main thread's networking", finding.Warning
	}
	for _, send := range p.threadedSends() {
		found := p.Report(send.At(), "%s is sent from a thread, %s", send.Label(), harm).
			Related(send.Start.At, "the thread starts here").Severity(severity)
		if asksTree(send.Send) {
			found.Help("move the statement to a function of its own, and run that with `call_deferred`")
			continue
		}
		found.Help("send it with %s", rule.DeferredForm(p.Pass, send.Send)).FixSafeIf(send.Always && dropped, "Defer the RPC", rule.DeferSend(p.Pass, send.Send)...)
	}
}

// asksTree reports whether a send's node or arguments come from the scene tree, which fails on the thread even if the send is deferred.
func asksTree(send *netops.Send) (asks bool) {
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

// threadedSend is an RPC that is sent on another thread than the main one.
type threadedSend struct {
	*netops.Send
	Start *flow.Edge
	// Always is set when the function runs nowhere else.
	Always bool
}

// threadedSends returns the sends that a Thread or a WorkerThreadPool task makes.
func (p *pass) threadedSends() []threadedSend {
	if len(p.API.Calls(p.Program, api.StartsThread)) == 0 {
		return nil
	}
	var sends []threadedSend
	onThread := p.CallGraph.Paths(flow.Search{From: api.Thread, Avoid: flow.Unsure | flow.Later | flow.Awaited | flow.Remote, Through: p.staysOnThread})
	for _, send := range p.Ops.Sends() {
		if start := onThread.To(send.Func, send.Syntax).First(); start != nil && !send.Later && !flow.IsTestOrEditorCode(send.Func) {
			sends = append(sends, threadedSend{send, start, p.onlyThreaded(send.Func)})
		}
	}
	return sends
}

func (p *pass) onlyThreaded(fn *resolve.Func) bool {
	return !slices.ContainsFunc(p.CallGraph.Into(fn), func(edge *flow.Edge) bool { return edge.Kind != flow.Threaded })
}

// staysOnThread reports whether a place runs on the thread that its function started on.
// A function that the main thread runs too may tell the two apart by a parameter.
func (p *pass) staysOnThread(fn *resolve.Func, site parser.Node) bool {
	return !slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		byParameter := slices.Contains(fn.Params, fn.Variable(test.Cond)) && !p.onlyThreaded(fn)
		return byParameter || flow.MentionsName(fn, test.Cond, "get_thread_caller_id", "is_main_thread")
	})
}

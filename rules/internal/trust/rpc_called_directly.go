package trust

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcCalledDirectly() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-called-directly", Topic: rule.TopicSender, Severity: finding.Warning,
		Summary: "An RPC that acts for its sender is called as a plain function",
		Harm: "A plain call has no sender, so `get_remote_sender_id()` gives 0. The RPC then registers a ghost player with the id 0, or " +
			"looks for one and fails. Call it with `rpc_id` and `\"call_local\"`, which makes the caller the sender, or move the work to a " +
			"function that takes the id.",
		Quiet: "The RPC handles the id 0, or only compares the sender; the call is made while another RPC is being handled.",
		Example: rule.Example{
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
	}, checkRPCCalledDirectly, model.Ops, model.Runs, model.Taint)
}

func checkRPCCalledDirectly(p *pass) {
	for _, rpc := range p.Ops.RPCs() {
		if !p.Runs.ConsultsSender(rpc.Func) {
			continue
		}
		calls, _ := p.CallsOf(rpc.Func)
		for _, call := range calls {
			way, _ := p.outsideRPC(call.Func, call.Syntax)
			if way == nil && (!call.Deferred || flow.IsTestOrEditorCode(call.Func)) {
				continue
			}
			use := p.actsForSender(rpc)
			if use == nil || p.Runs.Passing(use.Func, use.Syntax).Roles()&p.Runs.PeersAt(call.Func, call.Syntax) == 0 {
				continue
			}
			p.Report(call.At(), "`%s` is called as a plain function, so it acts for peer 0, which does not exist", rpc.Name).
				Related(use.At(), "the sender's id is 0 here").
				Because(way).
				Help("send it with `%s.rpc_id(1, ...)` and `\"call_local\"`, or move its work to a function that takes the peer's id", rpc.Name)
		}
	}
}

// actsForSender returns where an RPC registers its sender or acts for it, with no thought of there being none; nil if it does not.
func (p *pass) actsForSender(rpc *netops.RPC) *taint.Use {
	reads := lists.Filter(p.Runs.SenderReads(), func(read *resolve.Call) bool { return p.alwaysRuns(rpc.Func, read.Func) })
	if slices.ContainsFunc(reads, p.expectsNoSender) {
		return nil
	}
	for _, read := range reads {
		fn := read.Func
		// An id that replaces another, or that a parameter asks for, is meant for remote calls only.
		assign, _ := fn.Parent(read.Syntax).(*parser.Assign)
		if assign != nil && p.Flow.Graph(fn).Guard(assign) != nil {
			continue
		}
		uses := p.traceOfID().Uses(taint.FromCall(read))
		if slices.ContainsFunc(uses, func(use *taint.Use) bool { return use.Kind == taint.Tested && use.Func == fn && !inTable(use) }) {
			continue
		}
		if index := slices.IndexFunc(uses, (*taint.Use).Selects); index >= 0 {
			return uses[index]
		}
	}
	return nil
}

// alwaysRuns reports whether a function is an RPC, or a part of its work that it hands on with no test.
func (p *pass) alwaysRuns(rpc, fn *resolve.Func) bool {
	return fn == rpc || p.CallGraph.Ascend(fn, func(edge *flow.Edge) flow.Verdict {
		switch {
		case !p.Flow.Admits(edge, flow.Unsure|flow.Later|flow.Awaited|flow.Remote):
			return flow.Skip
		case !edge.FromCode():
			return flow.Follow
		case p.Flow.Graph(edge.From).Guard(edge.Site) != nil:
			return flow.Skip
		case edge.From == rpc:
			return flow.Stop
		}
		return flow.Follow
	}) != nil
}

func inTable(use *taint.Use) bool {
	test, ok := use.Func.Parent(use.Syntax).(*parser.Binary)
	return ok && (test.Op == "in" || test.Op == "not in")
}

package trust

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func senderAfterAwait() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sender-after-await", Topic: rule.TopicSender, Severity: finding.Error,
		Summary: "The sender's id is read after an `await`, when it is gone",
		Harm: "`get_remote_sender_id()` belongs to the packet being handled right now. Once an `await` has suspended the RPC it gives 0, " +
			"or the id of another peer whose RPC happened to resume it. A reply sent with `rpc_id(0, ...)` goes to every client. " +
			"Read the id into a variable before the first `await`.",
		Quiet: "The id was saved earlier, or is the operand of the `await`; the awaited call cannot suspend; the branch that awaits returns; " +
			"a helper reads it only when it is given no id, and it is given one.",
		Fix: "Reads the id into a variable at the top of the function that awaits. Safe, unless the function waits for one of the project's own signals, " +
			"which another peer's RPC may emit, or reads the id from something other than `multiplayer`. " +
			"Also unsafe if the RPC has `call_local` and its reply does not, since Godot refuses the host's reply to itself.",
		CSharp: rule.CSharp{Differs: "`await ToSignal` always suspends. So may a `Task`, unless it is `Task.CompletedTask`, `Task.FromResult` or that of a method which never waits."},
		Example: rule.Example{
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
	}, checkSenderAfterAwait, model.Ops, model.Runs, model.Taint)
}

func checkSenderAfterAwait(p *pass) {
	names := map[*resolve.Func]string{}
	for _, read := range p.Runs.SenderReads() {
		rpc, await := p.Runs.LostSender(read.Func, read.Syntax)
		if rpc == nil {
			continue
		}
		lateCalls := p.lateCalls(read.Func, await)
		if p.isFallback(read, lateCalls) {
			continue
		}
		harm := "so it is 0 or another peer's"
		reply := p.replyTo(read)
		if reply != nil {
			harm = "so it is 0 and " + reply.Label() + " is sent to every peer"
		}
		r := p.Report(read.At(), "the sender of `%s` is read after an `await`, %s", rpc.Name, harm).
			Related(await.At(), "the sender is forgotten while this waits").
			Help("save `multiplayer.get_remote_sender_id()` in a variable at the top of `%s`, and use that", rpc.Name)
		if fn := read.Func; await.Func == fn && !usesLocal(fn, read.Syntax) {
			if names[fn] == "" {
				names[fn] = p.UnusedName(fn, "sender_id")
			}
			rpc := p.Ops.RPCOf(rpc)
			refused := reply != nil && rpc != nil && rpc.CallLocal && rule.LacksCallLocal(p.Pass, reply)
			r.FixSafeIf(isOwnMultiplayer(read.Receiver) && !p.awaitsOwnSignal(fn) && !refused, "Read the sender first",
				rule.InsertAtTop(fn, rule.Declaration(fn.Class.Script, names[fn], "int", fn.Text(read.Syntax))), rule.Splice(fn.Class.Script, read.Syntax, names[fn]))
		}
		for _, edge := range lateCalls {
			r.Related(edge.At, "this asks for it after the `await`")
		}
		if reply != nil && !reply.Syntax.Range().Contains(read.Syntax.Span) {
			r.Related(reply.At(), "the id 0 makes this a broadcast")
		}
	}
}

// lateCalls returns the calls of a helper or a getter that are made when the sender is lost. There are none if it awaits itself.
func (p *pass) lateCalls(fn *resolve.Func, await resolve.Expr) []*flow.Edge {
	if await.Func == fn {
		return nil
	}
	return lists.Filter(p.CallGraph.Into(fn), func(edge *flow.Edge) bool {
		return edge.Kind == flow.Called && p.Runs.SenderAt(edge.From, edge.Site)&runs.SenderLost != 0
	})
}

// isFallback reports whether a read stands in for a parameter that all the calls do give: `if who == -1: who = get_remote_sender_id()`.
func (p *pass) isFallback(read *resolve.Call, calls []*flow.Edge) bool {
	fn := read.Func
	var conds []parser.Expr
	for _, test := range p.Flow.Graph(fn).Tests(read.Syntax) {
		conds = append(conds, test.Cond)
	}
	if choice, ok := fn.Parent(read.Syntax).(*parser.Ternary); ok {
		conds = append(conds, choice.Cond)
	}
	for index, param := range fn.Params {
		tests := func(cond parser.Expr) bool { return flow.MentionsName(fn, cond, param.Name) }
		if len(calls) == 0 || !slices.ContainsFunc(conds, tests) {
			continue
		}
		assign, _ := fn.Parent(read.Syntax).(*parser.Assign)
		replaced, senders := assign != nil && fn.LocalIn(assign.Target) == param, p.senderTests()
		withheld := func(call *flow.Edge) bool {
			id, given := flow.ArgumentFor(call, index)
			return !given || id.Value().Const != nil || !replaced && !senders.isSender(id.Func, id.Syntax)
		}
		if !slices.ContainsFunc(calls, withheld) {
			return true
		}
	}
	return false
}

func usesLocal(fn *resolve.Func, expr parser.Expr) (uses bool) {
	parser.Walk(expr, func(node parser.Node) bool {
		name, ok := node.(*parser.Ident)
		uses = uses || ok && fn.Local(name) != nil
		return !uses
	})
	return uses
}

func isOwnMultiplayer(expr parser.Expr) bool {
	name, ok := expr.(*parser.Ident)
	return ok && name.Name == "multiplayer"
}

// awaitsOwnSignal reports whether another RPC may resume the function, so that the later sender may be the one meant.
func (p *pass) awaitsOwnSignal(fn *resolve.Func) bool {
	return flow.NewBoolSolver(p.resumedByScript).Get(fn)
}

func (p *pass) resumedByScript(fn *resolve.Func, calleeIs func(*resolve.Func) bool) bool {
	return slices.ContainsFunc(fn.Awaits, func(await *parser.Await) bool {
		switch operand := await.X.(type) {
		case *parser.Selector:
			_, native := engine.Lookup(fn.Eval(operand.X).Name, operand.Name.Name)
			return !native && p.Declares(operand.Name.Name)
		case *parser.Call:
			callees, _ := fn.CallAt(operand).Callees()
			return slices.ContainsFunc(callees, calleeIs)
		}
		return true
	})
}

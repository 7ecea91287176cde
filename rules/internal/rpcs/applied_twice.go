package rpcs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func appliedTwice() *rule.Rule {
	const shop = `-- shop.gd --
extends Node

var stock := 10

@rpc("any_peer", "call_local", "reliable")
func take(count: int) -> void:
	stock -= count

func buy() -> void:
`
	return rule.Define(rule.Rule{
		Name: "applied-twice", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "The sender makes a change, and its `call_local` RPC makes it again",
		Harm: "With `\"call_local\"` an RPC runs on its sender too. If the sender also adds, subtracts, toggles or spawns by itself, " +
			"it does so twice while the other peers do so once, and they disagree from then on. Leave the change to the RPC.",
		Quiet: "The change is a plain assignment; a test in the RPC may skip it; the change and the send are in different branches; " +
			"the RPC is sent to one peer.",
		Example: rule.Example{Shared: hostAndJoin, Bad: shop + "\tstock -= 1\n\ttake.rpc(1)\n", Good: shop + "\ttake.rpc(1)\n"},
	}, checkAppliedTwice, model.Ops, model.Taint)
}

func checkAppliedTwice(p *pass) {
	always := func(fn *resolve.Func, site parser.Node) bool {
		graph := p.Flow.Graph(fn)
		return graph.Guard(site) == nil && graph.At(site).Loop == nil
	}
	nearest := p.Taint.FindChange(taint.ChangeSearch{Wants: func(change *taint.Change) bool { return stepOf(change) != "" }, Through: always})
	// stepsIn returns the changes that add up which a function always makes: its own, and the nearest of those that it leads to.
	stepsIn := func(fn *resolve.Func) []*taint.Change {
		first := nearest(fn)
		if first == nil {
			return nil
		}
		return lists.AppendNew(lists.Filter(p.Taint.OwnChanges(fn), func(own *taint.Change) bool { return stepOf(own) != "" && always(fn, own.Site) }), first)
	}
	type sending struct {
		from, rpc *resolve.Func
		step      *taint.Change
	}
	// A function is searched once for each step, however many sends it has.
	var known lazy.Map[sending, repeats]
	for _, send := range p.Ops.NamedSends() {
		if id, known := send.PeerID(); !known || id != 0 || send.Call == nil {
			continue
		}
		rpc := p.Ops.Delivery(send)
		if rpc == nil || !rpc.CallLocal || !rpc.Certain {
			continue
		}
		for _, step := range stepsIn(rpc.Func) {
			candidates := known.Get(sending{send.Func, rpc.Func, step}, func() repeats { return p.repeatsIn(send.Func, rpc.Func, step, stepsIn) })
			if site := p.alsoMade(send, rpc, candidates); site != nil {
				p.Report(send.At(), "`%s` also runs on its sender, which therefore %s twice", rpc.Name, step.Describe()).
					Related(send.Func.Locate(site), "the sender does it here").
					Related(step.At(), "the RPC does it here").
					Help("leave the change to the RPC, or remove `\"call_local\"` from it")
				break
			}
		}
	}
}

// stepOf says how a change adds up when it is repeated; "" if it does not.
func stepOf(change *taint.Change) string {
	write := change.Write
	switch {
	case change.SoundsCosmetic:
		return ""
	case change.Kind == taint.Spawns:
		return "add"
	case write == nil:
		if api.Values(flow.CallAt(change.Func, change.Site)).Transfer == api.Appends {
			return "append"
		}
		return ""
	case slices.Contains([]string{"+=", "-=", "*=", "/="}, write.Op):
		return write.Op
	}
	assign, ok := write.Syntax.(*parser.Assign)
	if !ok || write.Op != "=" {
		return ""
	}
	switch value := assign.Value.(type) {
	case *parser.Unary:
		if flow.SameVariable(write.Func, value.X, assign.Target) {
			return value.Op
		}
	case *parser.Binary:
		if slices.Contains([]string{"+", "-", "*", "/"}, value.Op) && flow.SameVariable(write.Func, value.X, assign.Target) {
			return value.Op + "="
		}
	}
	return ""
}

// repeats holds the places in a function that make a step of an RPC's: its own changes, and its calls of the RPC or of a helper.
type repeats struct {
	changes []*taint.Change
	calls   []*resolve.Call
}

func (p *pass) repeatsIn(fn, rpc *resolve.Func, step *taint.Change, stepsIn func(*resolve.Func) []*taint.Change) (found repeats) {
	same := func(own *taint.Change) bool {
		return own == step || own.Member != nil && own.Member == step.Member && stepOf(own) == stepOf(step) && onSelf(own) && onSelf(step)
	}
	if fn != rpc {
		found.changes = lists.Filter(p.Taint.OwnChanges(fn), same)
	}
	found.calls = lists.Filter(fn.Calls, func(call *resolve.Call) bool {
		callees, sure := call.Callees()
		return sure && len(callees) == 1 && (callees[0] == rpc || slices.ContainsFunc(stepsIn(callees[0]), same))
	})
	return found
}

// alsoMade returns the one of the places that a send's function gets to whenever it sends, or nil.
func (p *pass) alsoMade(send *netops.Send, rpc *netops.RPC, candidates repeats) parser.Node {
	graph := p.Flow.Graph(send.Func)
	together := func(site parser.Node) bool {
		return graph.Guard(site) == graph.Guard(send.Syntax) && graph.At(site).Loop == graph.At(send.Syntax).Loop ||
			graph.Unavoidable(send.Syntax, func(before *flow.Step) bool { return before == graph.At(site) })
	}
	for _, own := range candidates.changes {
		if send.On.Self && together(own.Site) {
			return own.Site
		}
	}
	for _, call := range candidates.calls {
		// A helper that both call may be given different work: `add_item(sword)` here and `add_item(shield)` there.
		callees, _ := call.Callees()
		sameWork := callees[0] != rpc.Func && len(call.Args) == 0 || sameArguments(call, send)
		if sameWork && call != send.Call && sameObject(call, send) && together(call.Syntax) {
			return call.Syntax
		}
	}
	return nil
}

// onSelf reports whether a change is to a whole member of the object that its code runs on.
func onSelf(change *taint.Change) bool {
	if write := change.Write; write != nil {
		return write.Key == nil && write.On().Self
	}
	list := flow.Subject(flow.CallAt(change.Func, change.Site))
	return list.Func.Variable(list.Syntax) == change.Member && flow.OwnerOfName(list).Self
}

func sameObject(call *resolve.Call, send *netops.Send) bool {
	on := call.On()
	if on.Self || send.On.Self {
		return on.Self && send.On.Self
	}
	sentOn := send.Call.Receiver
	if method, ok := sentOn.(*parser.Selector); ok && !send.Spelling.ByName {
		sentOn = method.X
	}
	return flow.SameVariable(call.Func, call.Receiver, sentOn) || !on.Partial && len(on.Nodes) == 1 && send.On.Holds(on.Nodes[0]) && on.Nodes[0].Scene == nil
}

// sameArguments reports whether nothing shows that a call and a send are given different values.
func sameArguments(call *resolve.Call, send *netops.Send) bool {
	return slices.EqualFunc(call.Args, send.Args, func(given parser.Expr, sent resolve.Expr) bool {
		if call.Func.Variable(given) != nil {
			return flow.SameVariable(call.Func, given, sent.Syntax)
		}
		return call.Func.Eval(given).Const == sent.Value().Const
	})
}

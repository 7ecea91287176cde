package taint

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// gate says whom a test of the sender's id admits, fewest first.
type gate uint8

const (
	noGate gate = iota
	// ownCall compares the id with 0, which it is when no RPC brought the call.
	ownCall
	server
	onePeer
	chosenFew
	// anyJoined looks for the id in a list that every peer gets into, or compares it with each item in turn.
	anyJoined
)

// testOf returns the comparison or the call that a use is an operand of, or nil.
func testOf(use *Use) parser.Expr {
	test, _ := use.Func.Parent(use.Syntax).(parser.Expr)
	return test
}

// otherOperand returns what the value of a use is compared with.
func otherOperand(use *Use, comparison *parser.Binary) parser.Expr {
	if comparison.X == use.Syntax {
		return comparison.Y
	}
	return comparison.X
}

func (h *hearing) gateOf(use *Use) gate {
	if use.Nested() {
		return noGate
	}
	if use.Kind == Argument && use.Call.Receiver != nil && slices.Contains([]string{"has", "has_node"}, use.Call.Name) && !h.followed(use.Call) {
		return h.gateOfList(use.Func, use.Call.Receiver)
	}
	comparison, ok := testOf(use).(*parser.Binary)
	if !ok || use.Kind != Tested {
		return noGate
	}
	other := otherOperand(use, comparison)
	switch comparison.Op {
	case "in", "not in":
		return h.gateOfList(use.Func, other)
	case "==", "!=":
		if isItem(in(use.Func, other)) && comparison.Op == "!=" {
			return noGate // It picks everyone else.
		}
		if flow.Contains(use.Func, other, isItem) {
			return anyJoined
		}
		return h.gateOfPeer(use.Func, other)
	case ">", "<=":
		if other == comparison.Y && use.Func.Eval(other).Const == int64(1) {
			return server
		}
	}
	return noGate
}

func (h *hearing) gateOfPeer(fn *resolve.Func, id parser.Expr) gate {
	value, call := fn.Eval(id), flow.CallIn(fn, id)
	fixed, constant := value.Int()
	switch {
	case value.IsNull():
		return noGate
	case constant && fixed <= 0:
		return ownCall
	case constant && fixed == 1, h.Ops.IsOwnID(in(fn, id)):
		return server
	case h.API.Call(call).Guard == api.AuthorityID && call.On().Self && h.Tree.OwnerOfClass(h.rpc.Class) == tree.ServerOwned:
		return server
	}
	return onePeer
}

func (h *hearing) gateOfList(fn *resolve.Func, list parser.Expr) gate {
	if literal, ok := list.(*parser.Array); ok {
		widest := ownCall
		for _, id := range literal.Elems {
			widest = max(widest, h.gateOfPeer(fn, id))
		}
		return widest
	}
	if fn.Eval(list).IsObject() || h.HoldsEveryone(fn, list) {
		return anyJoined
	}
	return chosenFew
}

// admits reports whether an outcome is the one for the senders that a gate lets through.
// A flag or a helper that is made of gates is taken to be true for those.
func (h *hearing) admits(fn *resolve.Func, test *flow.Test, counts func(*Use) bool) bool {
	if test.Case != nil {
		return false
	}
	cond := flow.Source(fn, test.Cond)
	if use := h.gates[cond.Syntax]; use != nil {
		comparison, ok := cond.Syntax.(*parser.Binary)
		return counts(use) && test.Holds != (ok && slices.Contains([]string{"!=", "not in", ">"}, comparison.Op))
	}
	inside := h.gatesBehind(cond)
	return test.Holds && slices.ContainsFunc(inside, func(use *Use) bool { return h.gateOf(use) != ownCall }) &&
		!slices.ContainsFunc(inside, func(use *Use) bool { return !counts(use) })
}

// gatesBehind returns the gates that a condition is made of, or that the helper which it calls has.
func (h *hearing) gatesBehind(cond resolve.Expr) (gates []*Use) {
	var helpers []*resolve.Func
	if call := flow.CallAt(cond.Func, cond.Syntax); call != nil {
		helpers = h.Flow.RunFrom(LikelyCallees(call)...)
	}
	for _, use := range h.uses {
		if test := testOf(use); h.gates[test] == use && (slices.Contains(helpers, use.Func) || use.Func == cond.Func && cond.Syntax.Range().Contains(test.Range())) {
			gates = append(gates, use)
		}
	}
	return gates
}

// behind reports whether every way on which the server gets to a place passes a gate that counts.
func (h *hearing) behind(fn *resolve.Func, site parser.Node, counts func(*Use) bool) bool {
	return h.Flow.Graph(fn).Unavoidable(site, func(step *flow.Step) bool {
		return step.Test != nil && (h.admits(fn, step.Test, counts) || h.Runs.StopsServer(fn, step.Test))
	})
}

// shutBy returns the widest gate if the RPC does nothing, apart from refusing, but behind gates of these kinds; otherwise nil.
func (h *hearing) shutBy(kinds ...gate) (widest *Use) {
	counts := func(use *Use) bool { return slices.Contains(kinds, h.gateOf(use)) }
	for _, use := range h.uses {
		if counts(use) && (widest == nil || h.gateOf(use) > h.gateOf(widest)) && h.admitsToDeed(use) {
			widest = use
		}
	}
	if widest == nil {
		return nil
	}
	open := func(fn *resolve.Func, site parser.Node) bool {
		return h.OnServer(fn, site) && !h.behind(fn, site, counts) && !h.logs(fn, site)
	}
	for _, fn := range h.runThrough(ChangeSearch{Through: open}, h.rpc) {
		if slices.ContainsFunc(h.deeds(fn), func(site parser.Node) bool { return open(fn, site) && !h.refuses(site) }) {
			return nil
		}
	}
	return widest
}

// admitsToDeed reports whether a call or an assignment lies behind a gate, or behind it and tests for the server's own calls.
func (h *hearing) admitsToDeed(gate *Use) bool {
	counts := func(use *Use) bool { return use == gate || h.gateOf(use) <= h.gateOf(gate) }
	return slices.ContainsFunc(h.run, func(fn *resolve.Func) bool {
		steps := h.Flow.Graph(fn).Steps
		return slices.ContainsFunc(steps, func(step *flow.Step) bool { return step.Test != nil && h.admits(fn, step.Test, counts) }) &&
			slices.ContainsFunc(steps, func(step *flow.Step) bool {
				switch step.Node.(type) {
				case *parser.ExprStmt, *parser.Assign:
					return h.OnServer(fn, step.Node) && h.behind(fn, step.Node, counts)
				}
				return false
			})
	})
}

// refuses reports whether a place answers the sender, or drops it.
func (h *hearing) refuses(site parser.Node) bool {
	return h.first(func(use *Use) bool {
		return use.Call != nil && use.Call.Syntax == site && (h.answers(use) || use.Call.Name == "disconnect_peer")
	}) != nil
}

// logs reports whether a place hands on nothing but a text with the id in it.
func (h *hearing) logs(fn *resolve.Func, site parser.Node) bool {
	call := flow.CallAt(fn, site)
	return call != nil && len(call.Args) == 1 && h.first(func(use *Use) bool { return use.Call == call && use.Joined }) != nil
}

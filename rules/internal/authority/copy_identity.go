package authority

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
)

// identity finds the tests that single out one copy of a scene with no word of the network: `Game.active == self`, `if selected`.
type identity struct {
	*everyCopy
	askedBy func(predicate *resolve.Func) bool
}

func (i identity) tested(fn *resolve.Func, test *flow.Test) bool {
	cond := flow.Source(fn, test.Cond)
	if order, ok := cond.Syntax.(*parser.Binary); ok && slices.Contains([]string{"<", "<=", ">", ">="}, order.Op) {
		return false
	}
	if test.Case == nil && startsAs(cond.Func.Variable(cond.Syntax), test.Holds) {
		return false // `if dead: return` lets all through until something happens.
	}
	return flow.Contains(cond.Func, cond.Syntax, i.isIn)
}

// startsAs reports whether a variable, which may be nil, is a member that starts as true, or as false.
func startsAs(member *resolve.Var, truth bool) bool {
	switch {
	case member == nil || !member.Member || flow.GetterOf(member) != nil:
		return false
	case member.Syntax.Value == nil:
		return !truth
	}
	return member.Func.Eval(member.Syntax.Value).Const == truth
}

// returnedBy reports whether a predicate such as `is_my_turn()` asks which copy this is.
func (i identity) returnedBy(predicate *resolve.Func) bool {
	return slices.ContainsFunc(predicate.Returns, func(stmt *parser.Return) bool {
		tests := append(i.Flow.Graph(predicate).Tests(stmt), &flow.Test{Cond: stmt.Value, Holds: true})
		return stmt.Value != nil && slices.ContainsFunc(tests, func(test *flow.Test) bool { return i.tested(predicate, test) })
	})
}

// isIn reports whether a part of a test is the copy itself, its name, or a member that can single it out.
func (i identity) isIn(part resolve.Expr) bool {
	fn := part.Func
	if syntax, ok := part.Syntax.(*parser.Call); ok {
		call := fn.CallAt(syntax)
		if call == nil {
			return false
		}
		callees, _ := call.Callees()
		return (call.Name == "get_index" || call.Name == "get_name") && i.has(call.On().Class) || slices.ContainsFunc(callees, i.askedBy)
	}
	if member := fn.Variable(part.Syntax); member != nil {
		return member.Member && !member.Syntax.Const && i.singlesOut(member)
	}
	_, selected := fn.Parent(part.Syntax).(*parser.Selector)
	name := flow.LastName(part.Syntax)
	return name == "self" && !selected || name == "name" && i.has(flow.OwnerOfName(part).Class)
}

func (i identity) singlesOut(member *resolve.Var) bool {
	if getter := flow.GetterOf(member); getter != nil && i.askedBy(getter) {
		return true
	}
	value := member.Value()
	if !i.has(member.Func.Class) || runs.IsQuantity(value.Name) || len(value.Nodes) > 0 && !value.Partial {
		return false
	}
	writes, complete := member.Writes()
	return !complete || slices.ContainsFunc(writes, func(write *resolve.Write) bool { return write.Op == "=" && !i.setAlike(write) })
}

// setAlike reports whether a write is one that all copies make in the same way, in their own frames and on the same keys.
func (i identity) setAlike(write *resolve.Write) bool {
	const alike = api.Start | api.Tick | api.Input | api.Timer | api.Delay | api.Finished | api.Animation
	fromName := flow.Contains(write.Func, write.Value, func(part resolve.Expr) bool { return netops.OwnName(part.Func, part.Syntax) })
	if !i.has(write.Func.Class) || i.isClick(write.Func) || fromName {
		return false
	}
	// A state such as `State.HURT` comes and goes.
	name := flow.LastName(write.Value)
	return name != "" && name == strings.ToUpper(name) || i.Runs.TriggersOf(write.Func)&^alike == 0
}

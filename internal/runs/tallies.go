package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// tallyOf is, as a key of [variation], whether a counter, a measure or a container moves on some kinds of peer only.
// Any two peers may differ in `hp`, but it tells their roles apart only if `hp -= 1` is for one of them.
type tallyOf struct{ member *resolve.Var }

// place is a statement or an expression that changes a member.
type place struct {
	fn     *resolve.Func
	syntax parser.Node
	onSelf bool
}

func (v variation) movedByRole(member *resolve.Var) bool {
	g := v.game
	if g.Ops.Replicates(member.Name) {
		return false
	}
	var up, down, set []place
	writes, _ := member.Writes()
	initial := member.Func.Eval(member.Syntax.Value).Const
	for _, write := range writes {
		at := place{write.Func, write.Syntax, write.On().Self}
		switch op := arithmeticOf(write); {
		case write.Key != nil, op == "+":
			up = append(up, at)
		case op == "-":
			down = append(down, at)
		case op == "" && write.Func != flow.SetterOf(member) && !resets(write, initial):
			set = append(set, at)
		}
	}
	if isContainer(member) {
		up = append(up, fillsOf(member)...)
	}
	// What is assigned whole may be what another peer has counted.
	return slices.ContainsFunc([][]place{up, down}, func(moves []place) bool {
		return len(moves) > 0 && v.leaveSomeOut(member.Func.Class, slices.Concat(moves, set))
	})
}

// arithmeticOf returns "+" for `hits += 1` and `hits = hits + 1`, and "" for a plain assignment.
func arithmeticOf(write *resolve.Write) string {
	if write.Op != "=" {
		return write.Op[:len(write.Op)-1]
	}
	if sum, ok := write.Value.(*parser.Binary); ok && (sum.Op == "+" || sum.Op == "-") && flow.LastName(sum.X) == write.Name {
		return sum.Op
	}
	return ""
}

// resets reports whether a write gives a member its first value again, or an empty container.
func resets(write *resolve.Write, initial any) bool {
	return isEmptyLiteral(write.Value) || initial != nil && write.Assigned().Const == initial
}

func isContainer(member *resolve.Var) bool {
	switch member.Syntax.Value.(type) {
	case *parser.Array, *parser.Dict:
		return true
	}
	name := member.Declared().Name
	return name == "Array" || name == "Dictionary"
}

// fillsOf returns the places such as `list.append(x)` and `info.is_host = true`.
func fillsOf(container *resolve.Var) (fills []place) {
	for _, read := range flow.ReadsOf(container) {
		selector, ok := read.Func.Parent(read.Syntax).(*parser.Selector)
		if !ok {
			continue
		}
		parent, fill := read.Func.Parent(selector), false
		switch parent := parent.(type) {
		case *parser.Assign:
			fill = parent.Target == selector
		case *parser.Call:
			transfer := api.Values(read.Func.CallAt(parent)).Transfer
			fill = parent.Fun == selector && (transfer == api.Appends || transfer == api.Merges)
		}
		if fill {
			fills = append(fills, place{read.Func, parent, flow.OwnerOfName(read).Self})
		}
	}
	return fills
}

// leaveSomeOut reports whether some kind of player that has a class's nodes may get to none of the places.
func (v variation) leaveSomeOut(class *resolve.Class, places []place) bool {
	g := v.game
	missing := g.possibleAt(class, Reach{May: role.Players}).May
	for _, at := range places {
		peers := g.PeersAt(at.fn, at.syntax) & g.Ops.SideAhead(at.fn, at.syntax)
		if !at.onSelf {
			peers = peers.Roles()
		}
		if peers&missing != 0 && !v.guardedAt(at.fn, at.syntax, Opaque) {
			missing &^= peers
		}
	}
	return missing != 0
}

// raisedOnBothSides reports whether a flag is as `online`, which hosting and joining each set.
func (g *Game) raisedOnBothSides(writes []*resolve.Write) bool {
	var sides role.Set
	for _, write := range writes {
		switch value := write.Assigned().Const; {
		case value == true:
			if peers := (g.PeersAt(write.Func, write.Syntax) & g.Ops.SideAhead(write.Func, write.Syntax)).Roles(); peers&role.Server == 0 || peers&role.Client == 0 {
				sides |= peers
			}
		case value != false || g.Ops.Starts(write.Func) && !g.Ops.EndsSession(write.Func):
			return false
		}
	}
	return sides&role.Server != 0 && sides&role.Client != 0
}

// passesAtFirst reports whether a test is as `ammo > 0`, and has its outcome on every peer until the course of the game changes that.
func passesAtFirst(cond resolve.Expr, holds bool) bool {
	comparison, ok := cond.Syntax.(*parser.Binary)
	if !ok {
		return false
	}
	member := memberIn(resolve.Expr{Func: cond.Func, Syntax: comparison.X})
	if member == nil || !isTally(member) {
		return false
	}
	x, knownX := number(member.Func, member.Syntax.Value)
	y, knownY := number(cond.Func, comparison.Y)
	outcome, compares := map[string]bool{"<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y, "==": x == y, "!=": x != y}[comparison.Op]
	return knownX && knownY && compares && outcome == holds
}

// isTally reports whether a member holds a measure or a count.
func isTally(member *resolve.Var) bool {
	if IsQuantity(member.Declared().Name) || member.Syntax.Value != nil && IsQuantity(member.Func.Eval(member.Syntax.Value).Name) {
		return true
	}
	writes, _ := member.Writes()
	return slices.ContainsFunc(writes, func(write *resolve.Write) bool { return write.Key == nil && arithmeticOf(write) != "" })
}

func number(fn *resolve.Func, expr parser.Expr) (value float64, known bool) {
	switch constant := fn.Eval(expr).Const.(type) {
	case int64:
		return float64(constant), true
	case float64:
		return constant, true
	}
	return 0, false
}

// loopsByRole reports whether a place is in a `for` over a container that only some kinds of peer fill.
func (v variation) loopsByRole(fn *resolve.Func, node parser.Node) bool {
	loop, ok := v.game.Flow.Graph(fn).At(node).Loop.(*parser.For)
	if !ok {
		return false
	}
	over := flow.Source(fn, loop.In)
	if call := flow.CallIn(over.Func, over.Syntax); call != nil && call.Receiver != nil {
		over.Syntax = call.Receiver // As in `players.keys()`.
	}
	member := memberIn(over)
	return member != nil && startsEmpty(member) && v.get(tallyOf{member})
}

func startsEmpty(member *resolve.Var) bool {
	return isContainer(member) && !member.Exported() && (member.Syntax.Value == nil || isEmptyLiteral(member.Syntax.Value))
}

func isEmptyLiteral(expr parser.Expr) bool {
	array, _ := expr.(*parser.Array)
	dict, _ := expr.(*parser.Dict)
	return array != nil && len(array.Elems) == 0 || dict != nil && len(dict.Entries) == 0
}

package taint

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// UseKind says what is done with a traced value.
type UseKind uint8

// The kinds of [Use].
const (
	// Tested is for a condition, or an operand of a comparison.
	Tested UseKind = iota
	// Argument is for an argument of Use.Call.
	Argument
	// Key is for an index into a container.
	Key
	// Stored is for the value of Use.Write, unless that is to a local, or an element of a literal.
	Stored
	// Returned is for the result of a function.
	Returned
	// Held is for a step into a variable or a parameter. Only [Search.Stops] and [Use.Hops] show it.
	Held
	// relayed is for a step from a signal to its handlers, or from a result to the calls. It has no place.
	relayed
)

// Use is a place that a traced value, or something made of it, gets to.
type Use struct {
	resolve.Expr
	Kind UseKind
	// Read is the part of the expression that gives the value, and Holder the variable that it names, or nil.
	Read   parser.Expr
	Holder *resolve.Var
	Call   *resolve.Call
	// Index is the position among the arguments of Call.
	Index int
	// Write is the assignment that the value is the key or the value of, or nil.
	Write *resolve.Write
	shape

	// before is the step by which the value came to the holder.
	before *Use
}

// Nested reports whether the expression is a container with the value in it, and not the value.
func (u *Use) Nested() bool { return !u.nesting.bare() }

// after returns a copy of the use that remembers its way.
func (u *Use) after(before *Use) *Use {
	if u.Kind == relayed {
		return before
	}
	use := *u
	use.before = before
	return &use
}

// Hops returns the steps of the value's way, first to last. The last is the use itself.
func (u *Use) Hops() []*Use {
	var hops []*Use
	for hop := u; hop != nil; hop = hop.before {
		hops = append(hops, hop)
	}
	slices.Reverse(hops)
	return hops
}

// Handovers returns where the value goes into a parameter or a member on its way, for a finding's evidence.
func (u *Use) Handovers() []*flow.Evidence {
	var evidence []*flow.Evidence
	hops := u.Hops()
	for i, hop := range hops[1:] {
		switch v := hop.Holder; {
		case v == nil:
		case v.Param != nil:
			evidence = append(evidence, &flow.Evidence{At: hops[i].At(), Says: "it is handed on here, as `" + v.Name + "`"})
		case v.Member:
			evidence = append(evidence, &flow.Evidence{At: hops[i].At(), Says: "it is kept in `" + v.Name + "`"})
		}
	}
	return evidence
}

// Selects reports whether a use decides whose state is meant.
func (u *Use) Selects() bool {
	switch u.Kind {
	case Argument:
		return slices.Contains([]string{
			"get", "get_or_add", "erase", "append", "push_back", "get_node", "get_node_or_null", "find_child", "set_name",
			"set_multiplayer_authority", "spawn", "disconnect_peer",
		}, u.Call.Name)
	case Stored:
		return !u.Shows()
	case Tested:
		return u.searches()
	}
	return u.Kind == Key
}

// searches reports whether an id is compared with a member of each item in turn, as in `players.Find(p => p.Id == id)`.
func (u *Use) searches() bool {
	comparison, ok := u.Func.Parent(u.Syntax).(*parser.Binary)
	return ok && comparison.Op == "==" && flow.Contains(u.Func, comparison, func(part resolve.Expr) bool {
		member, ok := part.Syntax.(*parser.Selector)
		return ok && isItem(in(part.Func, member.X))
	})
}

// isItem reports whether an expression is a loop's variable, or a lambda's parameter.
func isItem(expr resolve.Expr) bool {
	item := expr.Func.LocalIn(expr.Syntax)
	return item != nil && (item.Loop != nil || item.Param != nil && item.Func.Kind == resolve.Lambda)
}

// Shows reports whether a use puts the value on the screen.
func (u *Use) Shows() bool {
	if u.Kind == Argument {
		return api.ShowsText(u.Call.Name) && len(LikelyCallees(u.Call)) == 0
	}
	return u.Kind == Stored && u.Write != nil && (api.ShowsText(u.Write.Name) || Cosmetic(u.Write.On()) && flow.Written(u.Write) == nil)
}

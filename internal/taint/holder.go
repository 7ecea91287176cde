package taint

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Way is a set of the steps by which a value can go on. A search names those that it avoids. Locals are always followed.
type Way uint8

// The ways.
const (
	// Converted is `int(x)`, `str(x)`, `x.to_int()` and the like.
	Converted Way = 1 << iota
	// Computed is arithmetic, or joining to other text.
	Computed
	// Contained is going into or out of an array or a dictionary, or taking a part, as in `x.y`.
	Contained
	// Kept is staying in a member.
	Kept
	// Passed is being an argument of a call, a signal or a setter, or the result of a call or a getter.
	Passed
	// Sent is being an argument of an RPC.
	Sent
)

// holder is a vertex of the flow. It is one of: a variable, an expression, a function's result, a signal's argument.
type holder struct {
	variable *resolve.Var
	// write is the assignment that gives a local its value; nil for its first value, and for a member.
	write *resolve.Write
	// filled is set for the contents of a local container, which all of its reads see.
	filled bool

	expr   resolve.Expr
	result *resolve.Func
	hub    *flow.Hub
	index  int
}

func in(fn *resolve.Func, syntax parser.Expr) resolve.Expr {
	return resolve.Expr{Func: fn, Syntax: syntax}
}

// Mentioning is [flow.ReadsOf] for many variables: members that share a name sort out its mentions once.
func (g *Game) Mentioning(v *resolve.Var) []resolve.Expr {
	if !v.Member {
		return v.Reads()
	}
	return g.mentions.Get(v.Name, func() map[*resolve.Var][]resolve.Expr {
		byMember := map[*resolve.Var][]resolve.Expr{}
		for _, mention := range g.Mentions(v.Name) {
			member := mention.Func.Variable(mention.Syntax)
			byMember[member] = append(byMember[member], mention)
		}
		return byMember
	})[v]
}

// readsOf returns the places that read a variable itself, and not what its getter makes of it.
func (g *Game) readsOf(v *resolve.Var) []resolve.Expr {
	return g.reads.Get(v, func() []resolve.Expr {
		return slices.DeleteFunc(slices.Clone(g.Mentioning(v)), func(read resolve.Expr) bool {
			return getterFor(read.Func, v) != nil || flow.IsTestOrEditorCode(read.Func) && !flow.IsTestOrEditorCode(v.Func)
		})
	})
}

// getterFor returns the getter that a function runs by reading a variable, or nil. In an accessor, the name is the bare variable.
func getterFor(fn *resolve.Func, v *resolve.Var) *resolve.Func {
	if fn == flow.GetterOf(v) || fn == flow.SetterOf(v) {
		return nil
	}
	return flow.GetterOf(v)
}

// setterFor is like [getterFor] for an assignment.
func setterFor(fn *resolve.Func, v *resolve.Var) *resolve.Func {
	setter := flow.SetterOf(v)
	if setter == nil || len(setter.Params) == 0 || fn == setter || fn == flow.GetterOf(v) {
		return nil
	}
	return setter
}

// maxCallees bounds how many overrides of one method a value is followed through.
const maxCallees = 16

// LikelyCallees returns a call's sure callees or, on an unknown receiver, the only method that has its name of several words.
func LikelyCallees(call *resolve.Call) []*resolve.Func {
	callees, sure := call.Callees()
	if len(callees) > maxCallees {
		return nil
	}
	if sure || len(callees) == 1 && len(netops.WordsOf(call.Name)) > 1 {
		return callees
	}
	return nil
}

// Receivers returns the methods that a send surely runs.
func (g *Game) Receivers(send *netops.Send) []*resolve.Func {
	if funcs, sure := g.MethodsOn(send.On, send.Method); sure {
		return funcs
	}
	return nil
}

// IsNumeric reports whether a type is a number, a vector or a transform.
func IsNumeric(typ resolve.Type) bool {
	switch typ.Name {
	case "int", "float", "Vector2", "Vector2i", "Vector3", "Vector3i", "Transform2D", "Transform3D":
		return true
	}
	return false
}

func isArithmetic(op string) bool {
	return op == "+" || op == "-" || op == "*" || op == "/" || op == "%"
}

// callAt returns the call that an expression is, or nil.
func callAt(expr resolve.Expr) *resolve.Call {
	if syntax, ok := expr.Syntax.(*parser.Call); ok {
		return expr.Func.CallAt(syntax)
	}
	return nil
}

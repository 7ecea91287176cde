package netops

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// IsOwnID reports whether an expression asks for the id of the peer that evaluates it, directly or through a getter.
func (g *Game) IsOwnID(expr resolve.Expr) bool {
	expr = Unconverted(expr)
	var getter *resolve.Func
	switch call := flow.CallIn(expr.Func, expr.Syntax); {
	case call == nil:
		getter = flow.GetterOf(expr.Func.Variable(expr.Syntax))
	case len(call.Args) > 0:
	case g.API.Call(call).Guard == api.OwnID:
		return true
	default:
		if callees, sure := call.Callees(); sure && len(callees) == 1 {
			getter = callees[0]
		}
	}
	return getter != nil && slices.ContainsFunc(getter.Returns, func(stmt *parser.Return) bool {
		return g.API.Call(flow.CallIn(getter, stmt.Value)).Guard == api.OwnID
	})
}

// Unconverted looks through str(x), int(x) and x.to_int().
func Unconverted(expr resolve.Expr) resolve.Expr {
	for range MaxAliases {
		call := flow.CallIn(expr.Func, expr.Syntax)
		switch {
		case call == nil:
			return flow.Source(expr.Func, expr.Syntax)
		case call.Name == "to_int" && call.Receiver != nil:
			expr = resolve.Expr{Func: call.Func, Syntax: call.Receiver}
		case call.Receiver == nil && len(call.Args) == 1 && slices.Contains([]string{"str", "int", "String", "StringName", "NodePath"}, call.Name):
			expr = resolve.Expr{Func: call.Func, Syntax: call.Args[0]}
		default:
			return flow.Source(expr.Func, expr.Syntax)
		}
	}
	return expr
}

// OwnName reports whether an expression is the name of the node that the code runs on, as text or as a number.
func OwnName(fn *resolve.Func, expr parser.Expr) bool {
	name := Unconverted(resolve.Expr{Func: fn, Syntax: expr})
	return flow.LastName(name.Syntax) == "name" && flow.OwnerOfName(name).Self
}

// NamedAfterAuthority reports whether a class's nodes take their authority from their names.
func (g *Game) NamedAfterAuthority(class *resolve.Class) bool {
	return slices.ContainsFunc(g.AuthorityCalls(), func(handover *SetAuthority) bool {
		return class.Derives(handover.Func.Class) && handover.Target.Self && handover.FromName()
	})
}

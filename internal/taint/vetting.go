package taint

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func (u *Use) LimitedBy(fn *resolve.Func, cond parser.Expr, depth int) bool {
	if depth == 0 || !u.Carries(fn, cond) {
		return false
	}
	source := flow.Source(fn, cond)
	fn = source.Func
	switch cond := source.Syntax.(type) {
	case *parser.TypeTest, *parser.Ident:
		return false
	case *parser.Unary:
		return u.LimitedBy(fn, cond.X, depth-1)
	case *parser.Index:
		return u.Carries(fn, cond.Index)
	case *parser.Binary:
		switch {
		case cond.Op == "and" || cond.Op == "or":
			return u.LimitedBy(fn, cond.X, depth-1) || u.LimitedBy(fn, cond.Y, depth-1)
		case cond.Op == "in" || cond.Op == "not in":
			// A table limits the value, and so does a search for ".." in it.
			return u.Carries(fn, cond.X) && !fn.Eval(cond.Y).IsObject() || fn.Eval(cond.X).Const == ".."
		case fn.Eval(cond.Y).IsNull() || fn.Eval(cond.Y).Const == "":
			return u.LimitedBy(fn, cond.X, depth-1)
		}
		call := flow.CallIn(fn, cond.X)
		return (call == nil || !u.provesLittle(call)) && !OtherField(u, fn, cond.X)
	case *parser.Call:
		return !u.provesLittle(fn.CallAt(cond))
	}
	return true
}

// OtherField reports whether an expression reads a field of the traced container that the value was not taken from.
func OtherField(use *Use, fn *resolve.Func, expr parser.Expr) bool {
	field := fieldOf(flow.Source(fn, expr))
	return field != "" && !slices.ContainsFunc(use.Hops(), func(hop resolve.Expr) bool {
		return flow.Contains(hop.Func, hop.Syntax, func(part resolve.Expr) bool { return fieldOf(part) == field })
	}) && use.via.holder != nil && !use.Numeric
}

func fieldOf(expr resolve.Expr) string {
	switch syntax := expr.Syntax.(type) {
	case *parser.Index:
		if text, ok := syntax.Index.(*parser.String); ok {
			return text.Value
		}
	case *parser.Call:
		if call := expr.Func.CallAt(syntax); call.Name == "get" {
			text, _ := call.Arg(0).Text()
			return text
		}
	}
	return ""
}

func (u *Use) provesLittle(call *resolve.Call) bool {
	switch call.Name {
	case "is_empty", "size", "typeof", "exists", "file_exists", "has_method", "has_node", "get_node", "get_node_or_null", "is_instance_valid", "load":
		return true
	case "has", "has_all":
		return u.Carries(call.Func, call.Receiver)
	}
	return false
}

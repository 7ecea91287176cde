package trust

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// anyTestBefore reports whether a test that matches can run before a use, in its function or around its lambda.
func (p *pass) anyTestBefore(use *taint.Use, matches func(*resolve.Func, *flow.Test) bool) bool {
	found := false
	var site parser.Node = use.Read
	for fn := use.Func; fn != nil && !found; fn, site = fn.Outer, fn.Literal {
		graph := p.Flow.Graph(fn)
		graph.Before(graph.At(site), func(step *flow.Step) bool {
			found = found || step.Test != nil && matches(fn, step.Test)
			return !found
		})
	}
	return found
}

// limited reports whether a test before a use can limit what the value is. That it exists, is not empty or has a type limits nothing.
func (p *pass) limited(use *taint.Use) bool {
	value := testedValue{use}
	return p.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool {
		if test.Case != nil {
			return value.in(fn, test.Cond) && !value.otherField(fn, test.Cond)
		}
		return value.limitedBy(fn, test.Cond)
	})
}

// limitedAnywhere reports whether a use reads a member that some other function tests, as the one that calls it may.
func (p *pass) limitedAnywhere(use *taint.Use) bool {
	if use.Holder == nil || !use.Holder.Member || use.Func.Eval(use.Read).Is("Dictionary") || use.Func.Eval(use.Read).Is("Array") {
		return false
	}
	value := testedValue{use}
	return slices.ContainsFunc(p.Taint.Mentioning(use.Holder), func(read resolve.Expr) bool {
		return read.Func != use.Func && slices.ContainsFunc(read.Func.Enclosing(read.Syntax), func(outer parser.Node) bool {
			branch, ok := outer.(*parser.If)
			return ok && value.limitedBy(read.Func, branch.Cond)
		})
	})
}

// testedValue is a traced value, as the conditions in the function of a use see it.
type testedValue struct{ use *taint.Use }

// in reports whether an expression is made of the value's variable, or of one that this was made of.
func (v testedValue) in(fn *resolve.Func, expr parser.Expr) bool {
	return flow.Contains(fn, expr, func(part resolve.Expr) bool {
		if call, ok := part.Syntax.(*parser.Call); ok && slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return v.inLambda(part.Func, arg) }) {
			return true
		}
		variable := part.Func.Variable(part.Syntax)
		if variable == nil || variable == v.use.Holder {
			return variable != nil
		}
		return variable.Param != nil && flow.Contains(v.use.Func, v.use.Read, func(own resolve.Expr) bool {
			return own.Func.LocalIn(own.Syntax) == variable
		})
	})
}

// inLambda reports whether an expression is a lambda that returns something made of the value: `known.any(func(k): return k == path)`.
func (v testedValue) inLambda(fn *resolve.Func, expr parser.Expr) bool {
	literal, ok := expr.(*parser.Lambda)
	if !ok {
		return false
	}
	lambda := fn.LambdaAt(literal)
	return lambda != nil && slices.ContainsFunc(lambda.Returns, func(stmt *parser.Return) bool { return v.in(lambda, stmt.Value) })
}

func (v testedValue) limitedBy(fn *resolve.Func, cond parser.Expr) bool {
	if !v.in(fn, cond) {
		return false
	}
	source := flow.Source(fn, cond)
	if source.Syntax.Range().End > cond.Range().End {
		return true // A later round of a loop sets it.
	}
	switch fn := source.Func; cond := source.Syntax.(type) {
	case *parser.TypeTest, *parser.Ident:
		return false
	case *parser.Unary:
		return v.limitedBy(fn, cond.X)
	case *parser.Selector:
		return !v.otherField(fn, cond)
	case *parser.Index:
		return v.in(fn, cond.Index)
	case *parser.Binary:
		return v.limitedByOperation(fn, cond)
	case *parser.Call:
		return !v.provesLittle(fn.CallAt(cond))
	}
	return true
}

func (v testedValue) limitedByOperation(fn *resolve.Func, cond *parser.Binary) bool {
	switch {
	case cond.Op == "and" || cond.Op == "or":
		return v.limitedBy(fn, cond.X) || v.limitedBy(fn, cond.Y)
	case cond.Op == "in" || cond.Op == "not in":
		// A table limits the value, and so does a search for ".." in it.
		return v.in(fn, cond.X) && !fn.Eval(cond.Y).IsObject() || fn.Eval(cond.X).Const == ".."
	case fn.Eval(cond.Y).IsNull() || fn.Eval(cond.Y).Const == "":
		return v.limitedBy(fn, cond.X)
	}
	call := flow.CallIn(fn, cond.X)
	return (call == nil || !v.provesLittle(call)) && !v.otherField(fn, cond.X)
}

// otherField reports whether an expression reads one field of the traced container, and the use another.
func (v testedValue) otherField(fn *resolve.Func, expr parser.Expr) bool {
	tested := fieldOf(flow.Source(fn, expr))
	return tested != "" && !v.use.Numeric && !flow.Contains(v.use.Func, v.use.Syntax, func(part resolve.Expr) bool { return fieldOf(part) == tested })
}

// fieldOf returns "a" for `box["a"]`, `box.a` and `box.get("a")`, and "" for any other expression.
func fieldOf(expr resolve.Expr) (field string) {
	switch syntax := expr.Syntax.(type) {
	case *parser.Index:
		field, _ = expr.Func.Eval(syntax.Index).Text()
	case *parser.Selector:
		if root := expr.Func.Eval(syntax.X); !root.IsObject() && !taint.IsNumeric(root.Type) && len(syntax.Name.Name) > 1 {
			field = syntax.Name.Name
		}
	case *parser.Call:
		if call := expr.Func.CallAt(syntax); call.Name == "get" {
			field, _ = call.Arg(0).Text()
		}
	}
	return field
}

func (v testedValue) provesLittle(call *resolve.Call) bool {
	if slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return v.inLambda(call.Func, arg) }) {
		return false
	}
	if call.Name == "is_empty" || call.Name == "size" {
		// `known.filter(func(k): return k == path).is_empty()`
		inner := flow.CallIn(call.Func, call.Receiver)
		return inner == nil || inner.Name != "filter" || v.in(inner.Func, inner.Receiver)
	}
	if call.Name == "has" || call.Name == "has_all" {
		return v.in(call.Func, call.Receiver)
	}
	return slices.Contains([]string{
		"len", "typeof", "exists", "file_exists", "has_method", "has_node", "get_node", "get_node_or_null", "is_instance_valid", "load",
	}, call.Name)
}

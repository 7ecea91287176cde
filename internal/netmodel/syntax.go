package netmodel

import (
	"slices"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// maxAliases bounds how many variables an expression is followed through.
const maxAliases = 6

// maxDerivation bounds how many locals, each computed from the last, are searched for a part of an expression.
const maxDerivation = 32

// Source follows a local variable that is never assigned again to the expression that it was given.
func Source(fn *resolve.Func, expr parser.Expr) resolve.Expr {
	for range maxAliases {
		if cast, ok := expr.(*parser.Cast); ok {
			expr = cast.X
		}
		name, ok := expr.(*parser.Ident)
		if !ok {
			break
		}
		local := fn.Local(name)
		if local == nil {
			break
		}
		writes, initial := local.Reaching(name.Span)
		switch {
		case len(writes) == 1 && !initial && writes[0].Op == "=":
			fn, expr = writes[0].Func, writes[0].Value
		case len(writes) == 0 && local.Syntax != nil && local.Syntax.Value != nil:
			fn, expr = local.Func, local.Syntax.Value
		default:
			return resolve.Expr{Func: fn, Syntax: expr}
		}
	}
	return resolve.Expr{Func: fn, Syntax: expr}
}

// callIn returns the call that an expression is, directly or through a local variable, or nil.
func callIn(fn *resolve.Func, expr parser.Expr) *resolve.Call {
	source := Source(fn, expr)
	if syntax, ok := source.Syntax.(*parser.Call); ok {
		return source.Func.CallAt(syntax)
	}
	return nil
}

// lastName returns "name" for "name" and "x.name", and "" for any other expression.
func lastName(expr parser.Expr) string {
	switch expr := expr.(type) {
	case *parser.Ident:
		return expr.Name
	case *parser.Selector:
		return expr.Name.Name
	}
	return ""
}

// givenName is lastName for reading a name's words. A local variable goes by the name of what it holds,
// so that renaming it changes no finding.
func givenName(fn *resolve.Func, expr parser.Expr) string {
	if !isLocalVariable(fn, expr) {
		return lastName(expr)
	}
	source := Source(fn, expr)
	if path, ok := source.Syntax.(*parser.GetNode); ok {
		return path.Path
	}
	if isLocalVariable(source.Func, source.Syntax) {
		return ""
	}
	return lastName(source.Syntax)
}

func isLocalVariable(fn *resolve.Func, expr parser.Expr) bool {
	local := fn.LocalIn(expr)
	return local != nil && local.Param == nil
}

// contains reports whether an expression has a part that matches, looking through local variables.
func contains(fn *resolve.Func, expr parser.Expr, matches func(resolve.Expr) bool) bool {
	search := partSearch{matches: matches}
	if expr != nil {
		search.in(resolve.Expr{Func: fn, Syntax: expr}, 0)
	}
	return search.found
}

type partSearch struct {
	matches func(resolve.Expr) bool
	found   bool
	// followed holds the expressions that locals have led to.
	followed []parser.Expr
}

func (s *partSearch) in(whole resolve.Expr, depth int) {
	parser.Walk(whole.Syntax, func(node parser.Node) bool {
		part, ok := node.(parser.Expr)
		if _, lambda := node.(*parser.Lambda); !ok || s.found || lambda {
			return false
		}
		s.found = s.matches(resolve.Expr{Func: whole.Func, Syntax: part})
		if _, name := part.(*parser.Ident); name && depth < maxDerivation {
			if source := Source(whole.Func, part); source.Syntax != part && !slices.Contains(s.followed, source.Syntax) {
				s.followed = append(s.followed, source.Syntax)
				s.in(source, depth+1)
			}
		}
		return true
	})
}

// onAPI reports whether a call is of a MultiplayerAPI method, which its name alone can show.
func onAPI(call *resolve.Call, name string) bool {
	if call == nil || call.Name != name {
		return false
	}
	if call.Engine("MultiplayerAPI") {
		return true
	}
	if call.Receiver == nil || Subject(call).Declared().Name != "" {
		return false
	}
	wrappers, _ := call.Callees()
	return call.On().Name == "" && len(wrappers) == 0
}

// ownerOfName returns the object that "name" or "x.name" is read from.
func ownerOfName(expr resolve.Expr) *resolve.Value {
	if selector, ok := expr.Syntax.(*parser.Selector); ok {
		return expr.Func.Eval(selector.X)
	}
	return expr.Func.Class.Self()
}

// walkOwn walks a function's body, and leaves out its lambdas.
func walkOwn(fn *resolve.Func, visit func(parser.Node) bool) {
	if fn.Syntax == nil || fn.Syntax.Body == nil {
		return
	}
	parser.Walk(fn.Syntax.Body, func(node parser.Node) bool {
		_, lambda := node.(*parser.Lambda)
		return !lambda && visit(node)
	})
}

// usesOf returns the uses of a local, or those of a member within the classes that have it.
func usesOf(variable *resolve.Var) []resolve.Expr {
	if !variable.Member {
		return variable.Reads()
	}
	var uses []resolve.Expr
	var search func(fn *resolve.Func)
	search = func(fn *resolve.Func) {
		walkOwn(fn, func(node parser.Node) bool {
			expr, ok := node.(parser.Expr)
			if ok && lastName(expr) == variable.Name && fn.Variable(expr) == variable {
				uses = append(uses, resolve.Expr{Func: fn, Syntax: expr})
				return false
			}
			return true
		})
		for _, lambda := range fn.Lambdas {
			search(lambda)
		}
	}
	for _, class := range variable.Func.Class.Family() {
		for _, fn := range class.Methods {
			search(fn)
		}
	}
	return uses
}

// mentionsName reports whether an expression has one of the names in it.
func mentionsName(fn *resolve.Func, expr parser.Expr, names ...string) bool {
	return contains(fn, expr, func(part resolve.Expr) bool { return slices.Contains(names, lastName(part.Syntax)) })
}

func isSelf(expr parser.Expr) bool { return lastName(expr) == "self" }

// Subject returns the object that a call is made on. Its Syntax is nil for a bare name.
func Subject(call *resolve.Call) resolve.Expr {
	return resolve.Expr{Func: call.Func, Syntax: call.Receiver}
}

// SameVariable reports whether two expressions of a function name one variable.
func SameVariable(fn *resolve.Func, a, b parser.Expr) bool {
	return a != nil && b != nil && fn.Variable(a) != nil && fn.Variable(a) == fn.Variable(b)
}

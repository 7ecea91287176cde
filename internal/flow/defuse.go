package flow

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

// CallIn returns the call that an expression is, directly or through a local variable, or nil.
func CallIn(fn *resolve.Func, expr parser.Expr) *resolve.Call {
	source := Source(fn, expr)
	if syntax, ok := source.Syntax.(*parser.Call); ok {
		return source.Func.CallAt(syntax)
	}
	return nil
}

// LastName returns "name" for "name" and "x.name", and "" for any other expression.
func LastName(expr parser.Expr) string {
	switch expr := expr.(type) {
	case *parser.Ident:
		return expr.Name
	case *parser.Selector:
		return expr.Name.Name
	}
	return ""
}

// Contains reports whether an expression has a part that matches, looking through local variables.
func Contains(fn *resolve.Func, expr parser.Expr, matches func(resolve.Expr) bool) bool {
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

// OwnerOfName returns the object that "name" or "x.name" is read from.
func OwnerOfName(expr resolve.Expr) *resolve.Value {
	if selector, ok := expr.Syntax.(*parser.Selector); ok {
		return expr.Func.Eval(selector.X)
	}
	return expr.Func.Class.Self()
}

// MentionsName reports whether an expression has one of the names in it.
func MentionsName(fn *resolve.Func, expr parser.Expr, names ...string) bool {
	return Contains(fn, expr, func(part resolve.Expr) bool { return slices.Contains(names, LastName(part.Syntax)) })
}

// Subject returns the object that a call is made on. Its Syntax is nil for a bare name.
func Subject(call *resolve.Call) resolve.Expr {
	return resolve.Expr{Func: call.Func, Syntax: call.Receiver}
}

// SameVariable reports whether two expressions of a function name one variable.
func SameVariable(fn *resolve.Func, a, b parser.Expr) bool {
	return a != nil && b != nil && fn.Variable(a) != nil && fn.Variable(a) == fn.Variable(b)
}

// ReadsOf returns the places that name a variable, which may be nil, after its declaration.
func ReadsOf(variable *resolve.Var) []resolve.Expr {
	switch {
	case variable == nil:
		return nil
	case !variable.Member:
		return variable.Reads()
	}
	var reads []resolve.Expr
	for _, mention := range variable.Func.Program().Mentions(variable.Name) {
		if mention.Func.Variable(mention.Syntax) == variable {
			reads = append(reads, mention)
		}
	}
	return reads
}

// ArgumentFor returns what an edge passes for a parameter of its target. It is not known for an edge with no call, or past the written arguments.
func ArgumentFor(edge *Edge, index int) (argument resolve.Expr, known bool) {
	var args []parser.Expr
	switch {
	case edge.Write != nil && edge.Kind != Assigned && edge.Write.Op == "=":
		args = []parser.Expr{edge.Write.Value}
	case edge.Call == nil || edge.Kind == Sent:
	case edge.To.Hub != nil:
		if emission := EmissionAt(edge.Call); emission != nil {
			args = emission.Args
		}
	default:
		args = edge.Call.Args
	}
	if index >= len(args) {
		return resolve.Expr{}, false
	}
	return resolve.Expr{Func: edge.From, Syntax: args[index]}, true
}

// CallAt returns the call that a place in a function is, or nil.
func CallAt(fn *resolve.Func, site parser.Node) *resolve.Call {
	if syntax, ok := site.(*parser.Call); ok {
		return fn.CallAt(syntax)
	}
	return nil
}

package netops

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Natives returns the names of the native classes and singletons that an expression can be, with "" for anything that is not known.
// It goes by what the code spells, since an extension's classes have no type in the model.
func (g *Game) Natives(expr resolve.Expr) []string {
	search := nativeSearch{game: g, seen: map[parser.Expr]bool{}}
	search.expr(expr.Func, expr.Syntax)
	return search.names
}

type nativeSearch struct {
	game  *Game
	seen  map[parser.Expr]bool
	names []string
}

func (s *nativeSearch) add(name string) { s.names = lists.AppendNew(s.names, name) }

func (s *nativeSearch) expr(fn *resolve.Func, expr parser.Expr) {
	if expr == nil || s.seen[expr] {
		return
	}
	s.seen[expr] = true
	if variable := fn.Variable(expr); variable != nil {
		s.variable(variable, fn, expr)
		return
	}
	switch expr := expr.(type) {
	case *parser.Null:
	case *parser.Ident:
		if value := fn.Eval(expr); value.Class == nil && !value.Self && (value.Name == "" || value.Name == expr.Name) {
			s.add(expr.Name)
		} else {
			s.add("")
		}
	case *parser.Ternary:
		s.expr(fn, expr.Then)
		s.expr(fn, expr.Else)
	case *parser.Cast:
		s.expr(fn, expr.X)
	case *parser.Call:
		s.result(fn.CallAt(expr))
	default:
		s.add("")
	}
}

func (s *nativeSearch) result(call *resolve.Call) {
	if call == nil {
		s.add("")
		return
	}
	callees, sure := call.Callees()
	switch on := flow.LastName(call.Receiver); {
	case call.Name == "new" && call.Receiver != nil:
		s.expr(call.Func, call.Receiver)
	case call.Name == "instantiate" && on == "ClassDB", call.Name == "get_singleton" && on == "Engine":
		name, _ := call.Arg(0).Text()
		s.add(name)
	case sure && len(callees) > 0:
		for _, callee := range callees {
			for _, exit := range callee.Returns {
				s.expr(callee, exit.Value)
			}
		}
	default:
		s.add("")
	}
}

func (s *nativeSearch) variable(variable *resolve.Var, fn *resolve.Func, use parser.Expr) {
	if name := nativeType(variable); name != "" {
		s.add(name)
		return
	}
	writes, _ := variable.Writes()
	writes = lists.Filter(writes, func(write *resolve.Write) bool { return write.Key == nil })
	// A game with two transports often keeps either peer in one member, and makes it just before it opens it.
	graph := s.game.Flow.Graph(fn)
	own := lists.Filter(writes, func(write *resolve.Write) bool { return write.Func == fn && graph.Reaches(write.Syntax, use) })
	if len(own) > 0 && graph.Unavoidable(use, func(step *flow.Step) bool {
		return slices.ContainsFunc(own, func(write *resolve.Write) bool { return write.Syntax == step.Node })
	}) {
		writes = own
	} else {
		s.firstValue(variable)
	}
	for _, write := range writes {
		s.expr(write.Func, write.Value)
	}
}

func (s *nativeSearch) firstValue(variable *resolve.Var) {
	switch {
	case variable.Syntax != nil:
		s.expr(variable.Func, variable.Syntax.Value)
	case variable.Param != nil:
		for _, edge := range s.game.CallGraph.Into(variable.Func) {
			if argument, known := flow.ArgumentFor(edge, slices.Index(variable.Func.Params, variable)); known {
				s.expr(argument.Func, argument.Syntax)
			} else {
				s.add("")
			}
		}
	default:
		s.add("")
	}
}

// nativeType returns the type that is written for a variable, if neither the engine nor a script has it.
func nativeType(variable *resolve.Var) string {
	var written *parser.Type
	if variable.Syntax != nil {
		written = variable.Syntax.Type
	} else if variable.Param != nil {
		written = variable.Param.Type
	}
	if written == nil || variable.Declared().Name != "" {
		return ""
	}
	if name := variable.Func.Text(written); name != "Variant" {
		return name
	}
	return ""
}

package flow

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// mentionsOf returns the mentions that can mean a method. A bare name means one of its own class, however many others have the name.
func (g *CallGraph) mentionsOf(fn *resolve.Func) []resolve.Expr {
	all := g.program.Mentions(fn.Name)
	if len(all) < 2 {
		return all
	}
	return g.mentions.Get(fn.Name, func() *resolve.ByClass[resolve.Expr] {
		return resolve.NewByClass(all, func(mention resolve.Expr) ([]*resolve.Class, bool) {
			_, bare := mention.Syntax.(*parser.Ident)
			if class := mention.Func.Class; bare && class.Method(fn.Name) != nil {
				return []*resolve.Class{class}, false
			}
			return nil, true
		})
	}).Related(fn.Class)
}

// mentionEdges returns the edges that come of naming a method without calling it.
func (g *CallGraph) mentionEdges(fn *resolve.Func, mention resolve.Expr) []*Edge {
	reference := mention // For Callable(x, "f"), it becomes the whole call.
	if _, isString := mention.Syntax.(*parser.String); isString {
		syntax, _ := mention.Func.Parent(mention.Syntax).(*parser.Call)
		if syntax == nil {
			return []*Edge{escapeAt(mention.Func, mention.Syntax)}
		}
		switch call := mention.Func.CallAt(syntax); call.Name {
		case fn.Name, "has_method", "rpc", "rpc_id", "rpc_config", "print", "emit_signal", "is_action_pressed", "is_action_just_pressed", "play":
			return nil
		case "Callable":
			reference.Syntax = syntax
		case "call_group":
			return []*Edge{callEdge(call, false, false)}
		default:
			return []*Edge{escapeAt(mention.Func, syntax)}
		}
	}
	value := reference.Value()
	funcs, sure := value.Funcs()
	if value.Name == "" && mention.Func.Variable(mention.Syntax) == nil {
		funcs = g.program.Methods(fn.Name)
	}
	if !slices.Contains(funcs, fn) {
		return nil
	}
	edges := g.uses(reference, sure, value.Member != nil && value.Member.On.Self, 0)
	// f.call(x) is among the calls already.
	return slices.DeleteFunc(edges, func(edge *Edge) bool { return edge.Call != nil && edge.Call.Name == fn.Name })
}

// Uses returns the ways in which a callable that is no script's function comes to run, as `begin.rpc` in `button.pressed.connect(begin.rpc)`.
func (g *CallGraph) Uses(callable resolve.Expr) []*Edge { return g.uses(callable, true, true, 0) }

// maxHolders bounds how many variables a callable is followed through.
const maxHolders = 3

// uses follows a callable from where it is written to what is done with it.
func (g *CallGraph) uses(callable resolve.Expr, sure, same bool, holders int) []*Edge {
	fn := callable.Func
	edge := escapeAt(fn, callable.Syntax)
	edge.Sure, edge.Same = sure, same
	path := fn.Enclosing(callable.Syntax)
	for len(path) >= 2 && isMethodCall(path[0], path[1], "bind", "bindv", "unbind") {
		path = path[2:]
	}
	if len(path) == 0 {
		return []*Edge{edge}
	}
	var holder *resolve.Var
	switch parent := path[0].(type) {
	case *parser.Selector:
		if len(path) >= 2 && isMethodCall(parent, path[1], "call", "callv", "call_deferred") {
			return []*Edge{callEdge(fn.CallAt(path[1].(*parser.Call)), sure, same)}
		}
		if name := parent.Name.Name; name != "call" && name != "call_deferred" {
			return nil // An RPC, or a question about the callable.
		}
	case *parser.Call:
		return g.passedTo(fn.CallAt(parent), edge)
	case *parser.Assign:
		if holders > 0 && parent.Target == callable.Syntax {
			return nil
		}
		if !g.storedBy(parent, edge) {
			holder = fn.Variable(parent.Target)
		}
	case *parser.Var:
		if holder = fn.DeclaredBy(parent.Name); holder == nil {
			holder = fn.Class.Var(parent.Name.Name)
		}
	}
	reads := ReadsOf(holder)
	if len(reads) == 0 || holders == maxHolders {
		return []*Edge{edge}
	}
	var edges []*Edge
	for _, read := range reads {
		edges = append(edges, g.uses(read, sure, same && (!holder.Member || OwnerOfName(read).Self), holders+1)...)
	}
	return edges
}

func isMethodCall(inner, outer parser.Node, names ...string) bool {
	selector, _ := inner.(*parser.Selector)
	call, _ := outer.(*parser.Call)
	return selector != nil && call != nil && call.Fun == selector && slices.Contains(names, selector.Name.Name)
}

// passedTo completes the edge for a callable that is an argument.
func (g *CallGraph) passedTo(call *resolve.Call, edge *Edge) []*Edge {
	if call == nil {
		return []*Edge{edge}
	}
	edge.Site, edge.At = call.Syntax, call.At()
	if call.Name == "disconnect" || call.Name == "is_connected" {
		return nil
	}
	if connection := g.ConnectionAt(call); connection != nil {
		return g.signalEdges(*edge, connection)
	}
	switch row := g.api.Call(call); row.Does {
	case api.RunsCallable:
		edge.Kind, edge.Trigger = Called, 0
	case api.DefersCallable:
		edge.Kind, edge.Trigger = Deferred, 0
	case api.StartsThread:
		edge.Kind, edge.Trigger = Threaded, row.Trigger
	default:
		g.storedBy(call.Syntax, edge)
	}
	return []*Edge{edge}
}

// storedBy completes the edge if a statement gives the callable to the engine to keep, and reports whether it does.
func (g *CallGraph) storedBy(syntax parser.Node, edge *Edge) bool {
	write := edge.From.WriteAt(syntax)
	if write == nil || write.Local != nil || g.api.Property(write.Name).Does != api.StoresCallable {
		return false
	}
	edge.Kind, edge.Trigger, edge.Write, edge.Site = Assigned, g.api.Property(write.Name).Trigger, write, syntax
	return true
}

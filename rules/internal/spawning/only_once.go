package spawning

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// replaces reports whether code first frees what may be an instance of a scene, or goes on only if something is not there yet.
func (p *pass) replaces(fn *resolve.Func, site parser.Node, scene *project.Scene) bool {
	removes := func(call *resolve.Call) bool { return p.mayRemove(call, scene) }
	graph := p.Flow.Graph(fn)
	for _, call := range fn.Calls {
		if call.Syntax.End > site.Range().Start || !graph.Reaches(call.Syntax, site) {
			continue
		}
		if removes(call) || slices.ContainsFunc(p.Flow.RunFrom(p.Flow.Runs(call)...), func(callee *resolve.Func) bool {
			return slices.ContainsFunc(callee.Calls, removes)
		}) {
			return true
		}
	}
	return slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool { return testsPresence(fn, test) || findsNoChildren(fn, test) })
}

// findsNoChildren reports whether a test is passed only while some node has no child.
func findsNoChildren(fn *resolve.Func, test *flow.Test) bool {
	count, passedAtZero := test.Cond, !test.Holds
	if comparison, ok := count.(*parser.Binary); ok && fn.Eval(comparison.Y).Const == int64(0) {
		count, passedAtZero = comparison.X, test.Holds == (comparison.Op == "==")
	}
	call := flow.CallIn(fn, count)
	if call != nil && (call.Name == "size" || call.Name == "is_empty") {
		call, passedAtZero = flow.CallIn(call.Func, call.Receiver), passedAtZero != (call.Name == "is_empty")
	}
	return passedAtZero && call != nil && (call.Name == "get_child_count" || call.Name == "get_children")
}

func (p *pass) mayRemove(call *resolve.Call, scene *project.Scene) bool {
	var node *resolve.Value
	switch {
	case call.Name == "remove_child":
		node = call.Arg(0)
	case p.API.Does(call, api.FreesNode):
		node = call.On()
	default:
		return false
	}
	return node.Holds(scene.Root()) || node.Partial && !node.Self
}

// testsPresence reports whether a test is of a member that the function itself sets, or of a node with a fixed name.
func testsPresence(fn *resolve.Func, test *flow.Test) bool {
	return flow.Contains(fn, test.Cond, func(part resolve.Expr) bool {
		if call := flow.CallIn(part.Func, part.Syntax); call != nil && (call.Name == "has_node" || call.Name == "get_node_or_null" || call.Name == "get_node" && flow.Source(fn, test.Cond) == flow.Source(part.Func, part.Syntax)) {
			_, fixed := call.Arg(0).Text()
			return fixed
		}
		v := part.Func.Variable(part.Syntax)
		return v != nil && v.Member && slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool {
			return write.Name == v.Name && write.Key == nil && write.Op == "=" && write.Assigned().Name != "float" && write.Assigned().Name != "int"
		})
	})
}

// picksOne reports whether a loop only searches for the one element that equals something.
func picksOne(graph *flow.Graph, site, loop parser.Node) bool {
	return slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool {
		if !loop.Range().Contains(test.Cond.Range()) {
			return false
		}
		if test.Case != nil {
			return test.Holds
		}
		_, op, other := comparisonIn(graph.Func, test)
		return op == "==" && !other.Value().IsNull()
	})
}

// waitsForTally reports whether a place runs only when a count has reached its goal, as in `if players.size() == MAX_PLAYERS`.
// Of all the events that raise the count, only the last gets there.
func (p *pass) waitsForTally(fn *resolve.Func, site parser.Node) bool {
	return slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		x, op, y := comparisonIn(fn, test)
		switch op {
		case "==":
			return isTally(x) || isTally(y)
		case ">=", ">":
			return isTally(x) && (op == ">=" || y.Value().Const != int64(0))
		case "<=", "<":
			return isTally(y) && !isTally(x) && x.Func.LocalIn(x.Syntax) == nil
		}
		return false
	})
}

// isTally reports whether an expression is made of the size of a collection, or of a whole number that only ever goes up.
func isTally(expr resolve.Expr) bool {
	return flow.Contains(expr.Func, expr.Syntax, func(part resolve.Expr) bool {
		if call := flow.CallIn(part.Func, part.Syntax); call != nil {
			return call.Name == "size" || call.Name == "len" || call.Name == "get_child_count"
		}
		counter := part.Func.Variable(part.Syntax)
		if counter == nil || !counter.Member {
			return false
		}
		writes, _ := counter.Writes()
		return len(writes) > 0 && !slices.ContainsFunc(writes, func(write *resolve.Write) bool {
			return write.Op != "+=" || write.Func.Eval(write.Value).Const != int64(1)
		})
	})
}

var opposite = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// comparisonIn returns the comparison that is true after a test: `a >= b` after `if a < b: return`. op is "" for any other test.
func comparisonIn(fn *resolve.Func, test *flow.Test) (x resolve.Expr, op string, y resolve.Expr) {
	cond := flow.Source(fn, test.Cond)
	comparison, ok := cond.Syntax.(*parser.Binary)
	if !ok || test.Case != nil || opposite[comparison.Op] == "" {
		return x, "", y
	}
	if op = comparison.Op; !test.Holds {
		op = opposite[op]
	}
	return resolve.Expr{Func: cond.Func, Syntax: comparison.X}, op, resolve.Expr{Func: cond.Func, Syntax: comparison.Y}
}

// eachSceneOnce reports whether a loop goes through a list of scenes that have a root name each, and hands one a pass to an add.
func eachSceneOnce(add *netops.Add, fn *resolve.Func, loop *parser.For, site parser.Node) bool {
	names := map[string]bool{}
	for _, scene := range add.Scenes {
		names[scene.Root().Name] = true
	}
	if len(names) < max(len(add.Scenes), 2) {
		return false
	}
	call, ok := site.(*parser.Call)
	return ok && flow.Contains(fn, call, func(part resolve.Expr) bool {
		list := listGoneThrough(part, loop)
		if list == nil {
			return false
		}
		element := part.Value()
		choices := max(len(element.Scenes), len(element.Texts))
		return choices > 1 && !slices.ContainsFunc(list.Origins, func(origin resolve.Expr) bool { return literalSize(origin.Syntax) > choices })
	})
}

// listGoneThrough returns the list for `item` in `for item in list`, and for `list[i]` in `for i in list.size()`; otherwise nil.
func listGoneThrough(element resolve.Expr, loop *parser.For) *resolve.Value {
	fn := element.Func
	ofLoop := func(expr parser.Expr) bool { return fn.LocalIn(expr) != nil && fn.LocalIn(expr).Loop == loop }
	if ofLoop(element.Syntax) {
		return fn.Eval(loop.In)
	}
	if index, ok := element.Syntax.(*parser.Index); ok && ofLoop(index.Index) && flow.MentionsName(fn, loop.In, flow.LastName(index.X)) {
		return fn.Eval(index.X)
	}
	return nil
}

func literalSize(expr parser.Expr) int {
	switch literal := expr.(type) {
	case *parser.Array:
		return len(literal.Elems)
	case *parser.Dict:
		return len(literal.Entries)
	}
	return 0
}

package spawning

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// setting is a write as a change of an object's property: `unit.position.x = 9` sets "position:x" of `unit`.
type setting struct {
	*resolve.Write
	// Object has no Syntax for self.
	Object   resolve.Expr
	Property string
}

// settingOf reads a write. It is not ok for one that changes only a local.
func settingOf(write *resolve.Write) (set setting, ok bool) {
	fn, object, property := write.Func, write.Receiver, write.Name
	for object != nil {
		if value := fn.Eval(object); value.Name == "" || value.IsObject() {
			break
		}
		property = flow.LastName(object) + ":" + property
		if selector, ok := object.(*parser.Selector); ok {
			object = selector.X
		} else if _, named := object.(*parser.Ident); named && fn.LocalIn(object) == nil {
			object = nil
		} else {
			return set, false
		}
	}
	return setting{write, resolve.Expr{Func: fn, Syntax: object}, property}, write.Local == nil
}

func (s setting) on() *resolve.Value { return s.Func.Receiver(s.Object.Syntax) }

// firstValue is a value that a node, or one below it, is given as it is spawned.
type firstValue struct {
	setting
	// site, in maker, is the write or, if a helper or a method makes it, the call that leads there.
	maker *resolve.Func
	site  parser.Node
	// onRoot is set if the object is the new node itself, though its scene may not be known there.
	onRoot bool
}

func (v firstValue) siteAt() project.Location { return v.maker.Locate(v.site) }

// firstValues returns what the code around a spawn sets on the new node: directly, in helpers, and in the node's own methods.
func (p *pass) firstValues(spawn *netops.Spawn) []firstValue {
	var values []firstValue
	direct := spawn.WritesTo()
	for _, write := range direct {
		if set, ok := settingOf(write); ok {
			values = append(values, firstValue{set, spawn.Func, write.Syntax, true})
		}
	}
	collect := func(fn *resolve.Func, isNode func(resolve.Expr) bool, by *resolve.Call) {
		for _, write := range fn.Writes {
			if set, ok := settingOf(write); ok && !slices.Contains(direct, write) && liesIn(set.Object, isNode) {
				value := firstValue{set, fn, write.Syntax, isNode(set.Object)}
				if by != nil {
					value.maker, value.site = by.Func, by.Syntax
				}
				values = append(values, value)
			}
		}
	}
	node := p.nodeOf(spawn)
	isNew := func(expr resolve.Expr) bool { return expr.Syntax != nil && node.May(expr) }
	isSelf := func(expr resolve.Expr) bool { return expr.Func.Receiver(expr.Syntax).Self }
	for _, maker := range p.makersOf(spawn) {
		collect(maker, isNew, nil)
		for _, call := range maker.Calls {
			callees := p.Flow.Runs(call)
			if call.Receiver != nil && liesIn(flow.Subject(call), isNew) {
				for _, method := range p.Flow.Below(flow.OtherObject, callees...) {
					collect(method, isSelf, call)
				}
			}
			if slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return isNew(resolve.Expr{Func: maker, Syntax: arg}) }) {
				for _, helper := range p.Flow.Below(0, callees...) {
					collect(helper, isNew, call)
				}
			}
		}
	}
	return values
}

// nodeOf returns the node that a spawn makes, as a source of values.
func (p *pass) nodeOf(spawn *netops.Spawn) *taint.Source {
	return p.Taint.Source(taint.Converted|taint.Computed|taint.Sent, func(origin taint.Origin) bool {
		if spawn.Add == nil {
			return !origin.Part && origin.Call() == spawn.Call
		}
		return !origin.Part && slices.Contains(spawn.Add.Child.Origins, origin.Expr)
	})
}

// makersOf returns the functions that have a spawn's node in hand while it is new: the spawn's own, the one that makes
// the node, and those that call either for another peer than the host.
func (p *pass) makersOf(spawn *netops.Spawn) []*resolve.Func {
	makers := []*resolve.Func{spawn.Func}
	callers := lists.Filter(p.CallGraph.CallSites(spawn.Func), func(edge *flow.Edge) bool { return !p.passesHostID(edge.Call) })
	for _, edge := range callers {
		makers = lists.AppendNew(makers, edge.From)
	}
	if spawn.Add == nil {
		return makers
	}
	for _, origin := range spawn.Add.Child.Origins {
		if slices.Contains(p.Flow.RunFrom(spawn.Func), origin.Func) {
			makers = lists.AppendNew(makers, origin.Func)
		}
	}
	return makers
}

func (p *pass) passesHostID(call *resolve.Call) bool {
	return call != nil && slices.ContainsFunc(call.Args, func(arg parser.Expr) bool {
		return call.Func.Eval(arg).Const == int64(1) || p.Taint.OwnID().Only(resolve.Expr{Func: call.Func, Syntax: arg})
	})
}

// liesIn reports whether an expression is a node that matches, or is found from one, as `unit.get_node("Body")` and `unit.body` are.
func liesIn(expr resolve.Expr, matches func(resolve.Expr) bool) bool {
	if matches(expr) {
		return true
	}
	if expr.Syntax == nil {
		return false
	}
	source := flow.Source(expr.Func, expr.Syntax)
	from := resolve.Expr{Func: source.Func}
	switch syntax := source.Syntax.(type) {
	case *parser.Selector:
		from.Syntax = syntax.X
	case *parser.Call:
		from.Syntax = source.Func.CallAt(syntax).Receiver
	case *parser.Ident:
		if source.Func.Local(syntax) != nil {
			return false
		}
	}
	return liesIn(from, matches)
}

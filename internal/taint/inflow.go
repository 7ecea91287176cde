package taint

import (
	"cmp"
	"iter"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// query asks for a holder's value, or for what lies in some slots of it.
type query struct {
	holder
	nesting nesting
}

// isParameter reports whether the query is for the value that a parameter starts with.
func (q *query) isParameter() bool {
	return q.variable != nil && q.variable.Param != nil && !q.filled && q.write == nil
}

// question is the one copy of a query. A query is large, so searches go by this address.
type question struct {
	query
	links lazy.Value[[]link]
}

// demand is a question in the context of a call. All contexts share the question's links.
type demand struct {
	*question
	// caller is the call whose result is wanted, so that the callee's parameters stand for its arguments alone.
	caller *resolve.Call
}

func (g *Game) demand(of holder, wanted nesting) demand {
	asked := query{of, wanted}
	return demand{question: g.questions.Get(asked, func() *question { return &question{query: asked} })}
}

// link is one answer to a demand: another demand or, if there is none or its ways are avoided, an origin.
type link struct {
	to   demand
	ways Way
	// local is set for a link within a function, which keeps the caller.
	local  bool
	origin Origin
}

func (l *link) leadsOn(avoid Way) bool { return l.to.question != nil && l.ways&avoid == 0 }

func (g *Game) inflow(asked demand) iter.Seq[link] {
	return func(yield func(link) bool) {
		if argument, passed := g.argumentFor(asked); passed {
			yield(argument)
			return
		}
		for _, next := range g.linksOf(asked.question) {
			if next.local {
				next.to.caller = asked.caller
			}
			if !yield(next) {
				return
			}
		}
	}
}

// argumentFor returns the link from a parameter's first value to what the demand's caller passes for it.
func (g *Game) argumentFor(asked demand) (argument link, passed bool) {
	call, param := asked.caller, asked.variable
	if call == nil || !asked.isParameter() {
		return argument, false
	}
	index := slices.Index(param.Func.Params, param)
	if index >= len(call.Args) {
		return argument, false
	}
	to := g.demand(holder{expr: in(call.Func, call.Args[index])}, asked.nesting)
	return link{to: to, ways: Passed, origin: Origin{Expr: in(param.Func, param.Ident), Index: index}}, true
}

func (g *Game) linksOf(asked *question) []link {
	return asked.links.Get(func() []link {
		d := &descender{Game: g, asked: asked, within: cmp.Or(asked.function(), asked.result)}
		switch {
		case asked.hub != nil:
			d.fromEmissions()
		case asked.result != nil:
			for _, stmt := range asked.result.Returns {
				d.toExpr(in(asked.result, stmt.Value), 0)
			}
		case asked.variable != nil:
			d.origin.Expr = in(asked.variable.Func, asked.variable.Ident)
			d.fromVariable(asked.variable)
		default:
			d.origin.Expr = asked.expr
			d.fromExpr(asked.expr.Func)
		}
		return d.links
	})
}

// descender gathers the links of one question.
type descender struct {
	*Game
	asked *question
	// within is the function in which links are local, or nil.
	within *resolve.Func
	origin Origin
	links  []link
}

func (d *descender) end() { d.links = append(d.links, link{origin: d.origin}) }

func (d *descender) to(next holder, wanted nesting, ways Way) {
	d.links = append(d.links, link{d.demand(next, wanted), ways, d.within != nil && next.function() == d.within, d.origin})
}

func (d *descender) toExpr(expr resolve.Expr, ways Way) { d.toNested(expr, d.asked.nesting, ways) }

func (d *descender) toNested(expr resolve.Expr, wanted nesting, ways Way) {
	if expr.Syntax != nil {
		d.to(holder{expr: expr}, wanted, ways)
	}
}

// toSlot asks for a slot of a container, and then for what is wanted of that.
func (d *descender) toSlot(container resolve.Expr, read slot, wanted nesting) {
	if wanted, fits := wanted.within(read); fits {
		d.toNested(container, wanted, Contained)
	} else {
		d.end()
	}
}

// toStored asks for an expression that is stored in slots, innermost first, if those are wanted.
func (d *descender) toStored(expr resolve.Expr, slots ...slot) {
	wanted := d.asked.nesting
	for _, stored := range slices.Backward(slots) {
		if wanted.bare() || !wanted[0].finds(stored) {
			return
		}
		wanted = wanted.inner()
	}
	d.toNested(expr, wanted, Contained)
}

func (d *descender) fromExpr(fn *resolve.Func) {
	if v := fn.Variable(d.asked.expr.Syntax); v != nil {
		d.fromRead(fn, v)
		return
	}
	switch syntax := d.asked.expr.Syntax.(type) {
	case *parser.Cast:
		d.toExpr(in(fn, syntax.X), 0)
	case *parser.Await:
		d.toExpr(in(fn, syntax.X), 0)
	case *parser.Ternary:
		d.toExpr(in(fn, syntax.Then), 0)
		d.toExpr(in(fn, syntax.Else), 0)
	case *parser.Binary:
		d.fromOperands(fn, syntax)
	case *parser.Index:
		d.toSlot(in(fn, syntax.X), entryAt(fn, syntax.Index), d.asked.nesting)
	case *parser.Selector:
		if root, _ := containerOf(fn, syntax); root != nil {
			d.toSlot(in(fn, syntax.X), slot{entry, syntax.Name.Name}, d.asked.nesting)
		} else {
			d.end()
		}
	case *parser.Call:
		d.fromCall(fn.CallAt(syntax))
	default:
		d.fromLiteral(fn)
	}
}

func (d *descender) fromOperands(fn *resolve.Func, operation *parser.Binary) {
	if !isArithmetic(operation.Op) {
		d.end()
		return
	}
	operands := []parser.Expr{operation.X, operation.Y}
	if list, ok := operation.Y.(*parser.Array); ok && operation.Op == "%" {
		operands = append(operands[:1], list.Elems...)
	}
	for _, operand := range operands {
		d.toExpr(in(fn, operand), Computed)
	}
}

func (d *descender) fromLiteral(fn *resolve.Func) {
	array, isArray := d.asked.expr.Syntax.(*parser.Array)
	dict, isDict := d.asked.expr.Syntax.(*parser.Dict)
	switch {
	case d.asked.nesting.bare() || !isArray && !isDict:
		d.end()
	case isArray:
		for i, item := range array.Elems {
			d.toStored(in(fn, item), slot{element, int64(i)})
		}
	default:
		for _, pair := range dict.Entries {
			d.toStored(in(fn, pair.Key), slot{kind: dictKey})
			d.toStored(in(fn, pair.Value), entryAt(fn, pair.Key))
		}
	}
}

func (d *descender) fromCall(call *resolve.Call) {
	transfer, wanted := api.Values(call).Transfer, d.asked.nesting
	if call == nil {
		d.end()
		return
	}
	switch read, lists := slotRead(call); {
	case transfer == api.Converts && len(call.Args) == 1:
		d.toExpr(in(call.Func, call.Args[0]), Converted)
	case transfer == api.Converts || transfer == api.Combines:
		for _, part := range append([]parser.Expr{call.Receiver}, call.Args...) {
			d.toExpr(in(call.Func, part), Computed)
		}
	case transfer == api.Recasts || transfer == api.Iterates && call.Name == "filter":
		d.toExpr(flow.Subject(call), Converted)
	case lists && !wanted.bare():
		d.toSlot(flow.Subject(call), read, wanted.inner())
	case read.kind != 0 && !lists:
		d.toSlot(flow.Subject(call), read, wanted)
	case len(LikelyCallees(call)) == 0 || call.Name == "new":
		d.end()
	default:
		for _, callee := range LikelyCallees(call) {
			result := d.demand(holder{result: callee}, wanted)
			d.links = append(d.links, link{to: demand{result.question, call}, ways: Passed, origin: d.origin})
		}
	}
}

func (d *descender) fromRead(fn *resolve.Func, v *resolve.Var) {
	ask := func(next holder, ways Way) { d.to(next, d.asked.nesting, ways) }
	if getter := getterFor(fn, v); getter != nil {
		ask(holder{result: getter}, Passed)
		return
	}
	var ways Way
	if v.Member && !v.Syntax.Const {
		ways = Kept
	}
	writes, initial := []*resolve.Write(nil), true
	if !v.Member {
		writes, initial = v.Reaching(d.asked.expr.Syntax.Range())
	}
	if initial {
		ask(holder{variable: v}, ways)
	}
	for _, write := range writes {
		ask(holder{variable: v, write: write}, ways)
	}
	if !d.asked.nesting.bare() {
		ask(holder{variable: v, filled: true}, ways)
	}
}

func (d *descender) fromVariable(v *resolve.Var) {
	switch {
	case d.asked.filled:
		for _, read := range d.readsOf(v) {
			d.fromFilling(read)
		}
	case d.asked.write != nil:
		d.fromWrite(d.asked.write)
	case v.Param != nil:
		d.fromArguments(v)
	case v.Loop != nil:
		d.toSlot(in(v.Func, v.Loop.In), slot{kind: looped}, d.asked.nesting)
	case v.Syntax == nil:
		d.end()
	default:
		d.toExpr(in(v.Func, v.Syntax.Value), 0)
		if v.Member {
			d.fromMember(v)
		}
	}
}

func (d *descender) fromMember(v *resolve.Var) {
	writes, complete := v.Writes()
	for _, write := range writes {
		if setterFor(write.Func, v) == nil && !flow.IsTestOrEditorCode(write.Func) {
			d.fromWrite(write)
		}
	}
	if !complete || d.Ops.Replicates(v.Name) {
		d.end()
	}
}

func (d *descender) fromWrite(write *resolve.Write) {
	switch {
	case write.Key != nil:
	case write.Op == "=":
		d.toExpr(in(write.Func, write.Value), 0)
	default:
		d.toExpr(in(write.Func, write.Value), Computed)
	}
}

// fromFilling follows what is put into a container at one of its reads: `box[a].b = x`, `box[a].append(x)`.
func (d *descender) fromFilling(read resolve.Expr) {
	fn, target := read.Func, read.Syntax
	for {
		switch parent := fn.Parent(target).(type) {
		case *parser.Index:
			if parent.X != target {
				return
			}
			target = parent
		case *parser.Selector:
			target = parent
		case *parser.Assign:
			if _, slots := containerOf(fn, target); parent.Target == target && len(slots) > 0 {
				d.toStored(in(fn, parent.Value), slots...)
				if index, ok := target.(*parser.Index); ok {
					d.toStored(in(fn, index.Index), append([]slot{{kind: dictKey}}, slots[1:]...)...)
				}
			}
			return
		case *parser.Call:
			if parent.Fun == target && len(parent.Args) > 0 {
				d.fromInsertion(fn.CallAt(parent))
			}
			return
		default:
			return
		}
	}
}

func (d *descender) fromInsertion(call *resolve.Call) {
	switch api.Values(call).Transfer {
	case api.Appends:
		_, slots := containerOf(call.Func, call.Receiver)
		d.toStored(in(call.Func, call.Args[len(call.Args)-1]), append([]slot{{kind: element}}, slots...)...)
	case api.Merges:
		_, slots := containerOf(call.Func, call.Receiver)
		d.toStored(in(call.Func, call.Args[0]), slots...)
	}
}

func (d *descender) fromArguments(param *resolve.Var) {
	fn, index := param.Func, slices.Index(param.Func.Params, param)
	d.origin.Index, d.within = index, nil
	edges := d.CallGraph.Into(fn)
	sent := slices.ContainsFunc(edges, func(edge *flow.Edge) bool { return edge.Kind == flow.Sent })
	for _, edge := range edges {
		if d.origin.Edge = edge; edge.Kind != flow.Received || !sent {
			d.fromEdge(edge, param, index)
		}
	}
}

func (d *descender) fromEdge(edge *flow.Edge, param *resolve.Var, index int) {
	if bound := boundArguments(edge); index >= len(param.Func.Params)-len(bound) {
		d.toExpr(in(edge.From, bound[index-len(param.Func.Params)+len(bound)]), Passed)
		return
	}
	argument, known := flow.ArgumentFor(edge, index)
	site, _ := edge.Site.(*parser.Call)
	switch {
	case edge.Kind == flow.Sent && index < len(d.Ops.SendOn(edge).Args):
		d.toExpr(d.Ops.SendOn(edge).Args[index], Sent)
	case edge.Kind == flow.Handled:
		d.to(holder{hub: edge.Connection.Hub, index: index}, d.asked.nesting, Passed)
	case known && edge.Sure:
		d.toExpr(argument, Passed)
	case edge.Call != nil && edge.Sure && !edge.Call.Spread && param.Param.Default != nil:
		d.toExpr(in(param.Func, param.Param.Default), Passed)
	case site != nil && index == 0 && api.Values(edge.From.CallAt(site)).Transfer == api.Iterates:
		d.toSlot(flow.Subject(edge.From.CallAt(site)), slot{kind: looped}, d.asked.nesting)
	default:
		d.end()
	}
}

// boundArguments returns a and b for `sig.connect(f.bind(a, b))`. They fill the last parameters.
func boundArguments(edge *flow.Edge) []parser.Expr {
	if edge.Connection == nil || edge.Connection.Handler == nil {
		return nil
	}
	_, bound := resolve.Unbind(edge.Connection.Handler)
	return bound
}

func (d *descender) fromEmissions() {
	for _, edge := range d.CallGraph.Edges(flow.Vertex{Hub: d.asked.hub}) {
		d.origin = Origin{Edge: edge, Index: d.asked.index}
		if argument, known := flow.ArgumentFor(edge, d.asked.index); known {
			d.toExpr(argument, 0)
		} else if edge.Kind == flow.Handled {
			d.to(holder{hub: edge.Connection.Hub, index: d.asked.index}, d.asked.nesting, 0)
		} else if site, ok := edge.Site.(parser.Expr); ok {
			d.origin.Expr = in(edge.From, site)
			d.end()
		}
	}
}

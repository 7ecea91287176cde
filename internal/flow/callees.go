package flow

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/resolve"
)

// Out returns the sure edges from a vertex to what it runs on the same peer and thread, now or deferred, in source order.
func (f *Flow) Out(from Vertex) []*Edge {
	return f.callees.Get(from, func() []*Edge {
		if from.Hub != nil {
			return f.handlerEdges(from.Hub)
		}
		edges := f.accessorEdges(from.Func)
		for _, call := range from.Func.Calls {
			edges = append(edges, f.edgesOf(call)...)
		}
		slices.SortStableFunc(edges, func(a, b *Edge) int { return a.Site.Range().End - b.Site.Range().End })
		return slices.Clip(edges)
	})
}

func (f *Flow) handlerEdges(hub *Hub) []*Edge {
	var edges []*Edge
	for _, connection := range hub.Connections() {
		for _, handler := range connection.Handlers {
			edge := &Edge{Kind: Handled, At: connection.At, Connection: connection, Sure: true, Same: true}
			if call := connection.Call; call != nil {
				value := call.Func.Eval(connection.Handler)
				edge.From, edge.Site, edge.Same = call.Func, call.Syntax, value.Member == nil || value.Member.On.Self
			}
			if !IsTestOrEditorCode(handler) {
				edges = append(edges, edge.to(handler))
			}
		}
	}
	return edges
}

func (f *Flow) edgesOf(call *resolve.Call) []*Edge {
	if emission := EmissionAt(call); emission != nil {
		edge := callEdge(call, true, emission.On.Self)
		edge.To.Hub = f.Hub(emission.Signal)
		return []*Edge{edge}
	}
	var edges []*Edge
	callees, sure := call.Callees()
	if sure || len(callees) > 0 && duckTyped(call) {
		for _, callee := range callees {
			edges = append(edges, callEdge(call, true, callsOwn(call, callee)).to(callee))
		}
	}
	if does := f.api.Call(call).Does; does == api.RunsCallable || does == api.DefersCallable {
		given, sure := call.Arg(0).Funcs()
		for _, callee := range given {
			edge := callEdge(call, true, callee.Class == call.Func.Class).to(callee)
			if edge.Call = nil; does == api.DefersCallable {
				edge.Kind = Deferred
			}
			if sure {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

// callsOwn reports whether a call runs a function on the caller's own object. A lambda keeps the object that made it.
func callsOwn(call *resolve.Call, callee *resolve.Func) bool {
	on := call.On()
	switch {
	case callee.Kind == resolve.Lambda:
		return callee.Class == call.Func.Class
	case on.Member != nil:
		return on.Member.On.Self
	}
	return on.Self && call.Name != "new"
}

// Runs returns the functions that a call surely runs before it returns:
// its callees, the handlers of a signal that it emits, and a callable given to `map` or the like.
func (f *Flow) Runs(call *resolve.Call) []*resolve.Func {
	var funcs []*resolve.Func
	for _, edge := range f.edgesOf(call) {
		switch {
		case edge.Kind != Called:
		case edge.To.Hub != nil:
			return edge.To.Hub.promptHandlers()
		default:
			funcs = append(funcs, edge.To.Func)
		}
	}
	return funcs
}

// Below returns the functions and all that they surely run, nearest first, along the edges that have none of the traits.
func (f *Flow) Below(avoid Trait, funcs ...*resolve.Func) []*resolve.Func {
	var found []*resolve.Func
	var queue []Vertex
	seen := map[Vertex]bool{}
	add := func(vertex Vertex) {
		if !seen[vertex] {
			seen[vertex], queue = true, append(queue, vertex)
		}
	}
	for _, fn := range funcs {
		add(Vertex{Func: fn})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if queue[0].Func != nil {
			found = append(found, queue[0].Func)
		}
		for _, edge := range f.Out(queue[0]) {
			if f.Admits(edge, avoid) {
				add(edge.To)
			}
		}
	}
	return found
}

// RunFrom returns the functions and all that they surely run before they return.
func (f *Flow) RunFrom(funcs ...*resolve.Func) []*resolve.Func { return f.Below(Later, funcs...) }

// Admits reports whether a step along an edge has none of the traits.
func (f *Flow) Admits(edge *Edge, avoid Trait) bool {
	return edge.Traits()&avoid == 0 && (avoid&Awaited == 0 || !edge.FromCode() || f.AwaitBefore(edge.From, edge.Site) == nil)
}

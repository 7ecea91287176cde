package flow

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// CallGraph is every way in which one piece of a game's code comes to run another.
// A vertex's edges are found when first asked for, so code that has nothing to do with the network costs nothing.
// No edge leads from tests or editor code into the game.
type CallGraph struct {
	*Flow
	network  Network
	into     lazy.Map[Vertex, []*Edge]
	getters  lazy.Map[*resolve.Class, map[string][]*resolve.Var]
	mentions lazy.Map[string, *resolve.ByClass[resolve.Expr]]
}

// Network is the part of the call graph that crosses the wire.
type Network interface {
	// RPCEdges returns the Received and Sent edges into a method.
	RPCEdges(fn *resolve.Func) []*Edge
	// Replicates reports whether a synchronizer may write a property of that name.
	Replicates(property string) bool
}

// NewCallGraph returns the call graph of a program.
func NewCallGraph(flow *Flow, network Network) *CallGraph {
	return &CallGraph{Flow: flow, network: network}
}

// Into returns the ways into a function. There is at least one, if only [Uncalled].
func (g *CallGraph) Into(fn *resolve.Func) []*Edge { return g.Edges(Vertex{Func: fn}) }

// Edges returns the ways into a vertex, those from the engine first.
func (g *CallGraph) Edges(to Vertex) []*Edge {
	return g.into.Get(to, func() []*Edge {
		var edges []*Edge
		if to.Hub != nil {
			edges = g.emitEdges(to.Hub)
		} else {
			edges = g.funcEdges(to.Func)
		}
		if to.Hub != nil || !IsTestOrEditorCode(to.Func) {
			edges = slices.DeleteFunc(edges, func(edge *Edge) bool { return edge.From != nil && IsTestOrEditorCode(edge.From) })
		}
		if len(edges) == 0 && to.Func != nil {
			edges = []*Edge{{Kind: Uncalled, Trigger: api.Unknown, At: to.Func.At()}}
		}
		for _, edge := range edges {
			edge.To = to
		}
		return slices.Clip(edges)
	})
}

// Callers returns the edges into a function that code on the same peer makes or arranges.
func (g *CallGraph) Callers(fn *resolve.Func) []*Edge {
	return slices.DeleteFunc(slices.Clone(g.Into(fn)), func(edge *Edge) bool {
		return edge.Kind == Callback || edge.Kind == Received || edge.Kind == Sent || edge.Kind == Uncalled
	})
}

// CallSites returns the places that surely run a function before they go on: its calls, and the emissions of signals that it handles.
func (g *CallGraph) CallSites(fn *resolve.Func) []*Edge {
	var sites []*Edge
	g.Ascend(fn, func(edge *Edge) Verdict {
		switch {
		case edge.Traits()&(Unsure|Later|Remote) != 0:
		case edge.Kind == Handled:
			return Follow
		case edge.Kind == Called:
			sites = append(sites, edge)
		}
		return Skip
	})
	return sites
}

func (g *CallGraph) funcEdges(fn *resolve.Func) []*Edge {
	var edges []*Edge
	if trigger := g.TriggerOf(fn); trigger != 0 {
		edges = append(edges, &Edge{Kind: Callback, Trigger: trigger, At: fn.At(), Sure: true})
	}
	switch fn.Kind {
	case resolve.Method:
		edges = slices.Concat(edges, g.network.RPCEdges(fn), g.methodEdges(fn))
		for _, property := range fn.SetterOf {
			edges = append(edges, g.setterEdges(property)...)
		}
		for _, property := range g.withNamedGetters(fn.Class)[fn.Name] {
			edges = append(edges, g.getterEdges(property)...)
		}
		if row := g.api.AddonCallback(fn); row.Trigger != 0 {
			// The row stands for the addon's own calls.
			edges = slices.DeleteFunc(edges, func(edge *Edge) bool { return edge.From != nil && row.Addon.Owns(edge.From.Class) })
		}
	case resolve.Lambda:
		edges = g.uses(resolve.Expr{Func: fn.Outer, Syntax: fn.Literal}, true, true, 0)
	case resolve.Setter:
		edges = g.setterEdges(fn.Property)
	case resolve.Getter:
		edges = g.getterEdges(fn.Property)
	}
	return edges
}

// withNamedGetters returns a class's properties that are written `get = name`, by that name.
func (g *CallGraph) withNamedGetters(class *resolve.Class) map[string][]*resolve.Var {
	return g.getters.Get(class, func() map[string][]*resolve.Var {
		properties := map[string][]*resolve.Var{}
		for _, property := range class.Vars {
			if name := property.Syntax.GetterName; name != nil {
				properties[name.Name] = append(properties[name.Name], property)
			}
		}
		return properties
	})
}

// TriggerOf returns the event on which the engine or an addon runs a function, or 0 if neither does.
func (f *Flow) TriggerOf(fn *resolve.Func) api.Trigger {
	switch {
	case fn.Kind == resolve.Initializer:
		return api.Construct
	case fn.Kind == resolve.OnReady:
		return api.Ready
	case !fn.EngineCallback():
		return f.api.AddonCallback(fn).Trigger
	}
	if trigger := f.api.Callback(fn.Name).Trigger; trigger != 0 {
		return trigger
	}
	return api.Engine
}

func callEdge(call *resolve.Call, sure, same bool) *Edge {
	edge := &Edge{From: call.Func, Site: call.Syntax, At: call.At(), Call: call, Sure: sure, Same: same}
	if call.Deferred || call.Name == "call_deferred" {
		edge.Kind = Deferred
	}
	return edge
}

func escapeAt(fn *resolve.Func, site parser.Node) *Edge {
	return &Edge{Kind: Escaped, Trigger: api.Unknown, From: fn, Site: site, At: fn.Locate(site)}
}

func (g *CallGraph) methodEdges(fn *resolve.Func) []*Edge {
	var edges []*Edge
	sure, possible := g.program.CallsOf(fn)
	for i, call := range slices.Concat(sure, possible) {
		edges = append(edges, callEdge(call, i < len(sure) || duckTyped(call), call.On().Self && call.Name != "new"))
	}
	for _, mention := range g.mentionsOf(fn) {
		edges = append(edges, g.mentionEdges(fn, mention)...)
	}
	for _, call := range g.program.SceneCalls(fn.Name) {
		if !slices.Contains(g.sceneCallees(call), fn) {
			continue
		}
		edge := Edge{Kind: Animated, Trigger: api.Animation, At: call.At, Sure: call.Target != nil, Same: true}
		if call.Signal == "" {
			edges = append(edges, &edge)
		} else {
			edges = append(edges, g.signalEdges(edge, g.sceneConnection(call))...)
		}
	}
	return edges
}

// duckTyped reports whether a call on an unknown object surely means the scripts' methods of its name:
// the code asks `has_method` first, or one script alone has the name and the engine does not.
func duckTyped(call *resolve.Call) bool {
	if len(call.Func.Program().Methods(call.Name)) == 1 && !engine.AnyHas(call.Name) {
		return true
	}
	return slices.ContainsFunc(call.Func.Calls, func(test *resolve.Call) bool {
		return test.Name == "has_method" && test.Arg(0).Const == call.Name
	})
}

// signalEdges completes the edge for a connection. A signal of an unknown object may be emitted by scripts and the engine alike.
func (g *CallGraph) signalEdges(edge Edge, connection *Connection) []*Edge {
	edge.Connection = connection
	var edges []*Edge
	emitted := g.emitted(connection.Hub)
	if emitted {
		handled := edge
		handled.Kind, handled.Trigger = Handled, 0
		edges = append(edges, &handled)
	}
	if !emitted || connection.fromEngine() || connection.Row.Addon != nil && connection.On.Class == nil {
		edge.Kind, edge.Trigger = Fired, connection.Trigger
		edges = append(edges, &edge)
	}
	return edges
}

// emitted reports whether any code emits a signal, or hands its `emit` on.
func (g *CallGraph) emitted(hub *Hub) bool {
	return hub.emitted.Get(func() bool { return len(hub.Emissions())+len(g.handedOnEmits(hub)) > 0 })
}

func (g *CallGraph) emitEdges(hub *Hub) []*Edge {
	var edges []*Edge
	for _, emission := range hub.Emissions() {
		edges = append(edges, callEdge(emission.Call, true, emission.On.Self))
	}
	for _, emit := range g.handedOnEmits(hub) {
		on := emit.Func.Eval(emit.Syntax.(*parser.Selector).X)
		edges = append(edges, g.uses(emit, true, on.Member != nil && on.Member.On.Self, 0)...)
	}
	return edges
}

// handedOnEmits returns each `sig.emit` that is not called on the spot, as in `multiplayer.peer_connected.connect(joined.emit)`.
func (g *CallGraph) handedOnEmits(hub *Hub) []resolve.Expr {
	var emits []resolve.Expr
	for _, mention := range g.program.Mentions("emit") {
		selector, ok := mention.Syntax.(*parser.Selector)
		if !ok || LastName(selector.X) != hub.Name {
			continue
		}
		signal := Signal{OwnerOfName(resolve.Expr{Func: mention.Func, Syntax: selector.X}), hub.Name}
		called := slices.ContainsFunc(mention.Func.Calls, func(call *resolve.Call) bool { return call.NameSpan == selector.Name.Span })
		if !called && signal.MayBe(hub.Signal) {
			emits = append(emits, mention)
		}
	}
	return emits
}

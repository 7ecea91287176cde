package runs

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// TriggersOf returns the events that can lead to a function, on this peer or, through an RPC, on another.
func (g *Game) TriggersOf(fn *resolve.Func) api.Trigger { return g.triggers.Get(flow.Vertex{Func: fn}) }

func (g *Game) solveTriggers(vertex flow.Vertex, get func(flow.Vertex) api.Trigger) (triggers api.Trigger) {
	for _, edge := range g.CallGraph.Edges(vertex) {
		if triggers |= edge.Trigger; edge.Source() != (flow.Vertex{}) {
			triggers |= get(edge.Source())
		}
	}
	return triggers
}

// OnStart reports whether the engine runs a function once, when its node is made or enters the tree.
func (g *Game) OnStart(fn *resolve.Func) bool { return g.Flow.TriggerOf(fn)&api.Start != 0 }

// Unconditional reports whether a place runs whenever its node enters the tree.
func (g *Game) Unconditional(fn *resolve.Func, site parser.Node) bool {
	return g.unconditional.Reach(fn, site)
}

// EveryFrame returns a path from a frame or a physics tick that leads to a place each time,
// with nothing but tests of the peer's role in the way; nil if there is none.
func (g *Game) EveryFrame(fn *resolve.Func, site parser.Node) flow.Path {
	return g.everyFrame.To(fn, site)
}

// During returns the callback, of those with one of the triggers, that gets to a call on its own node before it returns or waits; or nil.
func (g *Game) During(call *resolve.Call, triggers api.Trigger) *resolve.Func {
	if call.Deferred {
		return nil
	}
	return g.during.Get(triggers, func() *flow.Paths {
		return g.CallGraph.Paths(flow.Search{From: triggers, Avoid: flow.Unsure | flow.Later | flow.Awaited | flow.OtherObject | flow.Remote})
	}).To(call.Func, call.Syntax).Start()
}

// sharedSearches prepares the searches that several rules and contexts make.
func (g *Game) sharedSearches() {
	const local = flow.Unsure | flow.Remote
	untested := func(fn *resolve.Func, site parser.Node) bool { return g.Flow.Graph(fn).Guard(site) == nil }
	g.unconditional = g.CallGraph.Paths(flow.Search{From: api.Start, Avoid: local | flow.OtherObject, Through: untested})
	g.onArrival = g.CallGraph.Paths(flow.Search{From: api.Start, Avoid: local | flow.OtherObject, Through: g.OnlyRoleTests})
	g.everyFrame = g.CallGraph.Paths(flow.Search{
		From: api.Tick, Avoid: local, Through: g.OnlyRoleTests,
		Starts: func(edge *flow.Edge) bool { return edge.Connection == nil || !edge.Connection.OneShot },
	})
	g.streams = g.CallGraph.Paths(g.streamSearch())
	g.setUp = g.CallGraph.Paths(flow.Search{
		From: api.Start | api.Session | api.Control | api.SpawnFunction | api.Spawned | api.Auth | api.Unknown, Avoid: flow.Remote,
		Starts: func(edge *flow.Edge) bool { return edge.Kind != flow.Uncalled },
	})
}

package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Streams reports whether a frame, a tick or a timer can repeat a send with no key press or change of state to set it off.
func (g *Game) Streams(send *netops.Send) bool {
	return g.streams.Reach(send.Func, send.Syntax) || g.inPausingLoop(send.Func, send.Syntax) || g.looped.Get(flow.Vertex{Func: send.Func})
}

// inPausingLoop reports whether a place is in a loop that can await, as `while true: await timer.timeout` does.
func (g *Game) inPausingLoop(fn *resolve.Func, site parser.Node) bool {
	return len(fn.Awaits) > 0 && g.Flow.Graph(fn).At(site).Loop != nil
}

// solveLooped finds whether such a loop leads to a vertex.
func (g *Game) solveLooped(vertex flow.Vertex, looped func(flow.Vertex) bool) bool {
	return slices.ContainsFunc(g.CallGraph.Edges(vertex), func(edge *flow.Edge) bool {
		return edge.FromCode() && g.inPausingLoop(edge.From, edge.Site) || edge.Source() != (flow.Vertex{}) && looped(edge.Source())
	})
}

func (g *Game) streamSearch() flow.Search {
	return flow.Search{
		// A signal of unknown code may be an addon's tick.
		From: api.Tick | api.Timer | api.Unknown,
		Starts: func(edge *flow.Edge) bool {
			return edge.Kind == flow.Callback || edge.Kind == flow.Fired && !edge.Connection.OneShot
		},
		Through: g.Flow.Unguarded(func(fn *resolve.Func, test *flow.Test) bool {
			return test.Holds && flow.MentionsName(fn, test.Cond, "is_action_just_pressed", "is_action_just_released")
		}),
	}
}

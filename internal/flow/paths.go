package flow

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Search describes paths through the call graph by their properties, and never by how their steps are spelled.
// So a helper, a lambda, a setter and a signal all lead the same way.
type Search struct {
	// From holds the triggers at which a path may start.
	From api.Trigger
	// Starts, if not nil, judges the first edge further.
	Starts func(*Edge) bool
	// Avoid holds the traits that no step may have.
	Avoid Trait
	// Through, if not nil, judges each place on a path, the last too: by its guards, say.
	Through func(fn *resolve.Func, site parser.Node) bool
}

// Paths answers a [Search] for any place. It keeps its answers, and is safe for concurrent use.
type Paths struct {
	graph  *CallGraph
	search Search
	solver *Solver[Vertex, bool]
}

// Paths returns the paths that a search describes.
func (g *CallGraph) Paths(search Search) *Paths {
	p := &Paths{graph: g, search: search}
	p.solver = NewBoolSolver(func(to Vertex, reached func(Vertex) bool) bool {
		return slices.ContainsFunc(g.Edges(to), func(edge *Edge) bool { return p.starts(edge) || p.continues(edge) && reached(edge.Source()) })
	})
	return p
}

func (p *Paths) starts(edge *Edge) bool {
	// A thread's start is no delay on the thread.
	if edge.Trigger&p.search.From == 0 || edge.Kind != Threaded && edge.Traits()&p.search.Avoid != 0 {
		return false
	}
	return p.search.Starts == nil || p.search.Starts(edge)
}

func (p *Paths) continues(edge *Edge) bool {
	if edge.Source() == (Vertex{}) || edge.Traits()&p.search.Avoid != 0 {
		return false
	}
	return !edge.FromCode() || p.passes(edge.From, edge.Site)
}

func (p *Paths) passes(fn *resolve.Func, site parser.Node) bool {
	if !p.graph.Graph(fn).Live(site) || p.search.Avoid&Awaited != 0 && p.graph.AwaitBefore(fn, site) != nil {
		return false
	}
	return p.search.Through == nil || p.search.Through(fn, site)
}

// Enter reports whether a path leads into a function.
func (p *Paths) Enter(fn *resolve.Func) bool { return p.solver.Get(Vertex{Func: fn}) }

// Reach reports whether a path leads to a place.
func (p *Paths) Reach(fn *resolve.Func, site parser.Node) bool {
	return p.passes(fn, site) && p.Enter(fn)
}

// To returns a shortest path to a place, or nil.
func (p *Paths) To(fn *resolve.Func, site parser.Node) Path {
	if !p.Reach(fn, site) {
		return nil
	}
	return p.graph.Ascend(fn, func(edge *Edge) Verdict {
		switch {
		case p.starts(edge):
			return Stop
		case p.continues(edge) && p.solver.Get(edge.Source()):
			return Follow
		}
		return Skip
	})
}

// Path is edges from a function back towards what triggers it.
type Path []*Edge

// First returns the edge at which control starts, or nil for no path.
func (p Path) First() *Edge {
	if len(p) == 0 {
		return nil
	}
	return p[len(p)-1]
}

// Start returns the outermost function of the path, such as a callback; nil for no path.
func (p Path) Start() *resolve.Func {
	for _, edge := range slices.Backward(p) {
		if edge.To.Func != nil {
			return edge.To.Func
		}
	}
	return nil
}

// Verdict is what [CallGraph.Ascend] is to do with an edge.
type Verdict uint8

// The verdicts.
const (
	Skip Verdict = iota
	Follow
	Stop
)

// Ascend goes up from a function, nearest edges first, and returns the path to the edge at which it is stopped; nil if it is not.
// It keeps nothing, so it suits a witness or a single question. For many places, use [CallGraph.Paths] or a [Solver].
func (g *CallGraph) Ascend(fn *resolve.Func, judge func(*Edge) Verdict) Path {
	return g.ascend([]Vertex{{Func: fn}}, map[Vertex]*Edge{}, judge)
}

// ascend fills leftBy with the edge by which each vertex that it gets to leads down.
func (g *CallGraph) ascend(queue []Vertex, leftBy map[Vertex]*Edge, judge func(*Edge) Verdict) Path {
	for _, start := range queue {
		leftBy[start] = nil
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, edge := range g.Edges(queue[0]) {
			switch verdict, source := judge(edge), edge.Source(); {
			case verdict == Stop:
				var path Path
				for ; edge != nil; edge = leftBy[edge.To] {
					path = append(path, edge)
				}
				slices.Reverse(path)
				return path
			case verdict == Follow && source != Vertex{}:
				if _, seen := leftBy[source]; !seen {
					leftBy[source], queue = edge, append(queue, source)
				}
			}
		}
	}
	return nil
}

// Leaders is a set of vertices that lead to something.
type Leaders struct {
	vertices map[Vertex]*Edge
	// sites holds the calls, emissions and assignments that lead there.
	sites map[parser.Node]bool
}

// Above returns the functions and all that can run one of them, along the edges that have none of the traits.
func (g *CallGraph) Above(avoid Trait, funcs ...*resolve.Func) *Leaders {
	leaders := &Leaders{map[Vertex]*Edge{}, map[parser.Node]bool{}}
	var starts []Vertex
	for _, fn := range funcs {
		starts = append(starts, Vertex{Func: fn})
	}
	g.ascend(starts, leaders.vertices, func(edge *Edge) Verdict {
		if !g.Admits(edge, avoid) {
			return Skip
		}
		if edge.FromCode() {
			leaders.sites[edge.Site] = true
		}
		return Follow
	})
	return leaders
}

// Has reports whether a function is in the set.
func (l *Leaders) Has(fn *resolve.Func) bool {
	_, has := l.vertices[Vertex{Func: fn}]
	return has
}

// HasSite reports whether a call, an emission or an assignment runs a function of the set.
func (l *Leaders) HasSite(site parser.Node) bool { return l.sites[site] }

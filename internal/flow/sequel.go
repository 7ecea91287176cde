package flow

import (
	"slices"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Sequel walks what runs next: the rest of a function, all that it surely runs on the way, and then its callers.
// It enters each function once, so make a new one for each question.
type Sequel struct {
	Graph *CallGraph
	// Visit gets each call and assignment, and each read that runs a getter.
	// Follow goes into what that runs, Skip goes on without it, and Stop does not go past it.
	Visit func(fn *resolve.Func, site parser.Node, route Route) Verdict

	// Ends reports whether the walk stops at a step; if nil, it stops at any await.
	// It is not asked about the await of a function that the walk went through.
	Ends func(*resolve.Func, *Step) bool
	// Through, if not nil, picks the places to visit.
	Through func(fn *resolve.Func, site parser.Node) bool
	// Harmless, if not nil, leaves out a place that hangs on any other test than these, and those that the walk started under.
	Harmless func(*resolve.Func, *Test) bool
	// Returns, if not nil, picks the callers in which the walk goes on.
	Returns func(*Edge) bool
	// SetsOff, if not nil, adds what the engine runs later because of a call. Deferred edges are then followed too.
	SetsOff func(*resolve.Call) []*resolve.Func

	entered map[Vertex]ending
	resumed map[parser.Node]bool
}

// Route is how a [Sequel] got to a place: out of some functions, and then into others.
type Route struct{ Left, Entered []*Edge }

// ending says how the walk of a function ends: at its exit, at an await, or both.
type ending struct{ exits, suspends bool }

// From walks on from a place. The route, which may be empty, says how control got there, and so where it returns to.
func (s *Sequel) From(fn *resolve.Func, site parser.Node, route Route) {
	graph := s.Graph.Graph(fn)
	end := s.walk(graph, graph.At(site), graph.Tests(site), route)
	if end == (ending{}) {
		return
	}
	for i, edge := range slices.Backward(route.Entered) {
		if edge.FromCode() {
			s.resume(edge, end, Route{route.Left, route.Entered[:i]})
			return
		}
	}
	for _, edge := range s.Graph.CallSites(fn) {
		if s.Returns == nil || s.Returns(edge) {
			s.resume(edge, end, Route{Left: append(slices.Clip(route.Left), edge)})
		}
	}
}

// resume goes on in a caller, which waits for a suspended callee only if it says `await`.
func (s *Sequel) resume(edge *Edge, end ending, route Route) {
	site := edge.Site
	if await, awaited := edge.From.Parent(site).(*parser.Await); awaited {
		if site = await; !end.exits {
			return
		}
	}
	if s.resumed == nil {
		s.resumed = map[parser.Node]bool{}
	}
	if !s.resumed[site] {
		s.resumed[site] = true
		s.From(edge.From, site, route)
	}
}

// Enter walks a function from its start, and none of its callers. by, if not nil, is the call that runs it.
func (s *Sequel) Enter(fn *resolve.Func, by *resolve.Call) {
	var route Route
	if by != nil {
		route.Entered = []*Edge{callEdge(by, true, false).to(fn)}
	}
	s.enter(Vertex{Func: fn}, route)
}

func (s *Sequel) enter(vertex Vertex, route Route) ending {
	if end, seen := s.entered[vertex]; seen {
		return end
	}
	if s.entered == nil {
		s.entered = map[Vertex]ending{}
	}
	// A recursive call adds nothing, and an emission returns whatever its handlers do.
	s.entered[vertex] = ending{exits: true}
	if vertex.Hub != nil {
		for _, edge := range s.Graph.Out(vertex) {
			s.follow(edge, route)
		}
	} else if !IsTestOrEditorCode(vertex.Func) {
		graph := s.Graph.Graph(vertex.Func)
		s.entered[vertex] = s.walk(graph, graph.Entry, nil, route)
	}
	return s.entered[vertex]
}

func (s *Sequel) follow(edge *Edge, route Route) ending {
	later := edge.Traits()&Later != 0
	if later && s.SetsOff == nil {
		return ending{exits: true}
	}
	end := s.enter(edge.To, Route{route.Left, append(slices.Clip(route.Entered), edge)})
	end.exits = end.exits || later
	return end
}

func (s *Sequel) walk(graph *Graph, start *Step, given []*Test, route Route) (end ending) {
	fn, edges := graph.Func, map[*Step][]*Edge{}
	for _, edge := range s.Graph.Out(Vertex{Func: fn}) {
		step := graph.At(edge.Site)
		edges[step] = append(edges[step], edge)
	}
	returned := map[parser.Node]bool{}
	graph.After(start, func(step *Step) bool {
		await, awaits := step.Node.(*parser.Await)
		if step.Index <= start.Index {
			return false
		}
		stops := awaits
		if s.Ends != nil {
			stops = s.Ends(fn, step)
		}
		if stops && (!awaits || !returned[await.X]) {
			end.suspends = end.suspends || awaits
			return false
		}
		end.exits = end.exits || step == graph.Exit
		_, assigns := step.Node.(*parser.Assign)
		call := graph.Call(step)
		if acts := assigns || call != nil || len(edges[step]) > 0; !acts || !s.bound(graph, step.Node, given) {
			return true
		}
		if verdict := s.Visit(fn, step.Node, route); verdict != Follow {
			return verdict == Skip
		}
		goesOn := true
		for _, edge := range slices.Concat(edges[step], s.setOffBy(call)) {
			inner := s.follow(edge, route)
			returned[edge.Site] = inner.exits && edge.Kind == Called
			goesOn = goesOn && inner != (ending{})
		}
		return goesOn
	})
	return end
}

func (s *Sequel) setOffBy(call *resolve.Call) (edges []*Edge) {
	if call == nil || s.SetsOff == nil {
		return nil
	}
	for _, fn := range s.SetsOff(call) {
		edges = append(edges, &Edge{Kind: Deferred, To: Vertex{Func: fn}, From: call.Func, Site: call.Syntax, At: call.At(), Sure: true})
	}
	return edges
}

func (s *Sequel) bound(graph *Graph, site parser.Node, given []*Test) bool {
	if s.Through != nil && !s.Through(graph.Func, site) {
		return false
	}
	return s.Harmless == nil || !slices.ContainsFunc(graph.Tests(site), func(test *Test) bool {
		return !slices.Contains(given, test) && !s.Harmless(graph.Func, test)
	})
}

// Evidence returns the calls along the route.
func (r Route) Evidence() (evidence []*Evidence) {
	for _, edge := range slices.Concat(r.Left, r.Entered) {
		if edge.FromCode() {
			evidence = append(evidence, &Evidence{At: edge.At, Says: "it goes on through this call"})
		}
	}
	return evidence
}

// AtStart rewrites an expression of the function that the walk started in as the route's outermost function spells it.
func (r Route) AtStart(expr resolve.Expr) resolve.Expr { return passedDown(expr, r.Left) }

// AtEnd does the same for an expression of the function that the route ends in.
func (r Route) AtEnd(expr resolve.Expr) resolve.Expr {
	outward := slices.Clone(r.Entered)
	slices.Reverse(outward)
	return passedDown(expr, outward)
}

// passedDown replaces a parameter with its argument, from the innermost call outwards.
func passedDown(expr resolve.Expr, outward []*Edge) resolve.Expr {
	expr = Source(expr.Func, expr.Syntax)
	for _, edge := range outward {
		if !edge.FromCode() {
			continue
		}
		index := slices.Index(expr.Func.Params, expr.Func.LocalIn(expr.Syntax))
		if index < 0 || edge.To.Func != nil && edge.To.Func != expr.Func {
			break
		}
		argument, known := ArgumentFor(edge, index)
		if !known {
			break
		}
		expr = Source(argument.Func, argument.Syntax)
	}
	return expr
}

package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// sequel walks the calls that are bound to follow a place. Unlike [flow.Flow.Following], it
// leaves out those that hang on a condition which may have to do with the place.
type sequel struct {
	game *Game
	// peers are those that run the place.
	peers Peers
	// harmless accepts a test that a call may hang on, besides those of the peer's role.
	harmless func(*resolve.Func, *flow.Test) bool
	// ends reports whether the walk stops at a step. It is not asked about the await of a function that the walk went through.
	ends func(*resolve.Func, *flow.Step) bool
	// leaves reports whether the walk goes on in a function's callers.
	leaves func(*resolve.Func) bool
	// visit gets each call, and the calls by which the walk left and entered functions.
	visit func(call *resolve.Call, route []*resolve.Call)

	entered map[*resolve.Func]outcome
}

// outcome says how the walk of a function ends: at its exit, at an await, or both.
type outcome struct{ exits, suspends bool }

const maxSequelDepth = 4

// from walks on from a place, and then in up to height levels of callers.
func (s *sequel) from(fn *resolve.Func, site parser.Node, route []*resolve.Call, height int) {
	graph := s.game.Flow.Graph(fn)
	end := s.walk(graph, graph.At(site), graph.Tests(site), route, maxSequelDepth)
	if height == 0 || end == (outcome{}) || !s.leaves(fn) {
		return
	}
	for _, caller := range s.game.Flow.Callers(fn) {
		if caller.Call == nil || Offstage(caller.From) || s.game.Passing(caller.From, caller.Site)&s.peers.AnyAuthority() == 0 {
			continue
		}
		resume := caller.Site
		if await, awaited := caller.From.Parent(resume).(*parser.Await); awaited {
			if resume = await; !end.exits {
				continue
			}
		}
		s.from(caller.From, resume, append(slices.Clip(route), caller.Call), height-1)
	}
}

func (s *sequel) walk(graph *flow.Graph, start *flow.Step, given []*flow.Test, route []*resolve.Call, depth int) (end outcome) {
	fn, through := graph.Func, map[parser.Node]bool{}
	graph.After(start, func(step *flow.Step) bool {
		await, awaits := step.Node.(*parser.Await)
		if step.Index <= start.Index {
			return false
		}
		if (!awaits || !through[await.X]) && s.ends(fn, step) {
			end.suspends = end.suspends || awaits
			return false
		}
		end.exits = end.exits || step == graph.Exit
		if call := graph.Call(step); call != nil && s.bound(graph, call, given) {
			s.visit(call, route)
			for _, callee := range s.game.Flow.Runs(call) {
				through[call.Syntax] = s.enter(callee, call, route, depth-1).exits && flow.EmissionAt(call) == nil
			}
		}
		return true
	})
	return end
}

func (s *sequel) enter(fn *resolve.Func, by *resolve.Call, route []*resolve.Call, depth int) outcome {
	if _, seen := s.entered[fn]; !seen && depth > 0 && !Offstage(fn) {
		if s.entered == nil {
			s.entered = map[*resolve.Func]outcome{}
		}
		s.entered[fn] = outcome{}
		graph := s.game.Flow.Graph(fn)
		s.entered[fn] = s.walk(graph, graph.Entry, nil, append(slices.Clip(route), by), depth)
	}
	return s.entered[fn]
}

func (s *sequel) bound(graph *flow.Graph, call *resolve.Call, given []*flow.Test) bool {
	fn := graph.Func
	return s.game.Passing(fn, call.Syntax)&s.peers.AnyAuthority() != 0 && !slices.ContainsFunc(graph.Tests(call.Syntax), func(test *flow.Test) bool {
		return !slices.Contains(given, test) && !s.game.testsServer(fn, test) && !s.harmless(fn, test)
	})
}

// testsServer reports whether a test tells the server from clients, and nothing else.
func (g *Game) testsServer(fn *resolve.Func, test *flow.Test) bool {
	sides := g.split(fn, test.Cond)
	return test.Case == nil && sides.yes.AnyAuthority()&sides.no.AnyAuthority() == 0
}

// leadsTo reports whether a function matches, or one that it surely can run.
func (g *Game) leadsTo(fn *resolve.Func, matches func(*resolve.Func) bool) bool {
	seen := map[*resolve.Func]bool{fn: true}
	for queue := []*resolve.Func{fn}; len(queue) > 0; queue = queue[1:] {
		if matches(queue[0]) {
			return true
		}
		for _, call := range queue[0].Calls {
			for _, callee := range g.Flow.Runs(call) {
				if !seen[callee] {
					seen[callee], queue = true, append(queue, callee)
				}
			}
		}
	}
	return false
}

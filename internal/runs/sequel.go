package runs

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// Sequel walks the calls that are bound to follow a place. Unlike [flow.Flow.Following], it
// leaves out those that hang on a condition which may have to do with the place.
type Sequel struct {
	Game *Game
	// peers are those that run the place.
	Peers role.Set
	// harmless accepts a test that a call may hang on, besides those of the peer's role.
	Harmless func(*resolve.Func, *flow.Test) bool
	// ends reports whether the walk stops at a step. It is not asked about the await of a function that the walk went through.
	Ends func(*resolve.Func, *flow.Step) bool
	// leaves reports whether the walk goes on in a function's callers.
	Leaves func(*resolve.Func) bool
	// visit gets each call, and the calls by which the walk left and entered functions.
	Visit func(call *resolve.Call, route []*resolve.Call)

	entered map[*resolve.Func]outcome
}

// outcome says how the walk of a function ends: at its exit, at an await, or both.
type outcome struct{ exits, suspends bool }

const MaxSequelDepth = 4

// From walks on from a place, and then in up to height levels of callers.
func (s *Sequel) From(fn *resolve.Func, site parser.Node, route []*resolve.Call, height int) {
	graph := s.Game.Flow.Graph(fn)
	end := s.walk(graph, graph.At(site), graph.Tests(site), route, MaxSequelDepth)
	if height == 0 || end == (outcome{}) || !s.Leaves(fn) {
		return
	}
	for _, caller := range s.Game.CallGraph.CallSites(fn) {
		if caller.Call == nil || flow.IsTestOrEditorCode(caller.From) || s.Game.Passing(caller.From, caller.Site)&s.Peers.Roles() == 0 {
			continue
		}
		resume := caller.Site
		if await, awaited := caller.From.Parent(resume).(*parser.Await); awaited {
			if resume = await; !end.exits {
				continue
			}
		}
		s.From(caller.From, resume, append(slices.Clip(route), caller.Call), height-1)
	}
}

func (s *Sequel) walk(graph *flow.Graph, start *flow.Step, given []*flow.Test, route []*resolve.Call, depth int) (end outcome) {
	fn, through := graph.Func, map[parser.Node]bool{}
	graph.After(start, func(step *flow.Step) bool {
		await, awaits := step.Node.(*parser.Await)
		if step.Index <= start.Index {
			return false
		}
		if (!awaits || !through[await.X]) && s.Ends(fn, step) {
			end.suspends = end.suspends || awaits
			return false
		}
		end.exits = end.exits || step == graph.Exit
		if call := graph.Call(step); call != nil && s.bound(graph, call, given) {
			s.Visit(call, route)
			for _, callee := range s.Game.Flow.Runs(call) {
				through[call.Syntax] = s.Enter(callee, call, route, depth-1).exits && flow.EmissionAt(call) == nil
			}
		}
		return true
	})
	return end
}

func (s *Sequel) Enter(fn *resolve.Func, by *resolve.Call, route []*resolve.Call, depth int) outcome {
	if _, seen := s.entered[fn]; !seen && depth > 0 && !flow.IsTestOrEditorCode(fn) {
		if s.entered == nil {
			s.entered = map[*resolve.Func]outcome{}
		}
		s.entered[fn] = outcome{}
		graph := s.Game.Flow.Graph(fn)
		s.entered[fn] = s.walk(graph, graph.Entry, nil, append(slices.Clip(route), by), depth)
	}
	return s.entered[fn]
}

func (s *Sequel) bound(graph *flow.Graph, call *resolve.Call, given []*flow.Test) bool {
	fn := graph.Func
	return s.Game.Passing(fn, call.Syntax)&s.Peers.Roles() != 0 && !slices.ContainsFunc(graph.Tests(call.Syntax), func(test *flow.Test) bool {
		return !slices.Contains(given, test) && !s.Game.TestsServer(fn, test) && !s.Harmless(fn, test)
	})
}

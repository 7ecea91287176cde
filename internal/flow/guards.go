package flow

import (
	"slices"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Guard is a list of the outcomes that lead to a place while their opposites do not, nearest first. The empty list is nil.
// Places share the ends of their lists, so that n early returns in a row take n links and not n².
type Guard struct {
	*Test
	Outer *Guard
}

// Guard returns the tests that decide whether a node runs.
func (g *Graph) Guard(node parser.Node) *Guard {
	if !g.branches {
		return nil
	}
	return g.guardOf(g.At(node))
}

// Tests is [Graph.Guard] as a slice. To put one question to the tests of many places, use [Flow.Guarded].
func (g *Graph) Tests(node parser.Node) []*Test {
	var tests []*Test
	for guard := g.Guard(node); guard != nil; guard = guard.Outer {
		tests = append(tests, guard.Test)
	}
	return tests
}

// Guarded returns a function that reports whether one of the tests that decide if a place runs matches.
// It judges each link of a [Guard] once, and is safe for concurrent use.
func (f *Flow) Guarded(matches func(*resolve.Func, *Test) bool) func(*resolve.Func, parser.Node) bool {
	var known lazy.Map[*Guard, bool]
	var anyIn func(*resolve.Func, *Guard) bool
	anyIn = func(fn *resolve.Func, guard *Guard) bool {
		return guard != nil && known.Get(guard, func() bool { return matches(fn, guard.Test) || anyIn(fn, guard.Outer) })
	}
	return func(fn *resolve.Func, site parser.Node) bool { return anyIn(fn, f.Graph(fn).Guard(site)) }
}

// Unguarded is the opposite of [Flow.Guarded], as [Search.Through] wants it.
func (f *Flow) Unguarded(matches func(*resolve.Func, *Test) bool) func(*resolve.Func, parser.Node) bool {
	guarded := f.Guarded(matches)
	return func(fn *resolve.Func, site parser.Node) bool { return !guarded(fn, site) }
}

func (g *Graph) guardOf(target *Step) *Guard {
	return target.guard.Get(func() *Guard {
		passed, gate := g.testsAfterGate(target)
		var guard *Guard
		if gate != nil {
			guard = g.guardPast(gate)
		}
		for i, step := range passed {
			// The two outcomes of a test are neighbours.
			if i > 0 && step.Test.opposes(passed[i-1].Test) || i+1 < len(passed) && step.Test.opposes(passed[i+1].Test) {
				continue
			}
			guard = &Guard{step.Test, guard}
		}
		return guard
	})
}

// guardPast returns the guard of what follows a step.
func (g *Graph) guardPast(step *Step) *Guard {
	if step.Test == nil {
		return g.guardOf(step)
	}
	return step.Test.past.Get(func() *Guard { return &Guard{step.Test, g.guardOf(step)} })
}

func (t *Test) opposes(other *Test) bool { return t.Cond == other.Cond && t.Case == other.Case }

// testsAfterGate goes back from a step to a gate: a step outside any loop, which every way to it passes.
// It returns the tests in between, in source order. The gate is nil at the entry, and in dead code.
func (g *Graph) testsAfterGate(target *Step) (passed []*Step, gate *Step) {
	if before := target.decisivePrev(); len(before) == 1 && before[0].Loop == nil && !isLoop(before[0].Node) {
		return nil, before[0]
	}
	// waiting is in source order. Taking the last first leaves a gate as the only one.
	waiting, seen := []*Step{target}, map[*Step]bool{target: true}
	for len(waiting) > 0 {
		step := waiting[len(waiting)-1]
		if waiting = waiting[:len(waiting)-1]; step != target {
			if len(waiting) == 0 && step.Loop == nil && !isLoop(step.Node) {
				gate = step
				break
			}
			if step.Test != nil {
				passed = append(passed, step)
			}
		}
		for _, before := range step.decisivePrev() {
			// Later steps lead here only on a loop's next pass.
			if before.Index < target.Index && !seen[before] {
				position, _ := slices.BinarySearchFunc(waiting, before, bySourceOrder)
				waiting, seen[before] = slices.Insert(waiting, position, before), true
			}
		}
	}
	slices.SortFunc(passed, bySourceOrder)
	return passed, gate
}

func bySourceOrder(a, b *Step) int { return a.Index - b.Index }

// decisivePrev is Prev, less the statements whose tests all lead here either way.
func (s *Step) decisivePrev() []*Step {
	if s.bypass != nil {
		return s.bypass
	}
	return s.Prev
}

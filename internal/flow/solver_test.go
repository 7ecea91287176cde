package flow

import "testing"

// reachedFrom solves for the set of vertices, as bits, from which each can be reached.
func reachedFrom(before map[int][]int) *Solver[int, int] {
	return NewSolver(func(vertex int, get func(int) int) int {
		found := 1 << (vertex % 62)
		for _, other := range before[vertex] {
			found |= get(other)
		}
		return found
	}, func(a, b int) int { return a | b })
}

func TestCyclesSettleWhereverTheyAreEntered(t *testing.T) {
	before := map[int][]int{0: {1, 4}, 1: {2}, 2: {0, 3}, 3: {2}, 5: {3}}
	want := []int{0b11111, 0b11111, 0b11111, 0b11111, 0b10000, 0b111111}
	for first := range want {
		solver := reachedFrom(before)
		solver.Get(first)
		for vertex, wanted := range want {
			if got := solver.Get(vertex); got != wanted {
				t.Errorf("asking for %d first gives %d the set %b, want %b", first, vertex, got, wanted)
			}
		}
	}
}

func TestLongChainsAreFollowedToTheirEnd(t *testing.T) {
	const length = 10 * maxNesting
	solver := NewBoolSolver(func(link int, get func(int) bool) bool { return link == length || get(link+1) })
	if !solver.Get(0) {
		t.Error("the answer did not get to the start")
	}
}

func TestPanicLeavesNoHalfAnswer(t *testing.T) {
	fails := true
	solver := NewBoolSolver(func(link int, get func(int) bool) bool {
		if link == 2 && fails {
			panic("fault")
		}
		return link == 2 || get(link+1)
	})
	func() {
		defer func() { _ = recover() }()
		solver.Get(0)
	}()
	if fails = false; !solver.Get(1) {
		t.Error("the answer from before the panic was kept")
	}
}

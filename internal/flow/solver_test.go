package flow_test

import (
	"testing"

	"gdnetlint/internal/flow"
)

func TestSolverSettlesACycleFromAnyStart(t *testing.T) {
	callers := map[int][]int{0: {1}, 1: {2}, 2: {0, 3}, 3: nil}
	for start := range callers {
		var solver *flow.Solver[int, int]
		solver = flow.NewSolver(func(key int) int {
			bits := 1 << key
			for _, caller := range callers[key] {
				bits |= solver.Get(caller)
			}
			return bits
		})
		solver.Get(start)
		for key, want := range []int{0b1111, 0b1111, 0b1111, 0b1000} {
			if got := solver.Get(key); got != want {
				t.Errorf("starting at %d, %d has %b, want %b", start, key, got, want)
			}
		}
	}
}

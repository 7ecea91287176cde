package flow

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// firstShortestWay is a plain breadth-first search.
func firstShortestWay(next [][]int, goals []bool, start int) []int {
	seen := map[int]bool{start: true}
	for ways := [][]int{{start}}; len(ways) > 0; ways = ways[1:] {
		last := ways[0][len(ways[0])-1]
		if goals[last] {
			return ways[0]
		}
		for _, to := range next[last] {
			if !seen[to] {
				seen[to], ways = true, append(ways, append(slices.Clone(ways[0]), to))
			}
		}
	}
	return nil
}

func TestNearestAgreesWithASearchFromEachVertex(t *testing.T) {
	const size = 40
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		next, goals := make([][]int, size), make([]bool, size)
		for from := range size {
			goals[from] = random.IntN(12) == 0
			for range random.IntN(4) {
				next[from] = append(next[from], random.IntN(size))
			}
		}
		visits := make([]int, size)
		nearest := NewNearest(func(from int) []int { visits[from]++; return next[from] }, func(at int) bool { return goals[at] })
		for _, start := range random.Perm(size) {
			if got, want := nearest.From(start), firstShortestWay(next, goals, start); !slices.Equal(got, want) {
				t.Fatalf("from %d: got %v, want %v\nedges %v\ngoals %v", start, got, want, next, goals)
			}
		}
		if most := slices.Max(visits); most > 1 {
			t.Fatalf("a vertex was visited %d times", most)
		}
	}
}

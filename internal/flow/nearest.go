package flow

// Nearest finds a shortest way to a goal from any vertex of a graph. Its answers share their work, and it is safe for concurrent use.
type Nearest[K comparable] struct {
	next   func(K) []K
	solver *Solver[K, heading]
}

// heading is how far a goal is, counting the vertex itself, and by which successor. The zero heading leads to none.
type heading struct{ distance, successor int }

func nearer(a, b heading) heading {
	if b.distance != 0 && (a.distance == 0 || b.distance < a.distance || b.distance == a.distance && b.successor < a.successor) {
		return b
	}
	return a
}

// NewNearest returns a search of the graph that next describes. next should keep its answers.
func NewNearest[K comparable](next func(K) []K, isGoal func(K) bool) *Nearest[K] {
	return &Nearest[K]{next, NewSolver(func(from K, get func(K) heading) (best heading) {
		if isGoal(from) {
			return heading{distance: 1}
		}
		for i, to := range next(from) {
			if onward := get(to); onward.distance != 0 {
				best = nearer(best, heading{onward.distance + 1, i})
			}
		}
		return best
	}, nearer)}
}

// From returns the vertices from one to the nearest goal, or nil. Of equally short ways it takes the first.
func (n *Nearest[K]) From(start K) []K {
	toGoal := n.solver.Get(start)
	if toGoal.distance == 0 {
		return nil
	}
	way := []K{start}
	for toGoal.distance > 1 {
		start = n.next(start)[toGoal.successor]
		way, toGoal = append(way, start), n.solver.Get(start)
	}
	return way
}

package flow

import (
	"slices"
	"sync"
)

// Nearest finds a shortest way to a goal from any vertex of a graph. It is safe for concurrent use.
// It visits each vertex and edge once, for all its answers together. A [Solver] would revise the distances on a cycle many times over.
type Nearest[K comparable] struct {
	next   func(K) []K
	isGoal func(K) bool

	lock     sync.Mutex
	stations map[K]*station[K]
}

// station is a vertex that a search has come to.
type station[K comparable] struct {
	key K
	// next is empty for a goal.
	next []*station[K]
	// distance counts the vertices on the way to a goal, this one too. It is 0 if there is no way.
	distance int
	// prev holds the predecessors until the distance is settled.
	prev    []*station[K]
	settled bool
}

// NewNearest returns a search of the graph that next describes. It calls each function at most once for a vertex.
func NewNearest[K comparable](next func(K) []K, isGoal func(K) bool) *Nearest[K] {
	return &Nearest[K]{next: next, isGoal: isGoal, stations: map[K]*station[K]{}}
}

// From returns the vertices from one to the nearest goal, or nil. Of equally short ways it takes the first.
func (n *Nearest[K]) From(start K) []K {
	at := n.settle(start)
	if at.distance == 0 {
		return nil
	}
	way := append(make([]K, 0, at.distance), start)
	for at.distance > 1 {
		at = at.next[slices.IndexFunc(at.next, func(to *station[K]) bool { return to.distance == at.distance-1 })]
		way = append(way, at.key)
	}
	return way
}

// settle works out the distances of a vertex and of all that it leads to.
func (n *Nearest[K]) settle(start K) *station[K] {
	n.lock.Lock()
	defer n.lock.Unlock()
	if known := n.stations[start]; known != nil {
		return known
	}
	var fresh []*station[K]
	defer func() {
		// Forget what a panic left half worked out.
		for _, at := range fresh {
			if !at.settled {
				delete(n.stations, at.key)
			}
		}
	}()
	arrive := func(key K) *station[K] {
		at := n.stations[key]
		if at == nil {
			at = &station[K]{key: key}
			n.stations[key], fresh = at, append(fresh, at)
		}
		return at
	}
	arrive(start)
	for explored := 0; explored < len(fresh); {
		n.explore(fresh[explored], arrive)
		explored++
	}
	spreadDistances(fresh)
	return fresh[0]
}

// explore links a station to its successors, and gives it the distance that the settled ones offer.
func (n *Nearest[K]) explore(from *station[K], arrive func(K) *station[K]) {
	if n.isGoal(from.key) {
		from.distance = 1
		return
	}
	keys := n.next(from.key)
	from.next = make([]*station[K], len(keys))
	for i, key := range keys {
		to := arrive(key)
		if from.next[i] = to; to.settled {
			from.improveBy(to)
		} else {
			to.prev = append(to.prev, from)
		}
	}
}

// improveBy takes the way through a successor if that is shorter, and reports whether it is.
func (s *station[K]) improveBy(to *station[K]) bool {
	shorter := to.distance != 0 && (s.distance == 0 || to.distance+1 < s.distance)
	if shorter {
		s.distance = to.distance + 1
	}
	return shorter
}

// spreadDistances settles stations by a breadth-first search backwards. Each that has a distance already joins it at that depth.
func spreadDistances[K comparable](stations []*station[K]) {
	type entry struct {
		at       *station[K]
		distance int
	}
	var seeds, queue []entry
	for _, at := range stations {
		if at.distance != 0 {
			seeds = append(seeds, entry{at, at.distance})
		}
	}
	slices.SortFunc(seeds, func(a, b entry) int { return a.distance - b.distance })
	for len(seeds)+len(queue) > 0 {
		var to *station[K]
		if len(queue) == 0 || len(seeds) > 0 && seeds[0].distance < queue[0].distance {
			to, seeds = seeds[0].at, seeds[1:]
		} else {
			to, queue = queue[0].at, queue[1:]
		}
		for _, from := range to.prev {
			if from.improveBy(to) {
				queue = append(queue, entry{from, from.distance})
			}
		}
		to.prev = nil
	}
	for _, at := range stations {
		at.settled, at.prev = true, nil
	}
}

package flow

import (
	"slices"
	"sync"
)

// Solver finds the least fixed point of answers that depend on each other, as they do through recursion.
// It works out only what a question depends on. It is safe for concurrent use.
//
// Every answer starts as the zero value. If compute never shrinks an answer when those that it reads grow,
// the result does not depend on the order of the questions.
type Solver[K, V comparable] struct {
	compute func(key K, get func(K) V) V
	join    func(a, b V) V
	get     func(K) V

	lock  sync.Mutex
	cells map[K]*cell[K, V]
	spare []cell[K, V]
	// The rest is the state of the question in hand.
	unsettled, worklist []*cell[K, V]
	reader              *cell[K, V]
	depth               int
}

type cell[K, V comparable] struct {
	key             K
	value           V
	readers         []*cell[K, V]
	queued, settled bool
	// firstReader spares most cells an allocation for readers.
	firstReader [1]*cell[K, V]
}

// maxNesting is how deep answers are worked out on the stack. Deeper ones wait in the worklist.
const maxNesting = 500

// NewSolver returns a solver. compute reads other answers through get, never through [Solver.Get].
// join gives the least answer that covers two.
func NewSolver[K, V comparable](compute func(key K, get func(K) V) V, join func(a, b V) V) *Solver[K, V] {
	s := &Solver[K, V]{compute: compute, join: join, cells: map[K]*cell[K, V]{}}
	s.get = s.read
	return s
}

// NewBoolSolver returns a solver of a yes-or-no question. A cycle by itself says no.
func NewBoolSolver[K comparable](compute func(key K, get func(K) bool) bool) *Solver[K, bool] {
	return NewSolver(compute, func(a, b bool) bool { return a || b })
}

// Get returns the answer for a key.
func (s *Solver[K, V]) Get(key K) V {
	s.lock.Lock()
	defer s.lock.Unlock()
	if known := s.cells[key]; known != nil {
		return known.value
	}
	defer s.dropUnsettled()
	s.read(key)
	for ; len(s.worklist) > 0; s.worklist = s.worklist[1:] {
		s.worklist[0].queued = false
		s.update(s.worklist[0])
	}
	for _, c := range s.unsettled {
		c.settled, c.readers = true, nil
	}
	s.unsettled = s.unsettled[:0]
	return s.cells[key].value
}

// dropUnsettled forgets what a panic left half worked out.
func (s *Solver[K, V]) dropUnsettled() {
	for _, c := range s.unsettled {
		delete(s.cells, c.key)
	}
	s.unsettled, s.worklist, s.reader, s.depth = s.unsettled[:0], nil, nil, 0
}

func (s *Solver[K, V]) read(key K) V {
	c := s.cells[key]
	if c == nil {
		c = s.newCell(key)
		s.cells[key], s.unsettled = c, append(s.unsettled, c)
		if s.depth < maxNesting {
			s.update(c)
		} else {
			s.enqueue(c)
		}
	}
	if !c.settled && s.reader != nil {
		c.readers = append(c.readers, s.reader)
	}
	return c.value
}

func (s *Solver[K, V]) newCell(key K) *cell[K, V] {
	if len(s.spare) == 0 {
		s.spare = make([]cell[K, V], 1+min(len(s.cells)/4, 1024))
	}
	c := &s.spare[0]
	c.key, c.readers, s.spare = key, c.firstReader[:0], s.spare[1:]
	return c
}

func (s *Solver[K, V]) update(c *cell[K, V]) {
	outer := s.reader
	s.reader = c
	s.depth++
	value := s.join(c.value, s.compute(c.key, s.get))
	s.depth--
	s.reader = outer
	if value != c.value {
		for _, reader := range slices.Backward(c.readers) {
			s.enqueue(reader)
		}
		c.value, c.readers = value, c.readers[:0]
	}
}

func (s *Solver[K, V]) enqueue(c *cell[K, V]) {
	if !c.queued {
		c.queued, s.worklist = true, append(s.worklist, c)
	}
}

package flow

// Solver answers a question whose answers depend on each other, as they do
// through recursion. A cycle starts from the zero value and is gone over until
// nothing changes, so compute must only ever grow its answer.
type Solver[K, V comparable] struct {
	compute func(K) V
	states  map[K]*solverState[V]
	// touched holds the states of the question in hand, which are not final yet.
	touched         []*solverState[V]
	pass            int
	solving         bool
	cyclic, changed bool
}

type solverState[V any] struct {
	value         V
	pass          int
	active, final bool
}

// maxPasses ends the search should a question not settle.
const maxPasses = 16

// NewSolver returns a solver. compute may call [Solver.Get] for the answers that it depends on.
func NewSolver[K, V comparable](compute func(K) V) *Solver[K, V] {
	return &Solver[K, V]{compute: compute, states: map[K]*solverState[V]{}}
}

// Get returns the answer for a key.
func (s *Solver[K, V]) Get(key K) V {
	if s.solving {
		return s.visit(key)
	}
	s.solving = true
	defer func() { s.solving, s.touched = false, s.touched[:0] }()
	for range maxPasses {
		s.pass++
		s.cyclic, s.changed = false, false
		if s.visit(key); !s.cyclic || !s.changed {
			break
		}
	}
	for _, state := range s.touched {
		state.final = true
	}
	return s.states[key].value
}

func (s *Solver[K, V]) visit(key K) V {
	state := s.states[key]
	if state == nil {
		state = &solverState[V]{}
		s.states[key] = state
		s.touched = append(s.touched, state)
	}
	if state.final || state.pass == s.pass {
		s.cyclic = s.cyclic || state.active
		return state.value
	}
	state.pass, state.active = s.pass, true
	value := s.compute(key)
	s.changed = s.changed || value != state.value
	state.value, state.active = value, false
	return value
}

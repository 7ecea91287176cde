package resolve

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// Values can depend on each other:
//
//	var target = pick()
//	func pick(): return target
//
// The value of a variable or a result is what it evaluates to when it is asked for first, with whatever is still being
// worked out standing for its declared type. Answers are shared between questions only where that changes none of
// them, so the order of the questions does not matter, and goroutines need not wait for each other.

// Safety nets, far above what real projects need. A value that falls into one is only its declared type.
const (
	// maxEvalDepth bounds the nested steps of one question, which the stack must hold.
	maxEvalDepth = 16_000
	// maxCycle bounds the variables and results in a cycle, since a question about each of them goes round it once.
	maxCycle = 256
)

// cell is where the answer about one expression, variable, result or call is shared.
type cell struct {
	answer atomic.Pointer[answer]
	// cyclic is set once the cell is a member of any [cycleSet].
	cyclic atomic.Bool
}

// answer is a value, or the callees of a call.
type answer struct {
	value *Value
	funcs []*Func
	sure  bool
	// cycles holds those that were met on the way to the answer, usually none.
	// From inside one of them the answer can be another, so it is not used there.
	cycles *cycleSet
}

// cycleSet is the cells of one cycle, and of the sets that it is built on. It is never changed once made.
type cycleSet struct {
	members []*cell
	parts   [2]*cycleSet
}

func (s *cycleSet) union(other *cycleSet) *cycleSet {
	switch {
	case s == nil:
		return other
	case other == nil, other == s:
		return s
	}
	return &cycleSet{parts: [2]*cycleSet{s, other}}
}

// evaluator is the private state of one question. It finds cycles as Tarjan's algorithm does.
type evaluator struct {
	// open holds what is being worked out, and the provisional answers: those that rest on something before them in the list.
	open      []openCell
	positions map[*cell]int
	depth     int
	// uses is what the step in hand has rested on so far.
	uses uses
}

type openCell struct {
	cell   *cell
	answer answer
	// standIn is what a variable or a result is while it is being worked out. Other cells have none.
	standIn *Value
}

type uses struct {
	// lowest is the first position in [evaluator.open] that was used.
	lowest int
	cycles *cycleSet
}

// Values of [uses.lowest] that are no position.
const (
	nothingOpen = math.MaxInt
	tooDeep     = -1
)

var evaluators = sync.Pool{New: func() any { return &evaluator{positions: map[*cell]int{}} }}

// ask starts a question. Code that has an evaluator must go on with that one, or it could ask in circles.
func ask[T any](question func(*evaluator) T) T {
	e := evaluators.Get().(*evaluator)
	result := question(e)
	e.uses = uses{}
	evaluators.Put(e) // Not after a panic, which leaves cells open.
	return result
}

// recurring returns the value of something that can depend on itself.
func (e *evaluator) recurring(c *cell, declared func() Type, stored func(declared Type) *Value) *Value {
	if known, ok := e.recall(c); ok {
		return known.value
	}
	typ := declared()
	return e.workOut(c, ofType(typ), func() answer { return answer{value: stored(typ)} }).value
}

// recall returns the answer in a cell, if there is one that holds at this point of the question.
func (e *evaluator) recall(c *cell) (known answer, ok bool) {
	if position, open := e.positions[c]; open {
		e.uses.lowest = min(e.uses.lowest, position)
		return e.open[position].answer, true
	}
	shared := c.answer.Load()
	if shared == nil || e.inside(shared.cycles) {
		return answer{}, false
	}
	e.uses.cycles = e.uses.cycles.union(shared.cycles)
	return *shared, true
}

// inside reports whether any open cell is in the set.
func (e *evaluator) inside(cycles *cycleSet) bool {
	if cycles == nil || !slices.ContainsFunc(e.open, func(open openCell) bool { return open.cell.cyclic.Load() }) {
		return false
	}
	isOpen := func(c *cell) bool { _, open := e.positions[c]; return open }
	seen := map[*cycleSet]bool{nil: true}
	var search func(*cycleSet) bool
	search = func(set *cycleSet) bool {
		if seen[set] {
			return false
		}
		seen[set] = true
		return slices.ContainsFunc(set.members, isOpen) || search(set.parts[0]) || search(set.parts[1])
	}
	return search(cycles)
}

// workOut computes the answer for a cell, and shares it unless it is provisional.
// Without a standIn, a way back to the cell computes it again.
func (e *evaluator) workOut(c *cell, standIn *Value, compute func() answer) answer {
	if e.depth == maxEvalDepth {
		e.uses.lowest = tooDeep
		return answer{value: unknown}
	}
	outer, first := e.uses, len(e.open)
	if standIn != nil {
		e.push(openCell{c, answer{value: standIn}, standIn})
	}
	e.uses = uses{lowest: nothingOpen}
	e.depth++
	result := compute()
	e.depth--
	result.cycles = e.uses.cycles
	switch provisional := e.uses.lowest < first && e.depth > 0; {
	case !provisional:
		e.closeCycle(first, &result)
		result, e.uses.lowest = c.share(result), nothingOpen
	case standIn != nil:
		e.open[first].answer = result
	default:
		e.push(openCell{cell: c, answer: result})
	}
	e.uses = uses{min(outer.lowest, e.uses.lowest), outer.cycles.union(result.cycles)}
	return result
}

func (e *evaluator) push(open openCell) {
	e.positions[open.cell] = len(e.open)
	e.open = append(e.open, open)
}

// closeCycle drops the open cells from first on, and notes them in the result if they are a cycle.
func (e *evaluator) closeCycle(first int, result *answer) {
	members := e.open[first:]
	switch {
	case e.uses.lowest == nothingOpen:
	case e.uses.lowest == tooDeep, tooMany(members):
		for _, member := range members {
			if member.standIn != nil {
				member.cell.share(answer{value: member.standIn})
			}
		}
	default:
		cycle := &cycleSet{members: make([]*cell, len(members)), parts: [2]*cycleSet{result.cycles}}
		for i, member := range members {
			member.cell.cyclic.Store(true)
			cycle.members[i] = member.cell
		}
		result.cycles = cycle
	}
	for _, member := range members {
		delete(e.positions, member.cell)
	}
	clear(members)
	e.open = e.open[:first]
}

func tooMany(members []openCell) bool {
	count := 0
	for _, member := range members {
		if member.standIn != nil {
			count++
		}
	}
	return count > maxCycle
}

// share returns the cell's first answer, so that every goroutine goes on with the same pointers, which [join] compares.
func (c *cell) share(result answer) answer {
	c.answer.CompareAndSwap(nil, &result)
	return *c.answer.Load()
}

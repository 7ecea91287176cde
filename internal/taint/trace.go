package taint

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
)

// Search says how far values are followed.
type Search struct {
	Avoid Way
	// Stops, if not nil, judges each step: by the guards before it, say. The use that it is given has no way yet.
	Stops func(*Use) bool
}

// Start is where a traced value first is.
type Start struct{ holder }

// FromVar starts at a member, or at the first value of a parameter or a local.
func FromVar(v *resolve.Var) Start { return Start{holder{variable: v}} }

// FromExpr starts at an expression.
func FromExpr(expr resolve.Expr) Start { return Start{holder{expr: expr}} }

// FromCall starts at the result of a call.
func FromCall(call *resolve.Call) Start { return FromExpr(in(call.Func, call.Syntax)) }

// Trace answers where values go. Make one for each run of a rule: it keeps its answers, and is safe for concurrent use.
type Trace struct {
	game    *Game
	search  Search
	allowed lazy.Map[*junction, []*step]
	results *flow.Solver[*junction, result]
}

// result is what a function returns of an argument, if anything.
type result struct {
	returned bool
	shape
}

// Trace returns the flow that a search describes.
func (g *Game) Trace(search Search) *Trace {
	t := &Trace{game: g, search: search}
	t.results = flow.NewSolver(t.solveResult, plainer)
	return t
}

func (t *Trace) steps(from *junction) []*step {
	return t.allowed.Get(from, func() []*step {
		return lists.Filter(t.game.outflow(from), func(s *step) bool {
			return s.ways&t.search.Avoid == 0 && (s.Kind == relayed || t.search.Stops == nil || !t.search.Stops(&s.Use))
		})
	})
}

// plainer returns the result in which less has become of the value.
func plainer(a, b result) result {
	rank := func(r result) (changes int) {
		for _, changed := range []bool{!r.returned, !r.nesting.bare(), r.Numeric, r.Joined} {
			if changes *= 2; changed {
				changes++
			}
		}
		return changes
	}
	if rank(b) < rank(a) {
		return b
	}
	return a
}

func (t *Trace) solveResult(from *junction, get func(*junction) result) (best result) {
	fn := from.function()
	for _, s := range t.steps(from) {
		if s.Kind == Returned && s.Func == fn {
			best = plainer(best, result{true, s.shape})
		}
		for _, next := range t.onward(s, get) {
			if next.called && next.function() == fn && (s.returnsTo == nil || next.variable == nil) {
				best = plainer(best, get(next))
			}
		}
	}
	return best
}

// onward returns where a step leads. That includes a call's result, for the callees that return the argument.
func (t *Trace) onward(s *step, resultOf func(*junction) result) []*junction {
	if s.returnsTo == nil {
		return s.next
	}
	next := slices.Clip(s.next)
	for _, param := range s.next {
		back := resultOf(param)
		if back.returned && s.Call == nil {
			// `list.map(f)` makes a list of the results.
			back.nesting, back.returned = back.nesting.within(slot{kind: element})
		}
		if back.returned {
			next = append(next, t.game.resultOf(s, back.shape))
		}
	}
	return next
}

// Uses returns every use of the values, nearest first, each with its way from one of the starts.
// It takes time in proportion to what they reach, so give it all starts at once, or ask [Trace.Find].
func (t *Trace) Uses(starts ...Start) []*Use {
	var uses []*Use
	var queue []*junction
	cameBy := map[*junction]*Use{}
	arrive := func(at *junction, by *Use) {
		if _, seen := cameBy[at]; !seen {
			cameBy[at], queue = by, append(queue, at)
		}
	}
	for _, start := range starts {
		arrive(t.game.junction(state{holder: start.holder}), nil)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, s := range t.steps(from) {
			use := s.after(cameBy[from])
			if s.Kind < Held {
				uses = append(uses, use)
			}
			for _, next := range t.onward(s, t.results.Get) {
				arrive(next, use)
			}
		}
	}
	return uses
}

// Find returns a function that gives the nearest wanted use of a value, or nil. All its answers together take linear time.
// The use that wanted is given has no way yet.
func (t *Trace) Find(wanted func(*Use) bool) func(Start) *Use {
	ending := func(at *junction) *step {
		steps := t.steps(at)
		if i := slices.IndexFunc(steps, func(s *step) bool { return s.Kind < Held && wanted(&s.Use) }); i >= 0 {
			return steps[i]
		}
		return nil
	}
	nearest := flow.NewNearest(func(from *junction) (next []*junction) {
		for _, s := range t.steps(from) {
			next = append(next, t.onward(s, t.results.Get)...)
		}
		return next
	}, func(at *junction) bool { return ending(at) != nil })
	var endings lazy.Map[*junction, *step]
	return func(start Start) (use *Use) {
		way := nearest.From(t.game.junction(state{holder: start.holder}))
		if way == nil {
			return nil
		}
		for i, to := range way[1:] {
			use = t.between(way[i], to).after(use)
		}
		last := way[len(way)-1]
		return endings.Get(last, func() *step { return ending(last) }).after(use)
	}
}

// between returns the first step from one junction to the next.
func (t *Trace) between(from, to *junction) *step {
	steps := t.steps(from)
	return steps[slices.IndexFunc(steps, func(s *step) bool { return slices.Contains(t.onward(s, t.results.Get), to) })]
}

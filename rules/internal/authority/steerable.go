package authority

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
)

// steerable rules out the scripts through which a kind of peer's input does nothing, in whatever scene they are.
// A part that many scenes share is then judged once, and not in each.
type steerable struct {
	*pass
	peer  role.Set
	input *taint.Influence
	below *flow.Solver[flow.Vertex, bool]
	known lazy.Map[*resolve.Class, bool]
}

func (p *pass) steerableBy(peer role.Set) *steerable {
	s := &steerable{pass: p, peer: peer}
	// This lets through all that a [localInput] does, and more.
	s.input = p.Taint.Influence(taint.Cause{
		Is:    p.readsInput,
		Along: func(edge *flow.Edge) bool { return edge.Sure },
		Through: func(expr resolve.Expr, _ *resolve.Var) bool {
			return p.Runs.Passing(expr.Func, expr.Syntax)&peer != 0 || p.isShared(expr.Func)
		},
	})
	s.below = flow.NewBoolSolver(func(from flow.Vertex, get func(flow.Vertex) bool) bool {
		return from.Func != nil && slices.ContainsFunc(p.possibleEffects(from.Func), s.mayBeDriven) ||
			slices.ContainsFunc(p.Flow.Out(from), func(edge *flow.Edge) bool { return get(edge.To) })
	})
	return s
}

func (s *steerable) mayBeDriven(e effect) bool {
	if s.Runs.Passing(e.fn, e.site)&s.peer == 0 {
		return false
	}
	_, driven := s.input.On(e.fn, e.site, e.values...)
	return driven
}

// has reports whether input may drive an effect of a script, or of code that it runs. The class may be nil.
func (s *steerable) has(class *resolve.Class) bool {
	leads := func(fn *resolve.Func) bool { return s.below.Get(flow.Vertex{Func: fn}) }
	return class != nil && s.known.Get(class, func() bool {
		return s.has(class.Base) || slices.ContainsFunc(class.Methods, func(method *resolve.Func) bool {
			return leads(method) || slices.ContainsFunc(method.Lambdas, leads)
		})
	})
}

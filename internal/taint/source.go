package taint

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
)

// Source answers whether values come from origins of one kind. It keeps its answers, and is safe for concurrent use.
type Source struct {
	game    *Game
	avoid   Way
	matches func(Origin) bool
	solver  *flow.Solver[share, mixture]
	params  lazy.Map[*question, []*question]
}

// share is the origins of a value or, with own set, those that do not come through the parameters of its function.
// A call's result is the callee's own share and some arguments, so a function is searched once for all its calls.
type share struct {
	*question
	own bool
}

// mixture says whether a value has origins that match, and others that are no constants.
type mixture struct{ matching, other bool }

func (m mixture) with(more mixture) mixture {
	return mixture{m.matching || more.matching, m.other || more.other}
}

// Source returns the source that is made of the origins which match. matches must not ask the source itself.
func (g *Game) Source(avoid Way, matches func(Origin) bool) *Source {
	s := &Source{game: g, avoid: avoid, matches: matches}
	s.solver = flow.NewSolver(s.solve, mixture.with)
	return s
}

func (s *Source) solve(asked share, get func(share) mixture) (all mixture) {
	if asked.own && asked.isParameter() {
		return all
	}
	for _, next := range s.game.linksOf(asked.question) {
		switch {
		case !next.leadsOn(s.avoid):
			next.origin.Part = !asked.nesting.bare()
			matching := s.matches(next.origin)
			all = all.with(mixture{matching, !matching && !next.origin.Constant()})
		case next.to.caller != nil:
			all = all.with(s.solveCall(next.to, get))
		default:
			all = all.with(get(share{next.to.question, asked.own && next.local}))
		}
	}
	return all
}

func (s *Source) solveCall(result demand, get func(share) mixture) mixture {
	all := get(share{result.question, true})
	for _, param := range s.paramsBehind(result.question) {
		if argument, passed := s.game.argumentFor(demand{param, result.caller}); passed {
			param = argument.to.question
		}
		all = all.with(get(share{question: param}))
	}
	return all
}

// paramsBehind returns the parameters that a result can come from without leaving its function.
func (s *Source) paramsBehind(result *question) []*question {
	return s.params.Get(result, func() (params []*question) {
		seen := map[*question]bool{}
		for queue := []*question{result}; len(queue) > 0; queue = queue[1:] {
			if queue[0].isParameter() {
				params = append(params, queue[0])
				continue
			}
			for _, next := range s.game.linksOf(queue[0]) {
				if next.local && next.leadsOn(s.avoid) && !seen[next.to.question] {
					seen[next.to.question], queue = true, append(queue, next.to.question)
				}
			}
		}
		return params
	})
}

func (s *Source) of(expr resolve.Expr) mixture {
	if expr.Syntax == nil {
		return mixture{}
	}
	return s.solver.Get(share{question: s.game.demand(holder{expr: expr}, nesting{}).question})
}

// May reports whether an expression's value can come from the source.
func (s *Source) May(expr resolve.Expr) bool { return s.of(expr).matching }

// Only reports whether an expression's value comes from the source and nothing else, constants aside: `var my_id := 0` is a placeholder.
func (s *Source) Only(expr resolve.Expr) bool { return s.of(expr) == mixture{matching: true} }

// OwnID is the id of the peer that evaluates an expression, whatever it was converted to, stored in or passed through.
func (g *Game) OwnID() *Source { return g.ownID }

func (g *Game) asksOwnID(origin Origin) bool { return g.API.Call(origin.Call()).Guard == api.OwnID }

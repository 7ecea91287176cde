package taint

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
)

// Source answers whether values come from origins of one kind. It keeps its answers, and is safe for concurrent use.
type Source struct {
	game  *Game
	avoid Way
	// matching finds the origins that match, and other those that neither match nor are constants.
	matching, other *flow.Solver[share, bool]
	params          lazy.Map[*question, []*question]
}

// share is the origins of a value or, with own set, those that do not come through the parameters of its function.
// A call's result is the callee's own share and some arguments, so a function is searched once for all its calls.
type share struct {
	*question
	own bool
}

// Source returns the source that is made of the origins which match. matches must not ask the source itself.
func (g *Game) Source(avoid Way, matches func(Origin) bool) *Source {
	s := &Source{game: g, avoid: avoid}
	s.matching = s.solverFor(matches)
	s.other = s.solverFor(func(origin Origin) bool { return !matches(origin) && !origin.Constant() })
	return s
}

func (s *Source) solverFor(wanted func(Origin) bool) *flow.Solver[share, bool] {
	return flow.NewBoolSolver(func(asked share, has func(share) bool) bool {
		if asked.own && asked.isParameter() {
			return false
		}
		return slices.ContainsFunc(s.game.linksOf(asked.question), func(next link) bool {
			switch {
			case !next.leadsOn(s.avoid):
				next.origin.Part = !asked.nesting.bare()
				return wanted(next.origin)
			case next.to.caller != nil:
				return s.callHas(next.to, has)
			}
			return has(share{next.to.question, asked.own && next.local})
		})
	})
}

func (s *Source) callHas(result demand, has func(share) bool) bool {
	return has(share{result.question, true}) || slices.ContainsFunc(s.paramsBehind(result.question), func(param *question) bool {
		if argument, passed := s.game.argumentFor(demand{param, result.caller}); passed {
			param = argument.to.question
		}
		return has(share{question: param})
	})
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

func (s *Source) has(origins *flow.Solver[share, bool], expr resolve.Expr) bool {
	return expr.Syntax != nil && origins.Get(share{question: s.game.demand(holder{expr: expr}, nesting{}).question})
}

// May reports whether an expression's value can come from the source.
func (s *Source) May(expr resolve.Expr) bool { return s.has(s.matching, expr) }

// Only reports whether an expression's value comes from the source and nothing else, constants aside: `var my_id := 0` is a placeholder.
func (s *Source) Only(expr resolve.Expr) bool { return s.May(expr) && !s.has(s.other, expr) }

// OwnID is the id of the peer that evaluates an expression, whatever it was converted to, stored in or passed through.
func (g *Game) OwnID() *Source { return g.ownID }

func (g *Game) asksOwnID(origin Origin) bool { return g.API.Call(origin.Call()).Guard == api.OwnID }

package flow

import (
	"math"
	"slices"

	"gdnetlint/internal/resolve"
)

// Vicinity tells, by names alone, whether a function can be a few calls below one of a set. It never says no
// where Called and Deferred entries lead there, so it spares following the callers of a helper that is used everywhere.
type Vicinity struct {
	flow  *Flow
	isTop func(*resolve.Func) bool
	known map[*resolve.Func]distance
}

// distance is what is known of how many entries a function lies below the set.
type distance struct{ atLeast, atMost int }

// Below returns the vicinity of the functions that match.
func (f *Flow) Below(isTop func(*resolve.Func) bool) *Vicinity {
	return &Vicinity{f, isTop, map[*resolve.Func]distance{}}
}

// Within reports whether fn matches, or may be reached from one that does through at most so many entries.
func (v *Vicinity) Within(fn *resolve.Func, entries int) bool {
	// A callable can be handed to any lambda of the function that it is written in.
	fn = fn.Outermost()
	known, seen := v.known[fn]
	if !seen {
		if known = (distance{1, math.MaxInt}); v.holdsTop(fn) {
			known = distance{}
		}
		v.known[fn] = known
	}
	if entries < known.atLeast || entries >= known.atMost {
		return entries >= known.atMost
	}
	within := v.anyUser(fn, entries-1)
	if known = v.known[fn]; within {
		known.atMost = min(known.atMost, entries)
	} else {
		known.atLeast = max(known.atLeast, entries+1)
	}
	v.known[fn] = known
	return within
}

func (v *Vicinity) holdsTop(fn *resolve.Func) bool {
	return v.isTop(fn) || slices.ContainsFunc(fn.Lambdas, v.holdsTop)
}

func (v *Vicinity) anyUser(fn *resolve.Func, entries int) bool {
	writes := func(property *resolve.Var) bool {
		return slices.ContainsFunc(v.flow.program.Writes(property.Name), func(write *resolve.Write) bool { return v.Within(write.Func, entries) })
	}
	if fn.Kind != resolve.Method {
		return fn.Kind == resolve.Setter && writes(fn.Property)
	}
	return slices.ContainsFunc(v.flow.program.CallsNaming(fn), func(call *resolve.Call) bool { return v.Within(call.Func, entries) }) ||
		slices.ContainsFunc(v.flow.program.Mentions(fn.Name), func(mention resolve.Expr) bool {
			return v.flow.callsCallables(mention.Func) && v.Within(mention.Func, entries)
		}) ||
		slices.ContainsFunc(fn.SetterOf, writes)
}

// callsCallables reports whether a function, or one around or inside it, may run a callable that it names.
func (f *Flow) callsCallables(fn *resolve.Func) bool {
	if f.runners == nil {
		f.runners = map[*resolve.Func]bool{}
		for _, call := range f.program.Calls(slices.Concat(tweenMethods, iteratingMethods, []string{"call_group"})...) {
			f.runners[call.Func.Outermost()] = true
		}
	}
	return fn.Outermost().CallsIndirectly || f.runners[fn.Outermost()]
}

package rollback

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// tick is all that one replayed method runs before it returns or waits.
type tick struct {
	*netops.Replay
	// places holds the calls and assignments as they are written, with each function in the place of one call of it.
	places []place
	// routes holds the way into each function.
	routes map[*resolve.Func]flow.Route
}

// place is a node of replayed code, with the calls that lead there.
type place struct {
	fn    *resolve.Func
	site  parser.Node
	route flow.Route
}

func (p *pass) ticks() (ticks []*tick) {
	for _, replay := range p.Ops.Replays() {
		if replay.Class.IsCSharp() {
			continue
		}
		t := &tick{Replay: replay, routes: map[*resolve.Func]flow.Route{replay.Func: {}}}
		walk := flow.Sequel{Graph: p.CallGraph, Visit: func(fn *resolve.Func, site parser.Node, route flow.Route) flow.Verdict {
			if !p.Ops.IsGameCode(fn) || fn.Class.IsCSharp() {
				return flow.Skip
			}
			t.places, t.routes[fn] = append(t.places, place{fn, site, route}), route
			return flow.Follow
		}}
		walk.Enter(replay.Func, nil)
		slices.SortStableFunc(t.places, func(a, b place) int { return slices.Compare(a.order(), b.order()) })
		ticks = append(ticks, t)
	}
	return ticks
}

// order returns where each call on the way to a place ends, and then the place itself.
func (at place) order() (ends []int) {
	for _, edge := range at.route.Entered {
		ends = append(ends, edge.At.End)
	}
	return append(ends, at.fn.Locate(at.site).End)
}

// anyLevel reports whether the place, or one of the calls that lead to it, matches.
func (at place) anyLevel(matches func(*resolve.Func, parser.Node) bool) bool {
	return matches(at.fn, at.site) || slices.ContainsFunc(at.route.Entered, func(edge *flow.Edge) bool {
		return edge.Kind == flow.Called && matches(edge.From, edge.Site)
	})
}

func (at place) call() *resolve.Call { return flow.CallAt(at.fn, at.site) }

func (t *tick) evidence(at place) []*flow.Evidence {
	start := &flow.Evidence{At: t.At(), Says: "`" + t.Name + "` runs again for ticks that are past"}
	return append([]*flow.Evidence{start}, at.route.Evidence()...)
}

// sharesSetup reports whether one synchronizer replays both.
func (t *tick) sharesSetup(other *tick) bool {
	return slices.ContainsFunc(t.Runs, func(run netops.Simulation) bool {
		return slices.ContainsFunc(other.Runs, func(its netops.Simulation) bool { return its.Setup == run.Setup })
	})
}

// forSomePeers reports whether a test of the role or the authority decides if the place runs.
func (p *pass) forSomePeers(at place) bool {
	return at.anyLevel(func(fn *resolve.Func, site parser.Node) bool {
		return slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool { return p.Runs.TestsRole(fn, test) })
	})
}

// freshness returns what hangs on whether a tick is run for the first time, on the addon's own records, or on more.
// State that is rewound passes none of that on, since a replay finds it as it was.
func (p *pass) freshness(more func(resolve.Expr) bool) *taint.Influence {
	return p.Taint.Influence(taint.Cause{
		Is: func(expr resolve.Expr) bool {
			if call := flow.CallAt(expr.Func, expr.Syntax); call != nil && p.asksAddon(call) {
				return true
			}
			local := expr.Func.LocalIn(expr.Syntax)
			return local != nil && slices.ContainsFunc(p.Ops.Replays(), func(replay *netops.Replay) bool { return replay.Fresh == local }) || more(expr)
		},
		Through: func(_ resolve.Expr, into *resolve.Var) bool {
			return into == nil || !into.Member || !p.listsName(into.Name)
		},
		Along: func(*flow.Edge) bool { return true },
	})
}

// asksAddon reports whether a call may be of one of the addon's methods, which are unknown if its files are not there.
func (p *pass) asksAddon(call *resolve.Call) bool {
	callees, _ := call.Callees()
	if len(callees) > 0 {
		return p.Ops.Rollback.Addon.Owns(callees[0].Class)
	}
	return call.Receiver != nil && call.On().Name == ""
}

// listsName reports whether any synchronizer rewinds or sends a property of that name.
func (p *pass) listsName(name string) bool {
	return slices.ContainsFunc(p.Ops.AddonSynchronizers(), func(sync *netops.AddonSynchronizer) bool {
		return slices.ContainsFunc(sync.Properties(api.Rewinds|api.Sends), func(entry *netops.Replicated) bool { return propertyOf(entry) == name })
	})
}

// outcomes returns the places at which replayed code changes listed state, or moves more than a picture.
func (p *pass) outcomes(ticks []*tick) (outcomes []place) {
	for _, t := range ticks {
		for _, at := range t.places {
			if p.isOutcome(at) {
				outcomes = append(outcomes, at)
			}
		}
	}
	return outcomes
}

func (p *pass) isOutcome(at place) bool {
	if call := at.call(); call != nil {
		return p.API.Does(call, api.MovesNode, api.Slides) && isSimulated(call.On())
	}
	changed, ok := changeAt(at.fn, at.site)
	if !ok {
		return false
	}
	if changed.member != nil {
		return p.listsName(changed.name)
	}
	does := p.API.Property(changed.name).Does
	return (does == api.MovesNode || does == api.SetsVelocity) && isSimulated(changed.owner())
}

// isSimulated reports whether a node is the script's own or a body, and so no camera arm or model.
func isSimulated(node *resolve.Value) bool {
	return node.Self && !taint.Cosmetic(node) || node.Is("PhysicsBody2D") || node.Is("PhysicsBody3D")
}

// decided returns the first of the places that an expression which matches has an influence on.
func (p *pass) decided(places []place, matches func(resolve.Expr) bool) (place, bool) {
	influence := p.Taint.Influence(taint.Cause{
		Is: matches, Through: func(resolve.Expr, *resolve.Var) bool { return true }, Along: func(edge *flow.Edge) bool { return edge.Sure },
	})
	for _, at := range places {
		var values []parser.Expr
		if assign, ok := at.site.(*parser.Assign); ok {
			values = append(values, assign.Value)
		} else if call := at.call(); call != nil {
			values = call.Args
		}
		if _, found := influence.On(at.fn, at.site, values...); found {
			return at, true
		}
	}
	return place{}, false
}

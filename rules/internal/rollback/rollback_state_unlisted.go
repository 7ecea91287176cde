package rollback

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rollbackStateUnlisted() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rollback-state-unlisted", Topic: rule.TopicRollback, Severity: finding.Warning,
		Summary: "Replayed code carries a value from tick to tick that netfox does not rewind",
		Harm: "When news arrives, netfox sets the `state_properties` back to an earlier tick and runs `_rollback_tick` again from there. " +
			"Anything else keeps its latest value. So a timer or a `velocity` that is not listed advances once for each run, further on a client than on " +
			"the server, and the player jitters or is pulled back. Add it to `state_properties`.",
		Quiet: "The tick gives the value a new start before it uses it, always leaves it at zero, or stops it with `move_toward(v, 0, SPEED)`; the change is under `is_fresh`, or only for some peers; the value has no influence " +
			"on listed state or on a body; a listed whole holds it, as `global_transform` holds `position`; another synchronizer carries it; " +
			"code or a hook may add entries that are not known.",
		CSharp: notInCSharp,
		Example: rule.Example{
			Shared: padScript + playerScript("\nvar speed := 0.0\n"+givesPad, "speed += $Pad.push\n\tposition.x += speed * delta"),
			Bad:    playerScene(listsPosition, listsPush),
			Good:   playerScene(listsPosition+`, ":speed"`, listsPush),
		},
	}, checkRollbackStateUnlisted, model.Taint)
}

// carried is a value on a node, by the name that a list would give it.
type carried struct {
	node *project.Decl
	name string
}

func checkRollbackStateUnlisted(p *pass) {
	ticks := p.ticks()
	if len(ticks) == 0 {
		return
	}
	outcomes, fresh := p.outcomes(ticks), p.freshness(func(resolve.Expr) bool { return false })
	seen := map[carried]bool{}
	for _, t := range ticks {
		for _, at := range t.places {
			changed, ok := p.stateChangedAt(at)
			if !ok {
				continue
			}
			run, node := p.unlistedIn(t, changed)
			if node == nil {
				continue
			}
			key := carried{node.Layers[len(node.Layers)-1], changed.name}
			if look := api.LookOfProperty(changed.name); look != nil && changed.member == nil {
				key.name = string(look.Look)
			}
			if seen[key] || !p.carriesOver(t, at, changed, ticks) || p.forSomePeers(at) {
				continue
			}
			if _, once := fresh.On(at.fn, at.site); once {
				continue
			}
			outcome, matters := at, changed.member == nil
			if !matters {
				outcome, matters = p.decided(outcomes, func(expr resolve.Expr) bool {
					return flow.LastName(expr.Syntax) == changed.name && expr.Func.Variable(expr.Syntax) == changed.member
				})
			}
			if seen[key] = true; matters {
				p.reportUnlisted(t, at, changed, run, node).Related(outcome.fn.Locate(outcome.site), "it has a part in this")
			}
		}
	}
}

func (p *pass) reportUnlisted(t *tick, at place, changed slot, setup *netops.Setup, node *project.Node) rule.Report {
	sync, list := setup.Synchronizer, setup.List(api.Rewinds)
	return p.Report(at.fn.Locate(at.site), "`%s` is carried from tick to tick, but %s does not rewind it, so a replay starts from a later value and peers drift apart",
		changed.name, sync.Label()).
		Help("add `%s:%s` to its `%s`", netops.PathDown(setup.Root, node), changed.name, list.Name).
		Related(sync.At(), "its `%s` are set here", list.Name).Because(t.evidence(at)...)
}

// stateChangedAt returns the member with a plain value, the velocity or the place of a node that is changed.
func (p *pass) stateChangedAt(at place) (slot, bool) {
	if call := at.call(); call != nil {
		// A method stands for the property that it advances.
		look := api.LookOfMethod(call.Name)
		if look == nil || !look.Look.Places() || strings.HasPrefix(call.Name, "look_at") || !look.Fits(call.On().Type) {
			return slot{}, false
		}
		return slot{whole: resolve.Expr{Func: at.fn, Syntax: call.Syntax.Fun}, name: string(look.Look)}, true
	}
	changed, ok := changeAt(at.fn, at.site)
	if !ok {
		return changed, false
	}
	if member := changed.member; member != nil {
		plain := member.Declared()
		if plain.Name == "" {
			plain = member.Value().Type
		}
		return changed, !plain.IsObject() && flow.GetterOf(member) == nil
	}
	look := api.LookOfProperty(changed.name)
	return changed, look != nil && look.Look.Places() || p.API.Property(changed.name).Does == api.SetsVelocity
}

// unlistedIn returns a setup that replays a tick, and the node under its root on which nothing keeps the slot; nil if there is none.
func (p *pass) unlistedIn(t *tick, changed slot) (*netops.Setup, *project.Node) {
	owner := changed.owner()
	for _, run := range t.Runs {
		var node *project.Node
		netops.FindBelow(run.Root, func(below *project.Node) bool {
			if slices.ContainsFunc(owner.Nodes, below.Overlaps) {
				node = below
			}
			return node != nil
		})
		// Other nodes' places are often a camera's or a model's.
		if node == nil || changed.member == nil && (node != run.Root || taint.Cosmetic(owner)) {
			continue
		}
		if !p.mayBeKept(run.Setup, node, changed.name) {
			return run.Setup, node
		}
	}
	return nil, nil
}

func (p *pass) mayBeKept(by *netops.Setup, node *project.Node, name string) bool {
	keeps := func(entry *netops.Replicated) bool {
		listed := propertyOf(entry)
		held := append([]string{listed}, p.Ops.Rollback.Wholes[listed]...)
		return (entry.Node == nil || entry.Node.Overlaps(node)) && slices.ContainsFunc(held, func(part string) bool { return sameState(part, name) })
	}
	for _, sync := range p.Ops.AddonSynchronizers() {
		for _, setup := range sync.Setups() {
			near := setup == by || setup.Root != nil && (setup.Root.Overlaps(by.Root) || setup.Root.Overlaps(node))
			for _, list := range setup.Lists {
				open := !list.Complete || slices.ContainsFunc(list.Properties, func(entry *netops.Replicated) bool { return entry.Gap != nil })
				if list.Role != api.Interpolates && (near && open && list.Role != api.SendsInput || slices.ContainsFunc(list.Properties, keeps)) {
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(p.Ops.Synchronizers(), func(sync *netops.Synchronizer) bool {
		return slices.ContainsFunc(sync.Properties(), func(entry *netops.Replicated) bool { return entry.Mode != netops.Never && keeps(entry) })
	})
}

// carriesOver reports whether a change builds on what the last tick left, or leaves something that the next one reads.
func (p *pass) carriesOver(t *tick, at place, changed slot, ticks []*tick) bool {
	assign, assigned := at.site.(*parser.Assign)
	if assigned && p.scaling(at) != 0 {
		return false
	}
	if changed.member != nil && p.drained(changed.member, t) {
		return false
	}
	resetter := p.resetterOf(changed)
	if !assigned || changed.updatedBy(at.fn, assign) {
		return resetter.leftFromLastTick(t, at, ticks)
	}
	return changed.member != nil && isMemory(changed.member, t) && slices.ContainsFunc(flow.ReadsOf(changed.member), func(read resolve.Expr) bool {
		route, replayed := t.routes[read.Func]
		use := place{read.Func, read.Syntax, route}
		return replayed && !isTarget(read) && !p.followsChange(use, changed) && resetter.leftFromLastTick(t, use, ticks)
	})
}

// drained reports whether every tick is done with a member after `if buffer > 0: ...; buffer = 0`, which leaves it at zero either way.
func (p *pass) drained(member *resolve.Var, t *tick) bool {
	writes, _ := member.Writes()
	return slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		route, replayed := t.routes[write.Func]
		if !replayed || !isZero(write.Assigned()) {
			return false
		}
		graph := p.Flow.Graph(write.Func)
		tests := graph.Tests(write.Syntax)
		if len(tests) != 1 || !tests[0].Holds || slices.ContainsFunc(route.Entered, func(edge *flow.Edge) bool {
			return edge.FromCode() && p.Flow.Graph(edge.From).Guard(edge.Site) != nil
		}) {
			return false
		}
		subject := tests[0].Cond
		if comparison, ok := subject.(*parser.Binary); ok && (comparison.Op == ">" || comparison.Op == "!=") && isZero(write.Func.Eval(comparison.Y)) {
			subject = comparison.X
		}
		return write.Func.Variable(subject) == member && !slices.ContainsFunc(writes, func(other *resolve.Write) bool {
			return other.Func == write.Func && graph.Reaches(write.Syntax, other.Syntax)
		})
	})
}

func isZero(value *resolve.Value) bool {
	number, known := value.Number()
	return known && number == 0 || value.Const == false
}

// isMemory reports whether only a tick's own code sets a member, and not just once and for all.
// What other code sets is a message to the tick, which listing would not mend.
func isMemory(member *resolve.Var, t *tick) bool {
	writes, _ := member.Writes()
	varies := false
	for _, write := range writes {
		if _, replayed := t.routes[write.Func]; !replayed {
			return false
		}
		value := write.Assigned().Const
		varies = varies || value == nil || value != writes[0].Assigned().Const
	}
	return varies
}

func isTarget(name resolve.Expr) bool {
	return slices.ContainsFunc(name.Func.Enclosing(name.Syntax), func(outer parser.Node) bool {
		assign, ok := outer.(*parser.Assign)
		return ok && assign.Target.Range().Contains(name.Syntax.Range())
	})
}

// followsChange reports whether the tick may have assigned to a member before a place.
func (p *pass) followsChange(at place, changed slot) bool {
	writes, _ := changed.member.Writes()
	assigns := func(fn *resolve.Func) bool {
		return slices.ContainsFunc(writes, func(write *resolve.Write) bool { return write.Func == fn })
	}
	return at.anyLevel(func(fn *resolve.Func, site parser.Node) (found bool) {
		graph := p.Flow.Graph(fn)
		graph.Before(graph.At(site), func(step *flow.Step) bool {
			earlier, _ := changeAt(fn, step.Node)
			found = found || earlier.member == changed.member || slices.ContainsFunc(p.Flow.RunFrom(p.runBy(fn, step)...), assigns)
			return !found
		})
		return found
	})
}

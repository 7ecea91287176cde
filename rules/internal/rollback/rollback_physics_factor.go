package rollback

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
	"gdnetlint/tscn"
)

func rollbackPhysicsFactor() *rule.Rule {
	const heads = "velocity = Vector2($Pad.push * 30.0, 0.0)\n\t"
	return rule.Define(rule.Rule{
		Name: "rollback-physics-factor", Topic: rule.TopicRollback, Severity: finding.Warning,
		Summary: "A replayed `move_and_slide` is not scaled by netfox's `physics_factor`, or is scaled the wrong way",
		Harm: "`move_and_slide` covers the length of a frame, and netfox runs it once for each network tick. Without the factor, a body's speed " +
			"depends on the frame rate, so a client and the server disagree. Multiply `velocity` by `NetworkTime.physics_factor` before the call, and " +
			"divide it afterwards. Without the division, a velocity that the next tick builds on is multiplied again and again.",
		Quiet: "`netfox/time/sync_to_physics` is on; the velocity has just been zeroed, to refresh `is_on_floor`; the code scales by the frame's length " +
			"itself, or takes the factor from elsewhere. No division is needed if each tick sets the velocity anew.",
		CSharp: notInCSharp,
		Example: rule.Example{
			Shared: padScript + playerScene(listsPosition, listsPush),
			Bad:    playerScript(givesPad, heads+"move_and_slide()"),
			Good:   playerScript(givesPad, heads+"velocity *= NetworkTime.physics_factor\n\tmove_and_slide()\n\tvelocity /= NetworkTime.physics_factor"),
		},
	}, checkRollbackPhysicsFactor, model.Ops)
}

func checkRollbackPhysicsFactor(p *pass) {
	ticks := p.ticks()
	if len(ticks) == 0 || p.ticksWithPhysics() {
		return
	}
	factor := p.Ops.Rollback.Clock + "." + p.Ops.Rollback.Named(api.Property, api.ScalesToTick)
	seen := map[parser.Node]bool{}
	for _, t := range ticks {
		for i, at := range t.places {
			if !p.API.Does(at.call(), api.Slides) || seen[at.site] {
				continue
			}
			before, after := p.velocityChanges(t.places[:i]), p.velocityChanges(t.places[i:])
			power := 0
			for _, change := range before {
				power += p.scaling(change)
			}
			where, fault := at, ""
			switch {
			case len(before) > 0 && stops(before[len(before)-1]):
			case power == -1 && p.scaling(before[len(before)-1]) == -1 && len(after) > 0 && p.scaling(after[0]) == 1:
				where, fault = before[len(before)-1], "`velocity` is divided by `%s` before the slide and multiplied after it, so the body's speed depends on the frame rate"
			case power == 0 && !p.mayScale(t, ticks):
				fault = "this slide is not scaled by `%s`, so the body's speed depends on the frame rate, and differs between peers"
			case power == 1 && len(after) == 0 && p.scaling(before[len(before)-1]) == 1 && p.compounds(t, before, ticks):
				fault = "`velocity` is not divided by `%s` after this slide, so it is multiplied again on every tick"
			}
			if fault != "" {
				seen[at.site] = true
				p.Report(where.fn.Locate(where.site), fault, factor).
					Help("put `velocity *= %s` before the slide, and `velocity /= %s` after it", factor, factor).Because(t.evidence(at)...)
			}
		}
	}
}

func (p *pass) ticksWithPhysics() bool {
	setting := p.Ops.Rollback.PhysicsSetting
	return slices.ContainsFunc(p.Settings.Variants(setting[0], setting[1]), func(variant tscn.Property) bool { return variant.Value.IsTrue() })
}

func (p *pass) velocityChanges(places []place) (changes []place) {
	for _, at := range places {
		if changed, ok := changeAt(at.fn, at.site); ok && changed.member == nil && p.API.Property(changed.name).Does == api.SetsVelocity {
			changes = append(changes, at)
		}
	}
	return changes
}

// stops reports whether an assignment zeroes the whole velocity.
func stops(at place) bool {
	changed, _ := changeAt(at.fn, at.site)
	return changed.axis == "" && zeroes(at.fn, at.site.(*parser.Assign))
}

// scaling returns 1 if an assignment multiplies its target by the factor, -1 if it divides it, and otherwise 0.
func (p *pass) scaling(at place) int {
	assign := at.site.(*parser.Assign)
	op, operand := assign.Op, assign.Value
	if product, ok := operand.(*parser.Binary); ok && op == "=" && at.fn.Text(product.X) == at.fn.Text(assign.Target) {
		op, operand = product.Op+"=", product.Y
	}
	if p.API.Property(flow.LastName(flow.Source(at.fn, operand).Syntax)).Rollback != api.ScalesToTick {
		return 0
	}
	return map[string]int{"*=": 1, "/=": -1}[op]
}

// mayScale reports whether a tick can have the factor or the frame's length. Only what ticks with slides of their own read is out of its reach.
func (p *pass) mayScale(t *tick, ticks []*tick) bool {
	own := p.Flow.RunFrom(t.Func)
	for _, fn := range own {
		if p.Ops.IsGameCode(fn) && spells(fn, api.GivesFrameLength) {
			return true
		}
	}
	return slices.ContainsFunc(p.Mentions(p.Ops.Rollback.Named(api.Property, api.ScalesToTick)), func(read resolve.Expr) bool {
		return p.Ops.IsGameCode(read.Func) && (slices.Contains(own, read.Func) || !slices.ContainsFunc(ticks, func(other *tick) bool {
			_, reads := other.routes[read.Func]
			return reads && slices.ContainsFunc(other.places, func(at place) bool { return p.API.Does(at.call(), api.Slides) })
		}))
	})
}

func spells(fn *resolve.Func, matches func(name string) bool) (found bool) {
	parser.Walk(fn.Syntax.Body, func(node parser.Node) bool {
		name, ok := node.(*parser.Ident)
		found = found || ok && matches(name.Name)
		return !found
	})
	return found
}

// compounds reports whether one of the changes builds on the velocity that the last tick left.
func (p *pass) compounds(t *tick, changes []place, ticks []*tick) bool {
	return slices.ContainsFunc(changes, func(at place) bool {
		changed, _ := changeAt(at.fn, at.site)
		return p.scaling(at) == 0 && changed.updatedBy(at.fn, at.site.(*parser.Assign)) && p.resetterOf(changed).leftFromLastTick(t, at, ticks)
	})
}

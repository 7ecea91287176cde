package rollback

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rollbackSideEffect() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rollback-side-effect", Topic: rule.TopicRollback, Severity: finding.Warning,
		Summary: "Replayed code reads `Input`, rolls dice, waits, or does something that should happen once",
		Harm: "netfox runs `_rollback_tick` several times for one tick, and on several peers. Each run must give the same result, and do nothing that cannot be undone.\n\n" +
			"- `Input` gives this peer's keys of now, also for a tick that is past. Gather it into an input property.\n" +
			"- A random number differs on each run. Use a `RewindableRandomNumberGenerator`.\n" +
			"- What follows an `await` happens outside any tick, once for each run. Count ticks in a state property. It is a note unless listed state is changed.\n" +
			"- A sound, a new node or an RPC repeats. Put it under `if is_fresh`, or use a `RewindableAction`.\n" +
			"- A freed node is gone even if the tick turns out to be mispredicted.\n\n" +
			"Input is gathered only on the frames that have a tick, so `is_action_just_pressed` there misses the presses between them. Keep the press from `_process` until it is gathered.",
		Quiet: "The input or the number has no influence on listed state or on a body; the generator is seeded in the tick; only some peers roll the dice or have the effect; " +
			"the effect hangs on `is_fresh`, on the tick's number, on an answer of netfox's, or on a member that is not rewound. " +
			"With `netfox/time/sync_to_physics` on, no press is missed.",
		CSharp: notInCSharp,
		Example: rule.Example{
			Shared: padScript + playerScene(listsPosition, listsPush),
			Bad:    playerScript(givesPad, `position.x += Input.get_axis("ui_left", "ui_right") * 30.0 * delta`),
			Good:   playerScript(givesPad, walks),
		},
	}, checkRollbackSideEffect, model.Taint)
}

// replayCheck looks at all replayed code, and reports each place once.
type replayCheck struct {
	*pass
	outcomes []place
	// once is whatever may keep a replay from doing what the first run did.
	once *taint.Influence
	seen map[any]bool
}

func checkRollbackSideEffect(p *pass) {
	if p.Ops.Rollback == nil {
		return
	}
	ticks := p.ticks()
	c := &replayCheck{pass: p, outcomes: p.outcomes(ticks), once: p.freshness(p.remembers(ticks)), seen: map[any]bool{}}
	for _, t := range ticks {
		for _, at := range t.places {
			if call := at.call(); call != nil && !c.seen[call] {
				c.checkCall(t, at, call)
			}
		}
		for _, fn := range p.Flow.RunFrom(t.Func) {
			if route, replayed := t.routes[fn]; replayed && len(fn.Awaits) > 0 && !c.seen[fn.Awaits[0]] {
				c.checkAwait(t, place{fn, fn.Awaits[0], route})
			}
		}
	}
	if !p.ticksWithPhysics() {
		p.checkGathering()
	}
}

// remembers picks what can tell a replay from a first run: a member that is not rewound and that a tick sets, a tick's number, and whether a sound plays.
func (p *pass) remembers(ticks []*tick) func(resolve.Expr) bool {
	notes := map[*resolve.Var]bool{}
	for _, t := range ticks {
		for _, param := range t.Params[1:] {
			notes[param] = true
		}
		for fn := range t.routes {
			for _, write := range fn.Writes {
				if member := flow.Written(write); member != nil && !p.listsName(member.Name) {
					notes[member] = true
				}
			}
		}
	}
	return func(expr resolve.Expr) bool {
		name := flow.LastName(expr.Syntax)
		if call := flow.CallAt(expr.Func, expr.Syntax); call != nil {
			name = call.Name
		}
		if name == "" {
			return false
		}
		variable := expr.Func.Variable(expr.Syntax)
		return strings.TrimPrefix(name, "is_") == "playing" || notes[variable] || variable != nil && (p.Ops.Rollback.Addon.Owns(variable.Func.Class) || isLedger(variable))
	}
}

// isLedger reports whether a member is a container, in which code can note what it has done.
func isLedger(member *resolve.Var) bool {
	return member.Member && !member.Syntax.Const && (member.Value().Is("Dictionary") || member.Value().Is("Array"))
}

func (c *replayCheck) checkCall(t *tick, at place, call *resolve.Call) {
	isCall := func(expr resolve.Expr) bool { return expr.Syntax == call.Syntax }
	code := rule.Code(at.fn.Text(call.Syntax.Fun))
	var r rule.Report
	switch does := c.API.Call(call).Does; does {
	case api.PollsInput:
		// One finding for each function is enough to show the way.
		outcome, matters := c.decided(c.outcomes, isCall)
		if !matters || c.seen[at.fn] {
			return
		}
		c.seen[at.fn] = true
		r = c.Report(call.At(), "%s is read in replayed code, so past ticks are run again with the keys of now, and other peers never see them", code).
			Help("read it before the ticks, into one of the synchronizer's input properties").Related(outcome.fn.Locate(outcome.site), "it has a part in this")
	case api.Rolls:
		outcome, matters := c.decided(c.outcomes, isCall)
		if !matters || c.mayRepeat(t, call) || c.forSomePeers(at) {
			return
		}
		r = c.Report(call.At(), "%s gives another result on each replay of a tick, and on each peer", code).
			Help("use a `%s`", c.Ops.Rollback.Dice).Related(outcome.fn.Locate(outcome.site), "it has a part in this")
	default:
		harm := c.harmOf(call)
		if harm == "" || c.isOnce(at) {
			return
		}
		r = c.Report(call.At(), "%s is in replayed code, so %s", code, harm).Help("do it only when `%s` is true, or once the ticks have run", t.Fresh.Name)
		if does == api.FreesNode {
			r.Help("leave it to the server, or keep whether the node is alive in a state property")
		}
	}
	c.seen[call] = true
	r.Because(t.evidence(at)...)
}

// mayRepeat reports whether a roll may be the same each time: its generator is not the engine's, or the tick seeds one.
func (c *replayCheck) mayRepeat(t *tick, call *resolve.Call) bool {
	if on := call.On(); !call.Global() && (on.Name == "" || on.Class != nil) {
		return true
	}
	return slices.ContainsFunc(t.places, func(at place) bool {
		changed, _ := changeAt(at.fn, at.site)
		seeding := at.call()
		return changed.member == nil && (changed.name == "seed" || changed.name == "state") || seeding != nil && strings.TrimPrefix(seeding.Name, "set_") == "seed"
	})
}

func (c *replayCheck) harmOf(call *resolve.Call) string {
	switch {
	case c.API.Does(call, api.AddsNode):
		return "each replay of the tick adds another node"
	case c.API.Does(call, api.FreesNode):
		return "a mispredicted tick frees the node for good"
	case c.Ops.SendAt(call) != nil:
		return "each replay of the tick sends the RPC again"
	case call.Name == "play" && strings.HasPrefix(call.On().Name, "AudioStreamPlayer"):
		return "each replay of the tick starts the sound again"
	}
	return ""
}

func (c *replayCheck) isOnce(at place) bool {
	hangsOnMemory := func(fn *resolve.Func, site parser.Node) bool {
		_, found := c.once.On(fn, site)
		return found
	}
	return hangsOnMemory(at.fn, at.site) || c.forSomePeers(at) || at.anyLevel(func(fn *resolve.Func, site parser.Node) bool {
		return slices.ContainsFunc(fn.Returns, func(early *parser.Return) bool { return early.End < site.Range().Start && hangsOnMemory(fn, early) })
	})
}

func (c *replayCheck) checkAwait(t *tick, at place) {
	if !c.Flow.Suspends(at.fn, at.site.(*parser.Await)) {
		return
	}
	var late *place
	graph := c.Flow.Graph(at.fn)
	graph.After(graph.At(at.site), func(step *flow.Step) bool {
		next := place{at.fn, step.Node, at.route}
		if changed, _ := changeAt(at.fn, step.Node); c.isOutcome(next) || late == nil && changed.member != nil {
			late = &next
		}
		return late == nil || !c.isOutcome(*late)
	})
	if late == nil {
		return
	}
	if _, fresh := c.freshness(func(resolve.Expr) bool { return false }).On(at.fn, at.site); fresh && !c.isOutcome(*late) {
		return
	}
	c.seen[at.site] = true
	r := c.Report(at.fn.Locate(at.site), "replayed code waits here, so what follows happens outside any tick, and at another time on each peer").
		Help("count the ticks in a state property instead").Related(at.fn.Locate(late.site), "this is changed afterwards").Because(t.evidence(at)...)
	if !c.isOutcome(*late) {
		r.Severity(finding.Note)
	}
}

func (p *pass) checkGathering() {
	for _, fn := range p.Flow.RunFrom(p.Ops.Gatherers()...) {
		if fn.Class.IsCSharp() || !p.Ops.IsGameCode(fn) {
			continue
		}
		for _, call := range fn.Calls {
			if api.LastsOneFrame(call.Name) && p.API.Does(call, api.PollsInput) && !p.alsoPolled(call) {
				p.Report(call.At(), "%s is true for one frame, but input is gathered only on the frames that have a tick, so presses are lost", rule.Code(fn.Text(call.Syntax.Fun))).
					Help("note the press in `_process`, and take the note here")
			}
		}
	}
}

// alsoPolled reports whether a poll's action is caught in another way too: on every frame, or as held in the same statement.
func (p *pass) alsoPolled(poll *resolve.Call) bool {
	action, known := poll.Arg(0).Text()
	everyFrame := p.CallGraph.Paths(flow.Search{From: api.Frame, Avoid: flow.OtherObject})
	either, _ := poll.Func.Parent(poll.Syntax).(*parser.Binary)
	return slices.ContainsFunc(p.API.Calls(p.Program, api.PollsInput), func(other *resolve.Call) bool {
		if its, _ := other.Arg(0).Text(); other != poll && (!known || its != action) || other.Func.Class != poll.Func.Class {
			return false
		}
		return everyFrame.Reach(other.Func, other.Syntax) || other != poll && either != nil && other.Func == poll.Func && either.Contains(other.Syntax.Span)
	})
}

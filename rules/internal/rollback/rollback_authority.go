package rollback

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func rollbackAuthority() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rollback-authority", Topic: rule.TopicRollback, Severity: finding.Warning,
		Summary: "netfox's input node is never given to its player, or is given too late",
		Harm: "A `RollbackSynchronizer` takes each input from the authority of the node that has it. If that stays the server, a client cannot move its own player. " +
			"It also reads the authority only as it is set up, so after a later change the peers wait for the wrong one's input: " +
			"call `process_authority()` or `process_settings()` on every peer. Old releases, such as 1.7, are set up before the parent's `_ready`.\n\n" +
			"One node with both state and input is a note. It has one authority, so the player who sends the input also decides the state.",
		Quiet: "There are no `input_properties`; no code of the input node polls `Input`, as for a character that the server runs; a call that is not traced may " +
			"hand the node over; the authority is set as the node arrives, or on the next `process_frame`; the synchronizer may be told afterwards.",
		CSharp: rule.CSharp{Differs: "A late change is not reported there."},
		Example: rule.Example{
			Shared: padScript + playerScene(listsPosition, listsPush),
			Bad:    playerScript("", walks),
			Good:   playerScript(givesPad, walks),
		},
	}, checkRollbackAuthority, model.Tree)
}

func checkRollbackAuthority(p *pass) {
	seen := map[project.Location]bool{}
	for _, sync := range p.Ops.AddonSynchronizers() {
		var nodes []*project.Node
		for _, input := range sync.Properties(api.SendsInput) {
			if input.Node == nil || slices.Contains(nodes, input.Node) || seen[input.At] {
				continue
			}
			nodes, seen[input.At] = append(nodes, input.Node), true
			if p.Tree.OwnerOf(input.Node) == tree.ServerOwned {
				p.reportNeverGiven(sync, input)
				continue
			}
			p.reportSharedNode(sync, input)
			for _, handover := range p.Ops.AuthorityCalls() {
				if !handover.ToServer && !seen[handover.At()] && handover.Affects(input.Node) {
					seen[handover.At()] = p.reportLate(sync, input, handover)
				}
			}
		}
	}
}

func (p *pass) reportNeverGiven(sync *netops.AddonSynchronizer, input *netops.Replicated) {
	// A method's name in a string is a call that is not traced, as with propagate_call.
	byName := slices.ContainsFunc(p.API.Names(api.SetsAuthority), func(name string) bool {
		return slices.ContainsFunc(p.References(name), func(use resolve.Expr) bool { return p.Ops.IsGameCode(use.Func) })
	})
	if byName || sync.Hidden() || p.Tree.IsPermanent(input.Node.Scene.Root()) {
		return
	}
	for class := range p.ClassAt(input.Node).Lineage() {
		for _, fn := range p.Flow.Below(flow.OtherObject, class.Methods...) {
			if i := slices.IndexFunc(fn.Calls, func(call *resolve.Call) bool { return p.API.Does(call, api.PollsInput) }); i >= 0 {
				p.Report(input.At, "%s takes its input from `%s`, but nothing gives that node to a player, so only the server's keys move it", sync.Label(), input.Node.Label()).
					On(sync.Node).Help("call `set_multiplayer_authority` on `%s` with the player's id, on every peer, as it enters the tree", input.Node.Name).
					Related(fn.Calls[i].At(), "it reads the local player's input")
				return
			}
		}
	}
}

func (p *pass) reportSharedNode(sync *netops.AddonSynchronizer, input *netops.Replicated) {
	for _, state := range sync.Properties(api.SendsState) {
		if state.Node == input.Node {
			p.Report(state.At, "`%s` holds both the state `%s` and the input `%s`, so the player who sends the input also decides that state", input.Node.Label(), state.Name, input.Name).
				On(sync.Node).Severity(finding.Note).Related(input.At, "the input is listed here").
				Help("unless players are trusted, move the input to a node of its own, and give only that to the player")
			return
		}
	}
}

func (p *pass) reportLate(sync *netops.AddonSynchronizer, input *netops.Replicated, handover *netops.SetAuthority) bool {
	fn := handover.Func
	if fn.Class.IsCSharp() || !netops.FindBelow(input.Node.Scene.Root(), func(node *project.Node) bool { return p.ClassAt(node).Derives(fn.Class) }) {
		return false
	}
	reached := func(from api.Trigger, avoid flow.Trait) bool {
		return p.CallGraph.Paths(flow.Search{From: from, Avoid: avoid}).Reach(fn, handover.Syntax)
	}
	const own = flow.Unsure | flow.OtherObject
	const arriving = api.Start | api.Session | api.SpawnFunction | api.Spawned | api.Replicated | api.Unknown
	rollback := p.Ops.Rollback
	inReady := rollback.Addon.Release.Before(rollback.DefersSetup) && reached(api.Ready, own) && sync.Node != nil && sync.Node.Parent != nil && p.ClassAt(sync.Node.Parent).Derives(fn.Class)
	later := p.waitsLong(handover) || reached(api.RPC|api.UserAction|api.Overlap|api.Timer|api.Delay, own) && !reached(arriving, 0)
	if !inReady && !later || p.mayReread(sync, inReady) {
		return false
	}
	p.Report(handover.At(), "`%s` changes hands after %s has read its authority, so the new owner's input is ignored", input.Node.Label(), sync.Label()).
		Help("call its `%s()` afterwards", rollback.Named(api.Method, api.RereadsAuthority)).Related(input.At, "its input is listed here")
	return true
}

// waitsLong reports whether a handover follows an await. One for the next frame does not count:
// for a node that a packet spawns, that frame starts before the deferred setup runs.
func (p *pass) waitsLong(handover *netops.SetAuthority) bool {
	await := p.Flow.AwaitBefore(handover.Func, handover.Syntax)
	return await != nil && flow.LastName(await.X) != "process_frame" && p.Flow.AlwaysAwaits(handover.Func, handover.Syntax)
}

// mayReread reports whether the synchronizer may be told after a handover. A call that is made only on arrival comes too soon for a later one.
func (p *pass) mayReread(sync *netops.AddonSynchronizer, onArrival bool) bool {
	afterArrival := p.CallGraph.Paths(flow.Search{From: api.AnyTrigger &^ api.Start})
	promptly := p.CallGraph.Paths(flow.Search{From: api.Start, Avoid: flow.Later | flow.Awaited})
	for _, row := range p.Ops.Rollback.Addon.Rows() {
		if row.Rollback != api.RereadsAuthority {
			continue
		}
		if slices.ContainsFunc(p.References(row.Name), func(use resolve.Expr) bool { return p.Ops.IsGameCode(use.Func) }) {
			return true
		}
		for _, call := range p.Calls(row.Name) {
			early := promptly.Reach(call.Func, call.Syntax) && !afterArrival.Reach(call.Func, call.Syntax) && p.Flow.AwaitBefore(call.Func, call.Syntax) == nil
			if _, maybe := sync.Named(call.Func, call.Receiver); maybe && (onArrival || !early) {
				return true
			}
		}
	}
	return false
}

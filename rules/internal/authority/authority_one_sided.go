package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func authorityOneSided() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "authority-one-sided", Topic: rule.TopicAuthority, Severity: finding.Error,
		Summary: "Authority is set on the server only, on clients only, or by the owner only",
		Harm: "Authority is never replicated: each peer keeps its own record of it. " +
			"When only one side changes it, the other still takes the server for the owner, so nobody sends the node's state, or what is sent is rejected. " +
			"Set it in code that every peer runs, such as `_enter_tree` or a `spawn_function`.",
		Quiet: "The other side may set it too, by any route; the id is the server's; no synchronizer or authority RPC depends on it; the project holds only one side of the game.",
		GodotPrints: []string{
			"Ignoring sync data from non-authority or for missing node.",
			"The MultiplayerSynchronizer at path \"PATH\" is unable to process the pending spawn since it has no network ID. This might happen when changing the multiplayer authority during the \"_ready\" callback. Make sure to only change the authority of multiplayer synchronizers during the \"_enter_tree\" callback of their multiplayer spawner.",
		},
		AlsoPrints: []string{
			"Ignoring delta for non-authority or invalid synchronizer.",
		},
		Example: rule.Example{
			Shared: rule.PlayerScenes,
			Bad:    rule.AddsPlayers(rule.NameAfterPeer+"\n\tplayer.set_multiplayer_authority(id)") + rule.PlayerScript,
			Good:   rule.AddsPlayers(rule.NameAfterPeer) + rule.OwnedPlayer,
		},
	}, checkAuthorityOneSided, model.Ops, model.Tree, model.Runs)
}

func checkAuthorityOneSided(p *pass) {
	for _, handover := range p.Ops.AuthorityCalls() {
		side, harmed := p.oneSided(handover)
		if harmed == nil {
			p.checkSetByOwnerAlone(handover)
			continue
		}
		who, rest := "the server makes", "clients still take the server for the owner"
		if side == role.Client {
			who, rest = "clients make", "the server still takes itself for the owner and rejects their data"
		}
		p.Report(handover.At(), "only %s %s the authority, so %s", who, rule.Code(handover.ID().Text()), rest).
			Because(harmed).Because(p.Runs.Trail(handover.Func, handover.Syntax, side)...).
			Help(setEverywhere)
	}
}

const setEverywhere = "authority is not replicated: set it on every peer, in the node's `_enter_tree` or in a `spawn_function`"

// checkSetByOwnerAlone finds `if name == str(multiplayer.get_unique_id()): set_multiplayer_authority(...)` as a spawned node starts.
// Under `if is_multiplayer_authority():`, it is the server that is alone.
func (p *pass) checkSetByOwnerAlone(h *netops.SetAuthority) {
	tests := p.Flow.Graph(h.Func).Tests(h.Syntax)
	index := slices.IndexFunc(tests, func(test *flow.Test) bool {
		comparison, ok := flow.Source(h.Func, test.Cond).Syntax.(*parser.Binary)
		if !ok {
			return test.Holds && p.API.Call(flow.CallIn(h.Func, test.Cond)).Guard == api.IsAuthority
		}
		return (comparison.Op == "==") == test.Holds && p.Runs.TestsOwnPlayer(h.Func, test)
	})
	if index < 0 || p.Runs.TriggersOf(h.Func)&^api.Start != 0 || !p.seesAllHandovers(h) || !p.toPeer(h) {
		return
	}
	if node, harmed := p.dependent(h); node != nil && p.spawned(node) && len(p.rivals(h, node)) == 0 {
		p.Report(h.At(), "only the peer that passes a test of ownership makes %s the authority, so the others still take the server for the owner", rule.Code(h.ID().Text())).
			Related(h.Func.Locate(tests[index].Cond), "the other peers do not pass this test").Because(harmed).Help(setEverywhere)
	}
}

// seesAllHandovers reports whether both sides of the game are read, with every change of authority that they make.
func (p *pass) seesAllHandovers(h *netops.SetAuthority) bool {
	return p.Tree.HostsAndJoins() && !p.handedOnUnseen(h.Name)
}

// oneSided returns the side, Server or Client, that alone makes a handover, and what suffers from it; nil if nothing is known to.
func (p *pass) oneSided(h *netops.SetAuthority) (role.Set, *flow.Evidence) {
	if !p.seesAllHandovers(h) || !p.toPeer(h) || p.Ops.InSpawnFunction(h.Func) {
		return 0, nil
	}
	reach, side := p.Runs.ReachAt(h.Func, h.Syntax), role.Server
	if reach.May&role.Server == 0 {
		side = role.Client
	}
	if reach.May == 0 || reach.May&^side != 0 {
		return 0, nil
	}
	node, harmed := p.dependent(h)
	if node == nil || side == role.Server && !p.shared(node) {
		return 0, nil
	}
	// A client may also set up a scene of its own, at the path that the server uses.
	if slices.ContainsFunc(p.Ops.AuthorityCalls(), func(other *netops.SetAuthority) bool {
		concerns := other.Untraced() || other.Affects(node) || len(other.Target.Origins) > 0 && !p.spawned(node)
		return other != h && !other.ToServer && concerns && p.Runs.PeersAt(other.Func, other.Syntax)&^side != 0
	}) {
		return 0, nil
	}
	return side, harmed
}

// handedOnUnseen reports whether a method may be run in a way that is no call of it, as by propagate_call.
func (p *pass) handedOnUnseen(method string) bool {
	return slices.ContainsFunc(p.References(method), func(reference resolve.Expr) bool {
		holder, ok := reference.Func.Parent(reference.Syntax).(*parser.Call)
		return !ok || flow.LastName(holder.Fun) != "has_method"
	})
}

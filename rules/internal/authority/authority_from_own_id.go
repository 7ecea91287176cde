package authority

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func authorityFromOwnID() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "authority-from-own-id", Topic: rule.TopicAuthority, Severity: finding.Error,
		Summary: "Every peer makes itself the authority of a shared node",
		Harm: "`get_unique_id()` is the id of the peer that runs the line. " +
			"When every peer passes it, each believes that it owns the node, controls it, and rejects what the others send. " +
			"Pass the id of the owner, which is the same on every peer.",
		Quiet: "A test lets only the owner do it; the node is made for the local player alone; other code sets the authority as well.",
		GodotPrints: []string{
			"Ignoring sync data from non-authority or for missing node.",
		},
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer),
			Bad: rule.PlayerScript + `
func _enter_tree() -> void:
	set_multiplayer_authority(multiplayer.get_unique_id())
`,
			Good: rule.OwnedPlayer,
		},
	}, checkAuthorityFromOwnID, model.Ops, model.Tree, model.Runs, model.Wire)
}

func checkAuthorityFromOwnID(p *pass) {
	for _, handover := range p.Ops.AuthorityCalls() {
		if harmed := p.claimedByAll(handover); harmed != nil {
			p.Report(handover.At(), "every peer runs this with its own %s, so each takes itself for the authority and rejects the others", rule.Code(handover.ID().Text())).
				Because(harmed).Help("pass the owner's id, which is the same on every peer: for example, name the node after it and pass `name.to_int()`")
		}
	}
}

// claimedByAll returns what suffers when every peer makes a handover with its own id; nil if that is not known to happen.
func (p *pass) claimedByAll(h *netops.SetAuthority) *flow.Evidence {
	if !p.Ops.IsOwnID(h.ID()) || len(p.Flow.Graph(h.Func).Tests(h.Syntax)) > 0 {
		return nil
	}
	atStart := len(h.Target.Origins) == 0 || h.Target.Self
	if atStart = atStart && p.Runs.Unconditional(h.Func, h.Syntax); !atStart && !p.isSpawnFunction(h.Func) && !p.runByAll(h.Func) {
		return nil
	}
	node, harmed := p.dependent(h)
	if node == nil || !p.shared(node) || len(p.rivals(h, node)) > 0 {
		return nil
	}
	// Before it connects, a client's id is 1.
	if p.Runs.NoPeerYet(h.Func, h.Syntax) {
		return nil
	}
	return harmed
}

// runByAll reports whether a function is an RPC that is broadcast and also runs on its sender.
func (p *pass) runByAll(fn *resolve.Func) bool {
	rpc := p.Ops.RPCOf(fn)
	return rpc != nil && rpc.CallLocal && slices.ContainsFunc(p.Ops.SendsOf(fn.Class, fn.Name), func(send *netops.Send) bool { return !send.Targeted })
}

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
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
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
		AlsoPrints: []string{
			"Ignoring delta for non-authority or invalid synchronizer.",
		},
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.AddsPlayers(rule.NameAfterPeer),
			Bad: rule.PlayerScript + `
func _enter_tree() -> void:
	set_multiplayer_authority(multiplayer.get_unique_id())
`,
			Good: rule.OwnedPlayer,
		},
	}, checkAuthorityFromOwnID, model.Ops, model.Tree, model.Runs, model.Taint)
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
	if h.ToServer || !p.Taint.OwnID().Only(h.ID()) || !p.Ops.IsOwnID(h.ID()) && !p.keptByEachPeer(h.ID()) {
		return nil
	}
	atStart := (len(h.Target.Origins) == 0 || h.Target.Self) && p.onEveryStart(h)
	if !p.passedByAll(h.Func, h.Syntax) || !atStart && !p.isSpawnFunction(h.Func) && !p.runByAll(h.Func) {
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

// onEveryStart reports whether a node's start leads to a handover on every peer.
func (p *pass) onEveryStart(h *netops.SetAuthority) bool {
	path := p.CallGraph.Paths(flow.Search{From: api.Start, Avoid: flow.Unsure | flow.Remote, Through: p.passedByAll}).To(h.Func, h.Syntax)
	// A static helper, as in `Owners.claim(self)`, acts for its caller.
	leaves := slices.ContainsFunc(path, func(edge *flow.Edge) bool { return edge.Traits()&flow.OtherObject != 0 })
	return path != nil && (!leaves || slices.ContainsFunc(path.Start().Class.Self().Nodes, h.Affects))
}

// passedByAll reports whether the tests before a place only ask if there is a session, or if a node exists.
func (p *pass) passedByAll(fn *resolve.Func, site parser.Node) bool {
	return !slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		call, tested := flow.CallIn(fn, test.Cond), fn.Eval(test.Cond)
		hasNode := call != nil && call.Name == "has_node" && call.Arg(0).Const != nil || len(tested.Nodes) > 0 && !tested.Partial
		return !test.Holds || !hasNode && p.API.Call(call).Guard != api.HasPeer
	})
}

// keptByEachPeer reports whether an id that went through members and parameters is the own id on every peer and in every copy:
// it was not sent, and is not stored for the local player's copy alone.
func (p *pass) keptByEachPeer(id resolve.Expr) bool {
	for _, origin := range p.Taint.Origins(id, taint.Kept) {
		member := origin.Func.Variable(origin.Syntax)
		if member == nil || !member.Member {
			continue
		}
		writes, _ := member.Writes()
		if slices.ContainsFunc(writes, func(write *resolve.Write) bool { return !p.storedAlike(member, write) }) {
			return false
		}
	}
	return true
}

func (p *pass) storedAlike(member *resolve.Var, write *resolve.Write) bool {
	if self := member.Func.Class.Self(); len(self.Nodes) > 0 && p.Tree.IsPermanent(self.Nodes[0]) {
		// `Net.host_id = multiplayer.get_unique_id()` on the server alone is 1.
		return write.Assigned().Const != nil || p.setByClient(member)
	}
	return write.On().Self && p.Runs.Unconditional(write.Func, write.Syntax)
}

func (p *pass) setByClient(member *resolve.Var) bool {
	writes, _ := member.Writes()
	return slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		onClient := p.Runs.PeersAt(write.Func, write.Syntax)&role.Client != 0 && !p.Runs.NoPeerYet(write.Func, write.Syntax)
		return onClient && write.Assigned().Const == nil
	})
}

// runByAll reports whether a function is an RPC that is broadcast and also runs on its sender.
func (p *pass) runByAll(fn *resolve.Func) bool {
	rpc := p.Ops.RPCOf(fn)
	return rpc != nil && rpc.CallLocal && slices.ContainsFunc(p.Ops.SendsOf(fn.Class, fn.Name), func(send *netops.Send) bool { return !send.Targeted })
}

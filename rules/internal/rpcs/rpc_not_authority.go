package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func rpcNotAuthority() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-not-authority", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "A peer that is not the node's authority sends an `authority` RPC",
		Harm: "An RPC without `\"any_peer\"` is accepted only from the node's authority: the server, unless `set_multiplayer_authority` says otherwise. " +
			"The sender gets no error, each receiver refuses the call, and with `call_local` it runs on the sender alone. " +
			"Guard the call with `is_multiplayer_authority()`, or make the RPC `\"any_peer\"` and check its sender.",
		Quiet:       "The sender may own the node; the receiving side's mode is `any_peer`; a test on the way may depend on the role in a manner that gdnetlint cannot read.",
		GodotPrints: []string{`RPC 'METHOD' is not allowed on node PATH from: ID. Mode is "authority", authority is ID.`},
		Example: rule.Example{
			Shared: hostAndJoin,
			Bad: `-- shop.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		ring_bell.rpc()

@rpc("call_local")
func ring_bell() -> void:
	print("ding")
`,
			Good: `-- shop.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		ring_bell.rpc()

@rpc("any_peer", "call_local")
func ring_bell() -> void:
	print("ding")
`,
		},
	}, checkRPCNotAuthority, model.Ops, model.Tree, model.Pairing, model.Runs, model.Wire)
}

func checkRPCNotAuthority(p *pass) {
	for _, send := range p.Ops.Sends() {
		rpcs, sure := p.Wire.Receivers(send)
		open := func(rpc *netops.RPC) bool { return rpc.AnyPeer || !rpc.Certain }
		if !sure || len(rpcs) == 0 || slices.ContainsFunc(rpcs, open) || flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		senders := p.unauthorizedSenders(send, rpcs[0])
		if senders == 0 {
			continue
		}
		who, handover := "a peer that does not own this node", p.handoverOf(send.On.Nodes)
		switch {
		case senders&role.Client == 0:
			who = "the server, which does not own a client's node,"
		case handover == nil:
			who = "a client"
		}
		r := p.Report(send.At(), "%s sends %s, which is accepted only from the node's authority", who, send.Label()).
			Because(p.Runs.Trail(send.Func, send.Syntax, senders)...).
			Related(rpcs[0].Marked.At(), "this RPC has no `any_peer`").
			Help("send it only if `is_multiplayer_authority()`, or add `\"any_peer\"` to its `@rpc` and check the sender there")
		if handover != nil {
			r.Related(handover.At(), "the node is given to a peer here")
		}
	}
}

// unauthorizedSenders returns the peers that are known to make a send without being, for the receiver, the node's authority.
func (p *pass) unauthorizedSenders(send *netops.Send, receiver *netops.RPC) role.Set {
	if p.Ops.ToSender(send) {
		return 0
	}
	if p.Runs.SureKinds(send.Func.Class)&p.Runs.Passing(send.Func, send.Syntax) == 0 {
		return 0
	}
	owner := p.ownerOf(send.On)
	for _, partner := range p.Partners() {
		if receiver.Func.Program() == partner.Program && (p.Ops.Serves() || partner.Tree.OwnerOfClass(receiver.Func.Class) != tree.ServerOwned) {
			return 0
		}
	}
	if owner == tree.UnknownOwner || owner == tree.ServerOwned && p.Runs.PeersAt(send.Func, send.Syntax)&role.Client == 0 {
		return 0
	}
	switch reach := p.Runs.ReachOfSend(send); {
	case owner == tree.ServerOwned && reach.Surely(role.Client):
		return role.Client
	case send.On.Self:
		// A server that sends to itself puts nothing on the wire.
		if send.ToServer() {
			return reach.Sure & role.Others & role.Client
		}
		return reach.Sure & role.Others
	case owner == tree.PeerOwned && reach.May&role.Client == 0 && reach.Surely(role.Server):
		if p.Runs.GuardAt(send.Func, send.Syntax) == runs.Understood && p.ownedByName(send.On.Nodes) {
			return role.Server
		}
	}
	return 0
}

func (p *pass) ownerOf(node *resolve.Value) tree.Owner {
	switch {
	case !node.Partial:
		return p.Tree.OwnerOfAll(node.Nodes)
	case node.Class != nil:
		return p.Tree.OwnerOfClass(node.Class)
	}
	return tree.UnknownOwner
}

// ownedByName reports whether nodes are the roots of scenes that each player has one of.
func (p *pass) ownedByName(nodes []*project.Node) bool {
	return len(nodes) > 0 && !slices.ContainsFunc(nodes, func(node *project.Node) bool { return !p.Ops.NamedAfterAuthority(p.ClassAt(node)) })
}

// handoverOf returns a call that gives one of the nodes to a peer, or nil.
func (p *pass) handoverOf(nodes []*project.Node) *netops.SetAuthority {
	for _, handover := range p.Ops.AuthorityCalls() {
		if !handover.ToServer && slices.ContainsFunc(nodes, handover.Affects) {
			return handover
		}
	}
	return nil
}

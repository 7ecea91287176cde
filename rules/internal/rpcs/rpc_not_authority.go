package rpcs

import (
	"slices"

	"gdnetlint/internal/api"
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
			"Guard the call with `is_multiplayer_authority()`. Only if other peers are meant to call it, make the RPC `\"any_peer\"` and check its sender: " +
			"on a player's node, that would let everyone act in that player's name.",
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
		on := send.On
		if !sure && on.Class == nil && !send.Doubtful && p.Tree.HostsAndJoins() {
			// A body that the server has hit has no known script, but only a node with the RPC can take the call.
			rpcs = p.Wire.PossibleReceivers(send)
			on = nodesWith(rpcs)
			sure = p.Runs.Passing(send.Func, send.Syntax)&role.Client == 0
		}
		open := func(rpc *netops.RPC) bool { return rpc.AnyPeer || !rpc.Certain }
		if !sure || len(rpcs) == 0 || slices.ContainsFunc(rpcs, open) || flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		senders := p.unauthorizedSenders(send, on, rpcs[0])
		if senders == 0 {
			continue
		}
		who, handover := "a peer that does not own this node", p.handoverOf(on.Nodes)
		switch {
		case senders&role.Client == 0:
			who = "the server, which does not own a client's node,"
		case handover == nil:
			who = "a client"
		}
		r := p.Report(send.At(), "%s sends %s, which is accepted only from the node's authority", who, send.Label()).
			Because(p.Runs.Trail(send.Func, send.Syntax, senders)...).
			Related(rpcs[0].Marked.At(), "this RPC has no `any_peer`").
			Help("%s", p.cureForSender(send, senders, handover != nil))
		if handover != nil {
			r.Related(handover.At(), "the node is given to a peer here")
		}
	}
}

// cureForSender offers `any_peer` only for a request to the server. Anywhere else it would make the wrong sender's call succeed.
func (p *pass) cureForSender(send *netops.Send, senders role.Set, handedOver bool) string {
	perPlayer := slices.ContainsFunc(netops.ScenesWith(send.On.Nodes), func(scene *project.Scene) bool { return p.Runs.PerPlayer(scene) != nil })
	switch {
	case senders&role.Client == 0:
		return "move the RPC to a node that the server owns, such as a child that keeps the authority 1"
	case handedOver:
		return "send it only where this peer owns the node, for example after `if not is_multiplayer_authority(): return`"
	case perPlayer && send.On.Self && p.Runs.TriggersOf(send.Func)&(api.Input|api.Tick) != 0:
		return "give each player the authority over the node that sends this, and send it only if `is_multiplayer_authority()`"
	case send.ToServer():
		return "if clients may ask this of the server, add `\"any_peer\"` to its `@rpc` and check the sender there"
	}
	return "send it only if `multiplayer.is_server()`; a client that wants it done asks the server, in a request that the server checks"
}

// unauthorizedSenders returns the peers that are known to make a send without being, for the receiver, the node's authority.
func (p *pass) unauthorizedSenders(send *netops.Send, on *resolve.Value, receiver *netops.RPC) role.Set {
	if p.Ops.ToSender(send) {
		return 0
	}
	if p.Runs.SureKinds(send.Func.Class)&p.Runs.Passing(send.Func, send.Syntax) == 0 {
		return 0
	}
	owner := p.ownerOf(on)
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
	case owner == tree.PeerOwned && reach.May&role.Client == 0 && (reach.Surely(role.Server) || reach.May != 0 && send.On.Class == nil):
		if p.Runs.GuardAt(send.Func, send.Syntax) == runs.Understood && p.ownedByPlayers(on.Nodes) {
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

// ownedByPlayers reports whether nodes are the roots of scenes that each player has one of.
func (p *pass) ownedByPlayers(nodes []*project.Node) bool {
	return len(nodes) > 0 && !slices.ContainsFunc(nodes, func(node *project.Node) bool {
		return !p.Ops.NamedAfterAuthority(p.ClassAt(node)) && (node.Parent != nil || node.Scene == nil || p.Runs.PerPlayer(node.Scene) == nil || !p.handedOverEverywhere(node))
	})
}

// handedOverEverywhere reports whether clients too give a node to a peer, and so expect its RPCs from that peer.
func (p *pass) handedOverEverywhere(node *project.Node) bool {
	handover := p.handoverOf([]*project.Node{node})
	return handover != nil && !p.Ops.IsOwnID(handover.ID()) && p.Runs.PeersAt(handover.Func, handover.Syntax)&role.Client != 0
}

// nodesWith returns a value that can be any node with one of the RPCs.
func nodesWith(rpcs []*netops.RPC) *resolve.Value {
	var nodes []*resolve.Value
	for _, rpc := range rpcs {
		nodes = append(nodes, rpc.Func.Class.Self())
	}
	return resolve.Join(nodes)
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

package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// SelfSenders returns the peers that are known to address a send to themselves alone.
func (g *Game) SelfSenders(send *Send) Peers {
	id, _ := send.PeerID()
	switch {
	case send.Peer == nil:
	case id == 1 && g.SurelyAt(send.Func, send.Syntax, Host):
		return Host
	case g.ownID(resolve.Expr{Func: send.Func, Syntax: send.Peer}):
		return g.PeersAt(send.Func, send.Syntax)
	}
	return 0
}

// UnauthorizedSenders returns the peers that are known to make a send without being, for the receiver, the node's authority.
func (g *Game) UnauthorizedSenders(send *Send, receiver *RPC) Peers {
	if send.Peer != nil && g.ownID(resolve.Expr{Func: send.Func, Syntax: send.Peer}) {
		return 0
	}
	if g.kindsAt(send.Func.Class).Sure&g.Passing(send.Func, send.Syntax) == 0 {
		return 0
	}
	owner := UnknownOwner
	if !send.On.Partial {
		owner = g.ownerOfAll(send.On.Nodes)
	} else if send.On.Class != nil {
		owner = g.ownerOfClass(send.On.Class)
	}
	for _, partner := range g.Partners() {
		if receiver.Func.Program() == partner.Program && (g.Serves() || partner.ownerOfClass(receiver.Func.Class) != ServerOwned) {
			return 0
		}
	}
	if owner == UnknownOwner || owner == ServerOwned && g.Passing(send.Func, send.Syntax)&Client&Others == 0 {
		return 0
	}
	switch reach := g.ReachAt(send.Func, send.Syntax); {
	case owner == ServerOwned && reach.Surely(Client):
		return Client
	case send.On.Self:
		// A server that sends to itself puts nothing on the wire.
		if id, _ := send.PeerID(); id == 1 {
			return reach.Sure & Others & Client
		}
		return reach.Sure & Others
	case owner == PeerOwned && reach.May&Client == 0 && reach.Surely(Server) && g.clarityAt(send.Func, send.Syntax) == plain && g.ownedByName(send.On.Nodes):
		return Server
	}
	return 0
}

// ownedByName reports whether nodes are the roots of scenes that each player has one of.
func (g *Game) ownedByName(nodes []*project.Node) bool {
	return len(nodes) > 0 && !slices.ContainsFunc(nodes, func(node *project.Node) bool { return !g.namedAfterAuthority(g.ClassAt(node)) })
}

// HandoverOf returns a call that gives one of the nodes to a peer, or nil.
func (g *Game) HandoverOf(nodes []*project.Node) *Handover {
	for _, handover := range g.Handovers() {
		if !handover.ToServer && slices.ContainsFunc(nodes, handover.Covers) {
			return handover
		}
	}
	return nil
}

// AppliedLocally reports whether the code that broadcasts an RPC also makes one of its changes itself, or sends what it already holds.
func (g *Game) AppliedLocally(send *Send, rpc *RPC) bool {
	theirs := g.Changes(rpc.Func)
	changed := func(name string) bool {
		return slices.ContainsFunc(theirs, func(change *Change) bool { return change.Name == name })
	}
	funcs := []*resolve.Func{send.Func}
	for _, entry := range g.Flow.Entries(send.Func) {
		if entry.From != nil {
			funcs = append(funcs, entry.From)
		}
	}
	return send.Func == rpc.Func || send.Func.Kind == resolve.Setter || slices.ContainsFunc(funcs, func(fn *resolve.Func) bool {
		return slices.ContainsFunc(g.Changes(fn), func(change *Change) bool { return changed(change.Name) })
	}) || slices.ContainsFunc(send.Args, func(arg resolve.Expr) bool {
		return contains(arg.Func, arg.Syntax, func(part resolve.Expr) bool {
			v := part.Func.Variable(part.Syntax)
			return changed(lastName(part.Syntax)) || v != nil && v.Member && !v.Syntax.Const || v == nil && lastName(part.Syntax) != "" && !part.Value().Static
		})
	})
}

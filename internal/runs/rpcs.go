package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
)

func (r reacher) ofSend(send *netops.Send) (reach Reach) {
	if send.Call != nil {
		return r.at(send.Func, send.Syntax)
	}
	for _, edge := range r.game.CallGraph.Uses(resolve.Expr{Func: send.Func, Syntax: send.Syntax}) {
		reach = reach.join(r.along(edge))
	}
	return reach
}

// sent returns who runs an RPC because of one send.
func (r reacher) sent(edge *flow.Edge) Reach {
	g := r.game
	send, rpc := g.Ops.SendOn(edge), g.Ops.RPCOf(edge.To.Func)
	if rpc == nil || send.On.Class == nil && !edge.Sure {
		return unknownReach
	}
	senders := r.ofSend(send)
	if !edge.Same {
		senders = senders.onOtherNode()
	}
	if g.toAuthority(send) {
		return arrivingAtAuthority(rpc, senders)
	}
	// What the authority sends arrives at other peers, and only its calls are accepted unless the RPC has `any_peer`.
	fromAuthority := senders
	if !g.onlyFromAuthority(rpc) {
		fromAuthority = Reach{May: senders.May & role.Authority, Sure: senders.Sure & role.Authority}
	}
	received := receivers(send, fromAuthority)
	reach := Reach{May: received.May & role.Others, Sure: received.SureOfRole & role.Others}
	if !g.onlyFromAuthority(rpc) {
		reach = reach.join(receivers(send, Reach{senders.May & role.Others, senders.Sure & role.Others, senders.SureOfRole}))
	}
	if rpc.CallLocal {
		reach = reach.join(g.selfReceivers(send, senders))
	}
	return reach
}

// toAuthority reports whether a send is as `ask.rpc_id(get_multiplayer_authority())`, for the authority of the node that it is sent on.
func (g *Game) toAuthority(send *netops.Send) bool {
	id := flow.CallIn(send.Func, send.Peer)
	return g.API.Call(id).Guard == api.AuthorityID && (id.On().Self && send.On.Self || id.On().SharesOrigin(send.On))
}

func arrivingAtAuthority(rpc *netops.RPC, senders Reach) (reach Reach) {
	if rpc.CallLocal {
		reach = senders.only(role.Authority)
	}
	if (rpc.AnyPeer || !rpc.Certain) && senders.May&role.Others != 0 {
		reach.May = role.Authority
		if senders.Sure&role.Others|senders.SureOfRole != 0 {
			reach.Sure = role.Authority
		}
	}
	return reach
}

func (g *Game) onlyFromAuthority(rpc *netops.RPC) bool {
	return !rpc.AnyPeer && rpc.Certain && g.Tree.HostsAndJoins()
}

// sentByUnknown returns who may run an RPC because of sends that are not in sight.
func (g *Game) sentByUnknown(fn *resolve.Func) Reach {
	rpc := g.Ops.RPCOf(fn)
	unseen := g.sendsUnseen()
	switch {
	case rpc != nil && (len(g.Pairing.Links) > 0 || !g.Tree.HostsAndJoins()):
		return Reach{May: role.Anyone, SureOfRole: role.Anyone &^ role.Host}
	case rpc == nil || unseen && rpc.CallLocal:
		return unknownReach
	case !unseen && len(g.CallGraph.Into(fn)) > 1:
		return Reach{}
	case g.onlyFromAuthority(rpc):
		return Reach{May: role.Others}
	}
	return unknownReach
}

// singlesOutPeers reports whether an RPC may be sent to a peer that the sender picks, and not just to all or to the server.
func (g *Game) singlesOutPeers(fn *resolve.Func) bool {
	return g.sendsUnseen() || len(g.Pairing.Links) > 0 || slices.ContainsFunc(g.Ops.SendsOf(fn.Class, fn.Name), func(send *netops.Send) bool {
		return send.Targeted && !send.ToServer()
	})
}

// sendsUnseen reports whether some code may send any RPC.
func (g *Game) sendsUnseen() bool { return g.Ops.SendsAnyMethod() }

// receivers returns the other peers that a send goes to.
func receivers(send *netops.Send, senders Reach) (received Reach) {
	fromServer, fromClient := Reach{May: role.Client, SureOfRole: role.Client}, unknownReach
	switch id, known := send.PeerID(); {
	case known && id == 1:
		fromServer, fromClient = Reach{}, Reach{May: role.Server, SureOfRole: role.Server}
	case known && id == 0:
		fromClient.SureOfRole = role.Anyone
	}
	for from, to := range map[role.Set]Reach{role.Server: fromServer, role.Client: fromClient} {
		if senders.Surely(from) {
			received = received.join(to)
		} else if senders.May&from != 0 {
			received = received.join(to.sureOnlyOf(0))
		}
	}
	return received
}

// selfReceivers returns the senders that a send also addresses.
func (g *Game) selfReceivers(send *netops.Send, senders Reach) Reach {
	switch id, known := send.PeerID(); {
	case known && id == 1:
		return senders.only(role.Server)
	case known && id == 0, g.Ops.ToSender(send):
		return senders
	}
	return senders.sureOnlyOf(0)
}

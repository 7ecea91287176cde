package who

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// senders returns who makes a send. For `button.pressed.connect(begin.rpc)`, that is whoever presses the button.
func (s solver) senders(send *netops.Send) (senders crowd) {
	if send.Call != nil {
		return s.at(send.Func, send.Syntax)
	}
	for _, edge := range s.model.CallGraph.Uses(resolve.Expr{Func: send.Func, Syntax: send.Syntax}) {
		senders = senders.join(s.taking(edge))
	}
	return senders
}

// sent returns who runs an RPC because of one send. Its address and its mode often say so whoever the sender is.
func (s solver) sent(edge *flow.Edge) crowd {
	return s.delivered(s.model.Ops.SendOn(edge), edge.To.Func, s.alsoCalled(edge))
}

func (s solver) delivered(send *netops.Send, fn *resolve.Func, alsoCalled bool) (running crowd) {
	rpc, senders := s.model.Ops.RPCOf(fn), s.senders(send)
	if !send.On.Self && !s.shareOwner(send.Func.Class, fn.Class, send.Call) {
		senders = s.leave(send.Func.Class, senders)
	}
	if s.serverOwned(fn.Class) {
		senders = senders.only(role.AtServerNode)
	}
	switch {
	case senders.all() == 0, rpc != nil && s.onlyDeclares(rpc):
		return crowd{}
	case rpc == nil || !rpc.Certain:
		return crowd{maybe: role.Anyone}
	}
	// Only the authority's calls are accepted unless the RPC has `any_peer`.
	accepted := senders.all()
	if !rpc.AnyPeer {
		accepted &= role.Authority
	}
	local := crowd{}
	if rpc.CallLocal {
		local = senders
	}
	switch id, known := send.PeerID(); {
	case known && id == 1:
		return eachIf(accepted&role.Client != 0 || local.all()&role.Server != 0, role.Server)
	case s.toOwner(send, fn):
		return eachIf(accepted&role.Others != 0 || local.all()&role.Authority != 0, role.Authority)
	case s.model.Ops.ToSender(send):
		return local
	case known && id == 0 && (rpc.CallLocal || alsoCalled):
		return local.join(eachIf(accepted != 0, role.Anyone))
	case known && id == 0:
		running = eachIf(accepted&role.Server&role.Authority != 0, role.Client&role.Others).
			join(eachIf(accepted&role.Server&role.Others != 0, role.Client)).
			join(eachIf(accepted&role.Client&role.Authority != 0, role.Others))
		if accepted&role.Client&role.Others != 0 {
			running.others = role.Anyone
		}
		return running
	}
	running.addressed = local.all()
	if accepted&role.Server != 0 {
		running.addressed |= role.Client
	}
	if accepted&role.Client != 0 {
		running.addressed = role.Anyone
	}
	return running
}

func eachIf(arrives bool, peers role.Set) crowd {
	if !arrives {
		return crowd{}
	}
	return crowd{each: peers}
}

// alsoCalled reports whether the sender runs the RPC by hand beside the send, as in `open(); open.rpc()`.
func (g *Game) alsoCalled(sent *flow.Edge) bool {
	graph := g.model.Flow.Graph(sent.From)
	return slices.ContainsFunc(sent.From.Calls, func(call *resolve.Call) bool {
		return call.Name == sent.To.Func.Name && call.Syntax != sent.Site && sent.Same && call.On().Self && graph.Guard(call.Syntax) == graph.Guard(sent.Site)
	})
}

// toOwner reports whether a send goes to the authority of the node that it is sent on.
func (g *Game) toOwner(send *netops.Send, fn *resolve.Func) bool {
	if send.Peer == nil {
		return false
	}
	if send.On.Self && netops.OwnName(send.Func, send.Peer) && g.model.Ops.NamedAfterAuthority(fn.Class) {
		return true
	}
	id := flow.CallIn(send.Func, send.Peer)
	if g.model.API.Call(id).Guard != api.AuthorityID {
		return false
	}
	return id.On().Self && send.On.Self || send.Call != nil && id.Receiver != nil && flow.SameVariable(send.Func, id.Receiver, receiverOf(send))
}

// receiverOf returns `x` for `x.f.rpc()` and `x.rpc("f")`, or nil.
func receiverOf(send *netops.Send) parser.Expr {
	if selector, ok := send.Call.Receiver.(*parser.Selector); ok && !send.Spelling.ByName {
		return selector.X
	}
	return send.Call.Receiver
}

// received returns who runs a function because of what the call graph has no edge for: a replicated value, or a send that
// does not name it, is made on its twin, or is in code that was not read.
func (s solver) received(edge *flow.Edge) (running crowd) {
	fn := edge.To.Func
	if edge.Trigger != api.RPC {
		return s.replicated(fn)
	}
	rpc := s.model.Ops.RPCOf(fn)
	switch {
	case rpc == nil || !rpc.Certain:
		return crowd{maybe: role.Anyone}
	case !s.sentFromElsewhere(rpc):
	case rpc.AnyPeer || rpc.CallLocal:
		return crowd{maybe: role.Anyone}
	default:
		running.maybe = role.Others
	}
	for _, send := range s.sendsOfTwins(rpc) {
		running = running.join(s.delivered(send, fn, false))
	}
	for _, send := range s.unnamedSends(fn) {
		running = running.join(s.delivered(send, fn, false).doubted())
	}
	return running
}

// unnamedSends returns the sends whose method is chosen at run time, and may be a function. A Callable is only one that code takes as a value.
func (g *Game) unnamedSends(fn *resolve.Func) []*netops.Send {
	handedOn := slices.ContainsFunc(g.model.CallGraph.Into(fn), func(edge *flow.Edge) bool { return edge.Kind == flow.Escaped })
	return lists.Filter(g.model.Ops.SendsOf(fn.Class, ""), func(send *netops.Send) bool {
		return send.Spelling.ByName || handedOn || len(g.model.References(fn.Name)) > len(g.model.Ops.SendsNamed(fn.Name))
	})
}

// replicated returns the peers on which a synchronizer runs a setter: all but the synchronizer's authority.
func (g *Game) replicated(setter *resolve.Func) (running crowd) {
	for _, member := range append([]*resolve.Var{setter.Property}, setter.SetterOf...) {
		if member == nil {
			continue
		}
		owner := tree.UnknownOwner
		if sync := g.model.State.Member(member).Listing().Sync; sync != nil {
			owner = g.model.Tree.OwnerOfAll(sync.Appearances())
		}
		switch {
		case owner == tree.ServerOwned:
			running.each |= role.Client
		case owner == tree.PeerOwned && g.model.Tree.OwnerOfClass(setter.Class) == tree.PeerOwned:
			running.each |= role.Others
		case owner == tree.PeerOwned:
			running.others = role.Anyone
		default:
			running.maybe = role.Anyone
		}
	}
	return running
}

// onlyDeclares reports whether an RPC is an empty twin of one in another script, which is the one that runs.
func (g *Game) onlyDeclares(rpc *netops.RPC) bool {
	return rpc.Stub() && (!g.model.Tree.HostsAndJoins() || len(g.twinsOf(rpc)) > 0)
}

// twinsOf returns the RPCs of the same name in unrelated scripts of the project, such as its client's and its server's.
func (g *Game) twinsOf(rpc *netops.RPC) []*netops.RPC {
	return lists.Filter(g.model.Ops.RPCsNamed(rpc.Name), func(twin *netops.RPC) bool { return !twin.Func.Class.Related(rpc.Func.Class) })
}

// sendsOfTwins returns the sends of an RPC that are made on its empty twins.
func (g *Game) sendsOfTwins(rpc *netops.RPC) (sends []*netops.Send) {
	for _, twin := range g.twinsOf(rpc) {
		if twin.Stub() {
			sends = append(sends, g.model.Ops.SendsOf(twin.Func.Class, rpc.Name)...)
		}
	}
	return sends
}

// sentFromElsewhere reports whether a partner project or another branch of the tree may send an RPC.
func (g *Game) sentFromElsewhere(rpc *netops.RPC) bool {
	sends := func(game *model.Game) bool {
		return len(game.Ops.SendsNamed(rpc.Name)) > 0 || game.Ops.SendsAnyMethod()
	}
	switch game, kinds := g.model, g.kinds(rpc.Func.Class); {
	case g.onlyDeclares(rpc):
		return false
	case len(game.Tree.Networks()) > 1 && sends(game) && slices.ContainsFunc(g.twinsOf(rpc), func(twin *netops.RPC) bool { return !twin.Stub() }):
		return true
	case len(game.Pairing.Links) > 0:
		return slices.ContainsFunc(game.Partners(), sends)
	default:
		return kinds&role.Server == 0 || kinds&role.Client == 0
	}
}

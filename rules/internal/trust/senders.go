package trust

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// openRPCs returns the RPCs of the running game that any peer can call.
func (p *pass) openRPCs() []*netops.RPC {
	return lists.Filter(p.Ops.RPCs(), func(rpc *netops.RPC) bool {
		return rpc.AnyPeer && rpc.Certain && !rpc.Func.Syntax.Broken && !flow.IsTestOrEditorCode(rpc.Func)
	})
}

// senderTests reads what conditions say about an RPC's sender.
type senderTests struct {
	*pass
	sender *taint.Source
	// namesServer holds whether a function's result compares the sender with the server's id.
	namesServer *flow.Solver[*resolve.Func, bool]
}

func (p *pass) senderTests() *senderTests {
	s := &senderTests{pass: p, sender: p.Taint.Source(taint.Computed|taint.Sent|taint.Contained, p.Taint.IsSenderRead)}
	s.namesServer = flow.NewBoolSolver(func(fn *resolve.Func, names func(*resolve.Func) bool) bool {
		return slices.ContainsFunc(fn.Returns, func(stmt *parser.Return) bool { return s.comparesToServer(fn, stmt.Value, names) })
	})
	return s
}

func (s *senderTests) isSender(fn *resolve.Func, expr parser.Expr) bool {
	return s.sender.May(resolve.Expr{Func: fn, Syntax: expr})
}

// comparedWith returns what the sender is compared with or looked for in, or nil.
func (s *senderTests) comparedWith(fn *resolve.Func, comparison *parser.Binary) parser.Expr {
	switch {
	case s.isSender(fn, comparison.X):
		return comparison.Y
	case s.isSender(fn, comparison.Y):
		return comparison.X
	}
	return nil
}

// restricted reports whether a test before a use can admit only a trusted sender, such as the server.
func (s *senderTests) restricted(use *taint.Use) bool {
	return s.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool { return flow.Contains(fn, test.Cond, s.restricts) })
}

func (s *senderTests) restricts(part resolve.Expr) bool {
	fn := part.Func
	switch syntax := part.Syntax.(type) {
	case *parser.Binary:
		other := s.comparedWith(fn, syntax)
		if other != nil && (syntax.Op == "in" || syntax.Op == "not in") {
			return !s.Taint.HoldsEveryone(fn, other)
		}
		return other != nil && s.trustedPeer(fn, other)
	case *parser.Call:
		call := fn.CallAt(syntax)
		callees, _ := call.Callees()
		if slices.ContainsFunc(callees, s.Runs.ConsultsSender) {
			return true
		}
		asks := len(callees) > 0 || call.Name == "has" && call.Receiver != nil
		given := asks && slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return s.isSender(fn, arg) })
		return given && (len(callees) > 0 || !s.Taint.HoldsEveryone(fn, call.Receiver))
	}
	return false
}

// serverOnly reports whether the sender is compared with the server's id before a use, on the spot or by a helper.
func (s *senderTests) serverOnly(use *taint.Use) bool {
	return s.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool {
		return s.comparesToServer(fn, test.Cond, s.namesServer.Get)
	})
}

func (s *senderTests) comparesToServer(fn *resolve.Func, cond parser.Expr, helperDoes func(*resolve.Func) bool) bool {
	return flow.Contains(fn, cond, func(part resolve.Expr) bool {
		switch syntax := part.Syntax.(type) {
		case *parser.Binary:
			id := s.comparedWith(part.Func, syntax)
			return id != nil && (part.Func.Eval(id).Const == int64(1) || s.authorityIn(part.Func, id) != nil && s.trustedPeer(part.Func, id))
		case *parser.Call:
			return slices.ContainsFunc(taint.LikelyCallees(part.Func.CallAt(syntax)), helperDoes)
		}
		return false
	})
}

// authorityIn returns the call of `get_multiplayer_authority` that an expression is, or nil.
func (p *pass) authorityIn(fn *resolve.Func, id parser.Expr) *resolve.Call {
	if call := flow.CallIn(fn, id); p.API.Call(call).Guard == api.AuthorityID {
		return call
	}
	return nil
}

// trustedPeer reports whether nothing shows that an id which the sender is compared with is 0 or an ordinary player's.
func (p *pass) trustedPeer(fn *resolve.Func, id parser.Expr) bool {
	if call := p.authorityIn(fn, id); call != nil {
		return !slices.ContainsFunc(call.On().Nodes, func(node *project.Node) bool { return len(p.handoversToPeers(node)) > 0 })
	}
	return fn.Eval(id).Const != int64(0)
}

// handoversToPeers returns the calls that give a node to a peer. An id that is only ever a constant is no player's.
func (p *pass) handoversToPeers(node *project.Node) []*netops.SetAuthority {
	if p.Tree.OwnerOf(node) != tree.PeerOwned {
		return nil
	}
	return lists.Filter(p.Ops.AuthorityCalls(), func(handover *netops.SetAuthority) bool {
		return handover.Affects(node) && !p.alwaysServer(handover.ID())
	})
}

// alwaysServer reports whether an id is a constant, or the server's own.
func (p *pass) alwaysServer(id resolve.Expr) bool {
	origins := p.Taint.Origins(id, taint.Computed)
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(origin taint.Origin) bool {
		ownID := p.API.Call(origin.Call()).Guard == api.OwnID
		return !origin.Constant() && (!ownID || p.Runs.PeersAt(origin.Func, origin.Syntax)&role.Client != 0)
	})
}

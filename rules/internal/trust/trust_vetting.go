package trust

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// anyTestBefore reports whether a test that matches can run on the value's way to a use.
func (p *pass) anyTestBefore(use *taint.Use, matches func(*resolve.Func, *flow.Test) bool) bool {
	found := false
	for _, hop := range use.Hops() {
		var site parser.Node = hop.Syntax
		for fn := hop.Func; fn != nil && !found; fn, site = fn.Outer, fn.Literal {
			graph := p.Flow.Graph(fn)
			graph.Before(graph.At(site), func(step *flow.Step) bool {
				found = found || step.Test != nil && matches(fn, step.Test)
				return !found
			})
		}
	}
	return found
}

// limited reports whether a test on the way to a use can limit what the value is.
// That it exists, is not empty or has a type limits nothing.
func (p *pass) limited(use *taint.Use) bool {
	return p.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool {
		return test.Case != nil && use.Carries(fn, test.Cond) && !taint.OtherField(use, fn, test.Cond) || use.LimitedBy(fn, test.Cond, netops.MaxAliases)
	})
}

func (p *pass) isSender(fn *resolve.Func, expr parser.Expr) bool {
	return netops.OnAPI(flow.CallIn(fn, expr), "get_remote_sender_id")
}

// trustedPeer reports whether nothing shows that an id which the sender is compared with is 0 or an ordinary player's.
func (p *pass) trustedPeer(fn *resolve.Func, id parser.Expr) bool {
	if call := flow.CallIn(fn, id); call != nil && call.Name == "get_multiplayer_authority" {
		return !slices.ContainsFunc(call.On().Nodes, p.peerOwns)
	}
	return fn.Eval(id).Const != int64(0)
}

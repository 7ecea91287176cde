package trust

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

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

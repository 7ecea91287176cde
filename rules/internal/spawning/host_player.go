package spawning

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// spawnsHostInCompany reports whether a spawn makes the host's own player when clients are connected already: in a scene that
// all peers load together, or along with one for each of `get_peers()` when a player or an RPC starts the match.
func (p *pass) spawnsHostInCompany(spawn *netops.Spawn) bool {
	if !p.Runs.PlayingHost() {
		return false
	}
	if len(p.sharedLoads(spawn)) > 0 {
		return true
	}
	spawners := p.CallGraph.Above(flow.Unsure|flow.Remote, spawn.Func)
	matchStarts := p.CallGraph.Paths(flow.Search{
		From: api.UserAction | api.RPC, Avoid: flow.Unsure | flow.Remote,
		Through: func(fn *resolve.Func, _ parser.Node) bool { return !p.Ops.Starts(fn) },
	})
	return slices.ContainsFunc(p.Calls("get_peers"), func(call *resolve.Call) bool {
		return spawners.Has(call.Func) && p.goesThroughPeers(call, spawn, spawners) && matchStarts.Reach(call.Func, call.Syntax)
	})
}

// goesThroughPeers reports whether a loop over the result of `get_peers()` leads to a spawn.
func (p *pass) goesThroughPeers(peers *resolve.Call, spawn *netops.Spawn, spawners *flow.Leaders) bool {
	fn := peers.Func
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		loop, inLoop := p.Flow.Graph(fn).At(call.Syntax).Loop.(*parser.For)
		return inLoop && (call == spawn.Call || spawners.HasSite(call.Syntax)) && flow.Contains(fn, loop.In, listsPeers)
	})
}

package taint

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// IsClosed reports whether only its authority may send an RPC. An open one answers for its own changes.
func IsClosed(rpc *netops.RPC) bool { return !rpc.AnyPeer }

// FindUnasked is [Game.FindChange] for the changes that an RPC makes before anything can have read its sender.
func (g *Game) FindUnasked(wants func(*Change) bool) func(*resolve.Func) *Change {
	return g.FindChange(ChangeSearch{Wants: wants, Through: g.Unasked, Relays: IsClosed})
}

// UnaskedChange returns the nearest of all such changes, or nil.
func (g *Game) UnaskedChange(fn *resolve.Func) *Change { return g.unaskedChange(fn) }

// ask is where a function first may read the sender. Its call is nil if all of the function may depend on that.
type ask struct {
	call *resolve.Call
	// direct is set if a callee reads the sender itself, and may then put right what came before.
	direct, oneCallee bool
}

// Unasked reports whether a place runs before anything in its function can have read the sender.
func (g *Game) Unasked(fn *resolve.Func, site parser.Node) bool {
	if !g.Runs.ConsultsSender(fn) {
		return true
	}
	first := g.firstAsk.Get(fn, func() ask { return g.findAsk(fn) })
	switch {
	case first.call == nil:
		return false
	case first.call.Syntax.Contains(site.Range()):
		return first.oneCallee
	}
	return site.Range().End <= first.call.Syntax.Start && !first.direct
}

func (g *Game) findAsk(fn *resolve.Func) ask {
	if slices.ContainsFunc(fn.Lambdas, g.Runs.ConsultsSender) || g.readsSender(fn) {
		return ask{}
	}
	viaAccessor := func(edge *flow.Edge) bool {
		return edge.Call == nil && edge.To.Func != nil && g.Runs.ConsultsSender(edge.To.Func)
	}
	if slices.ContainsFunc(g.Flow.Out(flow.Vertex{Func: fn}), viaAccessor) {
		return ask{}
	}
	for _, call := range fn.Calls {
		callees, _ := call.Callees()
		if run := g.Flow.Runs(call); slices.ContainsFunc(callees, g.Runs.ConsultsSender) || slices.ContainsFunc(run, g.Runs.ConsultsSender) {
			return ask{call, slices.ContainsFunc(run, g.readsSender), len(run) == 1}
		}
	}
	return ask{}
}

// readsSender reports whether a function reads the sender's id in its own body.
func (g *Game) readsSender(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return g.API.Does(call, api.ReadsSender) })
}

// IsSenderRead reports whether an origin is a call of `get_remote_sender_id`.
func (g *Game) IsSenderRead(origin Origin) bool {
	return g.API.Does(origin.Call(), api.ReadsSender)
}

// HoldsEveryone reports whether a peer gets into a container just by joining or asking, so that being in it proves nothing.
func (g *Game) HoldsEveryone(fn *resolve.Func, container parser.Expr) bool {
	search := func() bool {
		origins := g.Elements(resolve.Expr{Func: fn, Syntax: container}, Computed)
		return slices.ContainsFunc(origins, func(origin Origin) bool {
			if call := origin.Call(); call != nil && call.Name == "get_peers" {
				return true
			}
			announced := origin.Edge != nil && origin.Edge.Trigger == api.Join || g.IsSenderRead(origin)
			return announced && !g.Flow.Graph(origin.Func).Branches()
		})
	}
	if v := fn.Variable(container); v != nil && v.Member {
		return g.everyone.Get(v, search)
	}
	return search()
}

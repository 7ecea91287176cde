package taint

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// OnServer reports whether a function's own guards let the server through to a place.
func (g *Game) OnServer(fn *resolve.Func, site parser.Node) bool {
	return g.Runs.Passing(fn, site)&role.Server != 0
}

// Handling returns what the server runs when an RPC arrives, nearest first. That includes the RPCs which it sends to itself too.
func (g *Game) Handling(fn *resolve.Func) []*resolve.Func {
	return g.runThrough(ChangeSearch{Through: g.OnServer, Relays: func(rpc *netops.RPC) bool { return rpc.CallLocal }}, fn)
}

// runThrough returns the functions and all that they are likely to run or arrange to run, nearest first.
func (g *Game) runThrough(search ChangeSearch, starts ...*resolve.Func) (funcs []*resolve.Func) {
	var queue []flow.Vertex
	seen := map[flow.Vertex]bool{}
	add := func(vertex flow.Vertex) {
		if !seen[vertex] {
			seen[vertex], queue = true, append(queue, vertex)
		}
	}
	for _, fn := range starts {
		add(flow.Vertex{Func: fn})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.runBy(queue[0], search) {
			add(next)
		}
		fn := queue[0].Func
		if fn == nil {
			continue
		}
		funcs = append(funcs, fn)
		for _, lambda := range fn.Lambdas {
			if search.Through(fn, lambda.Literal) {
				add(flow.Vertex{Func: lambda})
			}
		}
		for _, call := range fn.Calls {
			for _, callee := range LikelyCallees(call) {
				if search.Through(fn, call.Syntax) {
					add(flow.Vertex{Func: callee})
				}
			}
		}
	}
	return funcs
}

// followed reports whether the model knows the scripts' code that a call runs.
func (g *Game) followed(call *resolve.Call) bool {
	return len(LikelyCallees(call)) > 0 || len(g.Flow.Runs(call)) > 0
}

// deeds returns the places in a function's own body that may have an effect beyond it, other than through code that is followed.
func (g *Game) deeds(fn *resolve.Func) (sites []parser.Node) {
	if fn.Kind == resolve.Getter {
		return nil // At most it makes its value on first use.
	}
	for _, write := range fn.Writes {
		if write.Local == nil || write.Key != nil {
			sites = append(sites, write.Syntax)
		}
	}
	for _, call := range fn.Calls {
		_, statement := fn.Parent(call.Syntax).(*parser.ExprStmt)
		if !call.Global() && !g.followed(call) && (statement || g.Ops.SendAt(call) != nil || g.changeByCall(call) != nil) {
			sites = append(sites, call.Syntax)
		}
	}
	return lists.Filter(sites, func(site parser.Node) bool { return g.OnServer(fn, site) })
}

// inert reports whether a function's own body is known to leave the server as it was. It may print.
func (g *Game) inert(fn *resolve.Func) bool {
	return len(g.deeds(fn)) == 0 && !slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		_, sure := call.Callees()
		known := call.Global() || g.API.Call(call).Guard != 0 || api.Values(call).Transfer != 0 || sure && g.followed(call)
		return !known && g.OnServer(fn, call.Syntax)
	})
}

// ActsOnServer reports whether an RPC is known to assign or call anything of effect on the server.
func (g *Game) ActsOnServer(fn *resolve.Func) bool {
	return slices.ContainsFunc(g.Handling(fn), func(run *resolve.Func) bool { return len(g.deeds(run)) > 0 })
}

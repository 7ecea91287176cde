package netops

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// Side returns who a peer is once it has opened the endpoint.
func (e *Endpoint) Side() role.Set {
	if e.Serves {
		return role.Server
	}
	return role.Client
}

// starters maps each function that starts a server or a client, itself or through calls, to that side.
// It is anyone for a function that may start either, or neither.
func (g *Game) starters() map[*resolve.Func]role.Set {
	return g.sides.Get(func() map[*resolve.Func]role.Set {
		sides := map[*resolve.Func]role.Set{}
		if len(g.Calls("set_multiplayer")) > 0 {
			return sides // One process can be both.
		}
		var grown []*resolve.Func
		mark := func(fn *resolve.Func, site parser.Node, side role.Set) {
			if g.startIsOptional(fn, site) {
				side = role.Anyone
			}
			if side&^sides[fn] != 0 {
				sides[fn], grown = sides[fn]|side, append(grown, fn)
			}
		}
		for _, endpoint := range g.Endpoints() {
			mark(endpoint.Func, endpoint.Syntax, endpoint.Side())
		}
		for ; len(grown) > 0; grown = grown[1:] {
			for _, edge := range g.CallGraph.Into(grown[0]) {
				if edge.Kind == flow.Called && edge.Sure {
					mark(edge.From, edge.Site, sides[grown[0]])
				}
			}
		}
		return sides
	})
}

// startIsOptional reports whether a function may well return without a start that it holds: the start lies in a branch,
// or hangs on how the process was launched. A check such as `if address.is_empty(): return` does not count.
func (g *Game) startIsOptional(fn *resolve.Func, site parser.Node) bool {
	inBranch := slices.ContainsFunc(fn.Enclosing(site), func(node parser.Node) bool {
		block, ok := node.(*parser.Block)
		return ok && block != fn.Syntax.Body
	})
	if inBranch {
		// Unless the other branch starts a side too, as for a second transport.
		return !slices.ContainsFunc(g.Endpoints(), func(other *Endpoint) bool { return other.Func == fn && other.Syntax != site })
	}
	return slices.ContainsFunc(g.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		return flow.Contains(fn, test.Cond, func(part resolve.Expr) bool {
			guard := g.API.Call(flow.CallIn(part.Func, part.Syntax)).Guard
			return guard == api.HasFeature || guard == api.DisplayName || guard == api.Launch
		})
	})
}

// Starts reports whether a function may start a server or a client, itself or through calls.
func (g *Game) Starts(fn *resolve.Func) bool { return g.starters()[fn] != 0 }

// SideAfter returns who a peer is once a call, which may be nil, has started a server or a client; anyone for any other call.
func (g *Game) SideAfter(call *resolve.Call) role.Set {
	if call == nil || !g.Starts(call.Func) {
		return role.Anyone
	}
	if endpoint := g.EndpointAt(call); endpoint != nil {
		return endpoint.Side()
	}
	if callees, sure := call.Callees(); sure && !call.Deferred && len(callees) == 1 && g.Starts(callees[0]) {
		return g.starters()[callees[0]]
	}
	return role.Anyone
}

// SideAhead returns the one side that a function goes on to start after a site, or anyone.
func (g *Game) SideAhead(fn *resolve.Func, site parser.Node) role.Set {
	if !g.Starts(fn) {
		return role.Anyone
	}
	var side role.Set
	for _, call := range fn.Calls {
		if started := g.SideAfter(call); started != role.Anyone && g.Flow.Graph(fn).Reaches(site, call.Syntax) {
			side |= started
		}
	}
	return cmp.Or(side, role.Anyone)
}

// SideOfScene narrows a scene to the server, or to clients, if loading it always starts that side.
func (g *Game) SideOfScene(scene *project.Scene) role.Set {
	return cmp.Or(g.sceneSides.Get(func() map[*project.Scene]role.Set {
		sides := map[*project.Scene]role.Set{}
		for fn, side := range g.starters() {
			if g.Flow.TriggerOf(fn)&api.Start == 0 {
				continue
			}
			for _, node := range fn.Class.Self().Nodes {
				sides[node.Scene] |= side
			}
		}
		return sides
	})[scene], role.Anyone)
}

// EndsSession reports whether a function can be part of leaving a session or of starting the next, when what is left of it no longer matters.
func (g *Game) EndsSession(fn *resolve.Func) bool {
	return g.ending.Get(func() map[*resolve.Func]bool {
		starts := slices.Concat(g.HandlersOf("server_disconnected"), g.HandlersOf("connection_failed"))
		for _, call := range g.Closes() {
			starts = append(starts, call.Func)
		}
		for _, write := range g.PeerAssignments() {
			starts = append(starts, write.Func)
		}
		return lists.SetOf(g.Flow.RunFrom(starts...))
	})[fn]
}

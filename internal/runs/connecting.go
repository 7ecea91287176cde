package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// WhileConnecting returns why a client makes a call after it has started to connect, with no wait for the result; or nil.
func (g *Game) WhileConnecting(call *resolve.Call) []*flow.Evidence {
	return g.connecting.Get(g.findConnecting)[call]
}

func (g *Game) findConnecting() map[*resolve.Call][]*flow.Evidence {
	found := map[*resolve.Call][]*flow.Evidence{}
	if len(g.Tree.Networks()) > 1 {
		return found
	}
	for _, endpoint := range g.Ops.Endpoints() {
		// When a WebRTC or an unknown peer counts as connected is up to its own code.
		if endpoint.Serves || endpoint.Transport == "WebRTC" || endpoint.Transport == "" {
			continue
		}
		start := &flow.Evidence{At: endpoint.At(), Says: "the client only starts to connect here"}
		g.afterStarting(endpoint, func(call *resolve.Call, route flow.Route) {
			if found[call] == nil {
				found[call] = append([]*flow.Evidence{start}, route.Evidence()...)
			}
		})
	}
	return found
}

// afterStarting visits the calls that are bound to follow the assignment of a client's peer.
func (g *Game) afterStarting(endpoint *netops.Endpoint, visit func(*resolve.Call, flow.Route)) {
	// The callers of `start(hosting)` may be the server.
	onClient := func(edge *flow.Edge) bool {
		mayServe := edge.To.Func != nil && slices.ContainsFunc(g.Flow.RunFrom(edge.To.Func), g.StartsServer)
		return !mayServe && !g.StartsServer(endpoint.Func) && g.Passing(edge.From, edge.Site)&role.Client != 0
	}
	connecting := &flow.Sequel{
		Graph: g.CallGraph, Ends: endsConnecting, Returns: onClient, SetsOff: g.setsOff,
		Through: func(fn *resolve.Func, site parser.Node) bool { return g.Passing(fn, site)&role.Client != 0 },
		Harmless: func(fn *resolve.Func, test *flow.Test) bool {
			return g.TestsServer(fn, test) || g.testsSuccess(fn, test)
		},
		Visit: visitCalls(visit),
	}
	writes := g.Ops.AssignmentsOf(endpoint.On())
	assigners := g.Ops.Assigners(writes)
	opened := &flow.Sequel{Graph: g.CallGraph, Returns: onClient}
	opened.Visit = func(fn *resolve.Func, site parser.Node, route flow.Route) flow.Verdict {
		switch {
		case slices.Contains(writes, fn.WriteAt(site)):
			connecting.From(fn, site, route)
			return flow.Stop
		case assigners.HasSite(site):
			return flow.Follow
		}
		return flow.Skip
	}
	opened.From(endpoint.Func, endpoint.Syntax, flow.Route{})
}

// WithoutWaiting visits the calls that are bound to follow a request with no wait for its answer: at most a fixed delay lies between.
func (g *Game) WithoutWaiting(request *resolve.Call, visit func(*resolve.Call, flow.Route)) {
	sequel := &flow.Sequel{
		Graph: g.CallGraph, Ends: endsConnecting, SetsOff: g.setsOff, Visit: visitCalls(visit),
		Harmless: func(*resolve.Func, *flow.Test) bool { return false },
	}
	sequel.From(request.Func, request.Syntax, flow.Route{})
}

func visitCalls(visit func(*resolve.Call, flow.Route)) func(*resolve.Func, parser.Node, flow.Route) flow.Verdict {
	return func(fn *resolve.Func, site parser.Node, route flow.Route) flow.Verdict {
		if call := flow.CallAt(fn, site); call != nil {
			visit(call, route)
		}
		return flow.Follow
	}
}

// setsOff returns what a call has the engine run with no regard to the connection:
// the handler of a fixed delay, or the _ready of the nodes that it brings in.
func (g *Game) setsOff(call *resolve.Call) []*resolve.Func {
	var nodes []*project.Node
	switch g.API.Call(call).Does {
	case api.ChangesScene:
		if target := netops.ChangedTo(call); len(target.Scenes) == 1 && !target.Partial {
			nodes = append(nodes, target.Scenes[0].Root())
		}
	case api.AddsNode:
		if child := call.Arg(0); len(child.Nodes) == 1 && !child.Partial {
			nodes = append(nodes, child.Nodes[0])
		}
	default:
		if connection := g.Flow.ConnectionAt(call); connection != nil && connection.Trigger == api.Delay {
			return connection.Handlers
		}
	}
	var funcs []*resolve.Func
	for i := 0; i < min(len(nodes), maxStartupNodes) && nodes[i] != nil; i++ {
		nodes = append(nodes, nodes[i].Children()...)
		if ready := g.ClassAt(nodes[i]).Method("_ready"); ready != nil {
			funcs = lists.AppendNew(funcs, ready)
		}
	}
	return funcs
}

// StartsServer reports whether a function itself opens a server.
func (g *Game) StartsServer(fn *resolve.Func) bool {
	return slices.ContainsFunc(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves && endpoint.Func == fn })
}

// testsSuccess reports whether a test is of the result of starting, or finds that there is a peer. Neither says that it is connected.
func (g *Game) testsSuccess(fn *resolve.Func, test *flow.Test) bool {
	if comparison, ok := test.Cond.(*parser.Binary); ok && flow.LastName(comparison.Y) == "OK" {
		return test.Holds == (comparison.Op == "==")
	}
	call := flow.CallIn(fn, test.Cond)
	return g.Ops.SideAfter(call) == role.Client || test.Holds && netops.OnAPI(call, "has_multiplayer_peer")
}

// OnlyDelays reports whether an await waits for a timer or a frame, and so for no answer.
func OnlyDelays(await *parser.Await) bool {
	return slices.Contains([]string{"timeout", "process_frame", "physics_frame"}, flow.LastName(await.X))
}

// endsConnecting reports whether the connection may be up after a step. One timer or frame does not wait for it, but a loop may.
func endsConnecting(fn *resolve.Func, step *flow.Step) bool {
	switch node := step.Node.(type) {
	case *parser.Await:
		return step.Loop != nil || !OnlyDelays(node)
	case *parser.While:
		return true
	case *parser.For:
		return slices.ContainsFunc(fn.Awaits, func(await *parser.Await) bool { return slices.Contains(fn.Enclosing(await), step.Node) })
	}
	return step.Test != nil && flow.MentionsName(fn, step.Test.Cond, "get_connection_status", "get_peers")
}

package runs

import (
	"slices"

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
		// When a WebRTC or a third party's peer counts as connected is up to its own code.
		if endpoint.Serves || endpoint.Transport == "WebRTC" || endpoint.Transport == "" {
			continue
		}
		g.afterStarting(endpoint, func(call *resolve.Call, route []*resolve.Call) {
			if found[call] != nil {
				return
			}
			found[call] = []*flow.Evidence{{At: endpoint.At(), Says: "the client only starts to connect here"}}
			for _, link := range route {
				found[call] = append(found[call], &flow.Evidence{At: link.At(), Says: "it goes on through this call"})
			}
		})
	}
	return found
}

func (g *Game) afterStarting(endpoint *netops.Endpoint, visit func(*resolve.Call, []*resolve.Call)) {
	graph := g.Flow.Graph(endpoint.Func)
	walk := &Sequel{Game: g, Peers: role.Client, Harmless: testsSuccess, Ends: endsConnecting}
	walk.Visit = func(call *resolve.Call, route []*resolve.Call) {
		visit(call, route)
		for _, fn := range g.setsOff(call) {
			walk.Enter(fn, call, route, MaxSequelDepth)
		}
	}
	walk.Leaves = func(fn *resolve.Func) bool { return !slices.ContainsFunc(g.Flow.RunFrom(fn), g.StartsServer) }
	// The peer is put to use in the same function, or in one that it calls.
	graph.After(graph.At(endpoint.Syntax), func(step *flow.Step) bool {
		for _, write := range g.Ops.PeerWrites() {
			if call := graph.Call(step); write.Syntax == step.Node || call != nil && slices.Contains(g.Flow.Runs(call), write.Func) && len(write.Func.Awaits) == 0 {
				walk.From(endpoint.Func, step.Node, nil, MaxSequelDepth)
				return false
			}
		}
		_, awaits := step.Node.(*parser.Await)
		return !awaits
	})
}

// setsOff returns what a call has the engine run within a frame: a deferred function, or the _ready of the nodes that it brings in.
func (g *Game) setsOff(call *resolve.Call) []*resolve.Func {
	var nodes []*project.Node
	switch call.Name {
	case "change_scene_to_file", "change_scene_to_packed":
		if target := netops.ChangedTo(call); len(target.Scenes) == 1 && !target.Partial {
			nodes = append(nodes, target.Scenes[0].Root())
		}
	case "add_child":
		if child := call.Arg(0); len(child.Nodes) == 1 && !child.Partial {
			nodes = append(nodes, child.Nodes[0])
		}
	default:
		if callees, sure := call.Callees(); sure && call.Deferred {
			return callees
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

func (g *Game) StartsServer(fn *resolve.Func) bool {
	return slices.ContainsFunc(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves && endpoint.Func == fn })
}

// testsSuccess reports whether a test finds that a call gave OK, or that there is a peer. Neither says that it is connected.
func testsSuccess(fn *resolve.Func, test *flow.Test) bool {
	if comparison, ok := test.Cond.(*parser.Binary); ok && flow.LastName(comparison.Y) == "OK" {
		return test.Holds == (comparison.Op == "==")
	}
	return test.Holds && netops.OnAPI(flow.CallIn(fn, test.Cond), "has_multiplayer_peer")
}

// endsConnecting reports whether the connection may be up after a step. A timer or a frame does not wait for it.
func endsConnecting(fn *resolve.Func, step *flow.Step) bool {
	switch node := step.Node.(type) {
	case *parser.Await:
		return step.Loop != nil || !slices.Contains([]string{"timeout", "process_frame", "physics_frame"}, flow.LastName(node.X))
	case *parser.While:
		return true
	}
	return step.Test != nil && flow.MentionsName(fn, step.Test.Cond, "get_connection_status", "get_peers")
}

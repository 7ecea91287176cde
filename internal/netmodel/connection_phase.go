package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

type phases struct {
	connecting cached[map[*resolve.Call][]*Evidence]
	startup    cached[*startup]
	cuts       cached[[]*resolve.Call]
	cutting    cached[map[*resolve.Func]bool]
}

// BeforePeer returns why a call is only made as the game starts, when no peer can exist; nil if nothing shows that.
func (g *Game) BeforePeer(call *resolve.Call) []*Evidence {
	if g.WhileConnecting(call) != nil {
		return nil
	}
	return g.beforePeer(call.Func, call.Syntax, maxAliases)
}

// WhileConnecting returns why a client makes a call after it has started to connect, with no wait for the result; or nil.
func (g *Game) WhileConnecting(call *resolve.Call) []*Evidence {
	return g.phases.connecting.get(g.findConnecting)[call]
}

// peerWrites returns the code that gives the MultiplayerAPI a peer which is on the network.
func (g *Game) peerWrites() []*resolve.Write {
	return filter(g.Writes("multiplayer_peer"), func(write *resolve.Write) bool {
		return write.Local == nil && write.On().MayBe("MultiplayerAPI") && !Offstage(write.Func) && !write.Assigned().IsNull() && !write.Assigned().Is("OfflineMultiplayerPeer")
	})
}

func (g *Game) findConnecting() map[*resolve.Call][]*Evidence {
	found := map[*resolve.Call][]*Evidence{}
	if len(g.Networks()) > 1 {
		return found
	}
	for _, endpoint := range g.Endpoints() {
		// When a WebRTC or a third party's peer counts as connected is up to its own code.
		if endpoint.Serves || endpoint.Transport == "WebRTC" || endpoint.Transport == "" {
			continue
		}
		g.afterStarting(endpoint, func(call *resolve.Call, route []*resolve.Call) {
			if found[call] != nil {
				return
			}
			found[call] = []*Evidence{{endpoint.At(), "the client only starts to connect here"}}
			for _, link := range route {
				found[call] = append(found[call], &Evidence{link.At(), "it goes on through this call"})
			}
		})
	}
	return found
}

func (g *Game) afterStarting(endpoint *Endpoint, visit func(*resolve.Call, []*resolve.Call)) {
	graph := g.Flow.Graph(endpoint.Func)
	walk := &sequel{game: g, peers: Client, harmless: testsSuccess, ends: endsConnecting}
	walk.visit = func(call *resolve.Call, route []*resolve.Call) {
		visit(call, route)
		for _, fn := range g.setsOff(call) {
			walk.enter(fn, call, route, maxSequelDepth)
		}
	}
	walk.leaves = func(fn *resolve.Func) bool { return !g.leadsTo(fn, g.startsServer) }
	// The peer is put to use in the same function, or in one that it calls.
	graph.After(graph.At(endpoint.Syntax), func(step *flow.Step) bool {
		for _, write := range g.peerWrites() {
			if call := graph.Call(step); write.Syntax == step.Node || call != nil && slices.Contains(g.Flow.Runs(call), write.Func) && len(write.Func.Awaits) == 0 {
				walk.from(endpoint.Func, step.Node, nil, maxSequelDepth)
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
		if target := changedTo(call); len(target.Scenes) == 1 && !target.Partial {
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
			funcs = appendNew(funcs, ready)
		}
	}
	return funcs
}

func (g *Game) startsServer(fn *resolve.Func) bool {
	return slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Serves && endpoint.Func == fn })
}

// testsSuccess reports whether a test finds that a call gave OK, or that there is a peer. Neither says that it is connected.
func testsSuccess(fn *resolve.Func, test *flow.Test) bool {
	if comparison, ok := test.Cond.(*parser.Binary); ok && lastName(comparison.Y) == "OK" {
		return test.Holds == (comparison.Op == "==")
	}
	return test.Holds && onAPI(callIn(fn, test.Cond), "has_multiplayer_peer")
}

// endsConnecting reports whether the connection may be up after a step. A timer or a frame does not wait for it.
func endsConnecting(fn *resolve.Func, step *flow.Step) bool {
	switch node := step.Node.(type) {
	case *parser.Await:
		return step.Loop != nil || !slices.Contains([]string{"timeout", "process_frame", "physics_frame"}, lastName(node.X))
	case *parser.While:
		return true
	}
	return step.Test != nil && mentionsName(fn, step.Test.Cond, "get_connection_status", "get_peers")
}

// testsConnection reports whether a condition asks if there is a peer, or how its connection stands.
func testsConnection(fn *resolve.Func, cond parser.Expr) bool {
	return mentionsName(fn, cond, "has_multiplayer_peer", "multiplayer_peer", "get_connection_status")
}

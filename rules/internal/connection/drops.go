package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// drop is a place that leaves the game with no working peer.
type drop struct {
	Func *resolve.Func
	Site parser.Node
	// Closed is set for close(), and not for an assignment of null.
	Closed bool
}

// At returns the drop's place.
func (d *drop) At() project.Location { return d.Func.Locate(d.Site) }

// drops returns the places that close the assigned ENet peer, or assign null. Other transports keep their id when closed.
func (p *pass) drops() []*drop {
	var drops []*drop
	for _, call := range p.Ops.Closes() {
		if p.Ops.UsesTransport("ENet") && p.closesAssigned(call) {
			drops = append(drops, &drop{call.Func, call.Syntax, true})
		}
	}
	for _, write := range p.Ops.PeerAssignments() {
		if p.assignsNull(write) {
			drops = append(drops, &drop{write.Func, write.Syntax, false})
		}
	}
	return drops
}

func (p *pass) closesAssigned(call *resolve.Call) bool {
	if flow.LastName(call.Receiver) == "multiplayer_peer" {
		return true
	}
	assigned := slices.ContainsFunc(p.Ops.PeerAssignments(), func(write *resolve.Write) bool { return write.Assigned().SharesOrigin(call.On()) })
	return assigned && call.On().Is("ENetMultiplayerPeer") && !p.opens(call.Func)
}

// assignsNull reports whether a write stores null, also by way of a variable: `peer = null`, and then `multiplayer_peer = peer`.
func (p *pass) assignsNull(write *resolve.Write) bool {
	member := write.Func.Variable(write.Value)
	if member == nil || !member.Member {
		return write.Assigned().IsNull()
	}
	graph, cleared, otherwise := p.Flow.Graph(write.Func), false, false
	writes, _ := member.Writes()
	setters := p.Ops.Assigners(writes)
	graph.Before(graph.At(write.Syntax), func(step *flow.Step) bool {
		_, awaits := step.Node.(*parser.Await)
		earlier := write.Func.WriteAt(step.Node)
		switch own := slices.Contains(writes, earlier); {
		case own && earlier.Assigned().IsNull():
			cleared = true
		case own, awaits, step == graph.Entry, setters.HasSite(step.Node):
			otherwise = true
		default:
			return true
		}
		return false
	})
	return cleared && !otherwise
}

func (p *pass) opens(fn *resolve.Func) bool {
	return slices.ContainsFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Func == fn })
}

// aftermath is what else may happen around a drop.
type aftermath struct {
	// settled is set when another peer is assigned, or the game quits or pauses.
	settled bool
	// removes is set when nodes are freed or stopped.
	removes bool
	changes []*resolve.Call
}

// around returns the drop's function, its callers, and all that those may run, now or deferred.
func (p *pass) around(drop *drop) []*resolve.Func {
	funcs := []*resolve.Func{drop.Func}
	p.CallGraph.Ascend(drop.Func, func(edge *flow.Edge) flow.Verdict {
		if edge.Traits()&(flow.Unsure|flow.Later|flow.Remote) != 0 {
			return flow.Skip
		}
		if edge.FromCode() {
			funcs = append(funcs, edge.From)
		}
		return flow.Follow
	})
	if drop.Closed {
		// Closing emits this signal, on the server too.
		funcs = append(funcs, p.Ops.HandlersOf("server_disconnected")...)
	}
	funcs = p.Flow.Below(0, funcs...)
	for _, fn := range funcs {
		funcs = append(funcs, fn.Lambdas...)
	}
	return p.Flow.Below(0, funcs...)
}

func (p *pass) aftermathOf(drop *drop) aftermath {
	var after aftermath
	funcs := p.around(drop)
	for _, write := range p.Ops.PeerAssignments() {
		after.settled = after.settled || slices.Contains(funcs, write.Func) && (drop.Closed || !p.assignsNull(write))
	}
	for _, fn := range funcs {
		after.settled = after.settled || fn.Name == "_exit_tree" || fn.Name == "_notification"
		for _, write := range fn.Writes {
			after.settled = after.settled || write.Name == "paused" && write.Assigned().Const != false
			after.removes = after.removes || write.Name == "process_mode"
		}
		for _, call := range fn.Calls {
			switch {
			case call.Name == "quit":
				after.settled = true
			case p.leavesScene(call):
				after.changes = append(after.changes, call)
			case p.API.Does(call, api.FreesNode) || call.Name == "remove_child" || call.Name == "set_process" || call.Name == "set_physics_process":
				after.removes = true
			}
		}
	}
	return after
}

func (p *pass) leavesScene(call *resolve.Call) bool {
	return p.API.Does(call, api.ChangesScene, api.ReloadsScene, api.UnloadsScene)
}

// askAfter returns a question about the role or the id that is certainly asked after a drop, while there is no peer; or nil.
func (p *pass) askAfter(drop *drop) *resolve.Call {
	after := p.aftermathOf(drop)
	if after.settled || len(p.Tree.Networks()) > 1 {
		return nil
	}
	ask := p.firstAsk(func(walk *flow.Sequel) { walk.From(drop.Func, drop.Site, flow.Route{}) })
	if ask != nil || p.Runs.OnStart(drop.Func) {
		return ask
	}
	for _, autoload := range p.Autoloads {
		if ask := p.askBelow(autoload.Node, "_process", "_physics_process"); ask != nil {
			return ask
		}
	}
	scene, fresh := p.sceneAfter(drop, after)
	switch {
	case scene == nil || p.assignsOnStart(scene):
		return nil
	case fresh:
		return p.askBelow(scene.Root(), "_process", "_physics_process", "_ready", "_enter_tree")
	}
	return p.askBelow(scene.Root(), "_process", "_physics_process")
}

// sceneAfter returns the scene that is certainly in the tree after a drop, or nil, and whether it has just been loaded.
func (p *pass) sceneAfter(drop *drop, after aftermath) (scene *project.Scene, fresh bool) {
	if len(after.changes) == 0 {
		if after.removes {
			return nil, false
		}
		return p.sceneDuring(drop.Func), false
	}
	for _, change := range after.changes {
		var next *project.Scene
		switch p.API.Call(change).Does {
		case api.ReloadsScene:
			next = p.onlyScene()
		case api.ChangesScene:
			if target := netops.ChangedTo(change); len(target.Scenes) == 1 && !target.Partial {
				next = target.Scenes[0]
			}
		}
		if next == nil || scene != nil && next != scene {
			return nil, false
		}
		scene = next
	}
	return scene, true
}

// sceneDuring returns a scene that is in the tree whenever a function runs, or nil.
func (p *pass) sceneDuring(fn *resolve.Func) *project.Scene {
	if scene := p.onlyScene(); scene != nil {
		return scene
	}
	if nodes := fn.Class.Nodes(); len(nodes) == 1 {
		return nodes[0].Scene
	}
	return nil
}

// onlyScene returns the main scene of a game that never changes its scene, or nil.
func (p *pass) onlyScene() *project.Scene {
	if main := p.MainScenes(); len(main) == 1 && len(p.API.Calls(p.Program, api.ChangesScene, api.UnloadsScene)) == 0 {
		return main[0]
	}
	return nil
}

// assignsOnStart reports whether a peer may be assigned as a scene loads.
func (p *pass) assignsOnStart(scene *project.Scene) bool {
	return netops.FindBelow(scene.Root(), func(node *project.Node) bool {
		class := p.ClassAt(node)
		return class != nil && slices.ContainsFunc(p.Flow.RunFrom(lists.Filter(class.Methods, p.Runs.OnStart)...), func(fn *resolve.Func) bool {
			return slices.ContainsFunc(p.Ops.PeerAssignments(), func(write *resolve.Write) bool { return write.Func == fn })
		})
	})
}

// firstAsk returns the first question about the role or the id that a walk meets under no condition, or nil.
func (p *pass) firstAsk(start func(*flow.Sequel)) (ask *resolve.Call) {
	start(&flow.Sequel{
		Graph:    p.CallGraph,
		Harmless: func(*resolve.Func, *flow.Test) bool { return false },
		Visit: func(fn *resolve.Func, site parser.Node, _ flow.Route) flow.Verdict {
			if call := flow.CallAt(fn, site); ask == nil && asksRole(call) {
				ask = call
			}
			if ask != nil {
				return flow.Stop
			}
			return flow.Follow
		},
	})
	return ask
}

func asksRole(call *resolve.Call) bool {
	if call == nil {
		return false
	}
	return netops.OnAPI(call, "is_server") || netops.OnAPI(call, "get_unique_id") || call.Name == "is_multiplayer_authority" && call.Engine("Node")
}

// askBelow returns a question that one of the callbacks always asks, on a node of a branch that nothing stops or frees.
func (p *pass) askBelow(root *project.Node, callbacks ...string) (ask *resolve.Call) {
	netops.FindBelow(root, func(node *project.Node) bool {
		for _, name := range callbacks {
			fn := p.ClassAt(node).Method(name)
			if fn == nil {
				continue
			}
			found := p.firstAsk(func(walk *flow.Sequel) { walk.Enter(fn, nil) })
			if found != nil && (p.Runs.OnStart(fn) || !p.Runs.EverStopped(fn, node)) {
				ask = found
				return true
			}
		}
		return false
	})
	return ask
}

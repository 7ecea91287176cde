package connection

import (
	"slices"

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
	if slices.ContainsFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Transport == "ENet" }) {
		for _, call := range p.Ops.Closes() {
			if flow.LastName(call.Receiver) == "multiplayer_peer" || call.On().Is("ENetMultiplayerPeer") && slices.ContainsFunc(p.Ops.PeerAssignments(), func(write *resolve.Write) bool {
				return write.Assigned().SharesOrigin(call.On())
			}) && !p.opens(call.Func) {
				drops = append(drops, &drop{call.Func, call.Syntax, true})
			}
		}
	}
	for _, write := range p.Ops.PeerAssignments() {
		if _, null := write.Value.(*parser.Null); null {
			drops = append(drops, &drop{write.Func, write.Syntax, false})
		}
	}
	return drops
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
		_, null := write.Value.(*parser.Null)
		after.settled = after.settled || (drop.Closed || !null) && slices.Contains(funcs, write.Func)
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
			case leavesScene(call):
				after.changes = append(after.changes, call)
			case frees(call) || call.Name == "remove_child" || call.Name == "set_process" || call.Name == "set_physics_process":
				after.removes = true
			}
		}
	}
	return after
}

func leavesScene(call *resolve.Call) bool {
	return slices.Contains([]string{"change_scene_to_file", "change_scene_to_packed", "change_scene_to_node", "reload_current_scene", "unload_current_scene"}, call.Name)
}

func frees(call *resolve.Call) bool { return call.Name == "queue_free" || call.Name == "free" }

// askAfter returns a question about the role or the id that is certainly asked after a drop, while there is no peer; or nil.
func (p *pass) askAfter(drop *drop) *resolve.Call {
	after := p.aftermathOf(drop)
	if after.settled || len(p.Tree.Networks()) > 1 {
		return nil
	}
	var ask *resolve.Call
	p.CallGraph.Following(drop.Func, drop.Site, func(fn *resolve.Func, step *flow.Step) bool {
		if call := p.Flow.Graph(fn).Call(step); ask == nil && asksRole(call) {
			ask = call
		}
		_, awaits := step.Node.(*parser.Await)
		return ask == nil && step.Test == nil && !awaits
	})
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
		switch change.Name {
		case "reload_current_scene":
			next = p.onlyScene()
		case "change_scene_to_file", "change_scene_to_packed":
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
	if main := p.MainScenes(); len(main) == 1 && len(p.Calls("change_scene_to_file", "change_scene_to_packed", "change_scene_to_node", "unload_current_scene")) == 0 {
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

func asksRole(call *resolve.Call) bool {
	return call != nil && (netops.OnAPI(call, "is_server") || netops.OnAPI(call, "get_unique_id") || call.Name == "is_multiplayer_authority" && call.Engine("Node"))
}

// askBelow returns a question that one of the callbacks always asks, on a node of a branch that nothing stops or frees.
func (p *pass) askBelow(root *project.Node, callbacks ...string) *resolve.Call {
	var ask *resolve.Call
	netops.FindBelow(root, func(node *project.Node) bool {
		class := p.ClassAt(node)
		for _, name := range callbacks {
			if class == nil || ask != nil {
				break
			}
			if fn := class.Method(name); fn != nil {
				if ask = p.alwaysAsks(fn, netops.MaxAliases); ask != nil && !p.Runs.OnStart(fn) && p.mayStop(node) {
					ask = nil
				}
			}
		}
		return ask != nil
	})
	return ask
}

func (p *pass) alwaysAsks(fn *resolve.Func, depth int) *resolve.Call {
	graph := p.Flow.Graph(fn)
	var ask *resolve.Call
	graph.After(graph.Entry, func(step *flow.Step) bool {
		if call := graph.Call(step); asksRole(call) {
			ask = call
		} else if call != nil && depth > 0 {
			if callees, sure := call.Callees(); sure && len(callees) == 1 {
				ask = p.alwaysAsks(callees[0], depth-1)
			}
		}
		_, awaits := step.Node.(*parser.Await)
		return ask == nil && !awaits && step.Test == nil && len(step.Next) == 1
	})
	return ask
}

// mayStop reports whether code or a scene may stop a node's processing, or free it.
func (p *pass) mayStop(node *project.Node) bool {
	stoppers := p.Calls("set_process", "set_physics_process", "queue_free", "free")
	for ; node != nil; node = node.Parent {
		if _, set := node.Property("process_mode"); set ||
			slices.ContainsFunc(stoppers, func(call *resolve.Call) bool { return call.On().Holds(node) }) ||
			slices.ContainsFunc(p.Writes("process_mode"), func(write *resolve.Write) bool { return write.On().Holds(node) }) {
			return true
		}
	}
	return false
}

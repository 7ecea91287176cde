package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Drop is a place that leaves the game with no working peer.
type Drop struct {
	Func *resolve.Func
	Site parser.Node
	// Closed is set for close(), and not for an assignment of null.
	Closed bool
}

// At returns the drop's place.
func (d *Drop) At() project.Location { return d.Func.Locate(d.Site) }

// Drops returns the places that close the assigned ENet peer, or assign null. Other transports keep their id when closed.
func (g *Game) Drops() []*Drop {
	var drops []*Drop
	if slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Transport == "ENet" }) {
		for _, call := range g.closes() {
			if lastName(call.Receiver) == "multiplayer_peer" || call.On().Is("ENetMultiplayerPeer") && slices.ContainsFunc(g.peerAssignments(), func(write *resolve.Write) bool {
				return write.Assigned().SharesOrigin(call.On())
			}) && !g.opens(call.Func) {
				drops = append(drops, &Drop{call.Func, call.Syntax, true})
			}
		}
	}
	for _, write := range g.peerAssignments() {
		if _, null := write.Value.(*parser.Null); null {
			drops = append(drops, &Drop{write.Func, write.Syntax, false})
		}
	}
	return drops
}

func (g *Game) opens(fn *resolve.Func) bool {
	return slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Func == fn })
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
func (g *Game) around(drop *Drop) []*resolve.Func {
	funcs := []*resolve.Func{drop.Func}
	for i := 0; i < len(funcs); i++ {
		for _, caller := range g.Flow.Callers(funcs[i]) {
			funcs = appendNew(funcs, caller.From)
		}
	}
	if drop.Closed {
		// Closing emits this signal, on the server too.
		funcs = append(funcs, g.HandlersOf("server_disconnected")...)
	}
	seen := map[*resolve.Func]bool{}
	for i := 0; i < len(funcs); i++ {
		if seen[funcs[i]] {
			continue
		}
		seen[funcs[i]] = true
		funcs = append(funcs, funcs[i].Lambdas...)
		for _, call := range funcs[i].Calls {
			callees, _ := call.Callees()
			funcs = append(funcs, callees...)
			if emission := flow.EmissionAt(call); emission != nil {
				for _, listener := range g.Flow.Listeners(emission) {
					funcs = append(funcs, listener.Handlers...)
				}
			}
		}
	}
	return filter(funcs, func(fn *resolve.Func) bool { first := seen[fn]; delete(seen, fn); return first })
}

func (g *Game) aftermathOf(drop *Drop) aftermath {
	var after aftermath
	funcs := g.around(drop)
	for _, write := range g.peerAssignments() {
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

// AskAfter returns a question about the role or the id that is certainly asked after a drop, while there is no peer; or nil.
func (g *Game) AskAfter(drop *Drop) *resolve.Call {
	after := g.aftermathOf(drop)
	if after.settled || len(g.Networks()) > 1 {
		return nil
	}
	var ask *resolve.Call
	g.Flow.Following(drop.Func, drop.Site, func(fn *resolve.Func, step *flow.Step) bool {
		if call := g.Flow.Graph(fn).Call(step); ask == nil && asksRole(call) {
			ask = call
		}
		_, awaits := step.Node.(*parser.Await)
		return ask == nil && step.Test == nil && !awaits
	})
	if ask != nil || OnStart(drop.Func) {
		return ask
	}
	for _, autoload := range g.Autoloads {
		if ask := g.askBelow(autoload.Node, "_process", "_physics_process"); ask != nil {
			return ask
		}
	}
	scene, fresh := g.sceneAfter(drop, after)
	switch {
	case scene == nil || g.assignsOnStart(scene):
		return nil
	case fresh:
		return g.askBelow(scene.Root(), "_process", "_physics_process", "_ready", "_enter_tree")
	}
	return g.askBelow(scene.Root(), "_process", "_physics_process")
}

// sceneAfter returns the scene that is certainly in the tree after a drop, or nil, and whether it has just been loaded.
func (g *Game) sceneAfter(drop *Drop, after aftermath) (scene *project.Scene, fresh bool) {
	if len(after.changes) == 0 {
		if after.removes {
			return nil, false
		}
		return g.sceneDuring(drop.Func), false
	}
	for _, change := range after.changes {
		var next *project.Scene
		switch change.Name {
		case "reload_current_scene":
			next = g.onlyScene()
		case "change_scene_to_file", "change_scene_to_packed":
			if target := changedTo(change); len(target.Scenes) == 1 && !target.Partial {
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
func (g *Game) sceneDuring(fn *resolve.Func) *project.Scene {
	if scene := g.onlyScene(); scene != nil {
		return scene
	}
	if nodes := fn.Class.Nodes(); len(nodes) == 1 {
		return nodes[0].Scene
	}
	return nil
}

// onlyScene returns the main scene of a game that never changes its scene, or nil.
func (g *Game) onlyScene() *project.Scene {
	if main := g.MainScenes(); len(main) == 1 && len(g.Calls("change_scene_to_file", "change_scene_to_packed", "change_scene_to_node", "unload_current_scene")) == 0 {
		return main[0]
	}
	return nil
}

// assignsOnStart reports whether a peer may be assigned as a scene loads.
func (g *Game) assignsOnStart(scene *project.Scene) bool {
	return findBelow(scene.Root(), func(node *project.Node) bool {
		class := g.ClassAt(node)
		return class != nil && slices.ContainsFunc(g.RunFrom(filter(class.Methods, OnStart)...), func(fn *resolve.Func) bool {
			return slices.ContainsFunc(g.peerAssignments(), func(write *resolve.Write) bool { return write.Func == fn })
		})
	})
}

func asksRole(call *resolve.Call) bool {
	return call != nil && (onAPI(call, "is_server") || onAPI(call, "get_unique_id") || call.Name == "is_multiplayer_authority" && call.Engine("Node"))
}

// askBelow returns a question that one of the callbacks always asks, on a node of a branch that nothing stops or frees.
func (g *Game) askBelow(root *project.Node, callbacks ...string) *resolve.Call {
	var ask *resolve.Call
	findBelow(root, func(node *project.Node) bool {
		class := g.ClassAt(node)
		for _, name := range callbacks {
			if class == nil || ask != nil {
				break
			}
			if fn := class.Method(name); fn != nil {
				if ask = g.alwaysAsks(fn, maxAliases); ask != nil && !OnStart(fn) && g.mayStop(node) {
					ask = nil
				}
			}
		}
		return ask != nil
	})
	return ask
}

func (g *Game) alwaysAsks(fn *resolve.Func, depth int) *resolve.Call {
	graph := g.Flow.Graph(fn)
	var ask *resolve.Call
	graph.After(graph.Entry, func(step *flow.Step) bool {
		if call := graph.Call(step); asksRole(call) {
			ask = call
		} else if call != nil && depth > 0 {
			if callees, sure := call.Callees(); sure && len(callees) == 1 {
				ask = g.alwaysAsks(callees[0], depth-1)
			}
		}
		_, awaits := step.Node.(*parser.Await)
		return ask == nil && !awaits && step.Test == nil && len(step.Next) == 1
	})
	return ask
}

// mayStop reports whether code or a scene may stop a node's processing, or free it.
func (g *Game) mayStop(node *project.Node) bool {
	stoppers := g.Calls("set_process", "set_physics_process", "queue_free", "free")
	for ; node != nil; node = node.Parent {
		if _, set := node.Property("process_mode"); set ||
			slices.ContainsFunc(stoppers, func(call *resolve.Call) bool { return call.On().Holds(node) }) ||
			slices.ContainsFunc(g.Writes("process_mode"), func(write *resolve.Write) bool { return write.On().Holds(node) }) {
			return true
		}
	}
	return false
}

// FreedWith returns a call that frees spawned nodes in the same frame as a drop, with no peer assigned in between; or nil.
func (g *Game) FreedWith(drop *Drop) *resolve.Call {
	if len(g.Spawners()) == 0 {
		return nil
	}
	var freeing *resolve.Call
	graph, assignments := g.Flow.Graph(drop.Func), g.peerAssignments()
	assigned := slices.ContainsFunc(assignments, func(write *resolve.Write) bool { return write.Func == drop.Func })
	look := func(fn *resolve.Func, step *flow.Step) bool {
		assigned = assigned || slices.ContainsFunc(assignments, func(write *resolve.Write) bool { return write.Syntax == step.Node })
		if call := g.Flow.Graph(fn).Call(step); call != nil && freeing == nil && g.freesSpawned(call) {
			freeing = call
		}
		_, awaits := step.Node.(*parser.Await)
		return !awaits
	}
	g.Flow.Following(drop.Func, drop.Site, look)
	// Of what comes before, only queue_free takes effect afterwards.
	graph.Before(graph.At(drop.Site), func(step *flow.Step) bool {
		call := graph.Call(step)
		return call != nil && call.Name != "queue_free" || look(drop.Func, step)
	})
	if assigned {
		return nil
	}
	return freeing
}

func (g *Game) freesSpawned(call *resolve.Call) bool {
	isSpawner := func(node *project.Node) bool { return node.Class() == "MultiplayerSpawner" }
	if leavesScene(call) {
		scene := g.sceneDuring(call.Func)
		return scene != nil && findBelow(scene.Root(), isSpawner)
	}
	return frees(call) && slices.ContainsFunc(call.On().Nodes, func(node *project.Node) bool {
		return findBelow(node, isSpawner) || slices.ContainsFunc(g.Spawners(), func(spawner *Spawner) bool {
			return spawner.Parent().Holds(node) || node.Parent == nil && slices.Contains(spawner.Listed().Scenes, node.Scene)
		})
	})
}

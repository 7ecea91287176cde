package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
)

// playerScenes returns the per-player scenes of which a client has the other players' instances too.
func (p *pass) playerScenes() []*project.Scene {
	return lists.Filter(p.Scenes, func(scene *project.Scene) bool {
		if p.Runs.PerPlayer(scene) == nil || p.Runs.SureKinds(p.ClassAt(scene.Root()))&role.Client == 0 {
			return false
		}
		return p.shared(scene.Root()) && !p.ownOnly(scene)
	})
}

// ownOnly reports whether a client may have just its own instance: a synchronizer hides the rest, or the add tests whose it is.
func (p *pass) ownOnly(scene *project.Scene) bool {
	if p.Ops.SpawnedBy(scene) == nil {
		return !slices.ContainsFunc(p.Ops.AddsOf(scene), p.addsAnyPlayer)
	}
	return slices.ContainsFunc(sceneNodes(scene.Root()), func(node *project.Node) bool {
		setting, ok := node.Property("public_visibility")
		return ok && !setting.Value.IsTrue()
	})
}

// addsAnyPlayer reports whether an add treats the local player and the others alike.
func (p *pass) addsAnyPlayer(add *netops.Add) bool {
	if write := p.Ops.Naming(add).Write; write != nil && flow.Contains(write.Func, write.Value, p.Ops.IsOwnID) {
		return false
	}
	return p.Runs.GuardAt(add.Func, add.Syntax) == runs.Understood && (len(add.Scenes) == 1 || !p.choosesByRole(add))
}

// choosesByRole reports whether the scene of an add may depend on whose it is: `(LOCAL if id == my_id else REMOTE).instantiate()`.
func (p *pass) choosesByRole(add *netops.Add) bool {
	madeApart := slices.ContainsFunc(add.Child.Origins, func(origin resolve.Expr) bool {
		return origin.Func != add.Func || p.Runs.GuardAt(origin.Func, origin.Syntax) != runs.Understood
	})
	return madeApart || slices.ContainsFunc(add.Func.Calls, p.asksOwner) || p.Runs.VariesByRole(resolve.Expr{Func: add.Func, Syntax: add.Args[0]})
}

// disabling finds the parts of scenes that can be switched off.
type disabling struct {
	*pass
	known lazy.Map[*project.Node, bool]
}

// mayBeDisabled reports whether a part of a scene can be removed or stopped, with all that is below it.
func (d *disabling) mayBeDisabled(node *project.Node) bool {
	return d.known.Get(node, func() bool {
		_, readable := node.Script()
		return !readable || d.mayBeStopped(node) || node.Parent != nil && (d.mayBeRemoved(node) || d.mayBeDisabled(node.Parent))
	})
}

func (p *pass) mayBeStopped(node *project.Node) bool {
	const whenPaused, disabled = 2, 4
	if setting, ok := node.Property("process_mode"); ok {
		if mode, _ := setting.Value.Int(); mode == whenPaused || mode == disabled {
			return true
		}
	}
	return slices.ContainsFunc(p.Writes("process_mode"), func(write *resolve.Write) bool {
		on := write.On()
		return on.Holds(node) || on.Partial && !on.Self && p.handlesPlayers(write.Func, node.Scene)
	})
}

// handlesPlayers reports whether an unknown node in a function may well be of a player's scene: the function is part of the scene,
// is in a script that adds it, or asks who owns something.
func (p *pass) handlesPlayers(fn *resolve.Func, scene *project.Scene) bool {
	if runsIn(fn.Class, scene) || p.Runs.TriggersOf(fn)&(api.Spawned|api.SpawnFunction) != 0 {
		return true
	}
	return slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool { return add.Func.Class == fn.Class }) ||
		slices.ContainsFunc(fn.Outermost().Calls, p.asksOwner)
}

func (p *pass) asksOwner(call *resolve.Call) bool {
	return p.API.Call(call).Guard == api.IsAuthority || p.Ops.IsOwnID(resolve.Expr{Func: call.Func, Syntax: call.Syntax})
}

func (p *pass) mayBeRemoved(node *project.Node) bool {
	freed := slices.ContainsFunc(p.Calls(append(p.API.Names(api.FreesNode), "reparent")...), func(call *resolve.Call) bool {
		return call.On().Holds(node)
	})
	return freed || slices.ContainsFunc(p.Calls("remove_child"), func(call *resolve.Call) bool { return call.Arg(0).Holds(node) })
}

// withAddedParts adds a client's view of each scene that every copy of a player, or of such a part, adds below itself in code.
func (p *pass) withAddedParts(views []*everyCopy) []*everyCopy {
	seen := map[*project.Scene]bool{views[0].scene: true}
	for i := 0; i < len(views); i++ {
		whole := views[i]
		if whole.peer != asClient {
			continue
		}
		for _, add := range p.Ops.Adds() {
			if len(add.Scenes) != 1 || seen[add.Scenes[0]] || !whole.hasLive(add.Func.Class) || !whole.addsPart(add) {
				continue
			}
			seen[add.Scenes[0]] = true
			views = append(views, p.copiesOf(add.Scenes[0])[0])
		}
	}
	return views
}

// setUpByAdder reports whether the code that adds any player goes on to call a method of it, whoever the player is.
func (c *everyCopy) setUpByAdder(method *resolve.Func) bool {
	return slices.ContainsFunc(c.CallGraph.CallSites(method), func(edge *flow.Edge) bool {
		return slices.ContainsFunc(c.Ops.AddsOf(c.scene), func(add *netops.Add) bool {
			graph := c.Flow.Graph(add.Func)
			return add.Func == edge.From && graph.Guard(edge.Site) == graph.Guard(add.Syntax) && c.addsAnyPlayer(add) &&
				c.Runs.PeersAt(add.Func, add.Syntax)&role.Client != 0
		})
	})
}

// addsPart reports whether every copy makes an add below itself, and does nothing by which the part could be told whose it is.
func (c *everyCopy) addsPart(add *netops.Add) bool {
	return slices.ContainsFunc(c.nodes, add.Parent().Holds) && c.Runs.PerPlayer(add.Scenes[0]) == nil &&
		(c.reaches(add.Func, add.Syntax) || c.setUpByAdder(add.Func) && c.passes(add.Func, add.Syntax)) &&
		!slices.ContainsFunc(add.Func.Calls, c.asksOwner) && !(&disabling{pass: c.pass}).mayBeStopped(add.Scenes[0].Root())
}

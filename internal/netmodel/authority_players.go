package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// players holds what is known of the scenes that exist once for each player.
type players struct {
	scenes cached[map[*project.Scene]*Evidence]
	copies cached[[]*Copy]
	ids    cached[map[*resolve.Func][]resolve.Expr]
}

// PerPlayer returns what shows that a scene has one instance for each player; nil if nothing does.
func (g *Game) PerPlayer(scene *project.Scene) *Evidence {
	return g.players.scenes.get(g.findPerPlayer)[scene]
}

func (g *Game) findPerPlayer() map[*project.Scene]*Evidence {
	scenes := map[*project.Scene]*Evidence{}
	if !g.Multiplayer() {
		return scenes
	}
	for _, add := range g.Adds() {
		if len(add.Scenes) != 1 {
			continue
		}
		if write := g.Naming(add).Write; write != nil && g.forPeer(add) && contains(write.Func, write.Value, g.isPeerID) {
			scenes[add.Scenes[0]] = &Evidence{write.At(), "there is one for each player, named after its peer"}
		}
	}
	for _, h := range g.Handovers() {
		if h.ToServer || g.ownID(h.ID()) {
			continue
		}
		for _, scene := range scenesWith(h.Target.Nodes) {
			made := g.SpawnedBy(scene) != nil || len(g.AddsOf(scene)) > 0
			own := g.ClassAt(scene.Root()).Derives(h.Func.Class) && (h.FromName() || h.member() != nil)
			if scenes[scene] == nil && made && (own || !h.Target.Self && len(h.Target.Nodes) == 1 && len(h.Target.Origins) > 0 && h.Target.Holds(scene.Root())) {
				scenes[scene] = &Evidence{h.At(), "each player is given one here"}
			}
		}
	}
	return scenes
}

// otherIDs returns the places in a function that hold the id of a peer that need not be the local one.
func (g *Game) otherIDs(fn *resolve.Func) []resolve.Expr {
	return g.players.ids.get(func() map[*resolve.Func][]resolve.Expr {
		sources := g.announcedIDs("peer_connected")
		for _, call := range g.SenderReads() {
			sources = append(sources, resolve.Expr{Func: call.Func, Syntax: call.Syntax})
		}
		for _, call := range g.Calls("get_peers") {
			sources = append(sources, loopedOver(call)...)
		}
		ids := map[*resolve.Func][]resolve.Expr{}
		for _, use := range g.spreadID(sources, g.Vetted) {
			ids[use.Func] = append(ids[use.Func], use)
		}
		return ids
	})[fn]
}

func (g *Game) isPeerID(expr resolve.Expr) bool { return slices.Contains(g.otherIDs(expr.Func), expr) }

// forPeer reports whether an add is made for a peer: it is replicated, or its function has a peer's id in hand.
func (g *Game) forPeer(add *Add) bool {
	return len(g.otherIDs(add.Func)) > 0 || add.Name == "instantiate" || slices.Contains(g.HandlersOf("peer_connected"), add.Func) ||
		slices.ContainsFunc(add.Scenes, func(scene *project.Scene) bool { return g.SpawnerFor(add, scene) != nil })
}

// Copy is a scripted node of a per-player scene, with the code that runs on it whichever player it stands for.
type Copy struct {
	Scene *project.Scene
	Node  *project.Node
	Funcs []*resolve.Func

	game *Game
	runs map[*resolve.Func]bool // is Funcs as a set
}

func (c *Copy) add(fn *resolve.Func) {
	if !c.runs[fn] {
		c.runs[fn], c.Funcs = true, append(c.Funcs, fn)
	}
}

// playerScenes returns the per-player scenes of which a client has the other players' instances too.
func (g *Game) playerScenes() []*project.Scene {
	return filter(g.Scenes, func(scene *project.Scene) bool {
		return g.PerPlayer(scene) != nil && g.kindsAt(g.ClassAt(scene.Root())).Sure&Client != 0 && g.shared(scene.Root()) && !g.ownOnly(scene)
	})
}

// ownOnly reports whether a client may have just its own instance: a synchronizer hides the rest, or the add tests whose it is.
func (g *Game) ownOnly(scene *project.Scene) bool {
	if g.SpawnedBy(scene) == nil {
		return !slices.ContainsFunc(g.AddsOf(scene), func(add *Add) bool {
			return g.clarityAt(add.Func, add.Syntax) == plain && len(add.Scenes) == 1 && !g.namedAfterSelf(add)
		})
	}
	return slices.ContainsFunc(sceneNodes(scene.Root()), func(node *project.Node) bool {
		setting, ok := node.Property("public_visibility")
		return ok && !setting.Value.IsTrue()
	})
}

func (g *Game) namedAfterSelf(add *Add) bool {
	write := g.Naming(add).Write
	return write != nil && contains(write.Func, write.Value, g.ownID)
}

// Copies returns one node for each script in the per-player scenes.
func (g *Game) Copies() []*Copy {
	return g.players.copies.get(func() []*Copy {
		var copies []*Copy
		seen := map[*resolve.Class]bool{}
		for _, scene := range g.playerScenes() {
			for _, node := range sceneNodes(scene.Root()) {
				if class := g.ClassAt(node); class != nil && !seen[class] && class.Complete() && !g.mayBeDisabled(node) {
					seen[class] = true
					copies = append(copies, g.copyOf(scene, node, class))
				}
			}
		}
		return copies
	})
}

// mayBeDisabled reports whether code that the model does not weigh can remove a part of a scene, or stop it.
func (g *Game) mayBeDisabled(node *project.Node) bool {
	for above := node; above != nil; above = above.Parent {
		is := func(value *resolve.Value) bool { return value.Holds(above) }
		_, readable := above.Script()
		_, moded := above.Property("process_mode")
		if !readable || moded || slices.ContainsFunc(g.Writes("process_mode"), func(write *resolve.Write) bool { return is(write.On()) || write.On().Partial }) {
			return true
		}
		if above.Parent != nil && (slices.ContainsFunc(g.Calls("queue_free", "free", "reparent"), func(call *resolve.Call) bool { return is(call.On()) }) ||
			slices.ContainsFunc(g.Calls("remove_child"), func(call *resolve.Call) bool { return is(call.Arg(0)) })) {
			return true
		}
	}
	return false
}

func (g *Game) copyOf(scene *project.Scene, node *project.Node, class *resolve.Class) *Copy {
	c := &Copy{Scene: scene, Node: node, game: g, runs: map[*resolve.Func]bool{}}
	for _, name := range []string{"_enter_tree", "_ready", "_process", "_physics_process", "_input", "_unhandled_input", "_unhandled_key_input"} {
		if fn := class.Method(name); fn != nil && g.callbackWay(fn).Sure&Client == Client && !Offstage(fn) && (OnStart(fn) || !g.switchedOff(class, name)) {
			c.add(fn)
		}
	}
	for i := 0; i < len(c.Funcs); i++ { //nolint:intrange // The list grows.
		for _, call := range c.Funcs[i].Calls {
			if callee := class.Method(call.Name); callee != nil && !c.runs[callee] && call.On().Self && c.Open(call.Func, call.Syntax) {
				c.add(callee)
			}
		}
	}
	return c
}

// switchedOff reports whether a class can turn a callback off at all.
func (g *Game) switchedOff(class *resolve.Class, callback string) bool {
	return slices.ContainsFunc(g.Calls(switchOf(callback), "propagate_call"), func(call *resolve.Call) bool {
		return call.Arg(0).Const != true && (call.Name == "propagate_call" || g.mayBeOfClass(call.On(), class))
	})
}

// Open reports whether no test on the way to a place in one of the copy's functions can tell one player's instance from another's.
func (c *Copy) Open(fn *resolve.Func, site parser.Node) bool {
	g := c.game
	return c.untested(fn, site) && !slices.ContainsFunc(g.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		return contains(fn, test.Cond, c.mayDiffer)
	})
}

func (c *Copy) untested(fn *resolve.Func, site parser.Node) bool {
	open := func(node parser.Node) bool {
		return c.game.Passing(fn, node)&Client == Client && c.game.clarityAt(fn, node) == plain
	}
	// An early return for other players counts even if it applies only in some modes.
	return open(site) && !slices.ContainsFunc(fn.Returns, func(stmt *parser.Return) bool {
		return stmt.Start < site.Range().Start && c.game.Passing(fn, stmt)&Client != 0 && !open(stmt)
	})
}

// mayDiffer reports whether an expression reads state that something outside the copy's own unguarded code sets.
func (c *Copy) mayDiffer(part resolve.Expr) bool {
	if syntax, ok := part.Syntax.(*parser.Call); ok {
		call := part.Func.CallAt(syntax)
		return call != nil && (len(c.game.Methods(call.Name)) > 0 || call.Name == "is_current")
	}
	if name := lastName(part.Syntax); name == "current" || name == "enabled" || name == "visible" {
		return true
	}
	v := part.Func.Variable(part.Syntax)
	if v == nil || !v.Member || v.Syntax.Const {
		return false
	}
	writes, complete := v.Writes()
	option := len(writes) == 0 && v.Value().Name == "bool" || v.Exported() && v.Syntax.Value != nil && v.Func.Eval(v.Syntax.Value).Name == "bool"
	return option || !complete || v.Getter != nil || slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		return !c.runs[write.Func] || !c.untested(write.Func, write.Syntax)
	})
}

// InputEffect returns the first place where local input moves the copy or makes it send an RPC, and what it does there.
func (c *Copy) InputEffect() (fn *resolve.Func, site parser.Node, does string) {
	slides := slices.ContainsFunc(c.Funcs, func(fn *resolve.Func) bool {
		return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return call.Name == "move_and_slide" && c.Open(fn, call.Syntax) })
	})
	for _, fn := range c.Funcs {
		driven := func(site parser.Node, values ...parser.Expr) bool {
			for _, test := range c.game.Flow.Graph(fn).Tests(site) {
				if test.Holds {
					values = append(slices.Clip(values), test.Cond)
				}
			}
			return slices.ContainsFunc(values, func(value parser.Expr) bool { return readsControls(fn, value) }) && c.Open(fn, site)
		}
		for _, write := range fn.Writes {
			if name := ownProperty(write); (placesNode(name) || slides && name == "velocity") && driven(write.Syntax, write.Value) {
				return fn, write.Syntax, "moves"
			}
		}
		for _, call := range fn.Calls {
			if movesNode(call.Name) && call.On().Self && driven(call.Syntax, call.Args...) {
				return fn, call.Syntax, "moves"
			}
		}
		for _, call := range fn.Calls {
			if send := c.game.SendAt(call); send != nil && send.On.Self && driven(send.Syntax, send.Call.Args...) {
				return fn, send.Syntax, "sends " + send.Label() + " from"
			}
		}
	}
	return nil, nil, ""
}

// readsControls is like readsInput, but leaves out the mouse mode and a call that only passes an event on.
func readsControls(fn *resolve.Func, expr parser.Expr) bool {
	return contains(fn, expr, func(part resolve.Expr) bool {
		selector, ok := part.Syntax.(*parser.Selector)
		return ok && !strings.Contains(strings.ToLower(selector.Name.Name), "mouse_mode") && lastName(selector.X) != "" && readsInput(part.Func, selector.X) &&
			Source(part.Func, selector.X).Syntax == selector.X
	})
}

// ownProperty returns the property of self that a write changes, in whole or in part; or "".
func ownProperty(write *resolve.Write) string {
	assign, ok := write.Syntax.(*parser.Assign)
	if !ok {
		return ""
	}
	for target := assign.Target; ; {
		switch part := target.(type) {
		case *parser.Ident:
			if write.Func.Local(part) != nil {
				return ""
			}
			return part.Name
		case *parser.Selector:
			if lastName(part.X) == "self" {
				return part.Name.Name
			}
			target = part.X
		default:
			return ""
		}
	}
}

func placesNode(property string) bool {
	return slices.Contains([]string{"position", "rotation", "rotation_degrees", "transform", "linear_velocity"}, strings.TrimPrefix(property, "global_"))
}

func movesNode(method string) bool {
	return slices.Contains([]string{
		"move_and_collide", "translate", "rotate", "rotate_x", "rotate_y", "rotate_z",
		"apply_force", "apply_impulse", "apply_central_force", "apply_central_impulse", "apply_torque",
	}, method)
}

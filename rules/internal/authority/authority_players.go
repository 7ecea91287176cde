package authority

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
)

// copy is a scripted node of a per-player scene, with the code that runs on it whichever player it stands for.
type copy struct {
	Scene *project.Scene
	Node  *project.Node
	Funcs []*resolve.Func

	game *pass
	runs map[*resolve.Func]bool // is Funcs as a set
}

func (c *copy) add(fn *resolve.Func) {
	if !c.runs[fn] {
		c.runs[fn], c.Funcs = true, append(c.Funcs, fn)
	}
}

// playerScenes returns the per-player scenes of which a client has the other players' instances too.
func (p *pass) playerScenes() []*project.Scene {
	return lists.Filter(p.Scenes, func(scene *project.Scene) bool {
		return p.Runs.PerPlayer(scene) != nil && p.Runs.SureKinds(p.ClassAt(scene.Root()))&role.Client != 0 && p.shared(scene.Root()) && !p.ownOnly(scene)
	})
}

// ownOnly reports whether a client may have just its own instance: a synchronizer hides the rest, or the add tests whose it is.
func (p *pass) ownOnly(scene *project.Scene) bool {
	if p.Ops.SpawnedBy(scene) == nil {
		return !slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool {
			return p.Runs.GuardAt(add.Func, add.Syntax) == runs.Understood && len(add.Scenes) == 1 && !p.namedAfterSelf(add)
		})
	}
	return slices.ContainsFunc(sceneNodes(scene.Root()), func(node *project.Node) bool {
		setting, ok := node.Property("public_visibility")
		return ok && !setting.Value.IsTrue()
	})
}

func (p *pass) namedAfterSelf(add *netops.Add) bool {
	write := p.Ops.Naming(add).Write
	return write != nil && flow.Contains(write.Func, write.Value, p.Ops.IsOwnID)
}

// copies returns one node for each script in the per-player scenes.
func (p *pass) copies() []*copy {
	var copies []*copy
	seen := map[*resolve.Class]bool{}
	for _, scene := range p.playerScenes() {
		for _, node := range sceneNodes(scene.Root()) {
			if class := p.ClassAt(node); class != nil && !seen[class] && class.Complete() && !p.mayBeDisabled(node) {
				seen[class] = true
				copies = append(copies, p.copyOf(scene, node, class))
			}
		}
	}
	return copies
}

// mayBeDisabled reports whether code that the model does not weigh can remove a part of a scene, or stop it.
func (p *pass) mayBeDisabled(node *project.Node) bool {
	for above := node; above != nil; above = above.Parent {
		is := func(value *resolve.Value) bool { return value.Holds(above) }
		_, readable := above.Script()
		_, moded := above.Property("process_mode")
		if !readable || moded || slices.ContainsFunc(p.Writes("process_mode"), func(write *resolve.Write) bool { return is(write.On()) || write.On().Partial }) {
			return true
		}
		if above.Parent != nil && (slices.ContainsFunc(p.Calls("queue_free", "free", "reparent"), func(call *resolve.Call) bool { return is(call.On()) }) ||
			slices.ContainsFunc(p.Calls("remove_child"), func(call *resolve.Call) bool { return is(call.Arg(0)) })) {
			return true
		}
	}
	return false
}

func (p *pass) copyOf(scene *project.Scene, node *project.Node, class *resolve.Class) *copy {
	c := &copy{Scene: scene, Node: node, game: p, runs: map[*resolve.Func]bool{}}
	for _, name := range []string{"_enter_tree", "_ready", "_process", "_physics_process", "_input", "_unhandled_input", "_unhandled_key_input"} {
		if fn := class.Method(name); fn != nil && p.Runs.CallbackReach(fn).Sure&role.Client == role.Client && !flow.IsTestOrEditorCode(fn) && (p.Runs.OnStart(fn) || !p.switchedOff(class, name)) {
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
func (p *pass) switchedOff(class *resolve.Class, callback string) bool {
	return slices.ContainsFunc(p.Calls(p.API.Callback(callback).SetBy, "propagate_call"), func(call *resolve.Call) bool {
		return call.Arg(0).Const != true && (call.Name == "propagate_call" || netops.MayBeOfClass(call.On(), class))
	})
}

// Open reports whether no test on the way to a place in one of the copy's functions can tell one player's instance from another's.
func (c *copy) Open(fn *resolve.Func, site parser.Node) bool {
	g := c.game
	return c.untested(fn, site) && !slices.ContainsFunc(g.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		return flow.Contains(fn, test.Cond, c.mayDiffer)
	})
}

func (c *copy) untested(fn *resolve.Func, site parser.Node) bool {
	open := func(node parser.Node) bool {
		return c.game.Runs.Passing(fn, node)&role.Client == role.Client && c.game.Runs.GuardAt(fn, node) == runs.Understood
	}
	// An early return for other players counts even if it applies only in some modes.
	return open(site) && !slices.ContainsFunc(fn.Returns, func(stmt *parser.Return) bool {
		return stmt.Start < site.Range().Start && c.game.Runs.Passing(fn, stmt)&role.Client != 0 && !open(stmt)
	})
}

// mayDiffer reports whether an expression reads state that something outside the copy's own unguarded code sets.
func (c *copy) mayDiffer(part resolve.Expr) bool {
	if syntax, ok := part.Syntax.(*parser.Call); ok {
		call := part.Func.CallAt(syntax)
		return call != nil && (len(c.game.Methods(call.Name)) > 0 || call.Name == "is_current")
	}
	if name := flow.LastName(part.Syntax); name == "current" || name == "enabled" || name == "visible" {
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
func (c *copy) InputEffect() (fn *resolve.Func, site parser.Node, does string) {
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
			if send := c.game.Ops.SendAt(call); send != nil && send.On.Self && driven(send.Syntax, send.Call.Args...) {
				return fn, send.Syntax, "sends " + send.Label() + " from"
			}
		}
	}
	return nil, nil, ""
}

// readsControls is like readsInput, but leaves out the mouse mode and a call that only passes an event on.
func readsControls(fn *resolve.Func, expr parser.Expr) bool {
	return flow.Contains(fn, expr, func(part resolve.Expr) bool {
		selector, ok := part.Syntax.(*parser.Selector)
		return ok && !strings.Contains(strings.ToLower(selector.Name.Name), "mouse_mode") && flow.LastName(selector.X) != "" && runs.ReadsInput(part.Func, selector.X) &&
			flow.Source(part.Func, selector.X).Syntax == selector.X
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
			if flow.LastName(part.X) == "self" {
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

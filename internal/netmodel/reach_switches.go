package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// switchOf returns the method that turns a callback on and off, or "".
func switchOf(callback string) string {
	switch callback {
	case "_process", "_physics_process":
		return "set" + callback
	case "_input", "_unhandled_input", "_unhandled_key_input", "_shortcut_input":
		return "set_process" + callback
	}
	return ""
}

// callbackWay returns the peers on which the engine calls a callback.
func (g *Game) callbackWay(fn *resolve.Func) way {
	found := way{Reach: g.residents(fn.Class), Evidence: Evidence{fn.At(), "Godot calls " + fn.Describe() + " on every peer that has this node"}}
	if takesInput(fn) {
		found.Reach = found.only(Players)
	}
	if OnStart(fn) {
		return found
	}
	if g.switchedByRole(fn.Class, "process_mode") || g.overriddenByRole(fn) {
		found.Reach = found.blurred()
	}
	var off, on Peers
	for _, call := range g.Calls(switchOf(fn.Name), "set_script") {
		if call.Name == "" || len(call.Args) != 1 {
			continue
		}
		target := call.On()
		if !target.Self || call.Name == "set_script" {
			if g.mayBeOfClass(target, fn.Class) {
				found.Reach = found.blurred()
			}
			continue
		}
		if !target.Class.Related(fn.Class) {
			continue
		}
		passing, value := g.Passing(call.Func, call.Syntax), g.split(call.Func, call.Args[0])
		on |= passing & value.yes
		if OnStart(call.Func) && g.onlyRoleTests(call.Func, call.Syntax) {
			off |= passing &^ value.yes
		}
		if value == undecided || value.yes&value.no != 0 || g.clarityAt(call.Func, call.Syntax) != plain || passing == Anyone && !OnStart(call.Func) && value.yes != 0 {
			found.Reach = found.blurred()
		} else if passing&value.no != Anyone {
			found.Sure &^= passing & value.no &^ on
		}
	}
	found.Reach = found.only(Anyone &^ (off &^ on) &^ g.freedOnStart(fn.Class))
	return found
}

func (g *Game) mayBeOfClass(value *resolve.Value, class *resolve.Class) bool {
	return slices.ContainsFunc(value.Classes, class.Related) || value.Partial && value.Class == nil
}

// overriddenByRole reports whether only subclasses' callbacks, which may guard it, run a callback.
func (g *Game) overriddenByRole(fn *resolve.Func) bool {
	return len(fn.Class.Nodes()) == 0 && slices.ContainsFunc(fn.Class.Subclasses, func(sub *resolve.Class) bool { return sub.Method(fn.Name) != fn })
}

func (g *Game) onlyRoleTests(fn *resolve.Func, site parser.Node) bool {
	for _, test := range g.Flow.Graph(fn).Tests(site) {
		if g.splitTest(fn, test) == undecided {
			return false
		}
	}
	return true
}

// freedOnStart returns the peers on which a class's nodes free themselves at once.
func (g *Game) freedOnStart(class *resolve.Class) Peers {
	var freed Peers
	for _, name := range []string{"_enter_tree", "_ready"} {
		if fn := class.Method(name); fn != nil {
			for _, call := range fn.Calls {
				if call.Name == "queue_free" && call.On().Self && g.onlyRoleTests(fn, call.Syntax) {
					freed |= g.Passing(fn, call.Syntax)
				}
			}
		}
	}
	return freed
}

// neighbours returns a class with its bases, and the classes above its nodes in their scenes: those that can switch it off.
func (g *Game) neighbours(class *resolve.Class) []*resolve.Class {
	classes := slices.Collect(class.Lineage())
	for _, node := range class.Self().Nodes {
		for _, seen := range append([]*project.Node{node}, node.Lifted()...) {
			for above := seen; above != nil; above = above.Parent {
				for outer := range g.ClassAt(above).Lineage() {
					if slices.Contains(classes, outer) {
						break // Its bases came with it.
					}
					classes = append(classes, outer)
				}
			}
		}
	}
	return classes
}

// switchedByRole reports whether code in or above a class sets one of the properties differently on different peers.
func (g *Game) switchedByRole(class *resolve.Class, properties ...string) bool {
	neighbours := g.neighbours(class)
	for _, property := range properties {
		for _, write := range g.Writes(property) {
			if slices.Contains(neighbours, write.Func.Class) && g.differsByRole(write.Func, write.Syntax, write.Value) {
				return true
			}
		}
	}
	return false
}

// differsByRole judges by the function alone, and by its name, since it is asked while reach is being worked out.
func (g *Game) differsByRole(fn *resolve.Func, site parser.Node, value parser.Expr) bool {
	if g.Passing(fn, site) != Anyone || g.clarityAt(fn, site) != plain || g.sideAhead(fn, site) != Anyone || roleName(fn.Outermost().Name) || g.RPCOf(fn) != nil {
		return true
	}
	return value != nil && (g.split(fn, value).yes.partOfAll() || g.clarityOf(resolve.Expr{Func: fn, Syntax: value}, 0) != plain)
}

// shownByRole reports whether a control, or something around it, can be hidden, disabled or freed on some peers only.
func (g *Game) shownByRole(class *resolve.Class, control *resolve.Value) bool {
	neighbours := g.neighbours(class)
	concerns := func(fn *resolve.Func, target func() *resolve.Value) bool {
		if !slices.Contains(neighbours, fn.Class) {
			return false
		}
		return target().Partial || control.Partial || slices.ContainsFunc(control.Nodes, func(node *project.Node) bool {
			for _, seen := range append([]*project.Node{node}, node.Lifted()...) {
				for above := seen; above != nil; above = above.Parent {
					if target().Holds(above) {
						return true
					}
				}
			}
			return false
		})
	}
	return slices.ContainsFunc(slices.Concat(g.Writes("visible"), g.Writes("disabled"), g.Writes("editable")), func(write *resolve.Write) bool {
		return concerns(write.Func, write.On) && g.differsByRole(write.Func, write.Syntax, write.Value)
	}) || slices.ContainsFunc(g.Calls("show", "hide", "queue_free"), func(call *resolve.Call) bool {
		return concerns(call.Func, call.On) && g.differsByRole(call.Func, call.Syntax, nil)
	})
}

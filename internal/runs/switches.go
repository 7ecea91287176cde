package runs

import (
	"cmp"
	"iter"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
)

// CallbackReach returns the peers on which the engine runs a callback, whoever owns its node.
func (g *Game) CallbackReach(fn *resolve.Func) Reach {
	return g.reacher().callback(fn, g.Flow.TriggerOf(fn))
}

// callback returns the peers on which the engine runs a callback.
func (r reacher) callback(fn *resolve.Func, trigger api.Trigger) Reach {
	g := r.game
	if trigger == api.Construct {
		return unknownReach // Any script may make an object, and each scene that has one does.
	}
	reach := r.residents(fn.Class).among(g.API.AddonCallback(fn).On)
	if trigger == api.Input {
		reach = reach.only(role.Players)
	}
	if trigger&api.Start != 0 {
		return reach
	}
	reach = reach.only(role.Anyone &^ g.stoppedAtStart(fn))
	if reach.Sure == 0 {
		return reach
	}
	return reach.sureOnlyOf(role.Anyone &^ g.MayBeStopped(fn))
}

// switchesOf returns the calls such as `set_process(false)` that can concern a callback.
func (g *Game) switchesOf(callback *resolve.Func) []*resolve.Call {
	name := g.API.Callback(callback.Name).SetBy
	if name == "" {
		return nil
	}
	return g.switches.Get(name, func() *resolve.ByClass[*resolve.Call] {
		return resolve.NewByClass(g.Calls(name), func(call *resolve.Call) ([]*resolve.Class, bool) {
			return call.On().Classes, call.On().Partial && call.On().Class == nil
		})
	}).Related(callback.Class)
}

// stoppedAtStart returns the peers on which a node turns a callback off for good, or frees itself, as it starts.
func (g *Game) stoppedAtStart(callback *resolve.Func) role.Set {
	var off, on role.Set
	for _, call := range g.switchesOf(callback) {
		if len(call.Args) != 1 || !call.On().Self {
			continue
		}
		passing, value := g.Passing(call.Func, call.Syntax), g.guards.split(call.Func, call.Args[0])
		if on |= passing & value.yes; g.onArrival.Reach(call.Func, call.Syntax) {
			off |= g.passingAlong(g.onArrival.To(call.Func, call.Syntax)) & passing &^ value.yes
		}
	}
	off &^= on
	for _, name := range []string{"_enter_tree", "_ready"} {
		if fn := callback.Class.Method(name); fn != nil {
			off |= g.freedBy(fn)
		}
	}
	return off
}

// freedBy returns the peers on which a callback frees its own node, itself or through what it runs.
func (g *Game) freedBy(callback *resolve.Func) (freed role.Set) {
	for _, fn := range g.Flow.Below(flow.OtherObject, callback) {
		for _, call := range fn.Calls {
			if g.API.Does(call, api.FreesNode) && call.On().Self && g.onArrival.Reach(fn, call.Syntax) {
				freed |= g.passingAlong(g.onArrival.To(fn, call.Syntax)) & g.Passing(fn, call.Syntax)
			}
		}
	}
	return freed
}

// passingAlong returns the peers that the guards of a path on one object let through.
func (g *Game) passingAlong(path flow.Path) role.Set {
	peers := role.Anyone
	for _, edge := range path {
		if edge.From != nil {
			peers &= g.Passing(edge.From, edge.Site)
		}
	}
	return peers
}

// MayBeStopped returns the peers on which code may keep a callback from running.
func (g *Game) MayBeStopped(callback *resolve.Func) (stopped role.Set) {
	class := callback.Class
	// Only its subclasses run it, through a `super` that they may guard.
	abstract := len(class.Nodes()) == 0 && slices.ContainsFunc(class.Subclasses, func(sub *resolve.Class) bool { return sub.Method(callback.Name) != callback })
	rescripted := slices.ContainsFunc(g.Calls("set_script"), func(call *resolve.Call) bool { return netops.MayBeOfClass(call.On(), class) })
	// As in `connected_to_server.connect(set_process.bind(false))` or `propagate_call("set_process", [false])`.
	handedOn := slices.ContainsFunc(g.References(g.API.Callback(callback.Name).SetBy), func(mention resolve.Expr) bool {
		return slices.Contains(g.neighbours(class), mention.Func.Class)
	})
	if abstract || rescripted || handedOn || g.switchedByRole(class, api.EnablesNode) || g.retiredByRole(class.Self()) {
		return role.Anyone
	}
	for _, call := range g.switchesOf(callback) {
		if len(call.Args) != 1 {
			continue
		}
		fn := call.Func
		passing, value := g.Passing(fn, call.Syntax), g.guards.split(fn, call.Args[0])
		atStart := g.onArrival.Reach(fn, call.Syntax)
		switch {
		case !call.On().Self, value.open() != 0:
			return role.Anyone
		case atStart && g.Flow.TriggerOf(fn) != 0:
			stopped |= passing & value.no
		case passing != role.Anyone || g.RunsByRole(fn, call.Syntax):
			return role.Anyone
		}
	}
	// A node that starts switched off runs where it is sure to switch itself on again.
	for _, call := range g.switchesOf(callback) {
		if len(call.Args) == 1 && g.Flow.TriggerOf(call.Func)&api.Arrival != 0 && g.OnlyRoleTests(call.Func, call.Syntax) {
			stopped &^= g.Passing(call.Func, call.Syntax) &^ g.guards.split(call.Func, call.Args[0]).no
		}
	}
	return stopped
}

// EverStopped reports whether, on any peer and at any time, code or a scene may keep a node from a callback, or free the node.
func (g *Game) EverStopped(callback *resolve.Func, node *project.Node) bool {
	if len(g.switchesOf(callback)) > 0 || g.MayBeStopped(callback) != 0 {
		return true
	}
	frees := g.API.Calls(g.Program, api.FreesNode)
	for above := range upFrom([]*project.Node{node}) {
		if slices.ContainsFunc(frees, func(call *resolve.Call) bool { return call.On().Holds(above) }) {
			return true
		}
		for _, property := range g.API.Names(api.EnablesNode) {
			_, stored := above.Property(property)
			if stored || slices.ContainsFunc(g.Writes(property), func(write *resolve.Write) bool { return write.On().Holds(above) }) {
				return true
			}
		}
	}
	return false
}

// neighbours returns a class with its bases, and the classes above its nodes in their scenes: those that can switch it off.
func (g *Game) neighbours(class *resolve.Class) []*resolve.Class {
	return g.neighbourhoods.Get(class, func() []*resolve.Class {
		classes := slices.Collect(class.Lineage())
		for above := range upFrom(class.Self().Nodes) {
			for outer := range g.ClassAt(above).Lineage() {
				if slices.Contains(classes, outer) {
					break // Its bases came with it.
				}
				classes = append(classes, outer)
			}
		}
		return classes
	})
}

// upFrom yields nodes and those above them, in their own scenes and in those that instance them.
func upFrom(nodes []*project.Node) iter.Seq[*project.Node] {
	return func(yield func(*project.Node) bool) {
		for _, node := range nodes {
			for _, seen := range append([]*project.Node{node}, node.Lifted()...) {
				for above := seen; above != nil; above = above.Parent {
					if !yield(above) {
						return
					}
				}
			}
		}
	}
}

// switchedByRole reports whether code in or above a class sets a property that does one of the operations differently on different peers.
func (g *Game) switchedByRole(class *resolve.Class, operations ...api.Operation) bool {
	for _, property := range g.API.Names(operations...) {
		for _, write := range g.Writes(property) {
			near := slices.Contains(g.neighbours(class), write.Func.Class) || slices.ContainsFunc(write.On().Classes, class.Related)
			if near && g.variation().written(write) {
				return true
			}
		}
	}
	return false
}

// shownByRole reports whether the control of a connection, or something around it, can be hidden, disabled or freed on some peers only.
func (g *Game) shownByRole(edge *flow.Edge) bool {
	control, class := edge.Connection.On, edge.Connection.On.Class
	if fn := cmp.Or(edge.From, edge.To.Func); fn != nil {
		class = fn.Class
	}
	around := slices.Collect(upFrom(control.Nodes))
	concerns := func(fn *resolve.Func, target *resolve.Value) bool {
		if target.Partial || control.Partial {
			return slices.Contains(g.neighbours(class), fn.Class) || fn.Class == control.Class
		}
		return slices.ContainsFunc(around, target.Holds) || target.SharesOrigin(control)
	}
	for _, name := range g.API.Names(api.ShowsControl, api.FreesNode) {
		written := func(write *resolve.Write) bool {
			return concerns(write.Func, write.On()) && g.variation().written(write)
		}
		called := func(call *resolve.Call) bool {
			// A button that hides itself has been pressed already.
			return call.Func != edge.To.Func && concerns(call.Func, call.On()) && g.RunsByRole(call.Func, call.Syntax)
		}
		if slices.ContainsFunc(g.Writes(name), written) || slices.ContainsFunc(g.Calls(name), called) {
			return true
		}
	}
	return false
}

// retiredByRole reports whether a node, or one above it, is freed, removed or stopped on some kinds of peer as another node arrives.
func (g *Game) retiredByRole(node *resolve.Value) bool {
	retired := g.retired.Get(func() (retired []*resolve.Value) {
		for _, call := range g.Calls(g.API.Names(api.FreesNode, api.RemovesChild, api.Silences)...) {
			if !g.setUp.Enter(call.Func) || g.TriggersOf(call.Func)&api.Arrival == 0 {
				continue
			}
			target := call.On()
			if g.API.Does(call, api.RemovesChild) {
				target = call.Arg(0)
			}
			if !target.Self && g.variations.Get(call) {
				retired = append(retired, target)
			}
		}
		return retired
	})
	return slices.ContainsFunc(retired, func(target *resolve.Value) bool {
		return target.SharesOrigin(node) || slices.ContainsFunc(slices.Collect(upFrom(node.Nodes)), target.Holds)
	})
}

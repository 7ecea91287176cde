package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
)

// signalled narrows those who make a connection to those on whom the signal is emitted.
func (r reacher) signalled(edge *flow.Edge, listeners Reach) Reach {
	g, connection := r.game, edge.Connection
	if r.sure && (g.disconnectedByRole(connection) || g.retiredByRole(connection.On)) {
		listeners = listeners.sureOnlyOf(0)
	}
	if edge.Kind == flow.Handled {
		emitters := r.get(edge.Source())
		if edge.Same && connection.OnOwner {
			both := listeners.Sure.WholeRoles()&emitters.SureOfRole | listeners.SureOfRole&emitters.Sure.WholeRoles() | listeners.SureOfRole&emitters.SureOfRole
			return Reach{listeners.May & emitters.May, listeners.Sure & emitters.Sure, both}
		}
		return whereAlso(listeners, emitters)
	}
	if connection.Row.On != api.Everyone {
		return listeners.among(connection.Row.On)
	}
	switch edge.Trigger {
	case api.Join, api.Leave, api.Auth, api.Delay, api.Frame, api.Physics:
		return listeners
	case api.Connected, api.Failed:
		return listeners.only(role.Client)
	case api.Disconnected:
		return listeners.sureOnlyOf(role.Client)
	case api.Spawned, api.Replicated:
		if on := connection.On; edge.Trigger == api.Spawned && !on.Partial && g.Tree.OwnerOfAll(on.Nodes) == tree.ServerOwned {
			listeners.May &= role.Client
		}
		return Reach{May: listeners.May, SureOfRole: listeners.onOtherNode().SureOfRole & role.Client}
	case api.Control:
		if listeners = listeners.only(role.Players); r.sure && !g.shownByRole(edge) {
			return listeners
		}
	case api.Timer:
		if r.sure {
			return r.timed(connection.On, listeners)
		}
	case api.Overlap:
		if r.sure && edge.To.Func != nil && !g.switchedByRole(edge.To.Func.Class, api.EnablesOverlap, api.EnablesNode) {
			return listeners
		}
	}
	return listeners.sureOnlyOf(0)
}

// among keeps the peers on which an addon runs code.
func (r Reach) among(audience api.Audience) Reach {
	switch audience {
	case api.ServerAlone:
		return r.only(role.Server)
	case api.AuthorityAlone:
		return r.only(role.Authority)
	case api.Simulators:
		return Reach{May: r.May, Sure: r.Sure & role.Authority}
	}
	return r
}

// whereAlso keeps the listeners on whose peer something happens at another node.
func whereAlso(listeners, happens Reach) Reach {
	happens = happens.onOtherNode()
	return Reach{May: listeners.May & happens.May, SureOfRole: listeners.onOtherNode().SureOfRole & happens.SureOfRole}
}

// timed keeps, of those who listen to a Timer, the ones known to start it.
func (r reacher) timed(timer *resolve.Value, listeners Reach) Reach {
	g, started := r.game, unknownReach
	onTimer := func(call *resolve.Call) bool { return mayBeSameNode(call.On(), timer) }
	pausedByRole := func(write *resolve.Write) bool {
		return mayBeSameNode(write.On(), timer) && g.variation().written(write)
	}
	if slices.ContainsFunc(g.Writes("paused"), pausedByRole) {
		return listeners.sureOnlyOf(0)
	}
	stopped := slices.ContainsFunc(g.Calls("stop"), func(call *resolve.Call) bool { return onTimer(call) || call.On().Partial && call.On().MayBe("Timer") })
	for _, node := range timer.Nodes {
		if autostart, ok := node.Property("autostart"); ok && autostart.Value.IsTrue() && !stopped {
			return listeners
		}
	}
	for _, call := range g.Calls("start") {
		if onTimer(call) {
			started = started.join(r.at(call.Func, call.Syntax))
		}
	}
	for _, write := range g.Writes("autostart") {
		if mayBeSameNode(write.On(), timer) && write.Assigned().Const == true && !stopped {
			started = started.join(r.at(write.Func, write.Syntax))
		}
	}
	return whereAlso(listeners, started)
}

// disconnectedByRole reports whether some kinds of peer undo a connection while they play.
func (g *Game) disconnectedByRole(connection *flow.Connection) bool {
	return slices.ContainsFunc(g.Calls("disconnect"), func(call *resolve.Call) bool {
		if len(call.Args) == 0 || flow.LastName(call.Receiver) != connection.Name && call.Arg(0).Const != connection.Name {
			return false
		}
		handlers, _ := call.Arg(len(call.Args) - 1).Funcs()
		same := slices.ContainsFunc(handlers, func(handler *resolve.Func) bool { return slices.Contains(connection.Handlers, handler) })
		return same && !g.leaves(call.Func) && g.RunsByRole(call.Func, call.Syntax)
	})
}

// leaves reports whether a function tidies up as its node or its session ends, and not as the next session starts.
func (g *Game) leaves(fn *resolve.Func) bool {
	return g.Flow.TriggerOf(fn) == api.ExitTree || g.Ops.EndsSession(fn) && !g.startsOrHelps(fn)
}

// startsOrHelps reports whether a function starts a server or a client, or is called by one that does.
func (g *Game) startsOrHelps(fn *resolve.Func) bool {
	return g.Ops.Starts(fn) || slices.ContainsFunc(g.CallGraph.CallSites(fn), func(site *flow.Edge) bool { return g.Ops.Starts(site.From) })
}

// animated keeps, of those who have a node, the ones known to play its animations. One that no script plays runs by itself.
func (r reacher) animated(class *resolve.Class) Reach {
	residents, players := r.residents(class), unknownReach
	if !r.sure {
		return residents
	}
	plays := lists.Filter(r.game.Calls("play", "travel"), func(call *resolve.Call) bool {
		animates := call.On().MayBe("AnimationPlayer") || call.Name == "travel"
		return animates && slices.Contains(r.game.neighbours(class), call.Func.Class)
	})
	for _, call := range plays {
		players = players.join(r.at(call.Func, call.Syntax))
	}
	if len(plays) == 0 {
		players = residents
	}
	return whereAlso(residents, players)
}

package who

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/internal/usage"
	"gdnetlint/parser"
)

// solver works out a crowd from those of the vertices before it.
type solver struct {
	*Game
	// The keys of get are a [flow.Vertex], and a *project.Scene for who has it.
	get func(key any) crowd
}

func (s solver) solve(key any) crowd {
	if scene, ok := key.(*project.Scene); ok {
		return s.loaders(scene)
	}
	return s.entry(key.(flow.Vertex))
}

func (g *Game) solver() solver { return solver{g, g.crowds.Get} }

func (s solver) entry(vertex flow.Vertex) (entering crowd) {
	for _, edge := range s.model.CallGraph.Edges(vertex) {
		entering = entering.join(s.along(edge))
	}
	return entering
}

// at returns who gets to a place in a function.
func (s solver) at(fn *resolve.Func, node parser.Node) crowd {
	return s.guarded(s.get(flow.Vertex{Func: fn}), fn, node)
}

// along returns who takes an edge, as seen from the node that its target runs on.
func (s solver) along(edge *flow.Edge) crowd {
	taking := s.taking(edge)
	if edge.To.Func == nil {
		return taking
	}
	class := edge.To.Func.Class
	if taking = taking.only(s.kinds(class)); s.serverOwned(class) {
		return taking.only(role.AtServerNode)
	}
	return taking
}

func (s solver) taking(edge *flow.Edge) crowd {
	var taking crowd
	switch edge.Kind {
	case flow.Uncalled:
		return s.uncalled(edge.To.Func)
	case flow.Callback:
		return s.callback(edge)
	case flow.Received:
		return s.received(edge)
	case flow.Sent:
		taking = s.sent(edge)
	case flow.Handled:
		taking = s.handled(edge)
	case flow.Fired, flow.Assigned, flow.Animated:
		taking = s.fired(edge)
	case flow.Escaped:
		if edge.From == nil {
			return crowd{maybe: role.Anyone}
		}
		// The callable stays on the peer that hands it on, where anything may run it.
		return s.leave(edge.From.Class, s.at(edge.From, edge.Site)).doubted()
	default:
		taking = s.from(edge)
	}
	if !s.meant(edge) {
		return taking.doubted()
	}
	return taking
}

// meant reports whether an edge is taken to lead to its target. One that goes by a name alone is, if only the game's
// scripts have that name and there is no surer way in: whatever runs the function then runs it like that.
func (g *Game) meant(edge *flow.Edge) bool {
	fn := edge.To.Func
	if edge.Sure || edge.Kind == flow.Sent && g.model.Ops.SendOn(edge).On.Class != nil {
		return true
	}
	if fn == nil || edge.Kind != flow.Sent && engine.AnyHas(fn.Name) {
		return false
	}
	return !g.surelyEntered.Get(fn, func() bool {
		return slices.ContainsFunc(g.model.CallGraph.Into(fn), func(other *flow.Edge) bool { return other.Sure && other.Kind != flow.Received })
	})
}

// from returns who gets to the site of an edge, as seen from its target.
func (s solver) from(edge *flow.Edge) crowd { return s.across(edge, s.at(edge.From, edge.Site)) }

// across carries a crowd from the node of an edge's site to that of its target.
func (s solver) across(edge *flow.Edge, c crowd) crowd {
	if edge.Same || edge.To.Func != nil && s.shareOwner(edge.From.Class, edge.To.Func.Class, edge.Call) {
		return c
	}
	if edge.To.Func == nil {
		return s.leave(edge.From.Class, c)
	}
	return s.intoNetwork(edge.From.Class, edge.To.Func.Class, s.leave(edge.From.Class, c))
}

// intoNetwork gives a peer its role in another branch of the tree: a gateway is the server of one, and a client in the next.
func (g *Game) intoNetwork(from, to *resolve.Class, c crowd) crowd {
	if from == nil || c.all() == 0 || g.kinds(from)&g.kinds(to) != 0 {
		return c
	}
	return crowd{each: g.kinds(to)}
}

// leave is a crowd at a class's node, which may be nil, as any other node sees it.
func (g *Game) leave(class *resolve.Class, c crowd) crowd {
	if class == nil || !g.serverOwned(class) {
		// Whoever gets there as the owner is one peer, and not all of its kind.
		c.each, c.player = c.each&role.Others, c.player|c.each&role.Authority
	}
	return crowd{c.each.Roles(), c.player.Roles(), c.others.Roles(), c.addressed.Roles(), c.maybe.Roles()}
}

// shareOwner reports whether a call goes to a node of the caller's own scene that is handed to the same peer.
func (g *Game) shareOwner(from, to *resolve.Class, call *resolve.Call) bool {
	if call == nil || g.model.Tree.OwnerOfClass(from) != tree.PeerOwned || g.model.Tree.OwnerOfClass(to) != tree.PeerOwned {
		return false
	}
	return g.inOwnScene(resolve.Expr{Func: call.Func, Syntax: call.Receiver})
}

// inOwnScene reports whether an expression names a node by its path from the one that the code runs on.
func (g *Game) inOwnScene(expr resolve.Expr) bool {
	if expr.Syntax == nil {
		return true
	}
	source := flow.Source(expr.Func, expr.Syntax)
	if member := source.Func.Variable(source.Syntax); member != nil && member.Member && flow.OwnerOfName(source).Self {
		if writes, _ := member.Writes(); len(writes) > 0 {
			return false
		}
		if member.Syntax.Value == nil {
			return member.Exported() && len(member.Value().Nodes) > 0
		}
		source = resolve.Expr{Func: member.Func, Syntax: member.Syntax.Value}
	}
	if _, isPath := source.Syntax.(*parser.GetNode); isPath {
		return true
	}
	call := flow.CallIn(source.Func, source.Syntax)
	return call != nil && call.Name == "get_parent" && call.On().Self
}

func (g *Game) serverOwned(class *resolve.Class) bool {
	return g.model.Tree.OwnerOfClass(class) == tree.ServerOwned
}

// kinds returns the kinds of peer that can have a class's nodes.
func (g *Game) kinds(class *resolve.Class) role.Set { return g.model.Runs.Kinds(class).May }

func (g *Game) settingOf(class *resolve.Class) setting {
	return setting{serverOwned: g.serverOwned(class), dedicated: g.model.Runs.SureKinds(class)&role.Dedicated != 0}
}

// uncalled is nobody, unless something names the function in a way that the call graph does not follow.
func (s solver) uncalled(fn *resolve.Func) crowd {
	if fn.Kind == resolve.Method && s.model.Usage.OfMethod(fn) != usage.Used {
		return crowd{}
	}
	return crowd{maybe: role.Anyone}
}

// standing returns who has made the connection of an edge, which lasts beyond what led to it.
func (s solver) standing(edge *flow.Edge) crowd {
	if edge.From == nil {
		return s.residents(edge.To.Func)
	}
	made := s.at(edge.From, edge.Site)
	// Whoever calls `host()` is the server by the time that its signals are emitted. A `_ready` that may call it is for all.
	if side := s.model.Ops.SideAhead(edge.From, edge.Site); side != role.Anyone {
		made = crowd{each: made.each | made.all()&side}
		if s.goesOnToStart(edge.From, edge.Site) {
			made = made.only(side)
		}
	}
	if !edge.Same {
		made = s.leave(edge.From.Class, made)
	}
	return crowd{each: made.each, maybe: made.player | made.others | made.addressed | made.maybe}
}

// goesOnToStart reports whether a function starts a side under no other tests than those before a site.
func (g *Game) goesOnToStart(fn *resolve.Func, site parser.Node) bool {
	graph := g.model.Flow.Graph(fn)
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		return g.model.Ops.SideAfter(call) != role.Anyone && graph.Guard(call.Syntax) == graph.Guard(site)
	})
}

// handled returns who emits a script's signal and listens to it.
func (s solver) handled(edge *flow.Edge) crowd {
	listeners, emitters := s.standing(edge), s.get(edge.Source())
	if !edge.Same || !edge.Connection.OnOwner {
		emitters = s.leave(edge.Connection.On.Class, emitters)
		if edge.From != nil {
			emitters = s.intoNetwork(edge.Connection.On.Class, edge.From.Class, emitters)
		}
	}
	heard := emitters.only(listeners.all())
	heard.each, heard.maybe = heard.each&listeners.each, heard.maybe|heard.each&listeners.maybe
	return heard
}

// fired returns who runs a function when the engine emits a signal, plays an animation or calls what it was given.
func (s solver) fired(edge *flow.Edge) crowd {
	listeners, reach := s.standing(edge), s.model.Runs.ReachAlong(edge)
	possible := listeners.all() & reach.May
	switch edge.Trigger {
	case api.Control:
		return crowd{player: possible & role.Players}
	case api.Timer:
		if starters, complete := s.starters(edge.Connection.On); complete {
			possible &= starters.all()
			return crowd{each: possible & (listeners.each&starters.each | reach.Sure | reach.SureOfRole), maybe: possible}
		}
	case api.Disconnected:
		return crowd{each: possible & role.Client}
	case api.Join, api.Leave, api.Auth, api.Delay, api.Frame, api.Physics, api.SpawnFunction, api.Connected, api.Failed:
		return crowd{each: listeners.each & possible, maybe: possible}.join(crowd{each: possible & (reach.Sure | reach.SureOfRole)})
	}
	return crowd{each: possible & (reach.Sure | reach.SureOfRole), maybe: possible}
}

// starters returns who starts a Timer of a scene. It is not complete if the timer may start in another way than by a call of `start`.
func (s solver) starters(timer *resolve.Value) (starters crowd, complete bool) {
	mayBe := func(value *resolve.Value) bool {
		return slices.ContainsFunc(timer.Nodes, value.Holds) || value.Partial && value.MayBe("Timer")
	}
	autostarts := func(node *project.Node) bool {
		setting, ok := node.Property("autostart")
		return ok && setting.Value.IsTrue()
	}
	if timer.Partial || len(timer.Nodes) == 0 || slices.ContainsFunc(timer.Nodes, autostarts) ||
		slices.ContainsFunc(s.model.Writes("autostart"), func(write *resolve.Write) bool { return mayBe(write.On()) }) ||
		slices.ContainsFunc(s.model.References("start"), func(mention resolve.Expr) bool { return mayBe(flow.OwnerOfName(mention)) }) ||
		len(s.model.SceneCalls("start")) > 0 {
		return crowd{}, false
	}
	for _, call := range s.model.Calls("start") {
		if on := call.On(); mayBe(on) {
			starting := s.leave(call.Func.Class, s.at(call.Func, call.Syntax))
			if on.Partial {
				starting = starting.doubted()
			}
			starters, complete = starters.join(starting), true
		}
	}
	return starters, complete
}

// callback returns the peers on which the engine runs a callback.
func (s solver) callback(edge *flow.Edge) crowd {
	fn := edge.To.Func
	having, reach := s.residents(fn), s.model.Runs.CallbackReach(fn)
	running := having.only(reach.May)
	switch {
	case edge.Trigger == api.Input:
		return crowd{player: running.all()}
	case edge.Trigger&api.Start != 0:
		return running
	}
	stopped := s.model.Runs.MayBeStopped(fn)
	if s.model.API.AddonCallback(fn).On == api.Simulators {
		stopped |= role.Others
	}
	return crowd{each: running.each &^ stopped, maybe: running.all()}
}

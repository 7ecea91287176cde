package lobbies

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func hostJoinsOwnLobby() *rule.Rule {
	const start = `-- net.gd --
extends Node

func _ready() -> void:
	Steam.lobby_created.connect(on_created)
	Steam.lobby_joined.connect(on_joined)

func host() -> void:
	Steam.createLobby(Steam.LOBBY_TYPE_PUBLIC, 4)

func on_created(_result: int, lobby: int) -> void:
	var peer := SteamMultiplayerPeer.new()
	if peer.host_with_lobby(lobby) == OK:
		multiplayer.multiplayer_peer = peer

func on_joined(lobby: int, _permissions: int, _locked: bool, _response: int) -> void:
`
	const join = `	var peer := SteamMultiplayerPeer.new()
	if peer.connect_to_lobby(lobby) == OK:
		multiplayer.multiplayer_peer = peer
`
	return rule.Define(rule.Rule{
		Name: "host-joins-own-lobby", Topic: rule.TopicLobbies, Severity: finding.Warning,
		Summary: "The host's own `lobby_joined` makes it a client",
		Harm: "Steam emits `lobby_joined` for the player who creates a lobby too. If the handler always starts a client, the host dials itself, " +
			"and that peer takes the place of its server, so nobody can join. Return first if `Steam.getLobbyOwner(lobby) == Steam.getSteamID()`.",
		Quiet: "Anything but the signal's own arguments is tested on the way, such as the lobby's owner, a flag or the present peer; " +
			"the handler is connected only on the way to `joinLobby`, or in a scene that does not host, or is disconnected to host; " +
			"both sides open the same peer object, which refuses the second call.",
		CSharp:   rule.CSharp{Never: wrappers},
		Unproved: unproved,
		Example: rule.Example{
			Bad:  start + join,
			Good: start + "\tif Steam.getLobbyOwner(lobby) == Steam.getSteamID():\n\t\treturn\n" + join,
		},
	}, checkHostJoinsOwnLobby, model.Ops, model.Taint)
}

func checkHostJoinsOwnLobby(p *pass) {
	creations := p.Ops.LobbyCalls(api.CreatesLobby)
	servers := lists.Filter(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves && endpoint.Service != nil })
	if len(creations) == 0 || len(servers) == 0 {
		return
	}
	heard := lists.Filter(p.Flow.Connections(p.nameOf(api.EnteredLobby)), func(connection *flow.Connection) bool {
		return p.signalUse(connection).Does == api.EnteredLobby && p.hostHears(connection, creations)
	})
	passes := p.hostPasses(heard)
	for _, client := range p.Ops.Endpoints() {
		if client.Serves || client.Service == nil || !passes(client.Func, client.Syntax) || sharesPeer(client, servers) {
			continue
		}
		path := p.CallGraph.Ascend(client.Func, func(edge *flow.Edge) flow.Verdict {
			switch {
			case edge.Connection != nil && slices.ContainsFunc(heard, func(connection *flow.Connection) bool { return connection.Call == edge.Connection.Call }):
				return flow.Stop
			case !p.Flow.Admits(edge, flow.Unsure|flow.Remote), edge.FromCode() && !passes(edge.From, edge.Site):
				return flow.Skip
			case edge.Kind == flow.Handled && p.onlyToJoin(edge.From, edge.Site):
				return flow.Skip
			}
			return flow.Follow
		})
		if path == nil {
			continue
		}
		signal := path.First().Connection
		p.Report(client.At(), "`%s` fires for the lobby's creator too, so the host calls `%s` and becomes a client of itself", signal.Name, client.Name).
			Related(signal.At, "the handler is connected here").
			Related(creations[0].At(), "the host creates the lobby here, and so enters it").
			Help("return first if `%s(lobby)` is this player's own id", p.nameOf(api.ReadsOwner))
	}
}

// sharesPeer reports whether a client is opened on the one object that is already the server.
func sharesPeer(client *netops.Endpoint, servers []*netops.Endpoint) bool {
	holder := client.Func.Variable(client.Receiver)
	if holder == nil || !holder.Member {
		return false
	}
	writes, _ := holder.Writes()
	return len(writes) == 0 && slices.ContainsFunc(servers, func(server *netops.Endpoint) bool { return server.Func.Variable(server.Receiver) == holder })
}

// hostHears reports whether a connection is in place when a player creates a lobby.
func (p *pass) hostHears(connection *flow.Connection, creations []*resolve.Call) bool {
	fn := connection.Call.Func
	if p.onlyToJoin(fn, connection.Call.Syntax) {
		return false
	}
	var creators []*resolve.Func
	for _, creation := range creations {
		creators = append(creators, creation.Func)
	}
	hosting := p.CallGraph.Above(flow.Unsure|flow.Remote, creators...)
	if slices.ContainsFunc(p.Calls("disconnect"), func(call *resolve.Call) bool {
		named := call.Arg(0).Const == connection.Name || flow.LastName(call.Receiver) == connection.Name
		return named && (hosting.Has(call.Func) || slices.Contains(p.Flow.RunFrom(creators...), call.Func))
	}) {
		return false
	}
	through := func(fn *resolve.Func, site parser.Node) bool { return !p.onlyToJoin(fn, site) }
	if p.CallGraph.Paths(flow.Search{From: api.Start, Avoid: flow.Unsure | flow.Remote, Through: through}).Enter(fn) {
		return p.atHost(fn.Class, hosting)
	}
	// Otherwise one function must both connect and create, and not in different branches.
	return slices.ContainsFunc(p.Funcs, func(caller *resolve.Func) bool {
		if !hosting.Has(caller) {
			return false
		}
		graph := p.Flow.Graph(caller)
		return slices.ContainsFunc(caller.Calls, func(connects *resolve.Call) bool {
			if connects != connection.Call && !slices.Contains(p.Flow.Runs(connects), fn) {
				return false
			}
			return slices.ContainsFunc(caller.Calls, func(creates *resolve.Call) bool {
				together := graph.Reaches(connects.Syntax, creates.Syntax) || graph.Reaches(creates.Syntax, connects.Syntax)
				return together && (slices.Contains(creations, creates) || hosting.HasSite(creates.Syntax))
			})
		})
	})
}

// atHost reports whether a class has a node while a lobby is created: it is an autoload, or lies in a scene with code that leads there.
func (p *pass) atHost(class *resolve.Class, hosting *flow.Leaders) bool {
	if slices.ContainsFunc(p.Autoloads, func(autoload *project.Autoload) bool { return class.Related(p.ClassAt(autoload.Node)) }) {
		return true
	}
	scenes := netops.ScenesWith(class.Self().Nodes)
	return slices.ContainsFunc(p.Funcs, func(fn *resolve.Func) bool {
		return hosting.Has(fn) && (fn.Class.Related(class) ||
			slices.ContainsFunc(netops.ScenesWith(fn.Class.Self().Nodes), func(scene *project.Scene) bool { return slices.Contains(scenes, scene) }))
	})
}

// onlyToJoin reports whether a place, whose function may be nil, runs only together with a request to join a lobby.
func (p *pass) onlyToJoin(fn *resolve.Func, site parser.Node) bool {
	if fn == nil {
		return false
	}
	joins := func(call *resolve.Call) bool { return p.Ops.LobbyUse(call).Does == api.JoinsLobby }
	wraps := func(callee *resolve.Func) bool {
		return slices.ContainsFunc(callee.Calls, func(call *resolve.Call) bool {
			return joins(call) && callee.Parent(callee.Parent(call.Syntax)) == callee.Syntax.Body
		})
	}
	graph := p.Flow.Graph(fn)
	given := graph.Tests(site)
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		further := slices.ContainsFunc(graph.Tests(call.Syntax), func(test *flow.Test) bool { return !slices.Contains(given, test) })
		return !further && (joins(call) || slices.ContainsFunc(p.Flow.Runs(call), wraps))
	})
}

// hostPasses returns whether the host gets to a place as a joiner does: its tests only compare the signal's arguments,
// or the lobby's owner, with constants, and it waits for nothing but time.
func (p *pass) hostPasses(connections []*flow.Connection) func(*resolve.Func, parser.Node) bool {
	var starts []taint.Start
	for _, connection := range connections {
		for _, handler := range p.listeners(connection) {
			_, bound := resolve.Unbind(connection.Handler)
			for _, param := range handler.Params[:max(0, len(handler.Params)-len(bound))] {
				starts = append(starts, taint.FromVar(param))
			}
		}
	}
	for _, call := range p.Ops.LobbyCalls(api.ReadsOwner) {
		starts = append(starts, taint.FromCall(call))
	}
	alike := map[parser.Expr]bool{}
	for _, use := range p.Taint.Trace(taint.Search{Avoid: taint.Computed | taint.Contained | taint.Kept | taint.Sent}).Uses(starts...) {
		alike[use.Read] = true
	}
	unguarded := p.Flow.Unguarded(func(fn *resolve.Func, test *flow.Test) bool { return !p.sameForHost(fn, test.Cond, alike) })
	return func(fn *resolve.Func, site parser.Node) bool {
		await := p.Flow.AwaitBefore(fn, site)
		return unguarded(fn, site) && (await == nil || runs.OnlyDelays(await))
	}
}

// sameForHost reports whether a condition is one of the alike values or the service itself, or compares one with a constant.
func (p *pass) sameForHost(fn *resolve.Func, cond parser.Expr, alike map[parser.Expr]bool) bool {
	same := func(expr parser.Expr) bool {
		return alike[expr] || p.justStored(fn, expr, alike) || p.Ops.IsLobbyService(resolve.Expr{Func: fn, Syntax: expr})
	}
	if same(cond) {
		return true
	}
	source := flow.Source(fn, cond)
	comparison, ok := source.Syntax.(*parser.Binary)
	return ok && source.Func == fn && (same(comparison.X) && p.fixed(fn, comparison.Y) || same(comparison.Y) && p.fixed(fn, comparison.X))
}

// justStored reports whether an expression reads a member that the function has just given one of the alike values.
func (p *pass) justStored(fn *resolve.Func, expr parser.Expr, alike map[parser.Expr]bool) bool {
	member := fn.Variable(expr)
	return member != nil && member.Member && p.Flow.Graph(fn).Unavoidable(expr, func(step *flow.Step) bool {
		write := fn.WriteAt(step.Node)
		return write != nil && flow.Written(write) == member && alike[write.Value]
	})
}

// listeners returns a connection's handlers or, for `connect(relay.emit)`, those of the relay.
func (p *pass) listeners(connection *flow.Connection) []*resolve.Func {
	handlers := slices.Clone(connection.Handlers)
	if emit, ok := connection.Handler.(*parser.Selector); ok && emit.Name.Name == "emit" {
		if relay := connection.Call.Func.Eval(emit.X).Member; relay != nil {
			for _, next := range p.Flow.Hub(flow.Signal{On: relay.On, Name: relay.Name}).Connections() {
				handlers = append(handlers, next.Handlers...)
			}
		}
	}
	return handlers
}

// fixed reports whether an expression is a constant, the game's or the service's.
func (p *pass) fixed(fn *resolve.Func, expr parser.Expr) bool {
	if variable := fn.Variable(expr); variable != nil {
		return variable.Syntax != nil && variable.Syntax.Const
	}
	for member, ok := expr.(*parser.Selector); ok; member, ok = member.X.(*parser.Selector) {
		if p.Ops.IsLobbyService(resolve.Expr{Func: fn, Syntax: member.X}) {
			return member.Name.Name[0] < 'a' // Its properties are in lower case.
		}
	}
	return fn.Eval(expr).Const != nil || fn.Eval(expr).IsNull()
}

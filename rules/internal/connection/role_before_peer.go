package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func roleBeforePeer() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "role-before-peer", Topic: rule.TopicConnection, Severity: finding.Warning,
		Summary: "A peer's role is decided as the game starts, when everyone is the server",
		Harm: "Until a peer is assigned, `is_server()` and `is_multiplayer_authority()` are true and `get_unique_id()` is 1 on every machine, also on those that will join as clients. Code in an " +
			"autoload or in the first scene that asks once, in `_ready`, `_enter_tree` or an initializer, takes the server's branch everywhere. Ask after hosting " +
			"or joining, or inside the handler that needs the answer.",
		Quiet: "The question is asked again later; the function allows for offline play; an autoload or an earlier node can join first, or always hosts; the scene is also loaded " +
			"later; the branch only gives the server the authority, as every peer should.",
		AlsoPrints: []string{
			`Condition "!_has_authority(spawner)" is true. Returning: ERR_BUG`,
		},
		Example: rule.Example{
			Shared: `-- project.godot --
config_version=5

[autoload]

Lobby="*res://lobby.gd"
`,
			Bad: `-- lobby.gd --
extends Node

func _ready() -> void:
	if multiplayer.is_server():
		multiplayer.peer_connected.connect(welcome)

func welcome(id: int) -> void:
	print("The server welcomes ", id)

func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, 7000) != OK:
		return
	multiplayer.multiplayer_peer = peer
`,
			Good: `-- lobby.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(welcome)

func welcome(id: int) -> void:
	if multiplayer.is_server():
		print("The server welcomes ", id)

func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, 7000) != OK:
		return
	multiplayer.multiplayer_peer = peer
`,
		},
	}, checkRoleBeforePeer, model.Ops, model.Tree, model.Runs)
}

func checkRoleBeforePeer(p *pass) {
	if !p.Ops.Joins() {
		return
	}
	reported := map[*resolve.Func]bool{}
	for _, call := range p.roleQuestions() {
		evidence := p.Runs.BeforePeer(call.Func, call.Syntax)
		if evidence == nil || reported[call.Func] || p.Runs.WhileConnecting(call) != nil || !p.settles(call) {
			continue
		}
		if call.Name == "is_multiplayer_authority" && !p.keepsServerAuthority(call) {
			continue
		}
		reported[call.Func] = true
		answer := "true"
		if call.Name == "get_unique_id" {
			answer = "1"
		}
		p.Report(call.At(), "`%s()` is asked as the game starts, before any peer exists, so it is %s on future clients too", call.Name, answer).
			Because(evidence...).
			Help("ask after hosting or joining, or in the handler that needs the answer")
	}
}

// roleQuestions returns the calls of is_server, get_unique_id and is_multiplayer_authority.
func (p *pass) roleQuestions() []*resolve.Call {
	return lists.Filter(p.Calls("is_server", "get_unique_id", "is_multiplayer_authority"), func(call *resolve.Call) bool {
		return asksRole(call) && !flow.IsTestOrEditorCode(call.Func)
	})
}

// keepsServerAuthority reports whether nothing gives a call's node another authority than the server.
func (p *pass) keepsServerAuthority(call *resolve.Call) bool {
	nodes := call.On().Nodes
	return len(nodes) > 0 && !slices.ContainsFunc(nodes, func(node *project.Node) bool { return p.Tree.OwnerOf(node) != tree.ServerOwned })
}

// settles reports whether the answer to a call is acted on or kept for good, by a function that takes no account of offline play.
func (p *pass) settles(call *resolve.Call) bool {
	fn := call.Func
	// Under a condition of its own, such as "is this an online game?", it may not be asked at startup at all.
	if p.Flow.Graph(fn).Guard(call.Syntax) != nil || p.askedAgain(call) || p.onlyNamesServer(call) {
		return false
	}
	for _, step := range p.Flow.Graph(fn).Steps {
		if step.Test != nil && (p.Runs.TestsConnection(fn, step.Test.Cond) || flow.MentionsName(fn, step.Test.Cond, "get_peers")) {
			return false
		}
	}
	for _, outer := range fn.Enclosing(call.Syntax) {
		switch outer := outer.(type) {
		case *parser.Call:
			if inner := fn.CallAt(outer); inner != nil && inner.Global() {
				return false
			}
		case *parser.Var:
			return fn.Kind == resolve.Method || len(p.Writes(outer.Name.Name)) == 0
		case *parser.Assign:
			member := fn.Variable(outer.Target)
			return member == nil || len(p.Writes(member.Name)) <= 1
		case *parser.ExprStmt:
			return outer.X != parser.Expr(call.Syntax)
		case *parser.If, *parser.Match, *parser.Return:
			return true
		}
	}
	return false
}

// askedAgain reports whether all that hangs on a question is to connect handlers which test the role themselves.
func (p *pass) askedAgain(question *resolve.Call) bool {
	guarded := lists.Filter(question.Func.Calls, func(call *resolve.Call) bool { return !call.Global() && p.hangsOn(question, call.Syntax) })
	return len(guarded) > 0 && !slices.ContainsFunc(guarded, func(call *resolve.Call) bool {
		connection := p.Flow.ConnectionAt(call)
		return connection == nil || len(connection.Handlers) != 1 || p.actsOnClient(connection.Handlers[0])
	})
}

// hangsOn reports whether a question decides if a place in its function runs.
func (p *pass) hangsOn(question *resolve.Call, site parser.Node) bool {
	fn := question.Func
	return slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		return flow.Contains(fn, test.Cond, func(part resolve.Expr) bool { return part.Syntax == question.Syntax })
	})
}

// onlyNamesServer reports whether all that hangs on a question, printing aside, is `set_multiplayer_authority(1)`.
func (p *pass) onlyNamesServer(question *resolve.Call) bool {
	var names, acts bool
	walk := &flow.Sequel{
		Graph:   p.CallGraph,
		Ends:    func(*resolve.Func, *flow.Step) bool { return false },
		SetsOff: func(*resolve.Call) []*resolve.Func { return nil },
		Through: func(fn *resolve.Func, site parser.Node) bool { return fn != question.Func || p.hangsOn(question, site) },
		Visit: func(fn *resolve.Func, site parser.Node, _ flow.Route) flow.Verdict {
			call := flow.CallAt(fn, site)
			switch write := fn.WriteAt(site); {
			case call == nil:
				acts = acts || write != nil && write.Local == nil
			case p.API.Does(call, api.SetsAuthority) && call.Arg(0).Const == int64(1):
				names = true
			case !call.Global():
				_, statement := fn.Parent(site).(*parser.ExprStmt)
				acts = acts || statement && !slices.ContainsFunc(p.Flow.Out(flow.Vertex{Func: fn}), func(edge *flow.Edge) bool {
					return edge.Site == site && edge.To.Func != nil && (edge.Kind == flow.Called || edge.Kind == flow.Deferred)
				})
			}
			return flow.Follow
		},
	}
	walk.Enter(question.Func, nil)
	return names && !acts
}

// actsOnClient reports whether a client gets, in a function or below it, to more than tests and the game's own calls.
func (p *pass) actsOnClient(fn *resolve.Func) (acts bool) {
	walk := &flow.Sequel{
		Graph:   p.CallGraph,
		Ends:    func(*resolve.Func, *flow.Step) bool { return false },
		Through: func(fn *resolve.Func, site parser.Node) bool { return p.Runs.Passing(fn, site)&role.Client != 0 },
		Visit: func(fn *resolve.Func, site parser.Node, _ flow.Route) flow.Verdict {
			if call := flow.CallAt(fn, site); call != nil {
				_, statement := fn.Parent(site).(*parser.ExprStmt)
				acts = acts || statement && len(p.Flow.Runs(call)) == 0
			} else if write := fn.WriteAt(site); write != nil {
				acts = acts || write.Local == nil
			}
			return flow.Follow
		},
	}
	walk.Enter(fn, nil)
	return acts
}

package connection

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/export"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func missingDisconnectHandler() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "missing-disconnect-handler", Topic: rule.TopicConnection, Severity: finding.Note,
		Summary: "Nothing handles a peer that leaves, or a connection that fails",
		Harm: "A player that is added on `peer_connected` stays in the world after its peer has gone. " +
			"A client that ignores `connection_failed` waits for ever, and one that ignores `server_disconnected` stays in a frozen game. Connect these signals.",
		Quiet: "The signal is connected or awaited anywhere; a `peer_disconnected` handler looks for the server's id; " +
			"the client keeps asking `get_connection_status()`; only an addon connects.",
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(add_player)

func add_player(id: int) -> void:
	var player := Node.new()
	player.name = str(id)
	add_child(player)
`,
			Good: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(add_player)
	multiplayer.peer_disconnected.connect(remove_player)

func add_player(id: int) -> void:
	var player := Node.new()
	player.name = str(id)
	add_child(player)

func remove_player(id: int) -> void:
	if has_node(str(id)):
		get_node(str(id)).queue_free()
`,
		},
	}, checkMissingDisconnectHandler, model.Ops, model.Runs, model.Taint)
}

func checkMissingDisconnectHandler(p *pass) {
	if !p.heeds("peer_disconnected") {
		if add := p.addOnJoin(); add != nil {
			p.Report(add.At(), "a node is added for each peer that connects, and nothing handles `peer_disconnected`, so it stays when the peer leaves").
				Help("connect `multiplayer.peer_disconnected`, and free the peer's node there")
		}
	}
	client := slices.IndexFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
		return !endpoint.Serves && !export.InAddon(endpoint.Func.Class.Script) && !p.Ops.Raw(endpoint)
	})
	if client < 0 || p.watchesStatus() {
		return
	}
	var ignored, harms []string
	if !p.heeds("connection_failed") {
		ignored, harms = append(ignored, "connection_failed"), append(harms, "cannot be reached")
	}
	if !p.heeds("server_disconnected") && !p.seesServerLeave() {
		ignored, harms = append(ignored, "server_disconnected"), append(harms, "goes away")
	}
	if len(ignored) > 0 {
		p.Report(p.Ops.Endpoints()[client].At(), "the client ignores %s, so the player is not told when the server %s", rule.List(ignored), strings.Join(harms, " or ")).
			Help("connect %s on `multiplayer`, and go back to the menu there", rule.List(ignored))
	}
}

// watchesStatus reports whether the game asks how the connection stands again and again, or after a wait.
func (p *pass) watchesStatus() bool {
	return slices.ContainsFunc(p.Calls("get_connection_status"), func(call *resolve.Call) bool {
		timed := p.Runs.TriggersOf(call.Func)&(api.Timer|api.Delay) != 0 && !p.guardsSend(call.Func)
		return timed || len(call.Func.Awaits) > 0 || p.Runs.EveryFrame(call.Func, call.Syntax) != nil
	})
}

func (p *pass) guardsSend(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return p.Ops.SendAt(call) != nil })
}

// seesServerLeave reports whether a client learns of the server's leaving from `peer_disconnected`:
// a handler compares the id with 1, or listens to the client's own peer, which knows only the server.
func (p *pass) seesServerLeave() bool {
	onPeer := func(connection *flow.Connection) bool { return connection.Engine("MultiplayerPeer") }
	if !p.Ops.Serves() && slices.ContainsFunc(p.Flow.Connections("peer_disconnected"), onPeer) {
		return true
	}
	return slices.ContainsFunc(p.leaverUses(), func(use *taint.Use) bool {
		id := readOf(use)
		return id.Func.Eval(comparedWith(id)).Const == int64(1) && p.Runs.PeersAt(id.Func, id.Syntax)&role.Client != 0
	})
}

// heeds reports whether any code connects to a signal of that name, or awaits it. A script's own signal counts if it is ever emitted.
func (p *pass) heeds(signal string) bool {
	connected := slices.ContainsFunc(p.Flow.Connections(signal), func(connection *flow.Connection) bool {
		return connection.On.Class.Signal(signal) == nil || len(p.CallGraph.Edges(flow.Vertex{Hub: connection.Hub})) > 0
	})
	mentions := p.Mentions(signal)
	for _, relay := range p.API.Like(signal) {
		mentions = slices.Concat(mentions, lists.Filter(p.Mentions(relay), func(mention resolve.Expr) bool { return !p.API.InAddon(mention.Func.Class) }))
	}
	return connected || slices.ContainsFunc(mentions, func(mention resolve.Expr) bool {
		// It is awaited, or handed to a helper that may connect it: `listen(multiplayer.server_disconnected, quit)`.
		switch mention.Func.Parent(mention.Syntax).(type) {
		case *parser.Selector:
			return false
		case *parser.Await:
			return true
		}
		_, named := mention.Syntax.(*parser.Selector)
		return named || inList(mention)
	})
}

// inList spots `for name in ["connection_failed", ...]` and the keys of a table of handlers.
func inList(mention resolve.Expr) bool {
	return slices.ContainsFunc(mention.Func.Enclosing(mention.Syntax), func(outer parser.Node) bool {
		switch outer.(type) {
		case *parser.Array, *parser.Dict:
			return true
		}
		return false
	})
}

// addOnJoin returns a call that adds or spawns a node when a peer connects, or nil.
func (p *pass) addOnJoin() *resolve.Call {
	for _, fn := range p.Flow.RunFrom(p.Ops.HandlersOf("peer_connected")...) {
		for _, call := range fn.Calls {
			adds := call.Name == "add_child" && len(call.Arg(0).Origins) > 0 || call.Name == "spawn" && call.Engine("MultiplayerSpawner")
			if adds && len(fn.Params)+len(fn.Outermost().Params) > 0 {
				return call
			}
		}
	}
	return nil
}

package rpcs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcInPeerConnected() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-in-peer-connected", Topic: rule.TopicRPC, Severity: finding.Note,
		Summary: "A client repeats an RPC to the server for every peer that connects",
		Harm: "`peer_connected` is emitted on clients too: once for the server, and once for each other client. A client that introduces itself to the server there " +
			"does so again for every player, which can register or spawn it twice. Use `connected_to_server`, which is emitted once.",
		Quiet: "The RPC goes to the new peer or is about it; the handler tests the id or a flag; only the server connects the handler; `server_relay` is off.",
		Example: rule.Example{
			Bad: `-- lobby.gd --
extends Node

func _ready() -> void:
	multiplayer.peer_connected.connect(introduce)

func introduce(_id: int) -> void:
	if not multiplayer.is_server():
		greet.rpc_id(1)

@rpc("any_peer")
func greet() -> void:
	print(multiplayer.get_remote_sender_id(), " says hello")
`,
			Good: `-- lobby.gd --
extends Node

func _ready() -> void:
	multiplayer.connected_to_server.connect(introduce)

func introduce() -> void:
	greet.rpc_id(1)

@rpc("any_peer")
func greet() -> void:
	print(multiplayer.get_remote_sender_id(), " says hello")
`,
		},
	}, checkRPCInPeerConnected, model.Ops, model.Pairing, model.Runs)
}

func checkRPCInPeerConnected(p *pass) {
	var handlers []*resolve.Func
	for _, connection := range p.Flow.Connections("peer_connected") {
		handlers = append(handlers, connection.Handlers...)
	}
	if p.Pairing.RelayOff() != nil || p.Pairing.MaxClients() == 1 {
		return
	}
	below, paths, reported := p.Flow.Below(flow.Unsure|flow.Remote, handlers...), p.onClientsForEachPeer(), folds{}
	for _, send := range p.Ops.Sends() {
		if !slices.Contains(below, send.Func) || !send.ToServer() || flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		connection := p.oncePerPeer(send, paths)
		if connection != nil && !reported.repeat(send.At(), send.Label()+" is repeated too", connection.At) {
			found := p.Report(send.At(), "each client sends %s to the server again for every peer that connects", send.Label()).
				Related(connection.At, "`peer_connected` is emitted on clients too, once for each other peer").
				Help("send it from a `connected_to_server` handler")
			reported.add(found, connection.At)
		}
	}
}

// repeatsOnClients reports whether a connection to peer_connected can be a client's, and lasts.
func (p *pass) repeatsOnClients(connection *flow.Connection) bool {
	if connection.OneShot || !connection.Engine("MultiplayerAPI") {
		return false
	}
	call := connection.Call
	return call == nil || p.Runs.Passing(call.Func, call.Syntax)&role.Client != 0 && !p.Runs.StartsServer(call.Func) &&
		p.Runs.PeersAt(call.Func, call.Syntax)&role.Client != 0
}

// onClientsForEachPeer returns the paths on which a client runs something again whenever any peer connects.
func (p *pass) onClientsForEachPeer() *flow.Paths {
	return p.CallGraph.Paths(flow.Search{
		From: api.Join, Avoid: flow.Unsure | flow.Remote,
		Starts: func(edge *flow.Edge) bool { return p.repeatsOnClients(edge.Connection) },
		Through: func(fn *resolve.Func, site parser.Node) bool {
			onlyServerTests := !slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool { return !p.Runs.TestsServer(fn, test) })
			return onlyServerTests && p.Runs.Passing(fn, site)&role.Client != 0
		},
	})
}

// oncePerPeer returns the connection to peer_connected that repeats a send for each peer, though the send has nothing to do with that peer.
func (p *pass) oncePerPeer(send *netops.Send, paths *flow.Paths) *flow.Connection {
	path := paths.To(send.Func, send.Syntax)
	if path == nil {
		return nil
	}
	handler, site := path.First().To.Func, parser.Node(send.Syntax)
	if len(path) > 1 {
		read := func(param *resolve.Var) bool { return len(param.Reads()) > 0 }
		if len(send.Args) == 0 && !slices.ContainsFunc(send.Func.Params, read) {
			return path.First().Connection // The id is handed on, but never gets to the send.
		}
		site = path[len(path)-2].Site
	}
	if expr, _ := site.(parser.Expr); handler != nil && len(handler.Params) > 0 && flow.MentionsName(handler, expr, handler.Params[0].Name) {
		return nil
	}
	return path.First().Connection
}

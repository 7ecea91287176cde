package connection

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rawPeerSignal() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "raw-peer-signal", Topic: rule.TopicConnection, Severity: finding.Warning,
		Summary: "An RPC is sent from the transport's `peer_connected` instead of the API's",
		Harm: "A handler that is connected to the peer before the peer is assigned runs before `multiplayer` has heard of the newcomer. " +
			"An RPC to that id is refused, and a broadcast leaves it out. Connect to `multiplayer.peer_connected`. " +
			"A broadcast is only a note, since it may be meant for the others.",
		Quiet: "The handler is connected after the peer is assigned, or deferred; it awaits before it sends; it sends nothing.",
		GodotPrints: []string{
			"Attempt to call RPC with unknown peer ID: ID.",
		},
		Fix: "Connects to `multiplayer` in place of the peer. Unsafe, because that connection outlasts the peer: hosting a second time connects it twice.",
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		peer.peer_connected.connect(greet)
		multiplayer.multiplayer_peer = peer

func greet(id: int) -> void:
	welcome.rpc_id(id)

@rpc
func welcome() -> void:
	print("Welcome")
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.peer_connected.connect(greet)
		multiplayer.multiplayer_peer = peer

func greet(id: int) -> void:
	welcome.rpc_id(id)

@rpc
func welcome() -> void:
	print("Welcome")
`,
		},
	}, checkRawPeerSignal, model.Ops, model.Tree, model.Runs)
}

func checkRawPeerSignal(p *pass) {
	for _, connection := range p.Flow.Connections("peer_connected") {
		if !p.aheadOfAPI(connection) || flow.IsTestOrEditorCode(connection.Call.Func) {
			continue
		}
		send := p.promptSend(connection.Handlers)
		if send == nil {
			continue
		}
		r := p.Report(connection.At, "the peer's own `peer_connected` fires before `multiplayer` knows the new id, so %s does not reach the newcomer", send.Label()).
			Related(send.At(), "the handler sends it here").
			Help("connect to `multiplayer.peer_connected`")
		if !send.ToOnePeer() {
			r.Severity(finding.Note)
		}
		r.UnsafeFix("Connect to "+rule.Spell(connection.Call.Func.Class.Script, "multiplayer.peer_connected"), connectToAPI(p, connection.Call)...)
	}
}

func connectToAPI(p *pass, call *resolve.Call) []rule.Edit {
	peer := call.Receiver
	if signal, ok := peer.(*parser.Selector); ok && signal.Name.Name == "peer_connected" {
		peer = signal.X
	}
	if peer == nil || len(p.Tree.Networks()) > 1 || !call.Func.Class.Instance().Is("Node") || call.Func.Name == "_init" || !call.Func.Eval(peer).Is("MultiplayerPeer") {
		return nil
	}
	return []rule.Edit{rule.Splice(call.Func.Class.Script, peer, rule.Spell(call.Func.Class.Script, "multiplayer"))}
}

// aheadOfAPI reports whether a connection to a signal of a peer is certainly made before the peer is assigned.
// Handlers run in the order of connecting, so this one runs before the MultiplayerAPI's own.
func (p *pass) aheadOfAPI(connection *flow.Connection) bool {
	call := connection.Call
	if call == nil || connection.Deferred || !connection.Engine("MultiplayerPeer") || connection.On.Partial {
		return false
	}
	graph := p.Flow.Graph(call.Func)
	writes := p.Ops.AssignmentsOf(connection.On)
	assigners := p.Ops.Assigners(writes)
	opens := func(step *flow.Step) bool {
		return assigners.HasSite(step.Node) || slices.Contains(writes, call.Func.WriteAt(step.Node))
	}
	before, after := false, false
	graph.Before(graph.At(call.Syntax), func(step *flow.Step) bool { before = before || opens(step); return !before })
	graph.After(graph.At(call.Syntax), func(step *flow.Step) bool { after = after || opens(step); return !after })
	// Each run of _ready or the like that connects comes before a later press of a button.
	return !before && (after || p.Runs.OnStart(call.Func) && slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		return write.Func.Class == call.Func.Class && !p.Runs.OnStart(write.Func) && write.Assigned().SharesOrigin(connection.On)
	}))
}

// promptSend returns an RPC that the functions send before any await, or nil. It prefers one that goes to a single peer.
func (p *pass) promptSend(funcs []*resolve.Func) (found *netops.Send) {
	for _, fn := range p.Flow.Below(flow.Later|flow.Awaited, funcs...) {
		for _, call := range fn.Calls {
			send := p.Ops.SendAt(call)
			if send == nil || send.Later || p.Flow.AwaitBefore(fn, call.Syntax) != nil {
				continue
			}
			if found == nil || !found.ToOnePeer() && send.ToOnePeer() {
				found = send
			}
		}
	}
	return found
}

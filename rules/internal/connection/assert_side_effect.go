package connection

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func assertSideEffect() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "assert-side-effect", Topic: rule.TopicConnection, Severity: finding.Error,
		Summary: "A networking call sits inside `assert`, which release builds remove",
		Harm: "A release build removes each `assert` with everything in it. The game works in the editor, and the exported server never listens: " +
			"it goes on offline, where `is_server()` is true. Make the call first, and assert its stored result.",
		Quiet:       "The call only asks something, as `is_server()` does; a stored result is asserted.",
		GodotPrints: []string{"Supplied MultiplayerPeer must be connecting or connected."},
		Fix: "Makes the call on the line before, and asserts its result. Safe for an engine call; unsafe for a function of the project, which may be meant for debug builds. " +
			"Not offered when the call depends on `and`, `or` or a condition, or when something else in the `assert` runs first.",
		CSharp: rule.CSharp{Differs: "The assert is `Debug.Assert`, which a release export leaves out with its arguments."},
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	assert(peer.create_server(7000) == OK)
	multiplayer.multiplayer_peer = peer
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	var error := peer.create_server(7000)
	assert(error == OK)
	multiplayer.multiplayer_peer = peer
`,
		},
	}, checkAssertSideEffect, model.Ops)
}

func checkAssertSideEffect(p *pass) {
	for _, assertion := range p.Calls("assert") {
		if !assertion.Global() || flow.IsTestOrEditorCode(assertion.Func) {
			continue
		}
		for _, call := range assertion.Func.CallsWithin(assertion.Syntax) {
			if effect := p.effect(call); effect != nil {
				r := p.Report(call.At(), "`%s` is called inside `assert`, so it never runs in a release build", call.Name).
					Related(effect.At(), "it leads to this networking call").
					Help("make the call on a line of its own, and assert the stored result")
				if edits := hoist(p, call, assertion); effect == call {
					r.Fix("Make the call before the assert", edits...)
				} else {
					r.UnsafeFix("Make the call before the assert", edits...)
				}
				break
			}
		}
	}
}

func hoist(p *pass, call, assertion *resolve.Call) []rule.Edit {
	fn := call.Func
	stmt, ok := fn.Parent(assertion.Syntax).(*parser.ExprStmt)
	if !ok || !runsFirst(fn, assertion.Args[0], call.Syntax) {
		return nil
	}
	name, typ := p.UnusedName(fn, "result"), "Variant"
	if result := fn.Eval(call.Syntax).Name; p.effect(call) == call && (result == "int" || result == "bool") {
		typ = result
	}
	return []rule.Edit{
		rule.InsertBefore(fn.Class.Script, stmt, rule.Declaration(fn.Class.Script, name, typ, fn.Text(call.Syntax))),
		rule.Splice(fn.Class.Script, call.Syntax, name),
	}
}

// runsFirst reports whether evaluating expr always makes the call, and reads nothing before it that the call could change.
func runsFirst(fn *resolve.Func, expr parser.Expr, call *parser.Call) bool {
	switch expr := expr.(type) {
	case *parser.Unary:
		return runsFirst(fn, expr.X, call)
	case *parser.TypeTest:
		return runsFirst(fn, expr.X, call)
	case *parser.Ternary:
		return runsFirst(fn, expr.Cond, call)
	case *parser.Binary:
		return runsFirst(fn, expr.X, call) || expr.Op != "and" && expr.Op != "or" && isFixed(fn, expr.X) && runsFirst(fn, expr.Y, call)
	}
	return expr == call
}

// isFixed holds for a literal and for a global constant such as OK.
func isFixed(fn *resolve.Func, expr parser.Expr) bool {
	if name, ok := expr.(*parser.Ident); ok {
		return fn.Variable(name) == nil && !rule.HasMember(fn.Class, name.Name)
	}
	return rule.IsLiteral(expr)
}

// effectful lists, by engine class, the networking methods that change something.
var effectful = []struct {
	class   string
	methods []string
}{
	{"MultiplayerPeer", []string{"create_server", "create_client", "create_mesh", "add_mesh_peer", "add_peer"}},
	{"PacketPeer", []string{"put_packet", "put_var", "connect_to_url", "connect_to_host", "connect_to_peer", "accept_stream", "bind", "send", "send_text", "set_dest_address"}},
	{"StreamPeerTCP", []string{"connect_to_host", "bind", "put_data"}},
	{"TCPServer", []string{"listen"}},
	{"UDPServer", []string{"listen"}},
	{"ENetConnection", []string{"create_host", "create_host_bound", "connect_to_host", "dtls_server_setup", "dtls_client_setup"}},
	{"MultiplayerAPI", []string{"poll", "send_auth", "complete_auth", "send_bytes"}},
	{"MultiplayerSpawner", []string{"spawn"}},
	{"WebRTCPeerConnection", []string{"initialize", "create_offer", "set_local_description", "set_remote_description", "add_ice_candidate"}},
	{"UPNP", []string{"discover", "add_port_mapping"}},
}

// effect returns the networking call with an effect that a call is or leads to; nil if it is not known to have one.
func (p *pass) effect(call *resolve.Call) *resolve.Call {
	if p.hasEffect(call) {
		return call
	}
	for _, fn := range p.Flow.Below(0, p.Flow.Runs(call)...) {
		if index := slices.IndexFunc(fn.Calls, p.hasEffect); index >= 0 {
			return fn.Calls[index]
		}
	}
	return nil
}

func (p *pass) hasEffect(call *resolve.Call) bool {
	if p.Ops.SendAt(call) != nil || p.Ops.EndpointAt(call) != nil {
		return true
	}
	if connection := p.Flow.ConnectionAt(call); connection != nil {
		return connection.Engine("MultiplayerAPI") || connection.Engine("MultiplayerPeer")
	}
	for _, group := range effectful {
		if slices.Contains(group.methods, call.Name) && call.Engine(group.class) {
			return true
		}
	}
	return false
}

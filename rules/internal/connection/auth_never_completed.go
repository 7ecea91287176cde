package connection

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/rules/internal/rule"
)

func authNeverCompleted() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "auth-never-completed", Topic: rule.TopicConnection, Severity: finding.Error,
		Summary: "`auth_callback` is set, and one side never calls `complete_auth`",
		Harm: "With an `auth_callback`, a peer joins only once the server and the client have both called `complete_auth`. " +
			"Otherwise `peer_connected` never fires, and the connection is dropped after `auth_timeout`, 3 seconds by default, with no error message.",
		Quiet: "Both sides can reach a call of `complete_auth`; the callback is cleared.",
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.auth_callback = check
	multiplayer.peer_authenticating.connect(introduce)

func introduce(id: int) -> void:
	multiplayer.send_auth(id, "v2".to_utf8_buffer())

func check(id: int, data: PackedByteArray) -> void:
	if data.get_string_from_utf8() == "v2":
		print("Accepted ", id)
`,
			Good: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.auth_callback = check
	multiplayer.peer_authenticating.connect(introduce)

func introduce(id: int) -> void:
	multiplayer.send_auth(id, "v2".to_utf8_buffer())

func check(id: int, data: PackedByteArray) -> void:
	if data.get_string_from_utf8() == "v2":
		multiplayer.complete_auth(id)
`,
		},
	}, checkAuthNeverCompleted, model.Ops, model.Tree, model.Pairing, model.Runs)
}

func checkAuthNeverCompleted(p *pass) {
	callbacks := p.authCallbacks()
	if len(callbacks) == 0 || len(p.Calls("complete_auth")) > 0 && len(p.Tree.Networks()) > 1 {
		return
	}
	var who string
	switch own, partners := p.authCompleters(), p.Partners(); {
	case own == 0:
		who = "nothing calls"
	case len(p.Tree.Networks()) > 1:
		return
	case p.Tree.HostsAndJoins() && own&role.Client == 0:
		who = "only the server calls"
	case p.Tree.HostsAndJoins() && own&role.Server == 0:
		who = "only clients call"
	case len(partners) == 1 && (&pass{p.About(partners[0])}).ignoresAuth():
		who = "the project at the other end never calls"
	default:
		return
	}
	p.Report(callbacks[0].At(), "`auth_callback` is set but %s `complete_auth`, so every client is dropped when `auth_timeout` runs out", who).
		Help("call `multiplayer.complete_auth(id)` on the server and on the client, once each accepts the other")
}

// authCallbacks returns the writes that turn authentication on.
func (p *pass) authCallbacks() []*resolve.Write {
	return lists.Filter(p.Ops.APIWrites("auth_callback"), func(write *resolve.Write) bool {
		funcs, _ := write.Assigned().Funcs()
		return len(funcs) > 0
	})
}

// authCompleters returns the peers that may call complete_auth.
func (p *pass) authCompleters() role.Set {
	if slices.ContainsFunc(p.Flow.Connections("peer_authenticating"), func(connection *flow.Connection) bool {
		return len(connection.Handlers) == 0 // It may be complete_auth itself.
	}) {
		return role.Anyone
	}
	var peers role.Set
	for _, call := range p.Calls("complete_auth") {
		peers |= p.Runs.PeersAt(call.Func, call.Syntax)
	}
	return peers
}

func (p *pass) ignoresAuth() bool { return p.authCompleters() == 0 && len(p.authCallbacks()) == 0 }

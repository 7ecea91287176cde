package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func authNeverCompleted() *Rule {
	return define(Rule{
		Name: "auth-never-completed", Topic: topicConnection, Severity: finding.Error,
		Summary: "`auth_callback` is set, and one side never calls `complete_auth`",
		Harm: "With an `auth_callback`, a peer joins only once the server and the client have both called `complete_auth`. " +
			"Otherwise `peer_connected` never fires, and the connection is dropped after `auth_timeout`, 3 seconds by default, with no error message.",
		Quiet: "Both sides can reach a call of `complete_auth`; the callback is cleared; the project has C# code.",
		Example: Example{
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
	}, checkAuthNeverCompleted)
}

func checkAuthNeverCompleted(p *pass) {
	callbacks := p.AuthCallbacks()
	if len(callbacks) == 0 || len(p.Calls("complete_auth")) > 0 && len(p.Networks()) > 1 {
		return
	}
	var who string
	switch own, partners := p.AuthCompleters(), p.Partners(); {
	case own == 0:
		who = "nothing calls"
	case len(p.Networks()) > 1:
		return
	case p.Whole() && own&netmodel.Client == 0:
		who = "only the server calls"
	case p.Whole() && own&netmodel.Server == 0:
		who = "only clients call"
	case len(partners) == 1 && partners[0].AuthCompleters() == 0 && len(partners[0].AuthCallbacks()) == 0:
		who = "the project at the other end never calls"
	default:
		return
	}
	p.report(callbacks[0].At(), "`auth_callback` is set but %s `complete_auth`, so every client is dropped when `auth_timeout` runs out", who).
		help("call `multiplayer.complete_auth(id)` on the server and on the client, once each accepts the other")
}

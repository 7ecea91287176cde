package lobbies

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func lobbyNotJoined() *rule.Rule {
	const start = `-- net.gd --
extends Node

func join(lobby: int) -> void:
	Steam.joinLobby(lobby)
`
	const open = `	var peer := SteamMultiplayerPeer.new()
	if peer.connect_to_lobby(lobby) == OK:
		multiplayer.multiplayer_peer = peer
`
	return rule.Define(rule.Rule{
		Name: "lobby-not-joined", Topic: rule.TopicLobbies, Severity: finding.Warning,
		Summary: "A Steam lobby is used before `lobby_joined`",
		Harm: "`joinLobby` and `createLobby` only send a request. Until Steam answers, `getLobbyOwner` gives 0, and `connect_to_lobby` and `host_with_lobby` fail. " +
			"A timer hides that until the answer is slow, or is a refusal. Go on from the `lobby_joined` signal.",
		Quiet: "A signal is awaited in between, or a loop waits; the later call hangs on a test; " +
			"the peer's own `create_lobby` or `connect_lobby` is used, which waits by itself.",
		CSharp:   rule.CSharp{Never: wrappers},
		Unproved: unproved,
		Example: rule.Example{
			Bad:  start + open,
			Good: start + "\tawait Steam.lobby_joined\n" + open,
		},
	}, checkLobbyNotJoined, model.Ops, model.Runs)
}

func checkLobbyNotJoined(p *pass) {
	reported := map[*resolve.Call]bool{}
	for _, request := range append(p.Ops.LobbyCalls(api.JoinsLobby), p.Ops.LobbyCalls(api.CreatesLobby)...) {
		done := false
		p.Runs.WithoutWaiting(request, func(call *resolve.Call, route flow.Route) {
			if act := p.Ops.LobbyUse(call).Does; done || act != api.ReadsOwner && act != api.OpensInLobby {
				return
			}
			if done = true; reported[call] {
				return
			}
			reported[call] = true
			p.Report(call.At(), "`%s` works only for a member of the lobby, and nothing waits for the answer to `%s`", call.Name, request.Name).
				Related(request.At(), "this only sends the request").Because(route.Evidence()...).
				Help("go on from a handler of `%s`, or await that signal", p.nameOf(api.EnteredLobby))
		})
	}
}

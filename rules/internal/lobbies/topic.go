// Package lobbies holds the rules about a lobby service, such as Steam's.
package lobbies

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/rules/internal/rule"
)

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		hostJoinsOwnLobby(),
		steamCallbacksNotRun(),
		steamIDMixup(),
		lobbyNotJoined(),
	}
}

type pass struct{ *rule.Pass }

const (
	unproved = "Nothing can be run against Steam without its client and an account for each player. The rule rests on the addons' source."
	wrappers = "The C# wrappers of Steam have other names, which are not known."
)

// signalUse returns the part in the service of the signal that a connection, which may be nil, is to.
func (p *pass) signalUse(connection *flow.Connection) api.LobbyUse {
	if !p.Ops.FromLobbyService(connection) {
		return api.LobbyUse{}
	}
	return p.API.Signal(connection.On, connection.Name).Lobby
}

// nameOf returns what the service calls the member that does something.
func (p *pass) nameOf(act api.LobbyAct) string { return p.Ops.LobbyService().LobbyNames(act)[0] }

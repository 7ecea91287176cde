package netops

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// LobbyService returns the addon that gives the game lobbies, or nil.
func (g *Game) LobbyService() *api.Library {
	for _, addon := range g.API.Addons {
		if addon.Service != nil {
			return addon.Library
		}
	}
	return nil
}

// IsLobbyService reports whether an expression is the service's singleton, under any name.
func (g *Game) IsLobbyService(expr resolve.Expr) bool {
	library := g.LobbyService()
	return library != nil && slices.Contains(g.Natives(expr), library.Service.Singleton)
}

// LobbyUse returns the part of a call, which may be nil, in the service: nothing, unless it is made on the singleton or opens its peer.
func (g *Game) LobbyUse(call *resolve.Call) api.LobbyUse {
	if row := g.API.Call(call); row.Addon != nil && (g.EndpointAt(call) != nil || g.IsLobbyService(flow.Subject(call))) {
		return row.Lobby
	}
	return api.LobbyUse{}
}

// LobbyCalls returns the running game's calls of the service that do something.
func (g *Game) LobbyCalls(act api.LobbyAct) []*resolve.Call {
	library := g.LobbyService()
	if library == nil {
		return nil
	}
	return lists.Filter(g.Calls(library.LobbyNames(act)...), func(call *resolve.Call) bool {
		return g.LobbyUse(call).Does == act && !flow.IsTestOrEditorCode(call.Func)
	})
}

// FromLobbyService reports whether a connection, which may be nil, is to one of the singleton's signals.
func (g *Game) FromLobbyService(connection *flow.Connection) bool {
	if connection == nil || connection.Call == nil || flow.IsTestOrEditorCode(connection.Call.Func) {
		return false
	}
	on := flow.Subject(connection.Call)
	if signal, ok := on.Syntax.(*parser.Selector); ok && signal.Name.Name == connection.Name {
		on.Syntax = signal.X
	}
	return g.IsLobbyService(on)
}

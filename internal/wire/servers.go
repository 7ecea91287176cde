package wire

import (
	"gdnetlint/internal/tree"
	"slices"
)

// HasDedicatedServer reports whether the game, in this project or a partner, has a server with no player of its own.
func (g *Game) HasDedicatedServer() bool {
	return slices.ContainsFunc(append(g.Pairing.Partners(), g.Tree), func(end *tree.Game) bool {
		game := g.runsOf(end)
		switch {
		case !game.Ops.Serves():
			return false
		case game.HostPlays != nil && !*game.HostPlays, game.Export.Headless() != nil:
			return true
		}
		return !end.HostsAndJoins() && !game.StartedByPlayer()
	})
}

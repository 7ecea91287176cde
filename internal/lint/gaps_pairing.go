package lint

import (
	"fmt"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
)

// pairingGaps names the clients that were compared with no server.
func (w *Workspace) pairingGaps(games []*model.Game) []finding.Gap {
	var gaps []finding.Gap
	var tied []*model.Game
	for _, tie := range w.ties {
		client := w.games[tie.Client.Game.Project]
		concerned := slices.Contains(games, client)
		var servers []string
		for _, server := range tie.Servers {
			servers, concerned = append(servers, server.Game.Root), concerned || slices.Contains(games, w.games[server.Game.Project])
		}
		// A game that can serve itself needs no partner.
		if !concerned || client.Tree.HostsAndJoins() || slices.Contains(tied, client) {
			continue
		}
		tied, servers = append(tied, client), distinct(servers)
		gaps = append(gaps, finding.Gap{
			Kind: finding.GapTie, Count: 1, Files: append([]string{client.Root}, servers...),
			Message: fmt.Sprintf("the client `%s` fits %d servers equally well (%s; name one under [[pairs]])", w.display(client.Root), len(tie.Servers), w.names(servers)),
		})
	}
	var alone []string
	for _, game := range games {
		if !unported(game) && game.Pairing.LacksServer() && !slices.Contains(tied, game) {
			alone = append(alone, game.Root)
		}
	}
	return append(gaps, w.gap(finding.GapNoServer, alone, "client has", "clients have", " no server in sight (%s; name one under [[pairs]])")...)
}

package lint

import (
	"slices"

	"gdnetlint/internal/config"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/tree"
)

// pairedByHand says whether the configuration names a game in a pair, which takes it out of automatic pairing.
func (w *Workspace) pairedByHand(game *model.Game) bool {
	return slices.ContainsFunc(w.options.Config.Pairs, func(pair config.Pair) bool { return pair.Server == game.Root || pair.Client == game.Root })
}

// connectConfigured links the configured pairs that the checked projects belong to, directly or through others.
func (w *Workspace) connectConfigured() (links []*pairing.Link) {
	done := map[config.Pair]bool{}
	for queue := slices.Clone(w.Checked); len(queue) > 0; queue = queue[1:] {
		for _, pair := range w.options.Config.Pairs {
			if root := queue[0].Root; done[pair] || pair.Server != root && pair.Client != root {
				continue
			}
			done[pair] = true
			if server, client := w.modelAt(pair.Server), w.modelAt(pair.Client); server != nil && client != nil {
				links = append(links, connect(server, client)...)
				queue = append(queue, server, client)
			}
		}
	}
	return links
}

func (w *Workspace) modelAt(root string) *model.Game {
	if found := w.finder.Find(root); len(found) > 0 && found[0].Root == root {
		return w.model(found[0])
	}
	return nil
}

func connect(server, client *model.Game) (links []*pairing.Link) {
	servers := networksThat(server, func(network *tree.Network) bool { return len(network.Serves) > 0 })
	clients := networksThat(client, func(network *tree.Network) bool { return len(network.Connects) > 0 })
	if len(servers) > 1 || len(clients) > 1 {
		// The file names projects, so ports and RPC names must tell which of their branches meet.
		links, _ = pairing.Pair(treesOf(server, client), func(_, _ *tree.Game) (pairing.Distance, bool) { return pairing.Distance{}, true })
	} else if servers[0].Root != "" && clients[0].Root != "" {
		links = []*pairing.Link{{Server: servers[0], Client: clients[0]}}
	}
	return links
}

// networksThat falls back to the default network, since native code may make the peer.
func networksThat(game *model.Game, fits func(*tree.Network) bool) []*tree.Network {
	found := lists.Filter(game.Tree.Networks(), fits)
	if len(found) == 0 {
		return game.Tree.Networks()[:1]
	}
	return found
}

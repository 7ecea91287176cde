package pairing

import (
	"cmp"
	"path"
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/tree"
)

// Link is a client network that connects to a server network.
type Link struct{ Server, Client *tree.Network }

// Tie is a client network that stays unlinked, since several servers fit it equally well.
type Tie struct {
	Client  *tree.Network
	Servers []*tree.Network
}

// Distance is what lies between a client's project and a server's.
type Distance struct {
	// Apart is set when only the user's choice of paths brings the two together.
	Apart bool
	// Repositories counts the repositories, submodules and worktrees that hold just one of them.
	Repositories int
}

// Sight says how far a server's project is from a client's, and whether it can be its partner at all.
type Sight func(client, server *tree.Game) (distance Distance, inSight bool)

// match is the evidence that two networks belong together, in order of weight.
type match struct {
	nearby       int
	repositories int // between the projects; fewer is better
	depth        int // of the nearest folder that holds both projects
	samePort     int
	sharedNames  int
}

func (m match) compare(other match) int {
	return cmp.Or(
		cmp.Compare(m.nearby, other.nearby), cmp.Compare(other.repositories, m.repositories), cmp.Compare(m.depth, other.depth),
		cmp.Compare(m.samePort, other.samePort), cmp.Compare(m.sharedNames, other.sharedNames),
	)
}

// Pair links each network that connects to the one that it most plausibly connects to.
func Pair(games []*tree.Game, sight Sight) (links []*Link, ties []Tie) {
	var servers []*tree.Network
	for _, game := range games {
		if len(game.Ops.Endpoints()) > 0 && (len(games) > 1 || len(game.Calls("set_multiplayer")) > 0) {
			servers = append(servers, lists.Filter(game.Networks(), func(network *tree.Network) bool { return len(network.Serves) > 0 && network.Root != "" })...)
		}
	}
	for _, game := range games {
		if len(servers) == 0 || len(game.Ops.Endpoints()) == 0 {
			continue
		}
		for _, client := range game.Networks() {
			if len(client.Connects) > 0 && client.Root != "" {
				if best := bestServers(client, servers, sight); len(best) == 1 {
					links = append(links, &Link{best[0], client})
				} else if len(best) > 1 {
					ties = append(ties, Tie{client, best})
				}
			}
		}
	}
	return links, ties
}

func bestServers(client *tree.Network, servers []*tree.Network, sight Sight) (best []*tree.Network) {
	var bestMatch match
	for _, server := range servers {
		found, ok := matchNetworks(server, client, sight)
		if !ok {
			continue
		}
		switch order := found.compare(bestMatch); {
		case best == nil || order > 0:
			best, bestMatch = []*tree.Network{server}, found
		case order == 0:
			best = append(best, server)
		}
	}
	return best
}

func matchNetworks(server, client *tree.Network, sight Sight) (found match, ok bool) {
	sameGame := server.Game == client.Game
	if server == client || !sameGame && server.Game.HostsAndJoins() && client.Game.HostsAndJoins() {
		return match{}, false
	}
	distance, inSight := sight(client.Game, server.Game)
	if !inSight || distance.Apart && (server.Game.HostsAndJoins() || client.Game.HostsAndJoins()) {
		return match{}, false
	}
	if found.repositories = distance.Repositories; !distance.Apart {
		found.nearby = 1
	}
	folder := client.Game.Root
	for !project.Within(server.Game.Root, folder) {
		folder = path.Dir(folder)
	}
	if sameGame {
		folder = path.Dir(folder) // A gateway's own server is no nearer than its neighbour's.
	}
	found.depth = strings.Count(folder, "/")
	portsKnown := false
	for _, serves := range server.Serves {
		for _, connects := range client.Connects {
			portsKnown = portsKnown || serves.Port != 0 && connects.Port != 0
			if serves.Port != 0 && serves.Port == connects.Port {
				found.samePort = 1
			}
		}
	}
	sharedPath := false
	theirs := server.ByPath()
	for wirePath, ours := range client.ByPath() {
		for _, our := range ours {
			for _, their := range theirs[wirePath] {
				sharedPath = true
				found.sharedNames += tree.SharedNames(our.Table, their.Table)
			}
		}
	}
	switch {
	case distance.Apart && !sharedPath:
		return found, false // Unrelated games share ports.
	case sameGame:
		return found, found.samePort > 0 && found.sharedNames > 0
	case server.Game.HostsAndJoins() || client.Game.HostsAndJoins():
		// A game that can serve itself needs no partner, and tutorials all use the same few ports.
		return found, found.sharedNames > 0
	case server.Root != tree.TreeRoot || client.Root != tree.TreeRoot || portsKnown:
		// The roots of any two branches have the same path.
		return found, found.samePort > 0 || found.sharedNames > 0
	}
	return found, sharedPath
}

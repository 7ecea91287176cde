package netmodel

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/project"
)

// Link is a client network that connects to a server network.
type Link struct{ Server, Client *Network }

// Tie is a client network that stays unlinked, since several servers fit it equally well.
type Tie struct {
	Client  *Network
	Servers []*Network
}

// Distance is what lies between a client's project and a server's.
type Distance struct {
	// Apart is set when only the user's choice of paths brings the two together.
	Apart bool
	// Repositories counts the repositories, submodules and worktrees that hold just one of them.
	Repositories int
}

// Sight says how far a server's project is from a client's, and whether it can be its partner at all.
type Sight func(client, server *Game) (distance Distance, inSight bool)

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
func Pair(games []*Game, sight Sight) (ties []Tie) {
	var servers []*Network
	for _, game := range games {
		if len(game.Endpoints()) > 0 && (len(games) > 1 || len(game.Calls("set_multiplayer")) > 0) {
			servers = append(servers, filter(game.Networks(), func(network *Network) bool { return len(network.Serves) > 0 && network.Root != "" })...)
		}
	}
	for _, game := range games {
		if len(servers) == 0 || len(game.Endpoints()) == 0 {
			continue
		}
		for _, client := range game.Networks() {
			if len(client.Connects) > 0 && client.Root != "" {
				if best := bestServers(client, servers, sight); len(best) == 1 {
					Connect(best[0], client)
				} else if len(best) > 1 {
					ties = append(ties, Tie{client, best})
				}
			}
		}
	}
	return ties
}

// LacksPartner reports whether a game cannot be played alone, and is linked to nothing.
func (g *Game) LacksPartner() bool { return len(g.Links) == 0 && len(g.Endpoints()) > 0 && !g.Whole() }

// LacksServer reports whether a game only ever connects, and is linked to no server.
func (g *Game) LacksServer() bool {
	return g.LacksPartner() && !slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Serves })
}

// Connect links two networks.
func Connect(server, client *Network) {
	link := &Link{server, client}
	server.Game.Links = append(server.Game.Links, link)
	if client.Game != server.Game {
		client.Game.Links = append(client.Game.Links, link)
	}
}

func bestServers(client *Network, servers []*Network, sight Sight) (best []*Network) {
	var bestMatch match
	for _, server := range servers {
		found, ok := matchNetworks(server, client, sight)
		if !ok {
			continue
		}
		switch order := found.compare(bestMatch); {
		case best == nil || order > 0:
			best, bestMatch = []*Network{server}, found
		case order == 0:
			best = append(best, server)
		}
	}
	return best
}

func matchNetworks(server, client *Network, sight Sight) (found match, ok bool) {
	sameGame := server.Game == client.Game
	if server == client || !sameGame && server.Game.Whole() && client.Game.Whole() {
		return match{}, false
	}
	distance, inSight := sight(client.Game, server.Game)
	if !inSight || distance.Apart && (server.Game.Whole() || client.Game.Whole()) {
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
	theirs := server.byPath()
	for wirePath, ours := range client.byPath() {
		for _, our := range ours {
			for _, their := range theirs[wirePath] {
				sharedPath = true
				found.sharedNames += sharedNames(our.Table, their.Table)
			}
		}
	}
	switch {
	case distance.Apart && !sharedPath:
		return found, false // Unrelated games share ports.
	case sameGame:
		return found, found.samePort > 0 && found.sharedNames > 0
	case server.Game.Whole() || client.Game.Whole():
		// A game that can serve itself needs no partner, and tutorials all use the same few ports.
		return found, found.sharedNames > 0
	case server.Root != treeRoot || client.Root != treeRoot || portsKnown:
		// The roots of any two branches have the same path.
		return found, found.samePort > 0 || found.sharedNames > 0
	}
	return found, sharedPath
}

func sharedNames(a, b *Table) int {
	return len(filter(a.Names, func(name string) bool { return b.ByName[name] != nil }))
}

// byPath returns the network's nodes that have RPCs, by the path that an RPC to them carries.
func (n *Network) byPath() map[string][]*Presence {
	found := map[string][]*Presence{}
	for _, presence := range n.Game.Presences() {
		if networkAt(presence.Path, n.Game.Networks()) == n {
			wirePath := strings.TrimPrefix(presence.Path, n.Root)
			found[wirePath] = append(found[wirePath], presence)
		}
	}
	return found
}

// Groups divides games into those that are linked, directly or through others. It keeps their order.
func Groups(games []*Game) [][]*Game {
	var groups [][]*Game
	grouped := map[*Game]bool{}
	for _, game := range games {
		if grouped[game] {
			continue
		}
		group := []*Game{game}
		for i := 0; i < len(group); i++ {
			grouped[group[i]] = true
			for _, link := range group[i].Links {
				group = appendNew(appendNew(group, link.Server.Game), link.Client.Game)
			}
		}
		slices.SortFunc(group, func(a, b *Game) int { return cmp.Compare(a.Root, b.Root) })
		groups = append(groups, group)
	}
	return groups
}

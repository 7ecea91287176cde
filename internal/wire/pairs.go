package wire

import (
	"maps"
	"slices"
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
)

// NodePair is the script that the server has at a node path, and the one that a client has there.
type NodePair struct{ Server, Client *tree.RPCNode }

// NodePairs returns the meetings of different scripts in which the game is either side.
func (g *Game) NodePairs() []*NodePair {
	return g.meetings.Get(func() []*NodePair {
		var meetings []*NodePair
		for _, link := range g.Pairing.Links {
			meetings = append(meetings, g.meet(link.Server, link.Client)...)
		}
		for _, network := range g.Tree.Networks() {
			if len(network.Serves) > 0 && len(network.Connects) > 0 && network.Root != "" {
				meetings = append(meetings, g.meet(network, network)...)
			}
		}
		return meetings
	})
}

// Counterparts returns the other scripts that a class, or a subclass, meets on other peers.
func (g *Game) Counterparts(class *resolve.Class) []*tree.RPCNode {
	var others []*tree.RPCNode
	for _, meeting := range g.NodePairs() {
		for _, sides := range [][2]*tree.RPCNode{{meeting.Server, meeting.Client}, {meeting.Client, meeting.Server}} {
			ours, theirs := sides[0].Table.Class, sides[1].Table.Class
			listed := slices.ContainsFunc(others, func(other *tree.RPCNode) bool { return other.Table.Class == theirs })
			if ours.Derives(class) && ours != theirs && !listed {
				others = append(others, sides[1])
			}
		}
	}
	return others
}

func (g *Game) meet(server, client *tree.Network) []*NodePair {
	var meetings []*NodePair
	serverNodes, clientNodes := server.ByPath(), client.ByPath()
	for _, path := range slices.Sorted(maps.Keys(serverNodes)) {
		if len(clientNodes[path]) == 0 || server == client && len(serverNodes[path]) < 2 {
			continue
		}
		servers := g.sideOf(serverNodes[path], func(peers role.Set) bool {
			return peers&role.Server != 0 && (server != client || peers&role.Client == 0)
		})
		clients := g.sideOf(clientNodes[path], func(peers role.Set) bool {
			return peers&role.Client != 0 && (server != client || peers&role.Dedicated == 0)
		})
		meetings = append(meetings, counterparts(servers, clients, strings.Contains(path, tree.AnyName))...)
	}
	return meetings
}

// sideOf returns one presence for each class whose peers, over all its presences, fit.
func (g *Game) sideOf(presences []*tree.RPCNode, fits func(role.Set) bool) []*tree.RPCNode {
	peers := map[*resolve.Class]role.Set{}
	for _, presence := range presences {
		peers[presence.Table.Class] |= g.runsOf(presence.Game).PeersOf(presence.Place)
	}
	return lists.Filter(presences, func(presence *tree.RPCNode) bool {
		own, first := peers[presence.Table.Class]
		delete(peers, presence.Table.Class)
		return first && fits(own)
	})
}

// counterparts matches the scripts that can be at one path. Several can be, at different times or under different
// names, so equal tables are matched first; the rest meet only if that leaves no doubt.
func counterparts(servers, clients []*tree.RPCNode, anyNamed bool) []*NodePair {
	var meetings []*NodePair
	matched := map[*tree.RPCNode]bool{}
	for _, server := range servers {
		for _, client := range clients {
			if slices.Equal(server.Table.Names, client.Table.Names) {
				meetings = append(meetings, &NodePair{server, client})
				matched[server], matched[client] = true, true
			}
		}
	}
	alone := len(servers) == 1 && len(clients) == 1 && !anyNamed
	unmatched := func(presence *tree.RPCNode) bool { return !matched[presence] }
	servers, clients = lists.Filter(servers, unmatched), lists.Filter(clients, unmatched)
	if len(servers) == 1 && len(clients) == 1 && (alone || tree.SharedNames(servers[0].Table, clients[0].Table) > 0) {
		meetings = append(meetings, &NodePair{servers[0], clients[0]})
	}
	return meetings
}

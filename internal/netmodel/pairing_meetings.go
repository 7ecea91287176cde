package netmodel

import (
	"maps"
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
)

// Presence is a script with RPCs at a path of the running tree.
type Presence struct {
	Place
	Game  *Game
	Table *Table
}

// Presences returns where the scripts with RPCs run. A script that is attached to nothing has none.
func (g *Game) Presences() []*Presence {
	return g.presences.get(func() []*Presence {
		var presences []*Presence
		for _, class := range filter(g.Classes, hasRPCs) {
			if table := g.Table(class); len(table.Names) > 0 {
				for _, place := range g.PlacesOfClass(class) {
					presences = append(presences, &Presence{place, g, table})
				}
			}
		}
		return presences
	})
}

// Meeting is the script that the server has at a node path, and the one that a client has there.
type Meeting struct{ Server, Client *Presence }

// Meetings returns the meetings of different scripts in which the game is either side.
func (g *Game) Meetings() []*Meeting {
	return g.meetings.get(func() []*Meeting {
		var meetings []*Meeting
		for _, link := range g.Links {
			meetings = append(meetings, meet(link.Server, link.Client)...)
		}
		for _, network := range g.Networks() {
			if len(network.Serves) > 0 && len(network.Connects) > 0 && network.Root != "" {
				meetings = append(meetings, meet(network, network)...)
			}
		}
		return meetings
	})
}

// Counterparts returns the other scripts that a class, or a subclass, meets on other peers.
func (g *Game) Counterparts(class *resolve.Class) []*Presence {
	var others []*Presence
	for _, meeting := range g.Meetings() {
		for _, sides := range [][2]*Presence{{meeting.Server, meeting.Client}, {meeting.Client, meeting.Server}} {
			ours, theirs := sides[0].Table.Class, sides[1].Table.Class
			listed := slices.ContainsFunc(others, func(other *Presence) bool { return other.Table.Class == theirs })
			if ours.Derives(class) && ours != theirs && !listed {
				others = append(others, sides[1])
			}
		}
	}
	return others
}

func meet(server, client *Network) []*Meeting {
	var meetings []*Meeting
	serverNodes, clientNodes := server.byPath(), client.byPath()
	for _, path := range slices.Sorted(maps.Keys(serverNodes)) {
		if len(clientNodes[path]) == 0 || server == client && len(serverNodes[path]) < 2 {
			continue
		}
		servers := sideOf(serverNodes[path], func(peers Peers) bool {
			return peers&Server != 0 && (server != client || peers&Client == 0)
		})
		clients := sideOf(clientNodes[path], func(peers Peers) bool {
			return peers&Client != 0 && (server != client || peers&Dedicated == 0)
		})
		meetings = append(meetings, counterparts(servers, clients, strings.Contains(path, anyName))...)
	}
	return meetings
}

// sideOf returns one presence for each class whose peers, over all its presences, fit.
func sideOf(presences []*Presence, fits func(Peers) bool) []*Presence {
	peers := map[*resolve.Class]Peers{}
	for _, presence := range presences {
		peers[presence.Table.Class] |= presence.Peers()
	}
	return filter(presences, func(presence *Presence) bool {
		own, first := peers[presence.Table.Class]
		delete(peers, presence.Table.Class)
		return first && fits(own)
	})
}

// counterparts matches the scripts that can be at one path. Several can be, at different times or under different
// names, so equal tables are matched first; the rest meet only if that leaves no doubt.
func counterparts(servers, clients []*Presence, anyNamed bool) []*Meeting {
	var meetings []*Meeting
	matched := map[*Presence]bool{}
	for _, server := range servers {
		for _, client := range clients {
			if slices.Equal(server.Table.Names, client.Table.Names) {
				meetings = append(meetings, &Meeting{server, client})
				matched[server], matched[client] = true, true
			}
		}
	}
	alone := len(servers) == 1 && len(clients) == 1 && !anyNamed
	unmatched := func(presence *Presence) bool { return !matched[presence] }
	servers, clients = filter(servers, unmatched), filter(clients, unmatched)
	if len(servers) == 1 && len(clients) == 1 && (alone || sharedNames(servers[0].Table, clients[0].Table) > 0) {
		meetings = append(meetings, &Meeting{servers[0], clients[0]})
	}
	return meetings
}

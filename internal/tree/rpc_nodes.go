package tree

import (
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
)

// SharedNames counts the RPC names that two tables both have.
func SharedNames(a, b *netops.Table) int {
	return len(lists.Filter(a.Names, func(name string) bool { return b.ByName[name] != nil }))
}

// ByPath returns the network's nodes that have RPCs, by the path that an RPC to them carries.
func (n *Network) ByPath() map[string][]*RPCNode {
	found := map[string][]*RPCNode{}
	for _, presence := range n.Game.RPCNodes() {
		if NetworkAt(presence.Path, n.Game.Networks()) == n {
			wirePath := strings.TrimPrefix(presence.Path, n.Root)
			found[wirePath] = append(found[wirePath], presence)
		}
	}
	return found
}

// RPCNode is a script with RPCs at a path of the running tree.
type RPCNode struct {
	Place
	Game  *Game
	Table *netops.Table
}

// RPCNodes returns where the scripts with RPCs run. A script that is attached to nothing has none.
func (g *Game) RPCNodes() []*RPCNode {
	return g.presences.Get(func() []*RPCNode {
		var presences []*RPCNode
		for _, class := range lists.Filter(g.Classes, netops.HasRPCs) {
			if table := g.Ops.Table(class); len(table.Names) > 0 {
				for _, place := range g.PlacesOfClass(class) {
					presences = append(presences, &RPCNode{place, g, table})
				}
			}
		}
		return presences
	})
}

package tree

import (
	"slices"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Owner says who has authority over a node.
type Owner uint8

// The owners.
const (
	UnknownOwner Owner = iota
	ServerOwned
	// PeerOwned is for a node that is handed to a peer: a client, or the playing host.
	PeerOwned
)

// OwnerOf returns who has authority over a node once it is set up.
func (g *Game) OwnerOf(node *project.Node) Owner {
	return g.owners.Get(node, func() Owner { return g.findOwner(node) })
}

func (g *Game) findOwner(node *project.Node) Owner {
	owner, handedOn, takenBack := ServerOwned, false, false
	for _, handover := range g.Ops.AuthorityCalls() {
		switch covers := handover.Affects(node); {
		case covers && handover.ToServer:
			takenBack = true
		case covers:
			handedOn = true
		case handover.Untraced() && !handover.ToServer && !g.IsPermanent(node):
			owner = UnknownOwner
		}
	}
	switch {
	case handedOn && takenBack:
		return UnknownOwner
	case handedOn:
		return PeerOwned
	case netops.UnderForeignScript(node):
		return UnknownOwner
	}
	return owner
}

// IsPermanent reports whether a node is an autoload or the root of a current scene, which nobody hands to a peer by looking it up.
func (g *Game) IsPermanent(node *project.Node) bool {
	if node.Scene == nil {
		return true
	}
	autoloaded := slices.ContainsFunc(node.Lifted(), func(outer *project.Node) bool { return outer.Scene == nil })
	return autoloaded || node.Parent == nil && (g.StartsWith(node.Scene) != 0 || len(g.Ops.SceneChanges(node.Scene)) > 0)
}

// OwnerOfAll returns the owner that the nodes share. Some that are handed to peers make the rest count so too.
func (g *Game) OwnerOfAll(nodes []*project.Node) Owner {
	owner := UnknownOwner
	for _, node := range nodes {
		own := g.OwnerOf(node)
		if own == UnknownOwner {
			return own
		}
		owner = max(owner, own)
	}
	return owner
}

// OwnerOfClass returns who has authority over the nodes that run a class's code.
func (g *Game) OwnerOfClass(class *resolve.Class) Owner {
	return g.classOwners.Get(class, func() Owner {
		if self := class.Self(); !self.Partial {
			return g.OwnerOfAll(self.Nodes)
		}
		return UnknownOwner
	})
}

// PeerOwned reports whether a node is known to be given to a peer.
func (g *Game) PeerOwned(node *project.Node) bool { return g.OwnerOf(node) == PeerOwned }

// OwnerOfSpawner returns who has authority over a spawner.
func (g *Game) OwnerOfSpawner(spawner *netops.Spawner) Owner {
	if spawner.Node != nil {
		return g.OwnerOf(spawner.Node)
	}
	return g.OwnerOfClass(spawner.Made.Func.Class)
}

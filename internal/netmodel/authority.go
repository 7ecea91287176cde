package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Handover is a call of set_multiplayer_authority.
type Handover struct {
	*resolve.Call
	Target *resolve.Value
	// Recursive is set unless the call certainly leaves the children alone.
	Recursive bool
	// ToServer is set when the id is always 1.
	ToServer bool

	game *Game
}

// Handovers returns the calls of set_multiplayer_authority.
func (g *Game) Handovers() []*Handover {
	return g.handovers.get(func() []*Handover {
		var handovers []*Handover
		for _, call := range g.Calls("set_multiplayer_authority", "set_network_master") {
			if len(call.Args) > 0 && !Offstage(call.Func) {
				id, _ := call.Arg(0).Int()
				handovers = append(handovers, &Handover{call, call.On(), call.Arg(1).Const != false, id == 1, g})
			}
		}
		return handovers
	})
}

// untraced reports whether the handover can reach nodes that the model does not know of.
func (h *Handover) untraced() bool {
	return h.Target.Partial && h.Target.Class == nil
}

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
	if len(g.Handovers()) == 0 { // They may still be being worked out.
		return g.findOwner(node)
	}
	return g.owners.get(node, func() Owner { return g.findOwner(node) })
}

func (g *Game) findOwner(node *project.Node) Owner {
	owner, handedOn, takenBack := ServerOwned, false, false
	for _, handover := range g.Handovers() {
		switch covers := handover.Covers(node); {
		case covers && handover.ToServer:
			takenBack = true
		case covers:
			handedOn = true
		case handover.untraced() && !handover.ToServer && !g.fixture(node):
			owner = UnknownOwner
		}
	}
	switch {
	case handedOn && takenBack:
		return UnknownOwner
	case handedOn:
		return PeerOwned
	case g.HasCSharp():
		return UnknownOwner
	}
	return owner
}

// fixture reports whether a node is an autoload or the root of a current scene, which nobody hands to a peer by looking it up.
func (g *Game) fixture(node *project.Node) bool {
	if node.Scene == nil {
		return true
	}
	autoloaded := slices.ContainsFunc(node.Lifted(), func(outer *project.Node) bool { return outer.Scene == nil })
	return autoloaded || node.Parent == nil && (g.startsWith(node.Scene) != 0 || len(g.SceneChanges(node.Scene)) > 0)
}

// ownerOfAll returns the owner that the nodes share. Some that are handed to peers make the rest count so too.
func (g *Game) ownerOfAll(nodes []*project.Node) Owner {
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

// ownerOfClass returns who has authority over the nodes that run a class's code.
func (g *Game) ownerOfClass(class *resolve.Class) Owner {
	owner, known := g.roles.owners[class]
	if !known {
		if self := class.Self(); !self.Partial {
			owner = g.ownerOfAll(self.Nodes)
		}
		g.roles.owners[class] = owner
	}
	return owner
}

// FromName reports whether the id is made of the name of the node that the code runs on.
func (h *Handover) FromName() bool {
	return contains(h.Func, h.Args[0], func(part resolve.Expr) bool {
		if call := callIn(part.Func, part.Syntax); call != nil {
			return call.Name == "get_name" && call.On().Self
		}
		return lastName(part.Syntax) == "name" && part.Func.Variable(part.Syntax) == nil && ownerOfName(part).Self
	})
}

// authorityFromName returns the call by which a scene's root takes an authority from its own name, or nil.
func (g *Game) authorityFromName(scene *project.Scene) *Handover {
	class := g.ClassAt(scene.Root())
	for _, handover := range g.Handovers() {
		if class.Derives(handover.Func.Class) && handover.FromName() {
			return handover
		}
	}
	return nil
}

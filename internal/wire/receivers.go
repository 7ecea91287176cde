package wire

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
)

// Receivers returns the declarations that can run a send on the receiving side, which decide permission and arguments:
// the counterpart's in a split project, the sender's own in a whole game. They are not sure, and are only the
// sender's own, when the receiving node or that side is unknown.
func (g *Game) Receivers(send *netops.Send) (rpcs []*netops.RPC, sure bool) {
	own, sure := g.Ops.Declarations(send)
	if sure {
		rpcs = g.PossibleReceivers(send)
	}
	if len(rpcs) == 0 {
		return own, false
	}
	return rpcs, true
}

// PossibleReceivers is like Receivers, but lets an unknown node be any that has the RPC. So the call runs one of
// them, or none. It returns nil when the receiving side is unknown.
func (g *Game) PossibleReceivers(send *netops.Send) []*netops.RPC {
	rpcs := g.possibleReceivers(send)
	if slices.ContainsFunc(rpcs, func(rpc *netops.RPC) bool { return rpc.Func.Syntax.Broken || rpc.Uncallable() }) {
		return nil // A syntax error may be in its parameters, and no arguments would suit a method that the engine cannot call.
	}
	return rpcs
}

func (g *Game) possibleReceivers(send *netops.Send) []*netops.RPC {
	var rpcs []*netops.RPC
	own, _ := g.Ops.Declarations(send)
	for _, rpc := range own {
		theirs := g.receiversOf(send, rpc)
		if len(theirs) == 0 {
			return nil
		}
		for _, their := range theirs {
			rpcs = lists.AppendNew(rpcs, their)
		}
	}
	return rpcs
}

func (g *Game) receiversOf(send *netops.Send, own *netops.RPC) []*netops.RPC {
	class := own.Func.Class
	if on := send.On.Class; on != nil && on.Derives(class) {
		class = on
	}
	var rpcs []*netops.RPC
	met := false
	for _, meeting := range g.NodePairs() {
		for _, sides := range [][2]*tree.RPCNode{{meeting.Server, meeting.Client}, {meeting.Client, meeting.Server}} {
			if sides[0].Table.Class.Derives(class) {
				met = true
				if rpc := sides[1].Table.ByName[own.Name]; rpc != nil {
					rpcs = append(rpcs, rpc.For(send))
				}
			}
		}
	}
	partners := g.Pairing.Partners()
	if !met {
		// Wherever the node is, the call runs one of the partners' RPCs of that name, or it goes astray.
		for _, partner := range partners {
			rpcs = append(rpcs, partner.Ops.RPCsNamed(own.Name)...)
		}
	}
	if (!met || len(partners) > 0) && g.meetsItself(class, own) {
		rpcs = append(rpcs, own)
	}
	return rpcs
}

// meetsItself reports whether the peers at both ends of a class's RPC can be taken to have that same class.
func (g *Game) meetsItself(class *resolve.Class, own *netops.RPC) bool {
	if len(g.Ops.Endpoints()) > 0 && !g.Tree.HostsAndJoins() || g.Loose && own.Stub() || g.startsOneSide(class) {
		return false
	}
	branched, stub, sided := len(g.Tree.Networks()) > 1, own.Stub(), !g.startsBothSides()
	// Another script with this RPC may be what the other side has there.
	return !branched && !stub && !sided || !slices.ContainsFunc(g.Ops.RPCsNamed(own.Name), func(other *netops.RPC) bool {
		twin := other.Func.Class
		return !twin.Related(class) && (branched || stub && !other.Stub() ||
			sided && (!g.placed(class) || !g.placed(twin)) && slices.Equal(g.Ops.Table(twin).Names, g.Ops.Table(class).Names))
	})
}

// startsOneSide reports whether a class that no scene places is a server's or a client's script, by what it starts.
func (g *Game) startsOneSide(class *resolve.Class) bool {
	own := lists.Filter(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Func.Class.Related(class) })
	return len(own) > 0 && !slices.ContainsFunc(own, func(endpoint *netops.Endpoint) bool { return endpoint.Serves != own[0].Serves }) && !g.placed(class)
}

// startsBothSides reports whether one script can start either a server or a client.
func (g *Game) startsBothSides() bool {
	return slices.ContainsFunc(g.Ops.Endpoints(), func(server *netops.Endpoint) bool {
		return server.Serves && slices.ContainsFunc(g.Ops.Endpoints(), func(client *netops.Endpoint) bool { return !client.Serves && client.Func.Class == server.Func.Class })
	})
}

// placed reports whether a class, or a subclass, is known to be anywhere in the running tree.
func (g *Game) placed(class *resolve.Class) bool {
	return g.placedClasses.Get(func() map[*resolve.Class]bool {
		placed := map[*resolve.Class]bool{}
		for _, presence := range g.Tree.RPCNodes() {
			for base := range presence.Table.Class.Lineage() {
				placed[base] = true
			}
		}
		return placed
	})[class]
}

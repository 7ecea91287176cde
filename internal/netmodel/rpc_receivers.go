package netmodel

import (
	"slices"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Receivers returns the declarations that can run a send on the receiving side, which decide permission and arguments:
// the counterpart's in a split project, the sender's own in a whole game. They are not sure, and are only the
// sender's own, when the receiving node or that side is unknown.
func (g *Game) Receivers(send *Send) (rpcs []*RPC, sure bool) {
	own, sure := g.Declarations(send)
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
func (g *Game) PossibleReceivers(send *Send) []*RPC {
	rpcs := g.possibleReceivers(send)
	if slices.ContainsFunc(rpcs, func(rpc *RPC) bool { return rpc.Func.Syntax.Broken }) {
		return nil // The syntax error may be in its parameters.
	}
	return rpcs
}

func (g *Game) possibleReceivers(send *Send) []*RPC {
	var rpcs []*RPC
	own, _ := g.Declarations(send)
	for _, rpc := range own {
		theirs := g.receiversOf(send, rpc)
		if len(theirs) == 0 {
			return nil
		}
		for _, their := range theirs {
			rpcs = appendNew(rpcs, their)
		}
	}
	return rpcs
}

func (g *Game) receiversOf(send *Send, own *RPC) []*RPC {
	class := own.Func.Class
	if on := send.On.Class; on != nil && on.Derives(class) {
		class = on
	}
	var rpcs []*RPC
	met := false
	for _, meeting := range g.Meetings() {
		for _, sides := range [][2]*Presence{{meeting.Server, meeting.Client}, {meeting.Client, meeting.Server}} {
			if sides[0].Table.Class.Derives(class) {
				met = true
				if rpc := sides[1].Table.ByName[own.Name]; rpc != nil {
					rpcs = append(rpcs, rpc)
				}
			}
		}
	}
	partners := g.Partners()
	if !met {
		// Wherever the node is, the call runs one of the partners' RPCs of that name, or it goes astray.
		for _, partner := range partners {
			rpcs = append(rpcs, partner.rpcsNamed(own.Name)...)
		}
	}
	if (!met || len(partners) > 0) && g.meetsItself(class, own) {
		rpcs = append(rpcs, own)
	}
	return rpcs
}

func (g *Game) rpcsNamed(name string) []*RPC {
	return g.rpcsByName.get(name, func() []*RPC {
		var rpcs []*RPC
		for _, fn := range g.Methods(name) {
			if rpc := g.RPCOf(fn); rpc != nil {
				rpcs = append(rpcs, rpc)
			}
		}
		return slices.Clip(rpcs)
	})
}

// meetsItself reports whether the peers at both ends of a class's RPC can be taken to have that same class.
func (g *Game) meetsItself(class *resolve.Class, own *RPC) bool {
	if len(g.Endpoints()) > 0 && !g.Whole() || g.Loose && own.stub() || g.startsOneSide(class) {
		return false
	}
	branched, stub, sided := len(g.Networks()) > 1, own.stub(), !g.startsBothSides()
	// Another script with this RPC may be what the other side has there.
	return !branched && !stub && !sided || !slices.ContainsFunc(g.rpcsNamed(own.Name), func(other *RPC) bool {
		twin := other.Func.Class
		return !twin.Related(class) && (branched || stub && !other.stub() ||
			sided && (!g.placed(class) || !g.placed(twin)) && slices.Equal(g.Table(twin).Names, g.Table(class).Names))
	})
}

// stub reports whether the method does nothing.
func (r *RPC) stub() bool {
	return !slices.ContainsFunc(r.Func.Syntax.Body.Stmts, func(stmt parser.Stmt) bool {
		_, keyword := stmt.(*parser.Keyword)
		return !keyword
	})
}

// startsOneSide reports whether a class that no scene places is a server's or a client's script, by what it starts.
func (g *Game) startsOneSide(class *resolve.Class) bool {
	own := filter(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Func.Class.Related(class) })
	return len(own) > 0 && !slices.ContainsFunc(own, func(endpoint *Endpoint) bool { return endpoint.Serves != own[0].Serves }) && !g.placed(class)
}

// startsBothSides reports whether one script can start either a server or a client.
func (g *Game) startsBothSides() bool {
	return slices.ContainsFunc(g.Endpoints(), func(server *Endpoint) bool {
		return server.Serves && slices.ContainsFunc(g.Endpoints(), func(client *Endpoint) bool { return !client.Serves && client.Func.Class == server.Func.Class })
	})
}

// placed reports whether a class, or a subclass, is known to be anywhere in the running tree.
func (g *Game) placed(class *resolve.Class) bool {
	return g.placedClasses.get(func() map[*resolve.Class]bool {
		placed := map[*resolve.Class]bool{}
		for _, presence := range g.Presences() {
			for base := range presence.Table.Class.Lineage() {
				placed[base] = true
			}
		}
		return placed
	})[class]
}

package wire

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
)

// Handlers is [Game.PossibleReceivers] for telling a reader where a send goes. It also finds the other side's script where
// no node path shows that the two meet, and leaves out a stub if a method with a body can be meant. They are sure if the node is known.
func (g *Game) Handlers(send *netops.Send) (handlers []*netops.RPC, sure bool) {
	own, sure := g.Ops.Declarations(send)
	receivers := g.PossibleReceivers(send)
	if len(receivers) == 0 && (sure || len(g.Pairing.Partners()) == 0) {
		receivers = own
	}
	for _, rpc := range receivers {
		meant := []*netops.RPC{rpc}
		if twins := g.twinsOf(rpc); len(twins) > 0 && slices.Contains(own, rpc) {
			meant = twins
		}
		for _, handler := range meant {
			handlers = lists.AppendNew(handlers, handler)
		}
	}
	if bodied := lists.Filter(handlers, hasBody); len(bodied) > 0 {
		handlers = bodied
	}
	for _, rpc := range own {
		if sure && rpc.CallLocal && hasBody(rpc) && !send.ToServer() {
			handlers = lists.AppendNew(handlers, rpc)
		}
	}
	return handlers, sure
}

func hasBody(rpc *netops.RPC) bool { return !rpc.Stub() }

// StandsFor returns the methods on the other side that a stub is declared for; nil for an RPC with a body.
func (g *Game) StandsFor(stub *netops.RPC) []*netops.RPC {
	if !stub.Stub() {
		return nil
	}
	var others []*netops.RPC
	for _, other := range g.Counterparts(stub.Func.Class) {
		if rpc := other.Table.ByName[stub.Name]; rpc != nil {
			others = lists.AppendNew(others, rpc)
		}
	}
	if len(others) == 0 {
		others = g.twinsOf(stub)
		for _, partner := range g.Pairing.Partners() {
			others = append(others, partner.Ops.RPCsNamed(stub.Name)...)
		}
	}
	return lists.Filter(others, hasBody)
}

// twinsOf returns an RPC as the other side's scripts in this project declare it, where their places do not tell.
func (g *Game) twinsOf(rpc *netops.RPC) []*netops.RPC {
	class := rpc.Func.Class
	return lists.Filter(g.Ops.RPCsNamed(rpc.Name), func(other *netops.RPC) bool {
		twin := other.Func.Class
		return !twin.Related(class) && g.complement(class, twin) && (len(g.Tree.Networks()) > 1 || !g.placed(class) || !g.placed(twin))
	})
}

// complement reports whether two classes have the same RPCs, as the engine demands of scripts that meet, and one has a stub where the other has a body.
func (g *Game) complement(a, b *resolve.Class) bool {
	ours, theirs := g.Ops.Table(a), g.Ops.Table(b)
	return slices.Equal(ours.Names, theirs.Names) &&
		slices.ContainsFunc(ours.Names, func(name string) bool { return ours.ByName[name].Stub() != theirs.ByName[name].Stub() })
}

// OnlyOnClients reports whether the server is known to have no node with exactly this script.
func (g *Game) OnlyOnClients(class *resolve.Class) bool {
	if g.Runs.Kinds(class).May&role.Server == 0 {
		return true
	}
	places := g.Tree.PlacesOfClass(class)
	if len(places) > 0 && !slices.ContainsFunc(places, func(place tree.Place) bool { return g.Runs.PeersOf(place) != role.Client }) {
		return true
	}
	pairs := g.NodePairs()
	return slices.ContainsFunc(pairs, func(pair *NodePair) bool { return pair.Client.Table.Class == class }) &&
		!slices.ContainsFunc(pairs, func(pair *NodePair) bool { return pair.Server.Table.Class == class })
}

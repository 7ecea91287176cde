package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

// PlayingHost reports whether a player is known to be able to be the server.
func (g *Game) PlayingHost() bool {
	if g.HostPlays != nil {
		return *g.HostPlays
	}
	return g.hostPlays.Get(func() bool { return g.Tree.HostsAndJoins() && g.StartedByPlayer() && !g.hostHasNoAvatar() })
}

// StartedByPlayer reports whether a key or a button starts a server.
func (g *Game) StartedByPlayer() bool {
	byPlayer := g.CallGraph.Paths(flow.Search{From: api.UserAction, Avoid: flow.Remote, Through: func(fn *resolve.Func, site parser.Node) bool {
		return g.Passing(fn, site)&role.Host != 0
	}})
	return slices.ContainsFunc(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
		// A lobby service has no other kind of server.
		return endpoint.Serves && (endpoint.Service != nil || byPlayer.Reach(endpoint.Func, endpoint.Syntax))
	})
}

// hostHasNoAvatar reports whether players are only ever added for peers that connect.
func (g *Game) hostHasNoAvatar() bool {
	if len(g.Flow.Connections("peer_connected")) == 0 {
		return false
	}
	onJoin := func(call *resolve.Call) bool { return g.TriggersOf(call.Func)&^api.RPC == api.Join }
	if spawns := g.Ops.SpawnCalls(); len(spawns) == 1 && onJoin(spawns[0]) {
		return true
	}
	return slices.ContainsFunc(g.Scenes, func(scene *project.Scene) bool {
		adds := g.Ops.AddsOf(scene)
		return len(adds) > 0 && g.Pairing.Networked(scene) != nil && !slices.ContainsFunc(adds, func(add *netops.Add) bool { return !onJoin(add.Call) })
	})
}

// SureKinds returns the kinds of peer that are known to be in the network of a class's nodes.
func (g *Game) SureKinds(class *resolve.Class) role.Set { return g.kindsAt(class).Sure }

// kindsAt returns the kinds of peer that there are in the network of a class's nodes.
func (g *Game) kindsAt(class *resolve.Class) Reach {
	networks := g.Tree.Networks()
	if len(networks) == 1 {
		return g.soleKinds.Get(func() Reach { return g.kindsOf(networks[0]) })
	}
	return g.kinds.Get(class, func() (kinds Reach) {
		if slices.ContainsFunc(networks, func(network *tree.Network) bool { return network.Root == "" }) {
			return unknownReach
		}
		for _, network := range g.Tree.NetworksOf(class, networks) {
			kinds = kinds.join(g.kindsOf(network))
		}
		return kinds
	})
}

func (g *Game) kindsOf(network *tree.Network) Reach {
	serves, connects := len(network.Serves) > 0, len(network.Connects) > 0
	switch {
	case !serves && !connects:
		return unknownReach
	case !serves:
		return Reach{May: role.Client, Sure: role.Client}
	case !connects:
		return Reach{May: role.Server, Sure: role.Dedicated}
	}
	kinds := Reach{May: role.Anyone, Sure: role.Client}
	if g.PlayingHost() {
		kinds.Sure |= role.Host
	} else if g.HostPlays != nil {
		kinds.May &^= role.Host
	}
	if !g.PlayingHost() || g.Export.Headless() != nil {
		kinds.Sure |= role.Dedicated
	}
	return kinds
}

// possibleAt drops the peers that cannot be at a class's nodes, and settles authority where the nodes' owner does.
func (g *Game) possibleAt(class *resolve.Class, reach Reach) Reach {
	kinds := g.kindsAt(class)
	reach = reach.only(kinds.May).sureOnlyOf(kinds.Sure)
	switch g.Tree.OwnerOfClass(class) {
	case tree.ServerOwned:
		return Reach{May: reach.May & role.AtServerNode, Sure: (reach.Sure | reach.SureOfRole) & role.AtServerNode}
	case tree.PeerOwned:
		reach.Sure &^= role.Dedicated & role.Authority
		return reach
	}
	return Reach{May: reach.May, SureOfRole: reach.onOtherNode().SureOfRole}
}

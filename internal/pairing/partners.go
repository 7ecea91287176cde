package pairing

import (
	"gdnetlint/internal/tree"
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
)

// MaxClients returns how many clients the game's servers admit, or 0 if that is unknown or left at the default.
func (g *Game) MaxClients() int64 {
	var most int64
	for _, game := range append(g.Partners(), g.Tree) {
		for _, endpoint := range game.Ops.Endpoints() {
			count, known := endpoint.Arg(1).Int()
			switch {
			case !endpoint.Serves:
			case !known || endpoint.Transport != "ENet":
				return 0
			default:
				most = max(most, count)
			}
		}
	}
	return most
}

// LacksPartner reports whether a game cannot be played alone, and is linked to nothing.
func (g *Game) LacksPartner() bool {
	return len(g.Links) == 0 && len(g.Ops.Endpoints()) > 0 && !g.Tree.HostsAndJoins()
}

// LacksServer reports whether a game only ever connects, and is linked to no server.
func (g *Game) LacksServer() bool {
	return g.LacksPartner() && !slices.ContainsFunc(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves })
}

// Partners returns the other projects that this one is linked to.
func (g *Game) Partners() []*tree.Game {
	var partners []*tree.Game
	for _, link := range g.Links {
		partners = lists.AppendNew(lists.AppendNew(partners, link.Server.Game), link.Client.Game)
	}
	return lists.Filter(partners, func(partner *tree.Game) bool { return partner != g.Tree })
}

// RelayOff returns the code that turns server_relay off, here or on the paired server; nil if it may be on.
func (g *Game) RelayOff() *resolve.Write {
	var off *resolve.Write
	for _, game := range append(g.Partners(), g.Tree) {
		for _, write := range game.Writes("server_relay") {
			if write.Local != nil || flow.IsTestOrEditorCode(write.Func) || !write.On().MayBe("MultiplayerAPI") {
				continue
			}
			if write.Assigned().Const != false || len(game.Networks()) > 1 {
				return nil
			}
			off = write
		}
	}
	return off
}

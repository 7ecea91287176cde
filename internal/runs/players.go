package runs

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// players holds what is known of the scenes that exist once for each player.
type players struct {
	scenes lazy.Value[map[*project.Scene]*flow.Evidence]
	ids    lazy.Value[map[*resolve.Func][]resolve.Expr]
}

// PerPlayer returns what shows that a scene has one instance for each player; nil if nothing does.
func (g *Game) PerPlayer(scene *project.Scene) *flow.Evidence {
	return g.players.scenes.Get(g.findPerPlayer)[scene]
}

func (g *Game) findPerPlayer() map[*project.Scene]*flow.Evidence {
	scenes := map[*project.Scene]*flow.Evidence{}
	if !g.Ops.Multiplayer() {
		return scenes
	}
	var adds []*netops.Add
	if g.namesAfterPeers() {
		adds = g.Ops.Adds()
	}
	for _, add := range adds {
		if len(add.Scenes) == 0 {
			continue
		}
		write := g.Ops.Naming(add).Write
		if write == nil || !g.forPeer(add) || !flow.Contains(write.Func, write.Value, g.isPeerID) {
			continue
		}
		// Of several scenes, such as a choice of characters, each must be what the write names.
		for _, scene := range add.Scenes {
			if len(add.Scenes) == 1 || write.Func == add.Func && write.On().Holds(scene.Root()) {
				scenes[scene] = &flow.Evidence{At: write.At(), Says: "there is one for each player, named after its peer"}
			}
		}
	}
	for _, h := range g.Ops.AuthorityCalls() {
		if h.ToServer || g.Ops.IsOwnID(h.ID()) {
			continue
		}
		for _, scene := range netops.ScenesWith(h.Target.Nodes) {
			made := g.Ops.SpawnedBy(scene) != nil || len(g.Ops.AddsOf(scene)) > 0
			if scenes[scene] == nil && made && (g.takesOwner(h, scene) || givesInstance(h, scene)) {
				scenes[scene] = &flow.Evidence{At: h.At(), Says: "each player is given one here"}
			}
		}
	}
	for _, call := range g.Calls("get_unique_id") {
		if !comparedWithName(call) {
			continue
		}
		for _, node := range call.Func.Class.Self().Nodes {
			if scene := node.Scene; node.Parent == nil && scene != nil && scenes[scene] == nil && g.Ops.SpawnedBy(scene) != nil {
				scenes[scene] = &flow.Evidence{At: call.At(), Says: "there is one for each player, named after its peer"}
			}
		}
	}
	return scenes
}

// namesAfterPeers reports whether any node is named after a peer's id. It spares working out what every `add_child` adds.
func (g *Game) namesAfterPeers() bool {
	return slices.ContainsFunc(g.Writes("name"), func(write *resolve.Write) bool { return flow.Contains(write.Func, write.Value, g.isPeerID) })
}

// comparedWithName reads `name == str(multiplayer.get_unique_id())`.
func comparedWithName(id *resolve.Call) bool {
	return slices.ContainsFunc(id.Func.Enclosing(id.Syntax), func(node parser.Node) bool {
		test, ok := node.(*parser.Binary)
		return ok && (test.Op == "==" || test.Op == "!=") && (netops.OwnName(id.Func, test.X) || netops.OwnName(id.Func, test.Y))
	})
}

// takesOwner reports whether a scene's root sets an authority by its own name or member: `set_multiplayer_authority(name.to_int())`.
func (g *Game) takesOwner(h *netops.SetAuthority, scene *project.Scene) bool {
	return g.ClassAt(scene.Root()).Derives(h.Func.Class) && (h.FromName() || h.Member() != nil)
}

// givesInstance reports whether code hands a new instance of a scene to a peer: `player.set_multiplayer_authority(id)`.
// Code that makes any of several scenes must name them after the peer too, or they may be anything that a player owns.
func givesInstance(h *netops.SetAuthority, scene *project.Scene) bool {
	if h.Target.Self || len(h.Target.Origins) == 0 || !h.Target.Holds(scene.Root()) {
		return false
	}
	return len(h.Target.Nodes) == 1 || slices.ContainsFunc(h.Func.Writes, func(write *resolve.Write) bool {
		name := netops.Unconverted(resolve.Expr{Func: write.Func, Syntax: write.Value})
		return write.Name == "name" && write.On().SharesOrigin(h.Target) && name.Text() == netops.Unconverted(h.ID()).Text()
	})
}

// otherIDs returns the places in a function that hold the id of a peer that need not be the local one.
func (g *Game) otherIDs(fn *resolve.Func) []resolve.Expr {
	return g.players.ids.Get(func() map[*resolve.Func][]resolve.Expr {
		sources := g.AnnouncedIDs("peer_connected")
		for _, call := range g.SenderReads() {
			sources = append(sources, resolve.Expr{Func: call.Func, Syntax: call.Syntax})
		}
		for _, call := range g.Calls("get_peers") {
			sources = append(sources, LoopedOver(call)...)
		}
		ids := map[*resolve.Func][]resolve.Expr{}
		for _, use := range g.SpreadID(sources, g.Vetted) {
			ids[use.Func] = append(ids[use.Func], use)
		}
		return ids
	})[fn]
}

func (g *Game) isPeerID(expr resolve.Expr) bool { return slices.Contains(g.otherIDs(expr.Func), expr) }

// forPeer reports whether an add is made for a peer: it is replicated, or its function has a peer's id in hand.
func (g *Game) forPeer(add *netops.Add) bool {
	return len(g.otherIDs(add.Func)) > 0 || add.Name == "instantiate" || slices.Contains(g.Ops.HandlersOf("peer_connected"), add.Func) ||
		slices.ContainsFunc(add.Scenes, func(scene *project.Scene) bool { return g.Ops.SpawnerFor(add, scene) != nil })
}

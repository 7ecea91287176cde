package runs

import (
	"slices"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
)

// Residents returns the peers that are known to have nodes of a class.
func (g *Game) Residents(class *resolve.Class) role.Set { return g.reacher().residents(class).Sure }

// residents returns the peers that have nodes of a class.
func (r reacher) residents(class *resolve.Class) Reach {
	if !r.sure {
		return unknownReach
	}
	var present role.Set
	for _, node := range class.Self().Nodes {
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			if appearance.Scene == nil || present == role.Anyone {
				return Reach{May: role.Anyone, Sure: role.Anyone}
			}
			present |= r.get(appearance.Scene).SureOfRole
		}
	}
	if len(class.Self().Nodes) == 0 && class.Instance().Is("Node") {
		for _, add := range r.game.Ops.Adds() {
			if add.Child.Class.Derives(class) {
				present |= r.at(add.Func, add.Syntax).onOtherNode().SureOfRole
			}
		}
	}
	return Reach{May: role.Anyone, Sure: present}
}

// loaders returns the roles that put a scene in their tree, other than as a part of another scene.
func (r reacher) loaders(scene *project.Scene) Reach {
	g := r.game
	if g.Ops.SpawnedBy(scene) != nil {
		return Reach{SureOfRole: role.Anyone}
	}
	present, sites := g.Tree.StartsWith(scene), slices.Clip(g.Ops.SceneChanges(scene))
	for _, add := range g.Ops.AddsOf(scene) {
		sites = append(sites, add.Call)
	}
	for _, site := range sites {
		reach := r.at(site.Func, site.Syntax).onOtherNode()
		// Menus are often for one role. The world is for all who are not ruled out, or they could not play together.
		if present |= reach.SureOfRole; !g.NodeValue(scene.Root()).Is("Control") {
			present |= reach.May
		}
	}
	if len(sites)+len(scene.Root().Lifted()) == 0 && present == 0 && g.meantForAll(scene) {
		present = role.Anyone
	}
	return Reach{SureOfRole: present & g.Ops.SideOfScene(scene)}
}

// meantForAll reports whether a scene that is loaded in an unknown way shows that every peer has it: it replicates,
// or one of its scripts sends RPCs to its own copies on other peers.
func (g *Game) meantForAll(scene *project.Scene) bool {
	return netops.FindBelow(scene.Root(), func(node *project.Node) bool {
		if class := node.Class(); class == "MultiplayerSynchronizer" || class == "MultiplayerSpawner" {
			return true
		}
		table := g.Ops.Table(g.ClassAt(node))
		return slices.ContainsFunc(table.Names, func(name string) bool {
			return !table.ByName[name].Stub() && slices.ContainsFunc(g.Ops.SendsOf(table.Class, name), func(send *netops.Send) bool { return send.On.Self })
		})
	})
}

// PeersOf returns the peers that can have a node at a place.
func (g *Game) PeersOf(place tree.Place) role.Set {
	peers := place.Limit
	for _, call := range place.PutBy {
		peers &= g.PeersAt(call.Func, call.Syntax).Roles()
	}
	return peers
}

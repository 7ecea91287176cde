package who

import (
	"slices"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
)

// residents returns the peers that have the nodes of a function's class. It rules nobody out, since a scene can be loaded in ways that are not seen.
func (s solver) residents(fn *resolve.Func) crowd {
	class := fn.Class
	known, loaded := s.model.Runs.Residents(class), role.Set(0)
	if known == 0 && s.meetsItsCopies(class) {
		return crowd{each: role.Anyone}
	}
	for _, node := range class.Self().Nodes {
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			if appearance.Scene == nil {
				return crowd{each: role.Anyone} // An autoload.
			}
			loaded |= s.get(appearance.Scene).each
		}
	}
	if len(class.Self().Nodes) > 0 {
		known &= loaded
	}
	return crowd{each: known, maybe: role.Anyone}
}

// loaders returns the peers that are seen to put a scene in their tree. Rules may take any world for everyone's, but an answer needs more.
func (s solver) loaders(scene *project.Scene) crowd {
	game := s.model
	// Players could not meet in a scene that only some of them have, unless each side has scenes of its own.
	if game.Ops.SpawnedBy(scene) != nil || len(game.Pairing.Links) == 0 && len(game.Tree.Networks()) == 1 && game.Pairing.Networked(scene) != nil {
		return crowd{each: role.Anyone}
	}
	having, sites := game.Tree.StartsWith(scene), slices.Clone(game.Ops.SceneChanges(scene))
	for _, add := range game.Ops.AddsOf(scene) {
		sites = append(sites, add.Call)
	}
	for _, site := range sites {
		having |= s.leave(site.Func.Class, s.at(site.Func, site.Syntax)).known()
	}
	return crowd{each: having}
}

// meetsItsCopies reports whether RPCs are sent to the nodes of a class in a game that is its own server, which only works if all have them.
func (g *Game) meetsItsCopies(class *resolve.Class) bool {
	table := g.model.Ops.Table(class)
	return len(g.model.Pairing.Links) == 0 && slices.ContainsFunc(table.Names, func(name string) bool {
		return !table.ByName[name].Stub() && slices.ContainsFunc(g.model.Ops.SendsOf(class, name), func(send *netops.Send) bool { return send.On.Class != nil })
	})
}

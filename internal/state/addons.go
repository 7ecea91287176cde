package state

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
)

// addAddonEntries adds what an addon's synchronizers send. None of it is among the kept pieces, since any peer may predict it.
func (g *Game) addAddonEntries(all *entries) {
	for _, sync := range g.Ops.AddonSynchronizers() {
		for _, setup := range sync.Setups() {
			if setup.Node != nil {
				for _, layer := range setup.Node.Layers {
					all.understood[layer] = true
				}
			}
			for _, list := range setup.Lists {
				if list.Role&api.Sends != 0 {
					g.addAddonList(all, setup, list)
				}
			}
		}
	}
}

func (g *Game) addAddonList(all *entries, setup *netops.Setup, list *netops.List) {
	sync := setup.Synchronizer
	for _, entry := range list.Properties {
		property := propertyIn(entry.Path)
		for _, name := range append([]string{property}, g.Ops.Rollback.Wholes[property]...) {
			if entry.Node == nil || entry.Gap != nil {
				all.untraced[stateName(name)] = entry.At
			} else if piece := g.pieceAt(entry.Node, name); piece != nil && all.byKey[piece.key()].Carrier != Synchronizer {
				found := carriage(Synchronizer, entry.At, "a "+sync.Kind.Class+" has it in `"+list.Name+"`")
				found.Entry = entry
				all.byKey[piece.key()] = found
			}
		}
	}
	if list.Complete {
		return
	}
	nodes := []*project.Node{setup.Node}
	if setup.Node == nil {
		nodes = sync.Made.Func.Class.Self().Nodes
	}
	for _, scene := range netops.ScenesWith(nodes) {
		all.open[scene] = sync.At()
	}
}

package netmap

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
)

// addAddonSetups puts the addon's synchronizers that send anything into their units.
func (c collector) addAddonSetups() {
	for _, sync := range c.game.Ops.AddonSynchronizers() {
		if sync.Kind.List(api.Sends) == nil {
			continue
		}
		for _, setup := range sync.Setups() {
			u := c.unitOf(setup.Node)
			if sync.Made != nil {
				u = c.scriptUnit(sync.Made.Func.Class)
			}
			if u != nil {
				u.setups = append(u.setups, setup)
			}
		}
	}
}

func (b *builder) addAddonSynchronizers(g *model.Game, u *unit) {
	for _, setup := range u.setups {
		sync := setup.Synchronizer
		entry := AddonSynchronizer{
			Named: Named{sync.Kind.Class, b.place(sync.At())}, Addon: g.Ops.Rollback.Addon.Name, Class: sync.Kind.Class,
			TickRate: g.Ops.Rollback.TickRate(g.Settings).PerSecond, Properties: []TickProperty{},
		}
		if setup.Node != nil {
			entry.Name = u.pathOf(setup.Node)
		}
		for _, list := range setup.Lists {
			entry.Partial = entry.Partial || !list.Complete
			for _, property := range list.Properties {
				entry.Properties = append(entry.Properties, b.tickProperty(g, list, property))
			}
		}
		u.leftOut = append(u.leftOut, "what "+entry.Name+" sends on each tick")
		u.AddonSynchronizers = append(u.AddonSynchronizers, entry)
	}
	slices.SortStableFunc(u.AddonSynchronizers, func(a, b AddonSynchronizer) int { return compareNamed(a.Named, b.Named) })
}

func (b *builder) tickProperty(g *model.Game, list *netops.List, property *netops.Replicated) TickProperty {
	described := TickProperty{Named: Named{property.Path, b.place(property.At)}, Type: typeOf(property), Role: "state", Authority: Authority{Owner: Unknown}}
	if list.Role&api.SendsInput != 0 {
		described.Role = "input"
	}
	if property.Node != nil {
		described.Authority = b.authority(g, property.Node)
	}
	return described
}

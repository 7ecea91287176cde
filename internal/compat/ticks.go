package compat

import (
	"fmt"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
)

func addonSynchronizers(game *model.Game) []*site {
	var sites []*site
	spawned := spawnedNames(game)
	for _, sync := range game.Ops.AddonSynchronizers() {
		if sync.Kind.List(api.Sends) == nil {
			continue
		}
		for _, setup := range sync.Setups() {
			base, places := siteOf(&sync.Object), game.Tree.PlacesOfObject(&sync.Object)
			if setup.Node != nil {
				base.node, places = setup.Node, game.Tree.Places(setup.Node)
			}
			base.setup, base.known = setup, !cutShort(setup.Node)
			for _, list := range setup.Lists {
				base.names, base.known = append(base.names, pathsOf(list.Properties)...), base.known && list.Complete
			}
			sites = append(sites, base.placed(game, places, spawned)...)
		}
	}
	return sites
}

func (c *comparison) compareTickLists(old, now *site) {
	packing := c.now.Ops.Rollback.Packing()
	if packing != c.old.Ops.Rollback.Packing() {
		packing = api.UnknownPacking
	}
	for _, list := range now.setup.Lists {
		past := old.setup.List(list.Role & api.Sends)
		if past == nil {
			continue
		}
		order := ordering{old: old, now: now, name: "`" + list.Name + "`", longer: finding.Warning, harm: onlyOneSends}
		var found change
		switch packing {
		case api.ByList:
			if list.Role&api.SendsInput != 0 {
				order.longer, order.harm = finding.Error, "each build takes the other's input for that of other properties and ticks"
			}
			found = order.compare(past.Properties, list.Properties)
		case api.ByNode:
			found = order.compareByNode(past.Properties, list.Properties)
		default:
			found = order.compareByName(past.Properties, list.Properties)
			if packing == api.UnknownPacking && found.Severity == 0 && !slices.Equal(pathsOf(past.Properties), pathsOf(list.Properties)) {
				c.doubt(now)
			}
		}
		if found.Severity != 0 {
			c.changes = append(c.changes, found)
		}
	}
}

// compareByNode returns the worst change among the properties of any one node.
func (o ordering) compareByNode(olds, nows []*netops.Replicated) (worst change) {
	for _, entry := range slices.Concat(nows, olds) {
		beside := func(other *netops.Replicated) bool { return nodePart(other) == nodePart(entry) }
		if found := o.compare(lists.Filter(olds, beside), lists.Filter(nows, beside)); found.Severity > worst.Severity {
			worst = found
		}
	}
	return worst
}

func nodePart(entry *netops.Replicated) string {
	path := pathsOf([]*netops.Replicated{entry})[0]
	return path[:max(0, len(path)-len(entry.Name))]
}

// compareByName is for values that travel with their paths, in any order.
func (o ordering) compareByName(olds, nows []*netops.Replicated) change {
	before, after := pathsOf(olds), pathsOf(nows)
	gained := slices.IndexFunc(after, func(path string) bool { return !slices.Contains(before, path) })
	lost := slices.IndexFunc(before, func(path string) bool { return !slices.Contains(after, path) })
	if gained < 0 && lost < 0 {
		return change{}
	}
	return o.report(finding.Warning, propertyAt(o.old, olds, lost), propertyAt(o.now, nows, gained), fmt.Sprint(before, after), edits(before, after)+": "+onlyOneSends)
}

func (c *comparison) compareTickRates() {
	if c.old.Ops.Rollback == nil || c.now.Ops.Rollback == nil || c.old.Settings.File == nil || c.now.Settings.File == nil {
		return
	}
	old, now := c.old.Ops.Rollback.TickRate(c.old.Settings), c.now.Ops.Rollback.TickRate(c.now.Settings)
	if old.PerSecond != now.PerSecond && (!old.Yields || !now.Yields) {
		c.changes = append(c.changes, change{what: fmt.Sprint(old.PerSecond, now.PerSecond), was: old.At, Finding: finding.Finding{
			Rule: tickRate, Severity: finding.Error, At: now.At,
			Message: fmt.Sprintf("%s runs %d ticks a second, not %d, so old and new builds disagree on which tick it is", c.now.Ops.Rollback.Addon.Name, now.PerSecond, old.PerSecond),
			Help:    "keep the released rate, or turn old builds away when they connect",
		}})
	}
}

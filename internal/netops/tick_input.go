package netops

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// MayBeTickInput reports whether an addon may send a variable as input. In each tick it then holds its owner's value, on every peer.
func (g *Game) MayBeTickInput(variable *resolve.Var) bool {
	if variable == nil || !variable.Member {
		return false
	}
	listed := func(entry *Replicated) bool {
		return entry.Var == variable || entry.Var == nil && entry.Name == variable.Name
	}
	has := func(node *project.Node) bool { return g.ClassAt(node).Var(variable.Name) == variable }
	for _, sync := range g.AddonSynchronizers() {
		for _, setup := range sync.Setups() {
			list := setup.List(api.SendsInput)
			if list != nil && (slices.ContainsFunc(list.Properties, listed) || !list.Complete && (setup.Root == nil || FindBelow(setup.Root, has))) {
				return true
			}
		}
	}
	return false
}

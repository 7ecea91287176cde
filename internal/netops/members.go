package netops

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/resolve"
)

// Lacks reports whether an object certainly has no member of that name, whichever subclass it is of.
func (g *Game) Lacks(on *resolve.Value, name string) bool {
	if !on.IsObject() || on.Class == nil && (on.Partial || !on.Exact) {
		return false
	}
	natives, classes := []string{on.Name}, on.Classes
	if on.Partial {
		classes = []*resolve.Class{on.Class}
	}
	for _, node := range on.Nodes {
		natives = append(natives, node.Class())
	}
	for _, class := range classes {
		family := []*resolve.Class{class}
		if !on.Exact {
			family = class.Family()
		}
		if slices.ContainsFunc(family, func(c *resolve.Class) bool { return !c.Complete() || c.Has(name) || c.Method("_get") != nil }) {
			return false
		}
		natives = append(natives, class.Native)
	}
	rescripted := slices.ContainsFunc(g.Writes("script"), func(write *resolve.Write) bool {
		target := write.On()
		eitherUnknown := len(target.Origins)+len(target.Nodes)+len(classes) == 0
		return eitherUnknown || target.SharesOrigin(on) || slices.ContainsFunc(on.Nodes, target.Holds)
	})
	return !rescripted && !slices.ContainsFunc(natives, func(native string) bool { return engine.Has(native, name) })
}

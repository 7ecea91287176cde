package netops

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
)

// UnderForeignScript reports whether a node, or one above it, has a missing script or is of a native extension's class.
// Such code may do anything to the nodes of its own branch.
func UnderForeignScript(node *project.Node) bool {
	appearances, _ := node.Appearances()
	return slices.ContainsFunc(appearances, func(node *project.Node) bool {
		for ; node != nil; node = node.Parent {
			_, readable := node.Script()
			scripted := slices.ContainsFunc(node.Layers, (*project.Decl).SetsScript) || len(node.Layers) == 0 && node.Parent != nil
			if !readable && scripted || node.Class() != "" && !engine.IsClass(node.Class()) {
				return true
			}
		}
		return false
	})
}

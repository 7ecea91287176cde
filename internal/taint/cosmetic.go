package taint

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Cosmetic reports whether a node is only there to be seen or heard: by its class, or by all that its scene is made of.
// A mesh that is the root of a scene with a synchronizer is a piece of the game.
func Cosmetic(node *resolve.Value) bool {
	if api.IsPresentation(node.Type) {
		return !node.Is("MeshInstance3D") || !slices.ContainsFunc(node.Nodes, isSynchronizedRoot)
	}
	plain := func(candidate *project.Node) bool { return !onlyPresents(candidate) }
	return len(node.Nodes) > 0 && !node.Self && !node.Partial && !slices.ContainsFunc(node.Nodes, plain)
}

func isSynchronizedRoot(node *project.Node) bool {
	return node.Parent == nil && netops.FindBelow(node, func(part *project.Node) bool { return part.Class() == "MultiplayerSynchronizer" })
}

// onlyPresents reports whether a branch has no body, area or network node. A script may be in it only beside particles or a sound.
func onlyPresents(root *project.Node) bool {
	has := func(matches func(resolve.Type) bool) bool {
		return netops.FindBelow(root, func(node *project.Node) bool { return matches(resolve.Type{Name: node.Class()}) })
	}
	acts := func(class resolve.Type) bool { return !api.IsPresentation(class) && !api.IsGrouping(class.Name) }
	if has(acts) || !has(api.IsPresentation) {
		return false
	}
	scripted := func(node *project.Node) bool { script, readable := node.Script(); return script != nil || !readable }
	return has(api.IsEffect) || !netops.FindBelow(root, scripted)
}

package netmodel

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// sceneNodes returns the nodes of a scene's tree, in order, up to a bound.
func sceneNodes(root *project.Node) []*project.Node {
	const most = 2000
	var nodes []*project.Node
	var visit func(*project.Node)
	visit = func(node *project.Node) {
		if len(nodes) < most {
			nodes = append(nodes, node)
			for _, child := range node.Children() {
				visit(child)
			}
		}
	}
	visit(root)
	return nodes
}

// runsIn reports whether a scene has a node with a class's code.
func runsIn(class *resolve.Class, scene *project.Scene) bool {
	return slices.Contains(scenesWith(class.Self().Nodes), scene)
}

// scenesWith returns the scenes in whose trees the nodes appear.
func scenesWith(nodes []*project.Node) []*project.Scene {
	var scenes []*project.Scene
	for _, node := range nodes {
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			if appearance.Scene != nil {
				scenes = appendNew(scenes, appearance.Scene)
			}
		}
	}
	return scenes
}

// findBelow reports whether a node or a descendant matches. The node may be nil.
func findBelow(node *project.Node, matches func(*project.Node) bool) bool {
	// Nested scenes can make a tree exponential.
	const most = 4096
	queue := []*project.Node{node}
	for i := 0; node != nil && i < min(len(queue), most); i++ {
		if matches(queue[i]) {
			return true
		}
		queue = append(queue, queue[i].Children()...)
	}
	return false
}

package authority

import (
	"gdnetlint/internal/project"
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

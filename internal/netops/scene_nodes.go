package netops

import (
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
)

// ScenesWith returns the scenes in whose trees the nodes appear.
func ScenesWith(nodes []*project.Node) []*project.Scene {
	var scenes []*project.Scene
	for _, node := range nodes {
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			if appearance.Scene != nil {
				scenes = lists.AppendNew(scenes, appearance.Scene)
			}
		}
	}
	return scenes
}

// FindBelow reports whether a node or a descendant matches. The node may be nil.
func FindBelow(node *project.Node, matches func(*project.Node) bool) bool {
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

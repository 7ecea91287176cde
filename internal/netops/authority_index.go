package netops

import (
	"slices"
	"sync"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// authorityIndex indexes the handovers by their targets, so that a node is not tried against each of them.
type authorityIndex struct {
	// byLayer is keyed by every declaration of a target, and byOutermost by the first; see [project.Node.Overlaps].
	byLayer, byOutermost map[*project.Decl][]*SetAuthority
	// byNode holds the targets that no scene declares.
	byNode map[*project.Node][]*SetAuthority
	// byClass holds the targets whose nodes are not all known.
	byClass  map[*resolve.Class][]*SetAuthority
	indexed  sync.Once
	covering lazy.Map[*project.Node, map[*SetAuthority]bool]
}

// Affects reports whether the handover is known to reach a node, in any of its appearances.
func (h *SetAuthority) Affects(node *project.Node) bool {
	return h.game.coverage.covering.Get(node, func() map[*SetAuthority]bool { return h.game.findCovering(node) })[h]
}

func (g *Game) findCovering(node *project.Node) map[*SetAuthority]bool {
	g.coverage.indexed.Do(func() { g.coverage.index(g.AuthorityCalls()) })
	covering := map[*SetAuthority]bool{}
	appearances, _ := node.Appearances()
	for _, appearance := range appearances {
		for above := appearance; above != nil; above = above.Parent {
			for _, handover := range g.coverage.aimedAt(above, g.ClassAt(above)) {
				if handover.Recursive || above == appearance {
					covering[handover] = true
				}
			}
		}
	}
	return covering
}

func (c *authorityIndex) index(handovers []*SetAuthority) {
	c.byLayer, c.byOutermost = map[*project.Decl][]*SetAuthority{}, map[*project.Decl][]*SetAuthority{}
	c.byNode, c.byClass = map[*project.Node][]*SetAuthority{}, map[*resolve.Class][]*SetAuthority{}
	for _, handover := range handovers {
		target := handover.Target
		if target.Partial && target.Class != nil {
			c.byClass[target.Class] = append(c.byClass[target.Class], handover)
		}
		for _, node := range target.Nodes {
			if len(node.Layers) == 0 {
				c.byNode[node] = append(c.byNode[node], handover)
				continue
			}
			c.byOutermost[node.Layers[0]] = append(c.byOutermost[node.Layers[0]], handover)
			for _, layer := range node.Layers {
				c.byLayer[layer] = append(c.byLayer[layer], handover)
			}
		}
	}
}

// aimedAt returns the handovers that are called on a node, some more than once.
func (c *authorityIndex) aimedAt(node *project.Node, class *resolve.Class) []*SetAuthority {
	aimed := c.byNode[node]
	if len(node.Layers) > 0 {
		aimed = c.byLayer[node.Layers[0]]
	}
	aimed = slices.Clip(aimed)
	for _, layer := range node.Layers {
		aimed = append(aimed, c.byOutermost[layer]...)
	}
	for base := range class.Lineage() {
		aimed = append(aimed, c.byClass[base]...)
	}
	return aimed
}

package spawning

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
)

// onArrival returns the paths by which one of the peers gets from _ready or _enter_tree to a place without waiting.
func (p *pass) onArrival(peers role.Set, avoid flow.Trait) *flow.Paths {
	return p.CallGraph.Paths(flow.Search{
		From: api.Arrival, Avoid: avoid | flow.Unsure | flow.Awaited | flow.Remote,
		Through: func(fn *resolve.Func, site parser.Node) bool {
			return p.Runs.PeersAt(fn, site)&peers != 0 && p.routine(fn, site)
		},
	})
}

// routine reports whether the tests on the way to a place ask only for the role, or whether a node is there already.
func (p *pass) routine(fn *resolve.Func, site parser.Node) bool {
	return p.Runs.GuardAt(fn, site) != runs.Opaque || !slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		call := flow.CallIn(fn, test.Cond)
		return call == nil || !slices.Contains([]string{"has_node", "has_multiplayer_peer", "is_server"}, call.Name) || call.Name == "has_multiplayer_peer" && !test.Holds
	})
}

// carried is a property of a scene's root that one of its synchronizers replicates.
type carried struct {
	*netops.Replicated
	Name string
	Sync *project.Node
}

// carriedBy returns the properties of a scene's root that its synchronizers replicate.
func (p *pass) carriedBy(scene *project.Scene) []carried {
	var found []carried
	for _, sync := range p.Ops.Synchronizers() {
		for _, node := range sync.Appearances() {
			if node.Scene != scene {
				continue
			}
			root := node.Parent
			if setting, ok := node.Property("root_path"); ok {
				root = node.Find(setting.Value.Arg())
			}
			for _, property := range p.Ops.ConfigOf(node) {
				if path, name, _ := strings.Cut(property.Path, ":"); root != nil && root.Find(path) == scene.Root() {
					found = append(found, carried{property, name, node})
				}
			}
		}
	}
	return found
}

package spawning

import (
	"slices"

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
		guard := p.API.Call(call).Guard
		return guard != api.IsServer && (guard != api.HasPeer || !test.Holds) && (call == nil || call.Name != "has_node")
	})
}

// sharedLoads returns the changes of scene by which all peers at once load a spawner's scene, each with that scene.
func (p *pass) sharedLoads(spawner *netops.Spawner) []sharedLoad {
	var loads []sharedLoad
	for _, node := range spawner.Appearances() {
		if node.Scene == nil {
			continue
		}
		for _, change := range p.Ops.SceneChanges(node.Scene) {
			if p.changesTogether(change, node.Scene) {
				loads = append(loads, sharedLoad{change, node.Scene})
			}
		}
	}
	return loads
}

type sharedLoad struct {
	change *resolve.Call
	scene  *project.Scene
}

// changesTogether reports whether a broadcast makes clients change scene just as the server does.
func (p *pass) changesTogether(change *resolve.Call, scene *project.Scene) bool {
	peers := p.Runs.PeersAt(change.Func, change.Syntax)
	return peers&role.Client != 0 && slices.ContainsFunc(p.Ops.RPCs(), func(rpc *netops.RPC) bool {
		return slices.Contains(p.Flow.RunFrom(rpc.Func), change.Func) && slices.ContainsFunc(p.Ops.SendsOf(rpc.Func.Class, rpc.Name), func(send *netops.Send) bool {
			itself := rpc.CallLocal && peers&role.Server != 0 || slices.ContainsFunc(p.Ops.SceneChanges(scene), func(own *resolve.Call) bool {
				return slices.Contains(p.Flow.RunFrom(send.Func), own.Func) && len(send.Func.Awaits) == 0
			})
			return !send.Targeted && itself
		})
	})
}

package authority

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
)

// toPeer reports whether a handover can give a node to a client.
func (p *pass) toPeer(h *netops.SetAuthority) bool {
	if h.ToServer || p.Ops.IsOwnID(h.ID()) && p.Runs.PeersAt(h.Func, h.Syntax)&role.Client == 0 {
		return false
	}
	if v := h.Member(); v != nil && v.Syntax.Value != nil && v.Func.Eval(v.Syntax.Value).Const == int64(1) {
		writes, _ := v.Writes()
		return len(writes) > 0
	}
	return true
}

// rivals returns the other handovers that can give a node to a client.
func (p *pass) rivals(h *netops.SetAuthority, node *project.Node) []*netops.SetAuthority {
	return lists.Filter(p.Ops.AuthorityCalls(), func(other *netops.SetAuthority) bool {
		return other != h && !other.ToServer && (other.Untraced() || other.Affects(node))
	})
}

// dependent returns a node that a handover reaches and whose traffic depends on peers agreeing about its authority.
func (p *pass) dependent(h *netops.SetAuthority) (*project.Node, *flow.Evidence) {
	for _, sync := range p.Ops.Synchronizers() {
		if sync.Node != nil && h.Affects(sync.Node) {
			return sync.Node, &flow.Evidence{At: sync.At(), Says: "each peer accepts this synchronizer's data only from the authority that it knows"}
		}
	}
	for _, target := range h.Target.Nodes {
		nodes := []*project.Node{target}
		if h.Recursive {
			nodes = sceneNodes(target)
		}
		for _, node := range nodes {
			table := p.Ops.Table(p.ClassAt(node))
			for _, name := range table.Names {
				if rpc := table.ByName[name]; rpc.Certain && !rpc.AnyPeer && len(p.Ops.SendsOf(table.Class, name)) > 0 {
					return node, &flow.Evidence{At: rpc.Func.At(), Says: "each peer accepts `" + name + "` only from the authority that it knows"}
				}
			}
		}
	}
	return nil, nil
}

func (p *pass) spawned(node *project.Node) bool {
	return slices.ContainsFunc(netops.ScenesWith([]*project.Node{node}), func(scene *project.Scene) bool { return p.Ops.SpawnedBy(scene) != nil })
}

// shared reports whether clients are known to have a node that they did not make for themselves alone.
func (p *pass) shared(node *project.Node) bool {
	return p.Tree.IsPermanent(node) || p.spawned(node) || slices.ContainsFunc(netops.ScenesWith([]*project.Node{node}), func(scene *project.Scene) bool {
		return p.Tree.IsPermanent(scene.Root()) || p.Runs.PerPlayer(scene) != nil && slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool {
			return p.Runs.SurelyAt(add.Func, add.Syntax, role.Client)
		})
	})
}

func (p *pass) isSpawnFunction(fn *resolve.Func) bool {
	return p.Ops.InSpawnFunction(fn) && slices.ContainsFunc(p.CallGraph.Into(fn), func(entry *flow.Edge) bool { return entry.Kind == flow.Assigned })
}

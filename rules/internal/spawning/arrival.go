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
	unusual := p.Flow.Guarded(p.isUnusual)
	return p.CallGraph.Paths(flow.Search{
		From: api.Arrival, Avoid: avoid | flow.Unsure | flow.Awaited | flow.Remote,
		Through: func(fn *resolve.Func, site parser.Node) bool {
			if p.Runs.PeersAt(fn, site)&peers == 0 {
				return false
			}
			return p.Runs.GuardAt(fn, site) != runs.Opaque || !p.Runs.OnlyOffline(fn, site) && !unusual(fn, site)
		},
	})
}

// isUnusual reports whether a test asks for more than the role, or whether something is there already.
func (p *pass) isUnusual(fn *resolve.Func, test *flow.Test) bool {
	x, op, y := comparisonIn(fn, test)
	call := flow.CallIn(fn, test.Cond)
	presence := op == "==" && y.Value().IsNull() && startsUnset(x) || call != nil && call.Name == "has_node"
	return !presence && !p.Runs.TestsRole(fn, test) && p.API.Call(call).Guard != api.IsServer
}

// startsUnset reports whether an expression is a member of the node that is null until code of the node's own sets it.
func startsUnset(expr resolve.Expr) bool {
	member := expr.Func.Variable(expr.Syntax)
	if member == nil || !member.Member || member.Exported() || !flow.OwnerOfName(expr).Self {
		return false
	}
	writes, _ := member.Writes()
	unset := member.Syntax.Value == nil || member.Func.Eval(member.Syntax.Value).IsNull()
	return unset && !slices.ContainsFunc(writes, func(write *resolve.Write) bool { return !write.On().Self })
}

// sharedLoad is a change of scene by which all peers load a spawner at once.
type sharedLoad struct {
	change  *resolve.Call
	scene   *project.Scene
	spawner *netops.Spawner
}

func (p *pass) sharedLoads(spawn *netops.Spawn) []sharedLoad {
	var loads []sharedLoad
	for _, spawner := range spawn.Spawners() {
		if spawner.Node == nil {
			continue
		}
		for _, scene := range netops.ScenesWith([]*project.Node{spawner.Node}) {
			for _, change := range p.Ops.SceneChanges(scene) {
				if p.changesTogether(change, scene) {
					loads = append(loads, sharedLoad{change, scene, spawner})
				}
			}
		}
	}
	return loads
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

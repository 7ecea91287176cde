package connection

import (
	"path"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/state"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// broadcastNode is a scene that clients only ever add at the word of a broadcast.
type broadcastNode struct {
	scene *project.Scene
	add   *netops.Add
	rpc   *resolve.Func
}

// reportBroadcastNodes is the part of late-joiner-state about nodes.
func (p *pass) reportBroadcastNodes(greeters map[*resolve.Func]bool) {
	made := p.broadcastNodes(greeters)
	// A game that broadcasts a whole level moves everyone from a lobby to a match.
	if slices.ContainsFunc(made, func(node broadcastNode) bool {
		return api.IsGrouping(node.scene.Root().Class()) && p.Runs.PerPlayer(node.scene) == nil && !taint.Cosmetic(p.NodeValue(node.scene.Root()))
	}) {
		return
	}
	for _, node := range made {
		if send := p.Ops.SendsOf(node.rpc.Class, node.rpc.Name)[0]; p.stays(node) && !p.fillsIn(node.add.Func) {
			p.Report(send.At(),
				"clients get `%s` only by a broadcast of `%s`, so a peer that joins later lacks those made before", path.Base(node.scene.Res), node.rpc.Name).
				Related(node.rpc.At(), "only the peers that are there now run this").Related(node.add.At(), "it is added here").
				Because(p.wayToBroadcast(send)...).
				Help("let a MultiplayerSpawner make it, or send each newcomer the existing ones on `peer_connected`")
		}
	}
}

func (p *pass) broadcastNodes(greeters map[*resolve.Func]bool) (made []broadcastNode) {
	if !slices.ContainsFunc(p.Ops.RPCs(), func(rpc *netops.RPC) bool { return p.onlyBroadcast(rpc.Func, greeters) }) {
		return nil
	}
	onClients := func(fn *resolve.Func, site parser.Node) bool { return p.Runs.PeersAt(fn, site)&role.Client != 0 }
	// What an RPC adds in a loop is a snapshot, and not one event.
	byRPC := p.CallGraph.Paths(flow.Search{From: api.RPC, Avoid: flow.Remote | flow.Unsure, Through: func(fn *resolve.Func, site parser.Node) bool {
		return !p.inLoop(fn, site) && onClients(fn, site)
	}})
	otherwise := p.CallGraph.Paths(flow.Search{From: api.AnyTrigger, Avoid: flow.Remote, Through: onClients, Starts: func(edge *flow.Edge) bool {
		return edge.Trigger != api.RPC || !p.onlyBroadcast(edge.To.Func, greeters)
	}})
	for _, scene := range p.Scenes {
		adds := p.Ops.AddsOf(scene)
		index := slices.IndexFunc(adds, func(add *netops.Add) bool { return add.Scenes[0] == scene && byRPC.Reach(add.Func, add.Syntax) })
		if index >= 0 && p.Ops.SpawnedBy(scene) == nil && !slices.ContainsFunc(adds, func(add *netops.Add) bool { return otherwise.Reach(add.Func, add.Syntax) }) {
			made = append(made, broadcastNode{scene, adds[index], byRPC.To(adds[index].Func, adds[index].Syntax).Start()})
		}
	}
	return made
}

// onlyBroadcast reports whether an RPC always goes to all who are there, and is not sent again for each thing when a peer joins.
func (p *pass) onlyBroadcast(rpc *resolve.Func, greeters map[*resolve.Func]bool) bool {
	forEach := func(edge *flow.Edge) bool {
		return (greeters[edge.From] || p.Ops.RPCOf(edge.From) != nil) && p.inLoop(edge.From, edge.Site)
	}
	sends := p.Ops.SendsOf(rpc.Class, rpc.Name)
	return len(sends) > 0 && !slices.ContainsFunc(sends, func(send *netops.Send) bool {
		return send.Targeted || p.Runs.TriggersOf(send.Func)&(api.Join|api.Connected) != 0 &&
			(p.inLoop(send.Func, send.Syntax) || slices.ContainsFunc(p.CallGraph.CallSites(send.Func), forEach))
	})
}

// fillsIn reports whether clients call a function in a loop, as a newcomer does for the peers that are there already.
func (p *pass) fillsIn(fn *resolve.Func) bool {
	return slices.ContainsFunc(p.CallGraph.CallSites(fn), func(edge *flow.Edge) bool {
		return p.inLoop(edge.From, edge.Site) && p.Runs.PeersAt(edge.From, edge.Site)&role.Client != 0
	})
}

func (p *pass) inLoop(fn *resolve.Func, site parser.Node) bool {
	step := p.Flow.Graph(fn).At(site)
	return step != nil && step.Loop != nil
}

// stays reports whether an added scene is part of the world, and is not ended by its own scripts or by the code that adds it.
func (p *pass) stays(node broadcastNode) bool {
	root := node.scene.Root()
	if p.Runs.PerPlayer(node.scene) != nil && p.Runs.TriggersOf(node.rpc)&api.Join != 0 {
		return true
	}
	freedByScene := slices.ContainsFunc(p.SceneCalls("queue_free"), func(call *resolve.SceneCall) bool { return call.At.File == node.scene.File })
	return !taint.Cosmetic(p.NodeValue(root)) && len(node.add.Func.Awaits)+len(node.add.Func.Lambdas) == 0 && !freedByScene && !netops.FindBelow(root, p.isPassing)
}

// isPassing reports whether a node may go by itself: time passing frees it, or it flies on its own as a bullet does.
func (p *pass) isPassing(node *project.Node) bool {
	if _, readable := node.Script(); !readable {
		return true
	}
	const byTime = api.Tick | api.Timer | api.Delay | api.Finished | api.Animation | api.Ready
	for class := range p.ClassAt(node).Lineage() {
		for _, fn := range class.Methods {
			frees := p.mayFree(fn)
			flies := p.Flow.TriggerOf(fn)&api.Tick != 0 && slices.ContainsFunc(p.State.LooksChangedIn(fn, func(state.Place) bool { return true }),
				func(change *state.Change) bool {
					return change.Look == api.Position && change.On().Self && !change.Replaces
				})
			if flies || frees && p.Runs.TriggersOf(fn)&byTime != 0 {
				return true
			}
		}
	}
	return false
}

// mayFree reports whether a function frees a node, or hands `queue_free` to a timer or a tween.
func (p *pass) mayFree(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Lambdas, p.mayFree) || slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		return p.API.Does(call, api.FreesNode) || slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return flow.LastName(arg) == "queue_free" })
	})
}

// wayToBroadcast prefers the way from a peer's joining, since that handler is where the newcomer would be told of the others.
func (p *pass) wayToBroadcast(send *netops.Send) []*flow.Evidence {
	path := p.CallGraph.Paths(flow.Search{From: api.Join, Avoid: flow.Remote | flow.Unsure}).To(send.Func, send.Syntax)
	if handler := path.Start(); handler != nil {
		return []*flow.Evidence{{At: handler.At(), Says: "this announces a newcomer to the others, and not them to it"}}
	}
	return p.Runs.Trail(send.Func, send.Syntax, role.Anyone)
}

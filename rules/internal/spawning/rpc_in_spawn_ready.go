package spawning

import (
	"cmp"
	"iter"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func rpcInSpawnReady() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-in-spawn-ready", Topic: rule.TopicSpawners, Severity: finding.Error,
		Summary: "The server sends an RPC from a spawned node's `_ready`",
		Harm: "A spawner sends a node only after the node's `_ready` has run. An RPC from `_ready` or `_enter_tree` therefore reaches clients before they " +
			"have the node, and is lost. Defer the call, or replicate the value as a spawn property, which late joiners get too.",
		Quiet: "The call is deferred or follows an `await`; a client sends it to the server; only the node's owning player sends it, " +
			"and the host's own is spawned before anyone has joined.",
		GodotPrints: []string{
			"Failed to get path from RPC: PATH.",
			"Invalid packet received. Requested node was not found.",
		},
		Fix: "Sends the RPC with `call_deferred`, in a form that the project's Godot has. Unsafe: a `call_local` RPC then runs later on the server too.",
		Example: rule.Example{
			Shared: netAutoloaded + hostsOrJoins + spawnerScene + scriptedUnitScene + addsUnits,
			Bad: `-- unit.gd --
extends Node2D

func _ready() -> void:
	if multiplayer.is_server():
		paint.rpc(Color.RED)

@rpc
func paint(color: Color) -> void:
	modulate = color
`,
			Good: `-- unit.gd --
extends Node2D

func _ready() -> void:
	if multiplayer.is_server():
		call_deferred("rpc", "paint", Color.RED)

@rpc
func paint(color: Color) -> void:
	modulate = color
`,
		},
	}, checkRPCInSpawnReady, model.Ops, model.Tree, model.Runs)
}

func checkRPCInSpawnReady(p *pass) {
	if len(p.Ops.Spawns()) == 0 {
		return
	}
	byServer, byServerForClient := p.arrivalsOf(role.Server), p.arrivalsOf(role.Server&role.Others)
	for _, send := range p.Ops.Sends() {
		if !p.sendsToOwnSceneOnClients(send) || !byServer.anyNode.Reach(send.Func, send.Syntax) {
			continue
		}
		for node, spawn := range p.spawnsOf(send.On.Nodes) {
			start := byServerForClient.startOf(send, spawn)
			// What only a player's owner sends, the server sends for the host's own player. That one is often made before anyone can listen.
			if start == nil && (p.Tree.OwnerOf(node) == tree.ServerOwned || p.spawnsHostInCompany(spawn)) {
				start = byServer.startOf(send, spawn)
			}
			if start != nil {
				p.Report(send.At(), "the server sends %s during `%s`, before clients have this spawned node, so they lose it", send.Label(), start.Name).
					Related(spawn.At(), "the node is spawned here").
					Help("send it with %s, or replicate the value as a spawn property", rule.DeferredForm(p.Pass, send)).
					UnsafeFix("Defer the RPC", rule.DeferSend(p.Pass, send)...)
				break
			}
		}
	}
}

// sendsToOwnSceneOnClients reports whether a node sends an RPC at once, to itself or a neighbour, on other peers than the server.
func (p *pass) sendsToOwnSceneOnClients(send *netops.Send) bool {
	if send.Call == nil || send.Later || flow.IsTestOrEditorCode(send.Func) || !isNeighbour(send.Func, send.On) {
		return false
	}
	if id, _ := send.PeerID(); id == 1 {
		return false
	}
	return send.Peer == nil || !p.Ops.IsOwnID(resolve.Expr{Func: send.Func, Syntax: send.Peer})
}

// arrivals holds the paths from `_ready` or `_enter_tree` that stay on one node, and those that need not.
type arrivals struct{ oneNode, anyNode *flow.Paths }

func (p *pass) arrivalsOf(peers role.Set) arrivals {
	return arrivals{p.onArrival(peers, flow.Later|flow.OtherObject), p.onArrival(peers, flow.Later)}
}

// startOf returns the callback of a spawned node that leads to a send, or nil.
func (a arrivals) startOf(send *netops.Send, spawn *netops.Spawn) *resolve.Func {
	return cmp.Or(startInScene(a.oneNode.To(send.Func, send.Syntax), spawn), startInScene(a.anyNode.To(send.Func, send.Syntax), spawn))
}

// isNeighbour reports whether a value is a function's own node or another of its scene, as `$Health` and `get_parent()` are.
func isNeighbour(fn *resolve.Func, value *resolve.Value) bool {
	if value.Self {
		return true
	}
	if value.Partial || len(value.Origins) > 0 || len(value.Nodes) == 0 {
		return false
	}
	own := netops.ScenesWith(fn.Class.Self().Nodes)
	return !slices.ContainsFunc(value.Nodes, func(node *project.Node) bool { return !slices.Contains(own, node.Scene) })
}

// startInScene returns the callback that a path starts in, if it is a spawned node's and the path stays in that node's scene; otherwise nil.
func startInScene(path flow.Path, spawn *netops.Spawn) *resolve.Func {
	for _, edge := range path {
		if fn := edge.To.Func; fn != nil && !spawnsOneOf(spawn, netops.ScenesWith(fn.Class.Self().Nodes)) {
			return nil
		}
		switch {
		case edge.Traits()&flow.OtherObject == 0:
		case edge.Connection != nil && edge.From == nil: // The scene connects the two.
		case edge.Connection != nil:
			// A child gets ready, and emits, before its parent's `_ready` has connected to it.
			if !connectedFirst(edge, path) || !edge.Same || !isNeighbour(edge.From, edge.Connection.On) {
				return nil
			}
		case edge.To.Func == nil || edge.Call == nil || !isNeighbour(edge.From, edge.Call.On()):
			return nil
		}
	}
	return path.Start()
}

// connectedFirst reports whether the callback that a path starts in makes a connection before it takes the path.
func connectedFirst(connection *flow.Edge, path flow.Path) bool {
	return connection.From == path.Start() && slices.ContainsFunc(path, func(edge *flow.Edge) bool {
		return edge.FromCode() && edge.From == connection.From && connection.At.Start < edge.At.Start
	})
}

func spawnsOneOf(spawn *netops.Spawn, scenes []*project.Scene) bool {
	return slices.ContainsFunc(spawn.Scenes, func(scene *project.Scene) bool { return slices.Contains(scenes, scene) })
}

// spawnsOf yields each of the nodes with each spawn, by the server, of a scene that has it.
func (p *pass) spawnsOf(nodes []*project.Node) iter.Seq2[*project.Node, *netops.Spawn] {
	return func(yield func(*project.Node, *netops.Spawn) bool) {
		for _, node := range nodes {
			scenes := netops.ScenesWith([]*project.Node{node})
			for _, spawn := range p.Ops.Spawns() {
				if spawnsOneOf(spawn, scenes) && p.Tree.OwnerOfSpawner(spawn.Spawner) != tree.PeerOwned && !yield(node, spawn) {
					return
				}
			}
		}
	}
}

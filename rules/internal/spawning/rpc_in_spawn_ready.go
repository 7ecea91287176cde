package spawning

import (
	"iter"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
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
			Shared: `-- project.godot --
config_version=5

[application]

run/main_scene="res://main.tscn"

[autoload]

Net="*res://net.gd"
-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000, 3) == OK:
		multiplayer.multiplayer_peer = peer

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
spawn_path = NodePath("../Units")
-- unit.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://unit.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _unhandled_key_input(_event: InputEvent) -> void:
	if multiplayer.is_server():
		$Units.add_child(UNIT.instantiate(), true)
`,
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
	}, checkRPCInSpawnReady, model.Ops, model.Tree, model.Runs, model.Wire)
}

func checkRPCInSpawnReady(p *pass) {
	if len(p.Ops.Spawns()) == 0 {
		return
	}
	const elsewhere = flow.Later | flow.OtherObject
	byServer, byServerForClient := p.onArrival(role.Server, elsewhere), p.onArrival(role.Server&role.Others, elsewhere)
	for _, send := range p.Ops.Sends() {
		if !p.sentToClientsOnArrival(send) {
			continue
		}
		for node, spawn := range p.spawnsOf(send.On.Nodes) {
			start := byServerForClient.To(send.Func, send.Syntax).Start()
			// What only a player's owner sends, the server sends for the host's own player. That one is often made before anyone can listen.
			if start == nil && (p.Tree.OwnerOf(node) == tree.ServerOwned || p.spawnsHostInCompany(spawn)) {
				start = byServer.To(send.Func, send.Syntax).Start()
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

// sentToClientsOnArrival reports whether a node sends an RPC to itself on other peers than the server, while it enters the tree.
func (p *pass) sentToClientsOnArrival(send *netops.Send) bool {
	if send.Call == nil || send.Later || !send.On.Self || flow.IsTestOrEditorCode(send.Func) {
		return false
	}
	if id, _ := send.PeerID(); id == 1 || p.Runs.During(send.Call, api.Arrival) == nil {
		return false
	}
	return send.Peer == nil || !p.Ops.IsOwnID(resolve.Expr{Func: send.Func, Syntax: send.Peer})
}

// spawnsOf yields each of the nodes with each spawn, by the server, of a scene that has it.
func (p *pass) spawnsOf(nodes []*project.Node) iter.Seq2[*project.Node, *netops.Spawn] {
	return func(yield func(*project.Node, *netops.Spawn) bool) {
		for _, node := range nodes {
			scenes := netops.ScenesWith([]*project.Node{node})
			for _, spawn := range p.Ops.Spawns() {
				has := slices.ContainsFunc(spawn.Scenes, func(scene *project.Scene) bool { return slices.Contains(scenes, scene) })
				if has && p.Tree.OwnerOfSpawner(spawn.Spawner) != tree.PeerOwned && !yield(node, spawn) {
					return
				}
			}
		}
	}
}

// spawnsHostInCompany reports whether a spawn makes the host's own player when clients are connected already: in a scene that
// all peers load together, or along with one for each of `get_peers()` when a player or an RPC starts the match.
func (p *pass) spawnsHostInCompany(spawn *netops.Spawn) bool {
	if !p.Runs.PlayingHost() {
		return false
	}
	if len(p.sharedLoads(spawn.Spawner)) > 0 {
		return true
	}
	spawners := p.CallGraph.Above(flow.Unsure|flow.Remote, spawn.Func)
	matchStarts := p.CallGraph.Paths(flow.Search{
		From: api.UserAction | api.RPC, Avoid: flow.Unsure | flow.Remote,
		Through: func(fn *resolve.Func, _ parser.Node) bool { return !p.Ops.Starts(fn) },
	})
	return slices.ContainsFunc(p.Calls("get_peers"), func(call *resolve.Call) bool {
		return spawners.Has(call.Func) && p.goesThroughPeers(call, spawn, spawners) && matchStarts.Reach(call.Func, call.Syntax)
	})
}

// goesThroughPeers reports whether a loop over the result of `get_peers()` leads to a spawn.
func (p *pass) goesThroughPeers(peers *resolve.Call, spawn *netops.Spawn, spawners *flow.Leaders) bool {
	fn := peers.Func
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		loop, inLoop := p.Flow.Graph(fn).At(call.Syntax).Loop.(*parser.For)
		return inLoop && (call == spawn.Call || spawners.HasSite(call.Syntax)) && flow.Contains(fn, loop.In, listsPeers)
	})
}

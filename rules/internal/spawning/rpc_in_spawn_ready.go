package spawning

import (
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
	"gdnetlint/rules/internal/rule"
)

func rpcInSpawnReady() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-in-spawn-ready", Topic: rule.TopicSpawners, Severity: finding.Error,
		Summary: "The server sends an RPC from a spawned node's `_ready`",
		Harm: "A spawner sends a node only after the node's `_ready` has run. An RPC from `_ready` or `_enter_tree` therefore reaches clients before they " +
			"have the node, and is lost. Defer the call, or replicate the value as a spawn property, which late joiners get too.",
		Quiet: "The call is deferred or follows an `await`; a client sends it to the server; only the node's owning player sends it.",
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
	for _, send := range p.Ops.Sends() {
		spawn, start := p.overtakes(send)
		if spawn == nil {
			continue
		}
		p.Report(send.At(), "the server sends %s during `%s`, before clients have this spawned node, so they lose it", send.Label(), start.Name).
			Related(spawn.At(), "the node is spawned here").
			Help("send it with %s, or replicate the value as a spawn property", rule.DeferredForm(p.Pass, send)).
			UnsafeFix("Defer the RPC", rule.DeferSend(p.Pass, send)...)
	}
}

// overtakes returns the spawn that a send gets to clients ahead of, and the callback that makes the send; nil if there is none.
func (p *pass) overtakes(send *netops.Send) (*netops.Spawn, *resolve.Func) {
	if id, known := send.PeerID(); len(p.Ops.Spawns()) == 0 || send.Call == nil || send.Later || !send.On.Self || known && id == 1 || flow.IsTestOrEditorCode(send.Func) {
		return nil, nil
	}
	if p.Runs.During(send.Call, api.Arrival) == nil || send.Peer != nil && p.Ops.IsOwnID(resolve.Expr{Func: send.Func, Syntax: send.Peer}) {
		return nil, nil
	}
	for _, node := range send.On.Nodes {
		appearances, _ := node.Appearances()
		for _, spawn := range p.Ops.Spawns() {
			if !slices.ContainsFunc(appearances, func(node *project.Node) bool { return slices.Contains(spawn.Scenes, node.Scene) }) || p.Tree.OwnerOfSpawner(spawn.Spawner) == tree.PeerOwned {
				continue
			}
			// The host's own player is usually made before anyone can listen.
			senders := role.Server & role.Others
			if p.Tree.OwnerOf(node) == tree.ServerOwned {
				senders = role.Server
			}
			start := p.onArrival(senders, flow.Later|flow.OtherObject).To(send.Func, send.Syntax).Start()
			if start != nil {
				return spawn, start
			}
		}
	}
	return nil, nil
}

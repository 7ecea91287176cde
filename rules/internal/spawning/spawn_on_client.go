package spawning

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func spawnOnClient() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "spawn-on-client", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "A client spawns or frees a node of the server's spawner",
		Harm: "Only a spawner's authority replicates. On a client, `spawn()` returns null, an added node stays local and can block the server's node of the " +
			"same name, and a freed node lives on everywhere else. Let the server do it, through an RPC if a client decides. Freeing the node on every " +
			"peer is a note: it only prints errors.",
		Quiet: "A client owns the spawner; the nodes are freed because the connection has ended; the scene is also used without a spawner.",
		GodotPrints: []string{
			"Condition \"!is_inside_tree() || !get_multiplayer()->has_multiplayer_peer() || !is_multiplayer_authority()\" is true. Returning: nullptr",
			"Condition \"parent->has_node(name)\" is true. Returning: ERR_INVALID_DATA",
			"Condition \"!pinfo.recv_nodes.has(net_id)\" is true. Returning: ERR_UNAUTHORIZED",
		},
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

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Unit" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
`,
			Bad: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)

func add_unit(_id: int) -> void:
	$Units.add_child(UNIT.instantiate(), true)
`,
			Good: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	multiplayer.peer_connected.connect(add_unit)

func add_unit(_id: int) -> void:
	if multiplayer.is_server():
		$Units.add_child(UNIT.instantiate(), true)
`,
		},
	}, checkSpawnOnClient, model.Ops, model.Tree, model.Runs, model.Wire)
}

func checkSpawnOnClient(p *pass) {
	const advice = "do this only if `multiplayer.is_server()`; a client can ask the server with an RPC"
	if len(p.Ops.Spawns()) == 0 || !p.Tree.HostsAndJoins() {
		return
	}
	onClient := func(call *resolve.Call, spawner *netops.Spawner) bool {
		return p.Tree.OwnerOfSpawner(spawner) == tree.ServerOwned && p.Runs.SurelyAt(call.Func, call.Syntax, role.Client)
	}
	explain := func(found rule.Report, call *resolve.Call, spawner *netops.Spawner) {
		found.Because(p.Runs.Trail(call.Func, call.Syntax, role.Client)...).Related(spawner.At(), "the server owns this spawner").Help(advice)
	}
	for _, spawn := range p.Ops.Spawns() {
		switch {
		case !onClient(spawn.Call, spawn.Spawner):
		case spawn.Add == nil:
			explain(p.Report(spawn.At(), "a client calls `spawn()` on %s, which fails and returns null there", spawn.Spawner.Label()), spawn.Call, spawn.Spawner)
		default:
			explain(p.Report(spawn.At(), "a client adds `%s` under the server's spawner, which gives it a copy that no other peer has", spawn.Scenes[0].Res), spawn.Call, spawn.Spawner)
		}
	}
	for _, call := range p.Calls("queue_free", "free") {
		spawn := p.spawnOf(flow.Subject(call))
		if spawn == nil || !onClient(call, spawn.Spawner) || onClient(spawn.Call, spawn.Spawner) || p.Ops.EndsSession(call.Func) {
			continue
		}
		if p.Runs.PeersAt(call.Func, call.Syntax)&role.Server == 0 {
			explain(p.Report(call.At(), "a client frees a spawned node, which lives on for every other peer"), call, spawn.Spawner)
		} else {
			explain(p.Report(call.At(), "clients free this spawned node too, so the server's despawn can fail there with an error").Severity(finding.Note), call, spawn.Spawner)
		}
	}
}

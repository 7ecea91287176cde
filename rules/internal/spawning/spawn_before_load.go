package spawning

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/rules/internal/rule"
)

func spawnBeforeLoad() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "spawn-before-load", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "The server spawns into a scene that clients may still be loading",
		Harm: "When an RPC makes every peer change scene, each gets there in its own time. A spawn that reaches a client before it has the spawner is lost, " +
			"and so is every later spawn of that spawner. With `change_scene_to_file`, that happens when the RPC and the spawn arrive in the same frame, " +
			"as after a hitch on the client, so the bug comes and goes. " +
			"Let each client report from the scene's `_ready` and spawn when all have, or spawn the level itself with a spawner.",
		Quiet: "The server waits or clients report first; the scene is loaded before connecting; the level is itself spawned; visibility holds the node " +
			"back.",
		GodotPrints: []string{
			"Parameter \"spawner\" is null.",
			"ID NUMBER not found in cache of peer 1.",
		},
		AlsoPrints: []string{
			`Condition "!spawner" is true. Returning: ERR_DOES_NOT_EXIST`,
			"Failed to get cached node from peer ID with cache ID NUMBER.",
		},
		Example: rule.Example{
			Shared: `-- project.godot --
config_version=5

[application]

run/main_scene="res://lobby.tscn"

[autoload]

Net="*res://net.gd"
` + hostsOrJoins + `
func _input(_event: InputEvent) -> void:
	start()

func start() -> void:
	if multiplayer.is_server():
		enter.rpc()

@rpc("call_local")
func enter() -> void:
	get_tree().change_scene_to_file("res://main.tscn")
` + spawnerScene + unitScene + `-- lobby.tscn --
[gd_scene format=3]

[node name="Lobby" type="Node"]
`,
			Bad: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	if multiplayer.is_server():
		$Units.add_child(UNIT.instantiate(), true)
`,
			Good: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

var loaded := 0

func _ready() -> void:
	Net.report.rpc_id(1)

func count() -> void:
	loaded += 1
	if multiplayer.is_server() and loaded > multiplayer.get_peers().size():
		$Units.add_child(UNIT.instantiate(), true)
` + hostsOrJoins + `
func _input(_event: InputEvent) -> void:
	start()

func start() -> void:
	if multiplayer.is_server():
		enter.rpc()

@rpc("call_local")
func enter() -> void:
	get_tree().change_scene_to_file("res://main.tscn")

@rpc("any_peer", "call_local")
func report() -> void:
	get_tree().current_scene.count()
`,
		},
	}, checkSpawnBeforeLoad, model.Ops, model.Runs)
}

func checkSpawnBeforeLoad(p *pass) {
	reported, onArrival := map[*resolve.Func]bool{}, p.onArrival(role.Server, 0)
	for _, spawn := range p.Ops.Spawns() {
		if load, start := p.racedLoad(spawn, onArrival); start != nil && !reported[start] {
			reported[start] = true
			p.Report(spawn.At(), "the server spawns as soon as it has loaded this scene, so a client that lags can lose this and every later spawn of %s",
				load.spawner.Label()).
				Related(start.At(), "it starts here, without waiting").Related(load.change.At(), "each peer loads the scene for itself here").
				Help("let each client report from the scene's `_ready` with an RPC, and spawn when all have")
		}
	}
}

// racedLoad returns the scene change that clients may still be making when the server makes a spawn, and the callback that spawns; nil if there is none.
func (p *pass) racedLoad(spawn *netops.Spawn, onArrival *flow.Paths) (sharedLoad, *resolve.Func) {
	if slices.ContainsFunc(p.Ops.Synchronizers(), func(sync *netops.Synchronizer) bool {
		return sync.Node != nil && slices.Contains(spawn.Scenes, sync.Node.Scene) && (sync.Set("public_visibility") || len(sync.Calls("add_visibility_filter")) > 0)
	}) {
		return sharedLoad{}, nil
	}
	for _, load := range p.sharedLoads(spawn) {
		start := onArrival.To(spawn.Func, spawn.Syntax).Start()
		inScene := func(own *project.Node) bool { return own.Scene == load.scene || own.Scene == load.spawner.Node.Scene }
		if start != nil && slices.ContainsFunc(start.Class.Self().Nodes, inScene) {
			return load, start
		}
	}
	return sharedLoad{}, nil
}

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
	"gdnetlint/rules/internal/rule"
)

func oneSidedSceneChange() *rule.Rule {
	const lobby = `-- lobby.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept") and multiplayer.is_server():
`
	return rule.Define(rule.Rule{
		Name: "one-sided-scene-change", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "Only the server changes to a scene that has networked nodes",
		Harm: "A change of scene is not replicated. Clients stay where they were, and what the new scene's spawners, synchronizers and RPCs " +
			"send finds no node there. Change the scene in a `\"call_local\"` RPC or, so that late joiners get it too, " +
			"add the level under a `MultiplayerSpawner`.",
		Quiet: "A client may start in, change to or add the scene, or another whose root has the same name; a client changes to a scene " +
			"that is not known; the scene has no networked node; only a dedicated server loads it; clients are another project.",
		Example: rule.Example{
			Shared: `-- project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
Lobby="*res://lobby.gd"
-- net.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	var peer := ENetMultiplayerPeer.new()
	if event.is_action_pressed("ui_home") and peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
	elif event.is_action_pressed("ui_end") and peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- arena.tscn --
[gd_scene format=3]

[node name="Arena" type="Node2D"]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
spawn_path = NodePath("..")
`,
			Bad: lobby + "\t\tget_tree().change_scene_to_file(\"res://arena.tscn\")\n",
			Good: lobby + `		begin.rpc()

@rpc("call_local", "reliable")
func begin() -> void:
	get_tree().change_scene_to_file("res://arena.tscn")
`,
		},
	}, checkOneSidedSceneChange, model.Ops, model.Tree, model.Pairing, model.Runs)
}

func checkOneSidedSceneChange(p *pass) {
	if !p.Tree.HostsAndJoins() || len(p.Pairing.Links) > 0 {
		return
	}
	var byServer []*resolve.Call
	// followed holds the names of the roots that a client can have.
	followed := map[string]bool{}
	for _, call := range p.API.Calls(p.Program, api.ChangesScene) {
		switch peers := p.Runs.PeersAt(call.Func, call.Syntax); {
		case flow.IsTestOrEditorCode(call.Func):
		case peers&role.Client == 0:
			byServer = append(byServer, call)
		case netops.ChangedTo(call).Partial:
			return
		default:
			addRootNames(followed, netops.ChangedTo(call).Scenes)
		}
	}
	addRootNames(followed, p.MainScenes())
	for _, call := range byServer {
		scenes := netops.ChangedTo(call).Scenes
		index := slices.IndexFunc(scenes, func(scene *project.Scene) bool {
			return scene.Root() != nil && !followed[scene.Root().Name] && netops.FindBelow(scene.Root(), p.isNetworked) && !p.addedByClients(scene)
		})
		if index < 0 || !p.servesPlayers(call) {
			continue
		}
		p.Report(call.At(), "only the server changes to `%s`, so clients stay behind and lack its networked nodes", scenes[index].Root().Name).
			Because(p.Runs.Trail(call.Func, call.Syntax, role.Server)...).
			Help("change the scene in a `\"call_local\"` RPC, or add the level under a `MultiplayerSpawner`")
	}
}

func addRootNames(names map[string]bool, scenes []*project.Scene) {
	for _, scene := range scenes {
		if root := scene.Root(); root != nil {
			names[root.Name] = true
		}
	}
}

func (p *pass) isNetworked(node *project.Node) bool {
	return node.Class() == "MultiplayerSpawner" || node.Class() == "MultiplayerSynchronizer" || netops.HasRPCs(p.ClassAt(node))
}

func (p *pass) addedByClients(scene *project.Scene) bool {
	return slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool { return p.Runs.PeersAt(add.Func, add.Syntax)&role.Client != 0 })
}

// servesPlayers reports whether a server's change of scene is part of the game, and not how a dedicated server starts.
func (p *pass) servesPlayers(call *resolve.Call) bool {
	return p.Runs.PeersAt(call.Func, call.Syntax)&role.Host != 0 && p.Runs.TriggersOf(call.Func)&^(api.Start|api.Unknown) != 0
}

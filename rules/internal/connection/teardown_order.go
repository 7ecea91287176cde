package connection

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
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func teardownOrder() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "teardown-order", Topic: rule.TopicConnection, Severity: finding.Note,
		Summary: "The peer is closed, or a custom API dropped, in the frame that frees its networked branch",
		Harm: "As each spawned node leaves the tree, its spawner tries to tell the other peers. " +
			"If the peer has just been closed, or the branch has lost its MultiplayerAPI, that fails and fills the log with errors. " +
			"Assign an `OfflineMultiplayerPeer` after closing, and drop a custom API only once its branch is gone.",
		Quiet: "Another peer is assigned in the same frame; an `await` lies between; only clients close; the branch has no spawner.",
		GodotPrints: []string{
			"The multiplayer instance isn't currently active.",
		},
		Example: rule.Example{
			Shared: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://net.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="World" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="World"]
spawn_path = NodePath("..")
`,
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func leave() -> void:
	multiplayer.multiplayer_peer.close()
	$World.queue_free()
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func leave() -> void:
	multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	$World.queue_free()
`,
		},
	}, checkTeardownOrder, model.Ops, model.Tree, model.Runs)
}

func checkTeardownOrder(p *pass) {
	for _, drop := range p.drops() {
		if !drop.Closed || p.Runs.PeersAt(drop.Func, drop.Site)&role.Server == 0 {
			continue
		}
		if freeing := p.freedWith(drop); freeing != nil && p.askAfter(drop) == nil {
			p.Report(drop.At(), "the peer is closed in the frame that frees spawned nodes, so each despawn logs an error").
				Related(freeing.At(), "this frees them").
				Help("assign `OfflineMultiplayerPeer.new()` to `multiplayer.multiplayer_peer` right after closing")
		}
	}
	for _, call := range p.Calls("set_multiplayer") {
		if len(call.Args) != 2 || !call.Arg(0).IsNull() || !call.On().MayBe("SceneTree") || flow.IsTestOrEditorCode(call.Func) {
			continue
		}
		if freeing := p.freedWith(&drop{Func: call.Func, Site: call.Syntax}); freeing != nil {
			p.Report(call.At(), "the branch loses its MultiplayerAPI in the frame that frees its spawned nodes, so each despawn logs an error").
				Related(freeing.At(), "this frees them").
				Help("drop the API after the branch's `tree_exited`")
		}
	}
}

// freedWith returns a call that frees spawned nodes in the same frame as a drop, with no peer assigned in between; or nil.
func (p *pass) freedWith(drop *drop) *resolve.Call {
	if len(p.Ops.Spawners()) == 0 {
		return nil
	}
	var freeing *resolve.Call
	graph, assignments := p.Flow.Graph(drop.Func), p.Ops.PeerAssignments()
	assigned := slices.ContainsFunc(assignments, func(write *resolve.Write) bool { return write.Func == drop.Func })
	look := func(fn *resolve.Func, site parser.Node, _ flow.Route) flow.Verdict {
		assigned = assigned || slices.Contains(assignments, fn.WriteAt(site))
		if call := flow.CallAt(fn, site); call != nil && freeing == nil && p.freesSpawned(call) {
			freeing = call
		}
		return flow.Follow
	}
	(&flow.Sequel{Graph: p.CallGraph, Visit: look}).From(drop.Func, drop.Site, flow.Route{})
	// Of what comes before, only queue_free takes effect afterwards.
	graph.Before(graph.At(drop.Site), func(step *flow.Step) bool {
		if call := graph.Call(step); call != nil && call.Name == "queue_free" {
			look(drop.Func, step.Node, flow.Route{})
		}
		_, awaits := step.Node.(*parser.Await)
		return !awaits
	})
	if assigned {
		return nil
	}
	return freeing
}

func (p *pass) freesSpawned(call *resolve.Call) bool {
	isSpawner := func(node *project.Node) bool { return node.Class() == "MultiplayerSpawner" }
	if p.leavesScene(call) {
		scene := p.sceneDuring(call.Func)
		return scene != nil && netops.FindBelow(scene.Root(), isSpawner)
	}
	return p.API.Does(call, api.FreesNode) && slices.ContainsFunc(call.On().Nodes, func(node *project.Node) bool {
		return netops.FindBelow(node, isSpawner) || slices.ContainsFunc(p.Ops.Spawners(), func(spawner *netops.Spawner) bool {
			return spawner.Parent().Holds(node) || node.Parent == nil && slices.Contains(spawner.Listed().Scenes, node.Scene)
		})
	})
}

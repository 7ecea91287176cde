package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func teardownOrder() *Rule {
	return define(Rule{
		Name: "teardown-order", Topic: topicConnection, Severity: finding.Note,
		Summary: "The peer is closed, or a custom API dropped, in the frame that frees its networked branch",
		Harm: "As each spawned node leaves the tree, its spawner tries to tell the other peers. " +
			"If the peer has just been closed, or the branch has lost its MultiplayerAPI, that fails and fills the log with errors. " +
			"Assign an `OfflineMultiplayerPeer` after closing, and drop a custom API only once its branch is gone.",
		Quiet: "Another peer is assigned in the same frame; an `await` lies between; only clients close; the branch has no spawner.",
		GodotPrints: []string{
			"The multiplayer instance isn't currently active.",
		},
		Example: Example{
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
	}, checkTeardownOrder)
}

func checkTeardownOrder(p *pass) {
	for _, drop := range p.Drops() {
		if !drop.Closed || p.PeersAt(drop.Func, drop.Site)&netmodel.Server == 0 {
			continue
		}
		if freeing := p.FreedWith(drop); freeing != nil && p.AskAfter(drop) == nil {
			p.report(drop.At(), "the peer is closed in the frame that frees spawned nodes, so each despawn logs an error").
				related(freeing.At(), "this frees them").
				help("assign `OfflineMultiplayerPeer.new()` to `multiplayer.multiplayer_peer` right after closing")
		}
	}
	for _, call := range p.Calls("set_multiplayer") {
		if len(call.Args) != 2 || !call.Arg(0).IsNull() || !call.On().MayBe("SceneTree") || netmodel.Offstage(call.Func) {
			continue
		}
		if freeing := p.FreedWith(&netmodel.Drop{Func: call.Func, Site: call.Syntax}); freeing != nil {
			p.report(call.At(), "the branch loses its MultiplayerAPI in the frame that frees its spawned nodes, so each despawn logs an error").
				related(freeing.At(), "this frees them").
				help("drop the API after the branch's `tree_exited`")
		}
	}
}

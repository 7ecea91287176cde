package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func uncappedHeadlessFPS() *Rule {
	return define(Rule{
		Name: "uncapped-headless-fps", Topic: topicProject, Severity: finding.Warning,
		Summary: "A headless server sends on every frame, and nothing caps its frame rate",
		Harm: "With no display there is no vsync, and a headless Godot runs at about 145 frames a second. Properties that are replicated **Always**, and RPCs " +
			"sent from `_process`, go out on each one: 2.4 times the traffic that you saw at 60 fps. " +
			"Set `Engine.max_fps` on the server, or give the synchronizers a `replication_interval`. If nothing is sent on every frame, the finding is a note.",
		Quiet: "There is a cap from 1 to 144: `max_fps` in the project settings or on the server's path in code, or `--max-fps`; intervals are set; only clients own the synchronizers.",
		Example: Example{
			Shared: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="1"]
properties/0/path = NodePath(".:position")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("1")
`,
			Bad: `-- main.gd --
extends Node2D

func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		var peer := ENetMultiplayerPeer.new()
		if peer.create_server(7000) == OK:
			multiplayer.multiplayer_peer = peer
`,
			Good: `-- main.gd --
extends Node2D

func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		Engine.max_fps = 60
		var peer := ENetMultiplayerPeer.new()
		if peer.create_server(7000) == OK:
			multiplayer.multiplayer_peer = peer
`,
		},
	}, checkUncappedHeadlessFPS)
}

func checkUncappedHeadlessFPS(p *pass) {
	headless := p.Headless()
	if headless == nil {
		return
	}
	if _, capped := p.ServerFPS(); capped {
		return
	}
	index := slices.IndexFunc(p.Endpoints(), func(endpoint *netmodel.Endpoint) bool {
		return endpoint.Serves && p.PeersAt(endpoint.Func, endpoint.Syntax)&netmodel.Dedicated != 0
	})
	if index < 0 {
		return
	}
	const advice = "set `Engine.max_fps = 60` on the server, or `application/run/max_fps` in the project settings"
	at := p.Endpoints()[index].At()
	switch traffic, paced := p.SentEveryFrame(); {
	case traffic != nil:
		p.report(at, "the headless server runs at about %d fps and sends on every frame: %.1f times the traffic of 60 fps", netmodel.HeadlessFPS, netmodel.HeadlessFPS/60.0).
			because(headless, traffic).help(advice)
	case !paced:
		p.report(at, "the headless server runs at about %d fps, since nothing caps its frame rate", netmodel.HeadlessFPS).
			because(headless).help(advice).severity(finding.Note)
	}
}

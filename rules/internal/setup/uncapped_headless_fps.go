package setup

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/export"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func uncappedHeadlessFPS() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "uncapped-headless-fps", Topic: rule.TopicProject, Severity: finding.Warning, Needs: rule.NeedsNothing,
		Summary: "A headless server sends on every frame, and nothing caps its frame rate",
		Harm: "With no display there is no vsync, and a headless Godot runs at about 145 frames a second. Properties that are replicated **Always**, and RPCs " +
			"sent from `_process`, go out on each one: 2.4 times the traffic that you saw at 60 fps. " +
			"Set `Engine.max_fps` on the server, or give the synchronizers a `replication_interval`. If nothing is sent on every frame, the finding is a note.",
		Quiet: "There is a cap from 1 to 144: `max_fps` in the project settings or on the server's path in code, or `--max-fps`; intervals are set; only clients own the synchronizers.",
		Example: rule.Example{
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
	}, checkUncappedHeadlessFPS, model.Ops, model.Tree, model.Export, model.Runs)
}

func checkUncappedHeadlessFPS(p *pass) {
	headless := p.Export.Headless()
	if headless == nil {
		return
	}
	if _, capped := p.Runs.ServerFPS(); capped {
		return
	}
	index := slices.IndexFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
		return endpoint.Serves && p.Runs.PeersAt(endpoint.Func, endpoint.Syntax)&role.Dedicated != 0
	})
	if index < 0 {
		return
	}
	const advice = "set `Engine.max_fps = 60` on the server, or `application/run/max_fps` in the project settings"
	at := p.Ops.Endpoints()[index].At()
	switch traffic, paced := p.sentEveryFrame(); {
	case traffic != nil:
		p.Report(at, "the headless server runs at about %d fps and sends on every frame: %.1f times the traffic of 60 fps", export.HeadlessFPS, export.HeadlessFPS/60.0).
			Because(headless, traffic).Help(advice)
	case !paced:
		p.Report(at, "the headless server runs at about %d fps, since nothing caps its frame rate", export.HeadlessFPS).
			Because(headless).Help(advice).Severity(finding.Note)
	}
}

// sentEveryFrame returns something that the server sends on each frame. paced is
// set when there is constant traffic, but an interval or a client sets its rate.
func (p *pass) sentEveryFrame() (traffic *flow.Evidence, paced bool) {
	for _, sync := range p.Ops.Synchronizers() {
		for _, property := range sync.Properties() {
			if property.Mode != netops.Always {
				continue
			}
			if sync.Node != nil && !sync.Throttled("replication_interval") && p.Tree.OwnerOf(sync.Node) == tree.ServerOwned {
				return &flow.Evidence{At: property.At, Says: sync.Label() + " sends this on every frame"}, false
			}
			paced = true
		}
	}
	for _, send := range p.Ops.Sends() {
		if start := p.Runs.EveryFrame(send.Func, send.Syntax).First(); start != nil && start.Trigger == api.Frame {
			peers := p.Runs.PeersAt(send.Func, send.Syntax) & role.Dedicated
			owned := slices.ContainsFunc(send.Func.Class.Self().Nodes, func(node *project.Node) bool { return p.Tree.OwnerOf(node) != tree.ServerOwned })
			if id, _ := send.PeerID(); id != 1 && (peers&role.Others != 0 || peers != 0 && !owned) {
				return &flow.Evidence{At: send.At(), Says: "this is sent on every frame"}, false
			}
		}
	}
	return nil, paced
}

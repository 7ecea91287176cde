package rules

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
)

func clientOwnedState() *Rule {
	return define(Rule{
		Name: "client-owned-state", Topic: topicSender, Severity: finding.Warning, Profiles: Competitive,
		Summary: "A client owns a synchronizer that carries position, health, score or inventory",
		Harm: "Every peer accepts what a synchronizer's authority sends. A modified client that owns its position can teleport, and one that " +
			"owns its health cannot die. Give the client a synchronizer that carries only its input, and keep the results on one that the " +
			"server owns.",
		Quiet: "The synchronizer carries only input or cosmetic state; the property is sent only at the spawn; the server keeps the authority " +
			"or takes it back.",
		Example: Example{
			Shared: `-- gdnetlint.toml --
profile = "competitive"
-- player.gd --
extends Node2D

@export var direction: Vector2

func _enter_tree() -> void:
	set_multiplayer_authority(name.to_int())
`,
			Bad: `-- player.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")

[node name="Player" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
			Good: `-- player.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:direction")

[node name="Player" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
		},
	}, checkClientOwnedState)
}

func checkClientOwnedState(p *pass) {
	for _, sync := range p.Synchronizers() {
		properties := p.ClientState(sync)
		if len(properties) == 0 {
			continue
		}
		var names []string
		for _, property := range properties {
			if name := strings.TrimPrefix(property.Path, ".:"); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		r := p.report(sync.At(), "a client has authority over %s, so it can give %s any value", sync.Label(), list(names)).
			on(sync.Node).
			help("let the client's synchronizer carry only input, and replicate %s with one that the server owns", list(names))
		for _, handover := range p.Handovers() {
			if handover.Covers(sync.Node) {
				r.related(handover.At(), "this hands the synchronizer to a peer")
			}
		}
	}
}

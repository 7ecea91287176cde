package trust

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func clientOwnedState() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "client-owned-state", Topic: rule.TopicSender, Severity: finding.Warning, Profiles: rule.Competitive,
		Summary: "A client owns a synchronizer that carries position, health, score or inventory",
		Harm: "Every peer accepts what a synchronizer's authority sends. A modified client that owns its position can teleport, and one that " +
			"owns its health cannot die. Give the client a synchronizer that carries only its input, and keep the results on one that the " +
			"server owns.",
		Quiet: "The synchronizer carries only input or cosmetic state; the property is sent only at the spawn; the server keeps the authority " +
			"or takes it back.",
		Example: rule.Example{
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
	}, checkClientOwnedState, model.Ops, model.Tree, model.Wire)
}

func checkClientOwnedState(p *pass) {
	for _, sync := range p.Ops.Synchronizers() {
		properties := p.clientState(sync)
		if len(properties) == 0 {
			continue
		}
		var names []string
		for _, property := range properties {
			if name := strings.TrimPrefix(property.Path, ".:"); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		r := p.Report(sync.At(), "a client has authority over %s, so it can give %s any value", sync.Label(), rule.List(names)).
			On(sync.Node).
			Help("let the client's synchronizer carry only input, and replicate %s with one that the server owns", rule.List(names))
		for _, handover := range p.Ops.AuthorityCalls() {
			if handover.Affects(sync.Node) {
				r.Related(handover.At(), "this hands the synchronizer to a peer")
			}
		}
	}
}

// clientState returns the properties that decide the game among those that a synchronizer takes from a client.
func (p *pass) clientState(sync *netops.Synchronizer) []*netops.Replicated {
	if sync.Node == nil {
		return nil
	}
	vital := lists.Filter(sync.Properties(), func(property *netops.Replicated) bool {
		node, names, _ := strings.Cut(property.Path, ":")
		name, _, _ := strings.Cut(names, ":")
		kind, vital := taint.VitalKind(name)
		return vital && property.Mode != netops.Never && !taint.CosmeticName(node) &&
			(kind != taint.ChangesPosition || !taint.CosmeticValue(p.NodeAt(sync.Target("root_path", ".."), node)))
	})
	if len(vital) == 0 || !p.peerOwns(sync.Node) {
		return nil
	}
	return vital
}

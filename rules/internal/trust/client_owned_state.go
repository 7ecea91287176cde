package trust

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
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
			"server owns. It is a note if little shows that the property decides the game.",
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
	}, checkClientOwnedState, model.Ops, model.Tree, model.Runs, model.Taint)
}

func checkClientOwnedState(p *pass) {
	stakes := p.stakes()
	for _, sync := range p.Ops.Synchronizers() {
		if sync.Node == nil {
			continue
		}
		var names, lesser []string
		for _, property := range sync.Properties() {
			name := strings.TrimPrefix(property.Path, ".:")
			if matters, weighty := stakes.carriedBy(sync, property); matters && weighty {
				names = lists.AppendNew(names, name)
			} else if matters {
				lesser = lists.AppendNew(lesser, name)
			}
		}
		grave := len(names) > 0
		if !grave {
			names = lesser
		}
		if len(names) == 0 {
			continue
		}
		handovers := p.handoversToPeers(sync.Node)
		if len(handovers) == 0 {
			continue
		}
		r := p.Report(sync.At(), "a client has authority over %s, so it can give %s any value", sync.Label(), rule.List(names)).
			On(sync.Node).
			Help("let the client's synchronizer carry only input, and replicate %s with one that the server owns", rule.List(names))
		toPlayer := false
		for _, handover := range handovers {
			r.Related(handover.At(), "this hands the synchronizer to a peer")
			toPlayer = toPlayer || !soundsLikeServer(netops.GivenName(handover.Func, handover.Args[0]))
		}
		if !grave || !toPlayer {
			r.Severity(finding.Note)
		}
	}
}

// carriedBy reports whether a replicated property bears on the game, and whether it is worth a warning.
func (s *stakes) carriedBy(sync *netops.Synchronizer, property *netops.Replicated) (matters, grave bool) {
	node, names, _ := strings.Cut(property.Path, ":")
	name, _, _ := strings.Cut(names, ":")
	if property.Mode == netops.Never {
		return false, false
	}
	soundsCosmetic := taint.CosmeticName(node) || taint.CosmeticName(name)
	if api.Places(name) {
		return !taint.Cosmetic(s.NodeAt(sync.Target("root_path", ".."), node)), !soundsCosmetic
	}
	if property.Var == nil {
		return false, false
	}
	t := s.of(property.Var)
	// Input is a vector, a float or a bool. Whole numbers and containers are what a player has.
	owned := !t.chooses && slices.Contains([]string{"int", "Array", "Dictionary"}, property.Type.Name)
	return t.quantity() || t.places || owned, !soundsCosmetic && (s.proven(property.Var) || soundsVital(name))
}

package synchronizers

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

func syncTooLarge() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-too-large", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "A synchronizer has more state than Godot can send",
		Harm: "A synchronizer tracks at most 64 On Change properties; with more, updates fail. Its Always properties must fit one packet of 1350 " +
			"bytes, or none of them is sent. Split the properties over several synchronizers, or send large values On Change, which Godot 4.1 calls Watch and 4.0 lacks.",
		Quiet: "The size depends on what the game puts in a string or a container; code sets `max_sync_packet_size`.",
		GodotPrints: []string{
			"Node states bigger than MTU will not be sent (SIZE > 1350): PATH",
			"Invalid packet received. Size too small.",
		},
		Example: rule.Example{
			Shared: rule.ProjectFor("4.2"),
			Bad: `-- player.gd --
extends Node2D

var trail := PackedVector2Array()

func _ready() -> void:
	trail.resize(200)
-- player.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:trail")

[node name="Player" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
			Good: `-- player.gd --
extends Node2D

var trail := PackedVector2Array()

func _ready() -> void:
	trail.resize(200)
-- player.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:trail")
properties/0/replication_mode = 2

[node name="Player" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
		},
	}, checkSyncTooLarge, model.Ops)
}

const (
	maxOnChangeProperties = 64
	maxSyncPacket         = 1350
)

func checkSyncTooLarge(p *pass) {
	seen := map[project.Location]bool{}
	for _, sync := range p.Ops.Synchronizers() {
		for _, config := range sync.Configs() {
			if !config.Complete || len(config.Properties) == 0 || seen[config.Properties[0].At] {
				continue
			}
			seen[config.Properties[0].At] = true
			if watched := config.InMode(netops.OnChange); len(watched) > maxOnChangeProperties {
				p.Report(watched[maxOnChangeProperties].At, "%s has %d On Change properties, but Godot tracks only %d, so updates fail", sync.Label(), len(watched), maxOnChangeProperties).
					On(sync.Node).
					Help("move some of them to a second synchronizer")
			}
			if len(p.Writes("max_sync_packet_size")) == 0 {
				checkAlwaysSize(p, sync, config)
			}
		}
	}
}

func checkAlwaysSize(p *pass, sync *netops.Synchronizer, config *netops.Config) {
	var largest *netops.Replicated
	total, most := 0, 0
	for _, property := range config.InMode(netops.Always) {
		size, _ := property.LeastSize(p.CallGraph)
		if total += size; size > most {
			largest, most = property, size
		}
	}
	if total <= maxSyncPacket {
		return
	}
	r := p.Report(largest.At, "the Always properties of %s take at least %d bytes, but a packet holds %d, so none of them is sent", sync.Label(), total, maxSyncPacket).
		On(sync.Node).Help("split the properties over several synchronizers, or send %s with an RPC", rule.Code(largest.Path))
	if p.Supports(netops.ReplicationModes) {
		r.Help("replicate %s On Change, or split the properties over several synchronizers", rule.Code(largest.Path))
	}
	if _, resize := largest.LeastSize(p.CallGraph); resize != nil {
		r.Related(resize.At(), "this makes it at least %d bytes", most)
	}
}

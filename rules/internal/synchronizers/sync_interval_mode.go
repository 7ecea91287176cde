package synchronizers

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

func syncIntervalMode() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-interval-mode", Topic: rule.TopicSynchronizers, Severity: finding.Warning,
		Summary: "A synchronizer's interval applies to none of its properties",
		Harm: "`replication_interval` slows only Always properties, and `delta_interval` only On Change properties. With the wrong one set, the " +
			"synchronizer still sends at the full frame rate. Set the interval that belongs to the properties' mode. Godot 4.1 calls the modes Sync and Watch, " +
			"and lets a property have both. Godot 4.0 has only the first.",
		Quiet: "Some property has the interval's mode; both intervals are set; the interval is shorter than a frame; code may change the modes.",
		Fix:   "Moves the value to the other interval. It is unsafe, since updates then arrive less often.",
		Example: rule.Example{
			Shared: rule.ProjectFor("4.2"),
			Bad: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/0/replication_mode = 2

[node name="Player" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_interval = 0.1
replication_config = SubResource("config")
`,
			Good: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/0/replication_mode = 2

[node name="Player" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
delta_interval = 0.1
replication_config = SubResource("config")
`,
		},
	}, checkSyncIntervalMode, model.Ops)
}

// frameSeconds is a frame at the usual rate. A shorter interval would hold no update back.
const frameSeconds = 1.0 / 60

// syncInterval is a synchronizer's interval, with the mode that it slows.
type syncInterval struct {
	name, modeName string
	mode           netops.Mode
}

func checkSyncIntervalMode(p *pass) {
	if p.Predates(netops.DeltaSync) {
		return
	}
	always, delta := syncInterval{"replication_interval", "Always", netops.Always}, syncInterval{"delta_interval", "On Change", netops.OnChange}
	for _, sync := range p.Ops.Synchronizers() {
		for _, pair := range [][2]syncInterval{{always, delta}, {delta, always}} {
			set, meant := pair[0], pair[1]
			if !sync.Throttled(set.name) || sync.Throttled(meant.name) {
				continue
			}
			if config := sync.OnlyConfig(); config != nil && len(config.InMode(set.mode)) == 0 && len(config.InMode(meant.mode)) > 0 {
				reportIdleInterval(p, sync, set, meant)
			}
		}
	}
}

func reportIdleInterval(p *pass, sync *netops.Synchronizer, set, meant syncInterval) {
	flag := func(at project.Location) rule.Report {
		return p.Report(at, "`%s` slows only %s properties, and %s has none, so its %s properties can be sent on every frame", set.name, set.modeName, sync.Label(), meant.modeName).
			Help("set `%s` instead", meant.name)
	}
	title := "Set " + meant.name + " instead"
	for _, node := range sync.Appearances() {
		setting, ok := node.Property(set.name)
		if !ok || setting.Scene != node.Scene {
			continue
		}
		if seconds, _ := setting.Value.Float(); seconds >= frameSeconds {
			r, key := flag(setting.At()).On(node), setting.At()
			key.End = key.Start + len(set.name)
			if _, taken := node.Property(meant.name); !taken && key.Text() == set.name {
				r.UnsafeFix(title, rule.Edit{At: key, Text: meant.name})
			}
		}
	}
	for _, write := range sync.Writes(set.name) {
		// A write that can also reach another synchronizer may be meant for that one.
		on := write.On()
		if seconds, _ := write.Assigned().Number(); seconds < frameSeconds || on.Partial || len(on.Nodes)+len(on.Origins) != 1 {
			continue
		}
		flag(write.At()).UnsafeFix(title, rule.Rename(write.Func.Class.Script, write.NameSpan, set.name, meant.name))
	}
}

package synchronizers

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func syncConfigMissing() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-config-missing", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "A synchronizer has no `replication_config`",
		Harm: "A synchronizer without a config prints an error on every frame, and a spawner never spawns a scene that is rooted at it. Add a property " +
			"in the **Replication** panel, or remove the synchronizer. One that only controls visibility needs an empty config.",
		Quiet: "Code, an inheriting scene or an instancing scene sets the config.",
		GodotPrints: []string{
			"Condition \"!sync || !sync->get_replication_config_ptr() || !_has_authority(sync)\" is true. Continuing.",
			"Parameter \"sync->get_replication_config_ptr()\" is null.",
		},
		Example: rule.Example{
			Bad: `-- player.tscn --
[gd_scene format=3]

[node name="Player" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
`,
			Good: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")

[node name="Player" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
		},
	}, checkSyncConfigMissing, model.Ops, model.Wire)
}

func checkSyncConfigMissing(p *pass) {
	for _, sync := range p.Ops.Synchronizers() {
		if sync.Set("replication_config") || sync.Hidden() || sync.Unused() || len(sync.BrokenRoots()) > 0 {
			continue
		}
		harm := "it replicates nothing and Godot prints an error on every frame"
		if sync.Spawned() {
			harm = "its scene never spawns on other peers"
		}
		p.Report(sync.At(), "%s has no `replication_config`, so %s", sync.Label(), harm).
			On(sync.Node).
			Help("give it a `SceneReplicationConfig` with the properties to replicate, or remove it")
	}
}

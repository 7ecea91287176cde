package synchronizers

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/rules/internal/rule"
)

func syncConfigMissing() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-config-missing", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "A synchronizer has no `replication_config`",
		Harm: "A synchronizer without a config prints an error on every frame, and a spawner never spawns a scene that is rooted at it. Add a property " +
			"in the **Replication** panel, or remove the synchronizer. One that only controls visibility needs an empty config. " +
			"Only the authority prints the error, so it is a note if the synchronizer is only ever made for another peer to own.",
		Quiet: "Code, an inheriting scene or an instancing scene sets the config.",
		GodotPrints: []string{
			"Condition \"!sync || !sync->get_replication_config_ptr() || !_has_authority(sync)\" is true. Continuing.",
			"Parameter \"sync->get_replication_config_ptr()\" is null.",
		},
		AlsoPrints: []string{
			`Condition "sync->get_replication_config().is_null()" is true. Returning: ERR_BUG`,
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
	}, checkSyncConfigMissing, model.Ops, model.Runs)
}

func checkSyncConfigMissing(p *pass) {
	for _, sync := range p.Ops.Synchronizers() {
		if sync.Set("replication_config") || sync.Hidden() || sync.Unused() || len(sync.BrokenRoots()) > 0 {
			continue
		}
		harm, severity := "it replicates nothing and Godot prints an error on every frame", finding.Error
		if sync.Spawned() {
			harm = "its scene never spawns on other peers"
		} else if p.standsInForOthers(sync) {
			harm, severity = "it replicates nothing", finding.Note
		}
		p.Report(sync.At(), "%s has no `replication_config`, so %s", sync.Label(), harm).
			On(sync.Node).Severity(severity).
			Help("give it a `SceneReplicationConfig` with the properties to replicate, or remove it")
	}
}

// standsInForOthers reports whether a synchronizer is only made when another peer joins, and is handed to that peer.
func (p *pass) standsInForOthers(sync *netops.Synchronizer) bool {
	var adds []*netops.Add
	for _, node := range sync.Appearances() {
		if node.Scene == nil || p.Ops.SpawnedBy(node.Scene) != nil || len(p.Ops.SceneChanges(node.Scene)) > 0 {
			return false
		}
		adds = append(adds, p.Ops.AddsOf(node.Scene)...)
	}
	if len(adds) == 0 || slices.ContainsFunc(adds, func(add *netops.Add) bool { return p.Runs.TriggersOf(add.Func) != api.Join }) {
		return false
	}
	handovers := lists.Filter(p.Ops.AuthorityCalls(), func(handover *netops.SetAuthority) bool { return handover.Affects(sync.Node) })
	return len(handovers) > 0 && !slices.ContainsFunc(handovers, func(handover *netops.SetAuthority) bool {
		return handover.ToServer || p.Ops.IsOwnID(handover.ID())
	})
}

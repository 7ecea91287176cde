package spawning

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/rules/internal/rule"
)

func unresolvedSpawnPath() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unresolved-spawn-path", Topic: rule.TopicSpawners, Severity: finding.Error,
		Summary: "A MultiplayerSpawner's `spawn_path` names no node",
		Harm: "A spawner whose path leads nowhere replicates nothing and gives no warning, so its nodes exist on the server only. " +
			"If they have a synchronizer, clients print `Node not found`. This happens when the target is renamed or deleted, or when the path is given a scene file. " +
			"Set **Spawn Path** to the node that you add the scenes to.",
		Quiet: "The path resolves once the scene is instanced; code sets another path or makes the node.",
		GodotPrints: []string{
			"Cannot find spawn node.",
		},
		Example: rule.Example{
			Shared: unitScene + `-- main.gd --
extends Node
`,
			Bad: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
spawn_path = NodePath("../Players")
`,
			Good: spawnerScene,
		},
	}, checkUnresolvedSpawnPath, model.Ops)
}

func checkUnresolvedSpawnPath(p *pass) {
	for _, spawner := range p.Ops.Spawners() {
		if setting, last := spawner.DeadEnd(); last != nil {
			p.Report(setting.At(), "the `spawn_path` of %s, %s, names no node, so it replicates nothing", spawner.Label(), rule.Code(setting.Value.Arg())).
				On(spawner.Node).Related(last.At(), "the path gets as far as `%s`", last.Label()).
				Help("set its `spawn_path` to the node that the spawned scenes are added to")
		}
	}
	for _, write := range p.Writes("spawn_path") {
		if path, _ := write.Assigned().Text(); netops.IsFilePath(path) && write.On().Is("MultiplayerSpawner") && !flow.IsTestOrEditorCode(write.Func) {
			p.Report(write.At(), "`spawn_path` is given the file %s instead of a node, so the spawner replicates nothing", rule.Code(path)).
				Help("pass the file to `add_spawnable_scene`, and set `spawn_path` to the node that the scenes are added to")
		}
	}
}

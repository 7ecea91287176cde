package spawning

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func emptySpawnPath() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "empty-spawn-path", Topic: rule.TopicSpawners, Severity: finding.Error,
		Summary: "A MultiplayerSpawner never gets a `spawn_path`",
		Harm: "A spawner watches the one node that its `spawn_path` names. With none it replicates nothing and gives no warning: players exist on the server only. " +
			"Set **Spawn Path** to the node that you add the scenes to.",
		Quiet:       "Code, an inheriting scene or an instancing scene sets the path.",
		GodotPrints: []string{"Cannot find spawn node."},
		Example: rule.Example{
			Bad: `-- main.tscn --
[gd_scene format=3]

[node name="Main" type="Node"]

[node name="Players" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
`,
			Good: `-- main.tscn --
[gd_scene format=3]

[node name="Main" type="Node"]

[node name="Players" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
spawn_path = NodePath("../Players")
`,
		},
	}, checkEmptySpawnPath, model.Ops)
}

func checkEmptySpawnPath(p *pass) {
	for _, spawner := range p.Ops.Spawners() {
		if !spawner.Set("spawn_path") && !spawner.Hidden() && !spawner.Unused() {
			p.Report(spawner.At(), "%s has no `spawn_path`, so it replicates nothing", spawner.Label()).
				On(spawner.Node).
				Help("set its `spawn_path` to the node that the spawned scenes are added to")
		}
	}
}

package spawning

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

func placedUnderSpawner() *rule.Rule {
	const level = `-- main.tscn --
[gd_scene format=3]

[ext_resource type="PackedScene" path="res://unit.tscn" id="1"]

[node name="Main" type="Node"]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
spawn_path = NodePath(".")

`
	return rule.Define(rule.Rule{
		Name: "placed-under-spawner", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "A listed scene is saved as a child of a spawner that watches itself",
		Harm: "A spawner whose **Spawn Path** is itself starts to watch while its scene is still loading, so it takes the saved children for spawns. " +
			"A client has loaded its own copies by then. It refuses the server's, and its own never sync. Save them under another node, or add them from code on the server.",
		Quiet:       "The spawn path is any other node: the spawner then starts to watch after the saved nodes have entered the tree. The scene is not in the list; code sets the path.",
		GodotPrints: []string{"Condition \"parent->has_node(name)\" is true. Returning: ERR_INVALID_DATA"},
		Example: rule.Example{
			Shared: unitScene,
			Bad:    level + `[node name="Guard" parent="Spawner" instance=ExtResource("1")]` + "\n",
			Good:   level + `[node name="Guard" parent="." instance=ExtResource("1")]` + "\n",
		},
	}, checkPlacedUnderSpawner, model.Ops)
}

func checkPlacedUnderSpawner(p *pass) {
	reported := map[project.Location]bool{}
	for _, spawner := range p.Ops.Spawners() {
		for _, node := range spawner.Appearances() {
			path, hasPath := node.Property("spawn_path")
			list, hasList := node.Property(spawnList)
			if !hasPath || !hasList || path.Value.Arg() != "." || len(spawner.Writes("spawn_path")) > 0 {
				continue
			}
			// The spawner only starts to watch if it has a list when it is given the path.
			if list.Scene != path.Scene || list.At().Start > path.At().Start {
				continue
			}
			for _, child := range node.Children() {
				scene := child.Instanced()
				if scene == nil || reported[child.At()] || len(p.entriesFor(node, scene)) == 0 {
					continue
				}
				reported[child.At()] = true
				p.Report(child.At(), "`%s` is saved under %s, which spawns it again, so clients refuse the spawn and their copy never syncs", child.Name, spawner.Label()).
					On(child).Related(path.At(), "the spawner watches itself").
					Help("move `%s` out of the spawner, or add it from code on the server", child.Name)
			}
		}
	}
}

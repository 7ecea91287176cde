package synchronizers

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

func syncObjectProperty() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-object-property", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "A replicated property holds an Object, RID or Callable",
		Harm: "Objects do not cross the network, even with `allow_object_decoding`. A typed variable keeps its old value on other peers, an untyped " +
			"one gets a meaningless id, and an engine property such as `texture` becomes null. Nothing is printed. Replicate a name, an index or a " +
			"path, and look the object up in a setter.",
		Quiet: "The type is an enum; the path goes on to a plain value inside a resource; the entry is never sent.",
		Example: rule.Example{
			Bad: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath("Sprite:texture")

[node name="Player" type="Node2D"]

[node name="Sprite" type="Sprite2D" parent="."]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
			Good: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath("Sprite:frame")

[node name="Player" type="Node2D"]

[node name="Sprite" type="Sprite2D" parent="."]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
		},
	}, checkSyncObjectProperty, model.Ops, model.Wire)
}

func checkSyncObjectProperty(p *pass) {
	seen := map[project.Location]bool{}
	for _, sync := range p.Ops.Synchronizers() {
		for _, property := range sync.Properties() {
			if !netops.Unsendable(property.Type) || property.Mode == netops.Never && !property.Spawn || seen[property.At] {
				continue
			}
			seen[property.At] = true
			r := p.Report(property.At, "%s replicates %s, %s, which cannot cross the network, so other peers never get its value",
				sync.Label(), rule.Code(property.Path), rule.Article(property.Type.String())).
				On(sync.Node).
				Help("replicate a name, an index or a path instead, and look the value up on each peer")
			if member := property.Var; member != nil {
				r.Related(member.Func.Locate(member.Ident), "`%s` is declared here", member.Name)
			}
		}
	}
}

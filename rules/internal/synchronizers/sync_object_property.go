package synchronizers

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func syncObjectProperty() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-object-property", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "A replicated property holds an Object, RID or Callable",
		Harm: "Objects do not cross the network, even with `allow_object_decoding`. A typed variable keeps its old value on other peers, an untyped " +
			"one gets a meaningless id, and an engine property such as `texture` becomes null. Nothing is printed. Replicate a name, an index or a " +
			"path, and look the object up in a setter. It is a note if clients set a typed variable for themselves, so that the entry is only useless.",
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
	}, checkSyncObjectProperty, model.Ops, model.Runs)
}

func checkSyncObjectProperty(p *pass) {
	seen := map[project.Location]bool{}
	for _, sync := range p.Ops.Synchronizers() {
		for _, property := range sync.Properties() {
			if !netops.Unsendable(property.Type) || property.Mode == netops.Never && !property.Spawn || seen[property.At] {
				continue
			}
			seen[property.At] = true
			harm, help := "other peers never get its value", "replicate a name, an index or a path instead, and look the value up on each peer"
			severity, local := finding.Error, p.setByEachPeer(property)
			if local != nil {
				harm, help, severity = "the entry does nothing", "remove it from the list", finding.Note
			}
			r := p.Report(property.At, "%s replicates %s, %s, which cannot cross the network, so %s",
				sync.Label(), rule.Code(property.Path), rule.Article(property.Type.String()), harm).
				On(sync.Node).Severity(severity).Because(local).Help("%s", help)
			if member := property.Var; member != nil {
				r.Related(member.Func.Locate(member.Ident), "`%s` is declared here", member.Name)
			}
		}
	}
}

// setByEachPeer returns what gives a typed variable its value on clients without the synchronizer, or nil.
// An untyped one is no such case, since the id that arrives overwrites it.
func (p *pass) setByEachPeer(property *netops.Replicated) *flow.Evidence {
	member := property.Var
	if member == nil || member.Name != property.Name || member.Declared().Name == "" && !member.Syntax.Inferred {
		return nil
	}
	writes, _ := member.Writes()
	writes = lists.Filter(writes, func(write *resolve.Write) bool { return !write.Assigned().IsNull() && write.Func != member.Setter })
	onClients := func(fn *resolve.Func, site parser.Node) bool {
		return p.Runs.PeersAt(fn, site)&role.Client&role.Others != 0
	}
	told := p.CallGraph.Paths(flow.Search{From: api.RPC | api.Replicated | api.SpawnFunction, Avoid: flow.Unsure, Through: onClients})
	for _, write := range writes {
		if told.Reach(write.Func, write.Syntax) {
			return &flow.Evidence{At: write.At(), Says: "clients are told to set it here"}
		}
	}
	switch {
	case slices.ContainsFunc(writes, func(write *resolve.Write) bool { return !p.Runs.Unconditional(write.Func, write.Syntax) }):
	case len(writes) > 0:
		return &flow.Evidence{At: writes[0].At(), Says: "every peer sets it here"}
	case resolve.Annotation(member.Syntax.Annotations, "onready") != nil && member.Syntax.Value != nil:
		return &flow.Evidence{At: member.Func.Locate(member.Syntax.Value), Says: "every peer sets it here"}
	}
	return nil
}

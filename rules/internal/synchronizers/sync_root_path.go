package synchronizers

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/suggest"
	"gdnetlint/rules/internal/rule"
)

func syncRootPath() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-root-path", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "A synchronizer's `root_path` is empty or names no node",
		Harm: "Every replicated path starts at the node that `root_path` names. Without that node the synchronizer sends nothing and prints nothing. " +
			"Set **Root Path** to a node that exists; the default is the synchronizer's parent.",
		Quiet: "The path resolves once the scene is instanced; code sets the path or adds the node.",
		Example: rule.Example{
			Bad: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")

[node name="Player" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
root_path = NodePath("../Body")
replication_config = SubResource("config")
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
	}, checkSyncRootPath, model.Ops)
}

func checkSyncRootPath(p *pass) {
	for _, sync := range p.Ops.Synchronizers() {
		for _, broken := range sync.BrokenRoots() {
			var r rule.Report
			if broken.Kind == netops.NoPath {
				r = p.Report(broken.Setting.At(), "`%s` has an empty `root_path`, so it replicates nothing", broken.Node.Label())
			} else {
				r = p.Report(broken.Setting.At(), "`%s` replicates nothing: its `root_path` needs a node `%s` under `%s`, and there is none", broken.Node.Label(), broken.Name, broken.Owner)
			}
			r.On(broken.Node).Help("%sset `root_path` to the node that the replicated paths start from", nearestInGap(broken.Gap))
		}
	}
}

// nearestInGap starts a help line with the name nearest to a missing one, if any is near.
func nearestInGap(gap *netops.Gap) string {
	if nearest := suggest.Nearest(gap.Name, gap.Known); nearest != "" {
		return "did you mean `" + nearest + "`? If not, "
	}
	return ""
}

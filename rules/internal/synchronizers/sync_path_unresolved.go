package synchronizers

import (
	"fmt"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func syncPathUnresolved() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "sync-path-unresolved", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "A replicated path names no node or no property",
		Harm: "Renaming a variable or a node can leave its old name in a synchronizer's list. One bad path stops all of that synchronizer's Always " +
			"properties, and with **Spawn** on, a spawner never spawns the node. In a scene file, a path without a colon is dropped with every entry " +
			"after it. Before Godot 4.2, a path to part of a property, such as `.:position:y`, is a bad one too. " +
			"An entry that is never sent is a warning. Correct the path in the **Replication** panel, or remove it.",
		Quiet: "A native class or `_get` may supply the property; an inheriting or instancing scene supplies it; code adds the node.",
		GodotPrints: []string{
			"Property 'PATH' not found.",
			"Node 'PATH' not found.",
			"Node not found for property 'PATH'.",
			"Unable to retrieve sync state.",
			"Unable to retrieve spawn state.",
			"Condition \"path.is_empty() || path.get_subname_count() == 0\" is true. Returning: false",
		},
		CSharp: rule.CSharp{Differs: "A C# member is spelled as it is declared, and needs no `[Export]`. An engine property keeps the engine's name: `:position`, never `:Position`. " +
			"A member is also reported if it is static, of a type that is no Variant, or not writable, unless `_Get` or `_Set` may stand in."},
		Example: rule.Example{
			Bad: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:positon")
properties/1/path = NodePath(".:rotation")

[node name="Player" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
			Good: `-- player.tscn --
[gd_scene format=3]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:rotation")

[node name="Player" type="Node2D"]

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
		},
	}, checkSyncPathUnresolved, model.Ops)
}

func checkSyncPathUnresolved(p *pass) {
	seen := map[project.Location]bool{}
	for _, sync := range p.Ops.Synchronizers() {
		for _, property := range sync.Properties() {
			gap := property.Gap
			if gap == nil || seen[property.At] {
				continue
			}
			seen[property.At] = true
			fault, help := fmt.Sprintf("`%s` has no property `%s`", gap.Owner, gap.Name), nearestInGap(gap)+"correct the path or remove it from the list"
			switch gap.Kind {
			case netops.NoColon:
				fault, help = "the path names no property", "put a colon before the property's name, as in `.:position`"
			case netops.NoSubProperties:
				fault, help = fmt.Sprintf("Godot %s cannot replicate a part of a property", p.Version), "replicate the whole property, or a variable that holds the part"
			case netops.NoNode:
				fault = fmt.Sprintf("`%s` has no child `%s`", gap.Owner, gap.Name)
			case netops.NoAccess:
				fault, help = whyInaccessible(gap.Member)
			}
			r := p.Report(property.At, "%s replicates %s, but %s, so %s", sync.Label(), rule.Code(property.Path), fault, lostWithPath(sync, property)).
				On(sync.Node).Help("%s", help)
			if member := gap.Member; member != nil {
				r.Related(member.Func.Locate(member.Flaw().At), "`%s` is declared here", member.Name)
			}
			if property.Mode == netops.Never && !property.Spawn && property.Drops == 0 {
				r.Severity(finding.Warning)
			}
		}
	}
}

func whyInaccessible(member *resolve.Var) (fault, help string) {
	switch flaw := member.Flaw(); flaw.Kind {
	case csharp.Static:
		return fmt.Sprintf("`%s` is static, which hides it from the engine", member.Name), "replicate a member of the object instead"
	case csharp.ReadOnly:
		return fmt.Sprintf("the engine cannot write `%s`", member.Name), "make it a field that is not `readonly`, or give it a `set` accessor, which may be private"
	default:
		return fmt.Sprintf("the engine cannot see `%s`, since %s is no Variant type", member.Name, rule.Code(member.Func.Text(flaw.At))),
			"give it a type that Godot knows, such as a number, `int[]` or a collection from `Godot.Collections`"
	}
}

// lostWithPath says what stops working because of a path that names nothing.
func lostWithPath(sync *netops.Synchronizer, property *netops.Replicated) string {
	switch {
	case property.Drops > 0:
		return "Godot drops it and every entry after it"
	case property.Gap.Kind == netops.NoColon && !property.Built:
		return "Godot drops the entry"
	case property.Gap.Member != nil && property.Gap.Member.Flaw().Kind == csharp.ReadOnly:
		return "other peers never take its value"
	case property.Spawn && sync.Spawned():
		return "the node never spawns on other peers"
	case property.Mode == netops.Always:
		return "none of its Always properties is sent"
	}
	return "that value is never sent"
}

package spawning

import (
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/rules/internal/rule"
)

func sceneNotSpawnable() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "scene-not-spawnable", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "Only the server adds a networked scene, and no spawner replicates it",
		Harm: "A spawner replicates only the scenes in its **Auto Spawn List**, and only as direct children of its **Spawn Path**. A scene that inherits a " +
			"listed one does not count. Any other node exists on the server alone: clients never see it, and its RPCs and synchronizers miss. " +
			"Each level's spawner needs the scene in its own list, and the path must match in letter case, also on Windows and macOS.",
		Quiet: "Clients add the scene or a counterpart too; the scene has no RPC, synchronizer or spawner; a spawner's list or path is not known.",
		Fix:   "Adds the scene to the list of the spawner that watches the parent. Unsafe: clients start to get the node.",
		Example: rule.Example{
			Shared: netAutoloaded + hostsOrJoins + unitScene + addsUnits,
			Bad: `-- main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[node name="Main" type="Node"]
script = ExtResource("1")

[node name="Units" type="Node" parent="."]

[node name="Spawner" type="MultiplayerSpawner" parent="."]
spawn_path = NodePath("../Units")
`,
			Good: spawnerScene,
		},
	}, checkSceneNotSpawnable, model.Ops, model.Tree, model.Pairing, model.Runs, model.Taint)
}

func checkSceneNotSpawnable(p *pass) {
	for _, add := range p.Ops.Adds() {
		for _, scene := range add.Scenes {
			if p.serverAlone(add, scene) || p.onlyChoiceUnlisted(add, scene) {
				reportNotSpawnable(p, add, scene)
				break
			}
		}
	}
	for _, spawn := range p.Ops.Spawns() {
		if spawn.Add != nil && p.Tree.HostsAndJoins() && p.Runs.PeersAt(spawn.Func, spawn.Syntax)&role.Server != 0 {
			p.checkListSpelling(spawn)
			p.checkEveryLevelLists(spawn)
		}
	}
}

func reportNotSpawnable(p *pass, add *netops.Add, scene *project.Scene) {
	found := p.Report(add.At(), "only the server adds `%s`, and no spawner replicates it, so clients never get it", scene.Res).Because(p.Pairing.Networked(scene))
	for _, spawner := range p.Ops.Spawners() {
		if spawner.Watches(add.Parent()) {
			found.Related(spawner.At(), "this spawner watches the parent, but does not list the scene").
				Help("add the scene to the Auto Spawn List of %s", spawner.Label()).
				UnsafeFix("List the scene in the spawner", listScene(spawner, scene))
			return
		}
	}
	if spawner := p.Ops.SpawnedBy(scene); spawner != nil {
		found.Related(spawner.At(), "this spawner has the scene, but watches another node").
			Help("add it directly under the node that the `spawn_path` of %s names", spawner.Label())
		return
	}
	found.Help("add a MultiplayerSpawner that lists the scene and has this parent as its `spawn_path`")
}

func listScene(spawner *netops.Spawner, scene *project.Scene) rule.Edit {
	if spawner.Node == nil {
		return rule.Edit{}
	}
	var entries []string
	if setting, ok := spawner.Node.Property(spawnList); ok {
		for _, entry := range setting.Value.Strings() {
			entries = append(entries, strconv.Quote(entry))
		}
	}
	entries = append(entries, strconv.Quote(scene.Res))
	decl := spawner.Node.Layers[0]
	return rule.SetProperty(decl.Scene.File, decl.Section, spawnList, "PackedStringArray("+strings.Join(entries, ", ")+")")
}

// serverAlone reports whether only the server makes an add, and nothing may give clients the same node.
func (p *pass) serverAlone(add *netops.Add, scene *project.Scene) bool {
	if !p.Tree.HostsAndJoins() || len(scene.Instances)+len(p.Ops.SceneChanges(scene)) > 0 || p.Pairing.Networked(scene) == nil {
		return false
	}
	if peers := p.Runs.PeersAt(add.Func, add.Syntax); peers&role.Client != 0 || peers == 0 {
		return false
	}
	if p.mayBeSolo(add) {
		return false
	}
	parent := add.Parent()
	mayCover := func(spawner *netops.Spawner) bool {
		listed := spawner.Listed()
		lost := spawner.Parent().Partial || len(spawner.Parent().Nodes) == 0 || parent.Partial || len(parent.Nodes) == 0
		return (listed.Partial || spawner.Hidden() || slices.Contains(listed.Scenes, scene)) && (lost || spawner.Watches(parent))
	}
	return !slices.ContainsFunc(p.Ops.Spawners(), mayCover) && !slices.ContainsFunc(p.Calls("add_child", "add_sibling"), func(other *resolve.Call) bool {
		return other != add.Call && p.mayMirror(other, add, scene) && p.Runs.PeersAt(other.Func, other.Syntax)&role.Client != 0
	})
}

// mayBeSolo reports whether an add can belong to a game for one player: it comes with starting a server, not with a peer that joins or a test of the role.
func (p *pass) mayBeSolo(add *netops.Add) bool {
	if slices.Contains(p.Flow.RunFrom(p.Ops.HandlersOf("peer_connected")...), add.Func) {
		return false
	}
	runs := p.Flow.RunFrom(add.Func)
	starts := slices.ContainsFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves && slices.Contains(runs, endpoint.Func) })
	return starts || p.Runs.Passing(add.Func, add.Syntax)&role.Client != 0 && !p.Runs.SurelyAt(add.Func, add.Syntax, role.Server)
}

// mayMirror reports whether a call can add the same scene as an add, or a counterpart under the same parent.
func (p *pass) mayMirror(call *resolve.Call, add *netops.Add, scene *project.Scene) bool {
	child := call.Arg(0)
	scenes := netops.InstancesIn(child)
	if slices.Contains(scenes, scene) {
		return true
	}
	if !slices.ContainsFunc(add.Parent().Nodes, call.On().Holds) && call.Func.Class != add.Func.Class {
		return false
	}
	name := p.Ops.Naming(add)
	return child.Partial || slices.ContainsFunc(scenes, func(other *project.Scene) bool {
		encloses := slices.Contains(netops.ScenesWith(add.Parent().Nodes), other)
		return !encloses && p.Pairing.Networked(other) != nil && p.Ops.SpawnedBy(other) == nil && (name.Given || other.Root().Name == scene.Root().Name)
	})
}

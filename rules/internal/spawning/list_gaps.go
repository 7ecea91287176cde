package spawning

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
)

const spawnList = "_spawnable_scenes"

// onlyChoiceUnlisted reports whether an add chooses among scenes, as `load(path)` does, and its spawner lists some of them but not this one.
// That shows the add to be meant for the spawner, whoever else may run it.
func (p *pass) onlyChoiceUnlisted(add *netops.Add, scene *project.Scene) bool {
	if len(add.Scenes) < 2 || p.Ops.SpawnedBy(scene) != nil || len(add.Parent().Nodes) != 1 || add.Parent().Partial || p.Pairing.Networked(scene) == nil {
		return false
	}
	if slices.ContainsFunc(p.Ops.Spawners(), func(spawner *netops.Spawner) bool { return spawner.Listed().Partial || spawner.Hidden() }) {
		return false
	}
	return p.Tree.HostsAndJoins() && slices.ContainsFunc(add.Scenes, func(other *project.Scene) bool { return p.Ops.SpawnerFor(add, other) != nil }) &&
		p.Runs.PeersAt(add.Func, add.Syntax)&role.Server != 0 && p.Runs.Passing(add.Func, add.Syntax)&role.Server != 0
}

// checkEveryLevelLists finds the levels that share the script of a spawn with one that lists its scene, and do not list it themselves.
func (p *pass) checkEveryLevelLists(spawn *netops.Spawn) {
	scene := spawn.Scenes[0]
	if len(spawn.Add.Scenes) != 1 || len(spawn.Func.Class.Self().Nodes) < 2 || !p.sameInEveryLevel(spawn) {
		return
	}
	var lacking []*project.Node
	covered := map[*project.Node]bool{}
	for _, spawner := range p.Ops.Spawners() {
		if !spawner.Watches(spawn.Add.Parent()) {
			continue
		}
		if spawner.Node == nil || spawner.Hidden() || len(spawner.Calls("add_spawnable_scene"))+len(spawner.Writes("spawn_path")) > 0 {
			return
		}
		for _, node := range spawner.Appearances() {
			if len(p.entriesFor(node, scene)) > 0 {
				covered[watchedBy(node)] = true
			} else if len(node.Lifted()) == 0 {
				lacking = append(lacking, node)
			}
		}
	}
	for _, node := range lacking {
		if parent := watchedBy(node); parent != nil && !covered[parent] && slices.ContainsFunc(spawn.Add.Parent().Nodes, parent.Overlaps) {
			p.Report(spawn.At(), "the spawner of `%s` does not list `%s`, so in that level clients never get it", node.Scene.Res, scene.Res).
				Related(node.At(), "this spawner watches the parent, but does not list the scene").
				Help("add the scene to the Auto Spawn List of `%s`", node.Label())
			return
		}
	}
}

// sameInEveryLevel reports whether nothing that a level can set or connect for itself decides whether a spawn happens, or of what.
func (p *pass) sameInEveryLevel(spawn *netops.Spawn) bool {
	exported := func(part resolve.Expr) bool {
		member := part.Func.Variable(part.Syntax)
		return member != nil && member.Exported()
	}
	if slices.ContainsFunc(spawn.Add.Child.Origins, func(made resolve.Expr) bool { return flow.Contains(made.Func, made.Syntax, exported) }) {
		return false
	}
	levels := len(spawn.Func.Class.Self().Nodes)
	return p.CallGraph.Paths(flow.Search{
		From: api.AnyTrigger &^ api.Unknown, Avoid: flow.Unsure,
		Starts: func(edge *flow.Edge) bool {
			inScene := edge.Connection != nil && edge.Connection.Call == nil
			return !inScene || len(p.SceneCalls(edge.To.Func.Name)) >= levels
		},
		Through: p.Flow.Unguarded(func(fn *resolve.Func, test *flow.Test) bool { return flow.Contains(fn, test.Cond, exported) }),
	}).Reach(spawn.Func, spawn.Syntax)
}

// watchedBy returns the node that the saved spawn_path of a spawner names, or nil.
func watchedBy(spawner *project.Node) *project.Node {
	if path, ok := spawner.Property("spawn_path"); ok && path.Value.Arg() != "" {
		return spawner.Find(path.Value.Arg())
	}
	return nil
}

// entriesFor returns the entries of a spawner's saved list that name a scene, as they are written.
func (p *pass) entriesFor(spawner *project.Node, scene *project.Scene) (entries []string) {
	if list, ok := spawner.Property(spawnList); ok {
		for _, entry := range list.Value.Strings() {
			if p.Resolve(entry, list.Scene.Res) == scene.Res {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// checkListSpelling finds a scene that is loaded by a path in another letter case than the list has. The spawner compares the two as text.
func (p *pass) checkListSpelling(spawn *netops.Spawn) {
	spawner, scene := spawn.Spawner, spawn.Scenes[0]
	if spawner.Node == nil || len(spawner.Calls("add_spawnable_scene")) > 0 {
		return
	}
	spelled := func(path string) string {
		if strings.EqualFold(path, scene.Res) {
			return path
		}
		return scene.Res
	}
	entries := p.entriesFor(spawner.Node, scene)
	for _, path := range p.pathsLoadedFor(spawn.Add) {
		if len(entries) > 0 && p.Resolve(path, spawn.Func.Class.Script.Res) == scene.Res &&
			!slices.ContainsFunc(entries, func(entry string) bool { return spelled(entry) == spelled(path) }) {
			p.Report(spawn.At(), "the scene is loaded as `%s` but listed as `%s`, so the spawner does not know it and clients never get it", spelled(path), spelled(entries[0])).
				Related(spawner.At(), "this spawner compares paths with their letter case").Help("spell it `%s` in both places", scene.Res)
			return
		}
	}
}

// pathsLoadedFor returns the paths by which code loads the scenes of an add.
func (p *pass) pathsLoadedFor(add *netops.Add) (paths []string) {
	for _, made := range add.Child.Origins {
		instantiate := flow.CallIn(made.Func, made.Syntax)
		if instantiate == nil || instantiate.Receiver == nil {
			continue
		}
		for _, origin := range p.Taint.Origins(flow.Subject(instantiate), taint.Sent) {
			if load := origin.Call(); load != nil && (load.Name == "load" || load.Name == "preload") {
				paths = append(paths, load.Arg(0).Texts...)
			}
		}
	}
	return paths
}

package compat

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/tree"
)

func (c *comparison) compareSpawnLists(old, now *site) {
	before := c.renamed(old.names, now.names)
	if slices.Equal(before, now.names) {
		return
	}
	first := firstDifference(before, now.names)
	severity := finding.Warning
	if first < min(len(before), len(now.names)) {
		severity = finding.Error
	}
	before, after := shortened(before, now.names), shortened(now.names, before)
	effects := []string{landings(before, after, oldToNew()), landings(after, before, newToOld())}
	effects = slices.DeleteFunc(effects, func(effect string) bool { return effect == "" })
	c.changes = append(c.changes, change{what: fmt.Sprint(before, after), path: now.path, was: sceneAt(old, first), Finding: finding.Finding{
		Rule: spawnList, Severity: severity, At: sceneAt(now, first),
		Message: fmt.Sprintf("the spawn list of `%s` %s: %s", now.label, edits(before, after), strings.Join(effects, "; ")),
		Help:    "keep the released order and add scenes at the end, or turn old builds away when they connect",
	}})
}

// renamed gives the old list's scenes the paths that their files have now.
func (c *comparison) renamed(old, now []string) []string {
	rootName := func(game *model.Game, res string) string {
		if scene := game.Scene(res); scene != nil && scene.Root() != nil {
			return scene.Root().Name
		}
		return res
	}
	current := slices.Clone(old)
	for _, same := range []func(index int, res string) bool{
		func(i int, res string) bool { return path.Base(old[i]) == path.Base(res) },
		func(i int, res string) bool { return rootName(c.old, old[i]) == rootName(c.now, res) },
		func(i int, res string) bool { return i < len(now) && now[i] == res },
	} {
		for i := range old {
			if current[i] != old[i] || c.now.Exists(old[i]) && c.old.Exists(old[i]) || slices.Contains(now, old[i]) {
				continue
			}
			for _, res := range without(now, current) {
				if (!c.old.Exists(res) || !c.old.Exists(old[i])) && same(i, res) {
					current[i] = res
					break
				}
			}
		}
	}
	return current
}

// shortened names each scene by its file alone, unless another has that name too.
func shortened(scenes, others []string) []string {
	var names []string
	all := slices.Concat(scenes, others)
	for _, res := range scenes {
		if !slices.ContainsFunc(all, func(other string) bool { return other != res && path.Base(other) == path.Base(res) }) {
			res = path.Base(res)
		}
		names = append(names, res)
	}
	return names
}

func firstDifference(a, b []string) int {
	index := 0
	for index < min(len(a), len(b)) && a[index] == b[index] {
		index++
	}
	return index
}

func sceneAt(s *site, index int) project.Location {
	if entries, _ := s.spawner.SceneList(); len(entries) > 0 {
		return entries[min(index, len(entries)-1)].At
	}
	return s.at
}

func pathsOf(properties []*netops.Replicated) []string {
	var paths []string
	for _, property := range properties {
		paths = append(paths, strings.TrimPrefix(strings.TrimPrefix(property.Path, ".:"), ":"))
	}
	return paths
}

// compareReplication reports the worst of a synchronizer's three lists, since one edit can change them all.
func (c *comparison) compareReplication(old, now *site) {
	var worst change
	spawned := sendsSpawnState(c.old, old.sync) && sendsSpawnState(c.now, now.sync)
	for _, kind := range []struct {
		name string
		has  func(*netops.Replicated) bool
		// longer and harm are for a list that only differs at its end.
		longer finding.Severity
		harm   string
	}{
		{"Always", func(p *netops.Replicated) bool { return p.Mode == netops.Always }, finding.Error, "the build with the longer list drops every update from the other"},
		{"On Change", func(p *netops.Replicated) bool { return p.HasMode(netops.OnChange) }, finding.Warning, "the build with the shorter list drops the updates that hold what it lacks"},
		{"spawn", func(p *netops.Replicated) bool { return p.Spawn && spawned }, finding.Error, "the build with the longer list cannot read the spawn state from the other"},
	} {
		lacks := func(p *netops.Replicated) bool { return !kind.has(p) }
		olds := slices.DeleteFunc(slices.Clone(old.sync.OnlyConfig().Properties), lacks)
		nows := slices.DeleteFunc(slices.Clone(now.sync.OnlyConfig().Properties), lacks)
		if found := (ordering{old, now, kind.name, kind.longer, kind.harm}).compare(olds, nows); found.Severity > worst.Severity {
			worst = found
		}
	}
	if worst.Severity != 0 {
		c.changes = append(c.changes, worst)
	}
}

const onlyOneSends = "only one of the two builds sends and reads these values"

// ordering compares one list of a synchronizer, whose values travel in order.
type ordering struct {
	old, now *site
	name     string
	// longer and harm are for a list that only differs at its end.
	longer finding.Severity
	harm   string
}

// compare returns a change with no severity if the lists fit.
func (o ordering) compare(olds, nows []*netops.Replicated) change {
	before, after := pathsOf(olds), pathsOf(nows)
	for i := range min(len(olds), len(nows)) {
		if !slices.Contains(o.now.names, before[i]) && !slices.Contains(o.old.names, after[i]) && mayBeRenamed(olds[i], nows[i]) {
			before[i] = after[i]
		}
	}
	first := firstDifference(before, after)
	severity, harm, edit := o.longer, o.harm, edits(before, after)
	switch retyped := retypedAt(olds[:first], nows[:first]); {
	case retyped >= 0:
		first, severity = retyped, finding.Error
		edit = fmt.Sprintf("has `%s` as `%s`, not `%s`", after[first], nows[first].Type.Name, olds[first].Type.Name)
		harm = "neither build can use the other's value"
	case first < min(len(before), len(after)):
		severity, harm = finding.Error, fmt.Sprintf("an old build's `%s` and a new one's `%s` are taken for each other", before[first], after[first])
	case len(before) == len(after):
		return change{}
	case min(len(before), len(after)) == 0:
		harm = onlyOneSends
	}
	return o.report(severity, propertyAt(o.old, olds, first), propertyAt(o.now, nows, first), fmt.Sprint(before, after), edit+": "+harm)
}

func (o ordering) report(severity finding.Severity, was, at project.Location, what, says string) change {
	return change{what: what, path: o.now.path, was: was, Finding: finding.Finding{
		Rule: replication, Severity: severity, At: at,
		Message: fmt.Sprintf("the %s list of `%s` %s", o.name, o.now.label, says),
		Help:    "keep the released properties, with their order and modes, or turn old builds away when they connect",
	}}
}

// sendsSpawnState reports whether a synchronizer is rooted at a spawned scene, and is the server's when that spawns.
func sendsSpawnState(game *model.Game, sync *netops.Synchronizer) bool {
	spawned := sync.Spawned() || slices.ContainsFunc(sync.Root().Nodes, func(root *project.Node) bool {
		return root.Parent == nil && root.Scene != nil && game.Ops.SpawnedBy(root.Scene) != nil
	})
	return spawned && sync.Node != nil && game.Tree.OwnerOf(sync.Node) == tree.ServerOwned
}

// mayBeRenamed reports whether two entries can be one value under two names. The engine's properties keep theirs.
func mayBeRenamed(old, now *netops.Replicated) bool {
	native := func(p *netops.Replicated) bool { return p.Var == nil && p.Type.Name != "" }
	return (old.Name == now.Name || !native(old) || !native(now)) && !clash(old, now)
}

func clash(old, now *netops.Replicated) bool {
	from, to := old.Type, now.Type
	return from.Name != "" && to.Name != "" && from.Name != to.Name && from.Name != "Nil" && to.Name != "Nil" &&
		!from.IsObject() && !to.IsObject() && !netops.Converts(from.Name, to.Name)
}

func retypedAt(olds, nows []*netops.Replicated) int {
	for i := range olds {
		if clash(olds[i], nows[i]) {
			return i
		}
	}
	return -1
}

func propertyAt(s *site, properties []*netops.Replicated, index int) project.Location {
	if index >= 0 && index < len(properties) {
		return properties[index].At
	}
	return s.at
}

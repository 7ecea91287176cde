package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/tscn"
)

// A node whose path or list is unknown gives no finding. If it has changed all the same, the comparison is in doubt.

func (c *comparison) doubt(s *site) {
	c.doubts = append(c.doubts, cmp.Or(s.label, strings.TrimPrefix(s.origin, "res://")))
}

// networked reports whether anything may be sent to the site.
func (s *site) networked() bool {
	if s.table == nil {
		return s.addressed || len(s.names) > 0 || !s.known
	}
	class := s.table.Class
	// A base that is on no node of its own is compared as part of its subclasses.
	onlyBase := s.path == "" && s.node == nil && len(class.Subclasses) > 0
	return s.addressed && !onlyBase && !flow.IsTestOrEditorCode(class.Init)
}

// mayBeAbsent reports whether a site with no counterpart may be missed by the other version. A whole scene that only one has is not.
func mayBeAbsent(s *site, other *model.Game) bool {
	return s.networked() && (s.node == nil || s.node.Scene == nil || other.Scene(s.node.Scene.Res) != nil && (s.path == "" || !s.known))
}

// alike reports whether all that is in sight of two sites is the same.
func alike(old, now *site) bool {
	if old.path == "" || now.path == "" {
		if old.path != now.path || !slices.Equal(labelsOf(old.node), labelsOf(now.node)) {
			return false
		}
	}
	return slices.Equal(old.inSight(), now.inSight())
}

// labelsOf returns a node's path in each scene that holds it. The node may be nil.
func labelsOf(node *project.Node) (labels []string) {
	if node != nil {
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			labels = append(labels, appearance.Label())
		}
	}
	return sortedSet(labels)
}

// inSight describes what the files say of a site's list, which may not be all of it.
func (s *site) inSight() (facts []string) {
	switch {
	case s.table != nil:
		for _, name := range s.names {
			facts = append(facts, describe(s.table.ByName[name]))
		}
	case s.spawner != nil:
		for _, node := range s.spawner.Appearances() {
			if setting, ok := node.Property("_spawnable_scenes"); ok {
				for _, scene := range setting.Value.Strings() {
					facts = append(facts, cmp.Or(s.game.Resolve(scene, setting.Scene.Res), scene))
				}
			}
		}
		facts = append(facts, textOf(slices.Concat(s.spawner.Calls("add_spawnable_scene"), s.spawner.Calls("clear_spawnable_scenes")))...)
	case s.setup != nil:
		facts = slices.Clone(s.names)
		for _, list := range s.setup.Lists {
			if !list.Complete {
				facts = append(facts, textOf(s.game.Calls(list.Adder))...)
				for _, hook := range s.game.Methods(list.Hook) {
					facts = append(facts, strings.Join(strings.Fields(hook.Text(hook.Syntax)), " "))
				}
			}
		}
	default:
		for _, config := range s.sync.Configs() {
			var list []string
			for _, property := range config.Properties {
				list = append(list, fmt.Sprintln(property.Path, property.Mode, property.Spawn))
			}
			facts = append(facts, strings.Join(list, ""))
		}
		facts = slices.Compact(facts)
		if !s.known {
			facts = append(facts, textOf(s.game.Calls("add_property", "remove_property", "property_set_replication_mode", "property_set_spawn", "property_set_sync", "property_set_watch"))...)
		}
	}
	return facts
}

func describe(rpc *netops.RPC) string {
	least, _ := rpc.Arity()
	facts := []any{rpc.Name, rpc.AnyPeer, least}
	for _, param := range rpc.Func.Params {
		facts = append(facts, netops.ParamType(param).Name)
	}
	return fmt.Sprintln(facts...)
}

func textOf(calls []*resolve.Call) (texts []string) {
	for _, call := range calls {
		texts = append(texts, strings.Join(strings.Fields(call.At().Text()), ""))
	}
	return texts
}

func (c *comparison) doubtConfiguredRPCs() {
	olds, nows := c.old.Calls("rpc_config"), c.now.Calls("rpc_config")
	changed := eitherAlone(textOf(olds), textOf(nows))
	calls := slices.Concat(olds, nows)
	for i, text := range textOf(calls) {
		if slices.Contains(changed, text) {
			c.doubts = append(c.doubts, strings.TrimPrefix(calls[i].Func.Class.Script.Res, "res://"))
		}
	}
}

// doubtAutoloads doubts the autoloads that only one version has, if their code adds a child that may be one of the networked nodes with no known path.
func (c *comparison) doubtAutoloads(own, other *model.Game) {
	for _, autoload := range own.Autoloads {
		if other.TreeRoot().Child(autoload.Name) != nil {
			continue
		}
		class := own.ClassAt(autoload.Node)
		addsUnknown := func(add *netops.Add) bool {
			return class.Derives(add.Func.Class) && len(add.Scenes)+len(add.Child.Classes) == 0
		}
		inClass := func(call *resolve.Call) bool { return class.Derives(call.Func.Class) }
		makesUnknown := slices.ContainsFunc(own.Ops.Adds(), addsUnknown) || slices.ContainsFunc(own.Calls("set_script"), inClass)
		if makesUnknown && slices.ContainsFunc(scripted(own), func(s *site) bool { return s.path == "" && s.networked() }) {
			c.doubts = append(c.doubts, autoload.Node.Path())
		}
	}
}

// eitherAlone returns what only one of two lists holds.
func eitherAlone[T comparable](a, b []T) []T {
	const inA, inB = 1, 2
	in := map[T]int{}
	for _, item := range a {
		in[item] |= inA
	}
	for _, item := range b {
		in[item] |= inB
	}
	return slices.DeleteFunc(slices.Concat(a, b), func(item T) bool { return in[item] == inA|inB })
}

// unreadNode is a node whose script or scene was not read, and so may have RPCs.
type unreadNode struct{ label, file string }

func unreadNodes(game *model.Game) (nodes []unreadNode) {
	add := func(node *project.Node, file string) {
		for _, label := range labelsOf(node) {
			nodes = append(nodes, unreadNode{label, file})
		}
	}
	for _, autoload := range game.Autoloads {
		if len(autoload.Node.Layers) == 0 && hasUnreadScript(game, autoload.Node) {
			add(autoload.Node, game.Resolve(strings.TrimPrefix(game.Settings.Section("autoload").Get(autoload.Name).Text, "*"), ""))
		}
	}
	for _, scene := range game.Scenes {
		for _, decl := range scene.Decls {
			node := decl.Node()
			if node == nil {
				continue
			}
			if instance := decl.Section.Attr("instance"); instance.Kind != tscn.None && !isModel(scene.Reference(instance)) && (decl.Instance == nil || decl.Instance.Sections.Err != nil) {
				add(node, scene.Reference(instance))
			}
			if decl.SetsScript() && hasUnreadScript(game, node) {
				add(node, scene.Reference(decl.Section.Get("script")))
			}
		}
	}
	return nodes
}

// isModel reports whether an instanced file is an imported one, which holds no netcode.
func isModel(res string) bool {
	return !slices.Contains([]string{"", ".tscn", ".scn", ".res"}, project.Ext(res))
}

func hasUnreadScript(game *model.Game, node *project.Node) bool {
	script, read := node.Script()
	return !read || script != nil && !showsItsRPCs(script) || script != nil && extendsUnreadFile(game.ClassOf(script))
}

func extendsUnreadFile(class *resolve.Class) bool {
	for ancestor := range class.Lineage() {
		if extends := ancestor.Syntax.Extends; ancestor.Base == nil && extends != nil && extends.Path != nil {
			return true
		}
	}
	return false
}

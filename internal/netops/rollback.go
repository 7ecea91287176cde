package netops

import (
	"path"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// AddonSynchronizer is a node with one of the scripts of [api.Rollback], whether or not the project has that file.
type AddonSynchronizer struct {
	Object
	Kind       *api.SynchronizerKind
	setups     lazy.Value[[]*Setup]
	properties lazy.Map[api.ListRole, []*Replicated]
}

// Setup is an addon's synchronizer in one appearance or, for one made in code, with one root.
type Setup struct {
	Synchronizer *AddonSynchronizer
	// Node is nil for a synchronizer made in code, and Root is nil if it is not known.
	Node, Root *project.Node
	// Lists has one for each list of the synchronizer's kind.
	Lists []*List

	simulated lazy.Value[[]*project.Node]
}

// List is the resolved entries of one of a [Setup]'s lists, those from the scene first. Their mode is Always.
type List struct {
	*api.PropertyList
	Config
}

// List returns the list that has one of the roles, or nil.
func (s *Setup) List(role api.ListRole) *List {
	for _, list := range s.Lists {
		if list.Role&role != 0 {
			return list
		}
	}
	return nil
}

// AddonSynchronizers returns an addon's synchronizers in scenes, and those made in code.
func (g *Game) AddonSynchronizers() []*AddonSynchronizer {
	return g.addonSyncs.Get(func() (syncs []*AddonSynchronizer) {
		if g.Rollback == nil {
			return nil
		}
		add := func(kind *api.SynchronizerKind, object Object) {
			object.game, object.kind = g, "Node"
			syncs = append(syncs, &AddonSynchronizer{Object: object, Kind: kind})
		}
		for _, scene := range g.Scenes {
			for _, decl := range lists.Filter(scene.Decls, (*project.Decl).SetsScript) {
				node := decl.Node()
				if kind := g.kindAt(node); kind != nil {
					add(kind, Object{Node: node, Value: g.NodeValue(node)})
				}
			}
		}
		for _, call := range g.Calls("new") {
			if call.MakesEngineObject || !g.IsGameCode(call.Func) {
				continue
			}
			for _, kind := range g.Rollback.Synchronizers {
				if flow.LastName(call.Receiver) == kind.Class || call.On().Class.Extends(kind.Class) {
					add(kind, Object{Made: call, Value: call.Func.Eval(call.Syntax)})
				}
			}
		}
		return syncs
	})
}

// IsGameCode reports whether a function is the game's own: no test, and no part of the addon of [Game.Rollback].
func (g *Game) IsGameCode(fn *resolve.Func) bool {
	return (g.Rollback == nil || !g.Rollback.Addon.Owns(fn.Class)) && !flow.IsTestOrEditorCode(fn)
}

// kindAt returns the kind of synchronizer that a node is, or nil. The node may be nil.
func (g *Game) kindAt(node *project.Node) *api.SynchronizerKind {
	if node == nil {
		return nil
	}
	res := ""
	if setting, ok := node.Property("script"); ok {
		res = setting.Scene.Reference(setting.Value)
	}
	for _, kind := range g.Rollback.Synchronizers {
		if path.Base(res) == kind.File && g.Rollback.Addon.Has(res) || g.ClassAt(node).Extends(kind.Class) {
			return kind
		}
	}
	return nil
}

// Label names the synchronizer for a message.
func (s *AddonSynchronizer) Label() string {
	if s.Node == nil {
		return "this " + s.Kind.Class
	}
	return s.Object.Label()
}

// Hidden is [Object.Hidden], but for the synchronizer's own script, which the table describes.
func (s *AddonSynchronizer) Hidden() bool {
	if s.Node == nil {
		return s.Made.Func.Syntax.Broken
	}
	return s.Node.Parent != nil && (&Object{Node: s.Node.Parent, game: s.game}).Hidden()
}

// Named reports whether a receiver, which is nil for self, is surely the synchronizer, and whether it may be.
func (s *AddonSynchronizer) Named(fn *resolve.Func, receiver parser.Expr) (sure, maybe bool) {
	if !s.game.IsGameCode(fn) {
		return false, false
	}
	on := fn.Receiver(receiver)
	sure = s.Is(on) || s.Made != nil && receiver != nil && flow.CallIn(fn, receiver) == s.Made
	return sure, sure || !on.Self && (s.MayBe(on) || on.Partial && on.Name == "")
}

// Setups returns the synchronizer's root and lists, wherever it appears.
func (s *AddonSynchronizer) Setups() []*Setup {
	return s.setups.Get(func() (setups []*Setup) {
		assigned, reassigned := s.assignedRoots()
		for _, node := range s.Appearances() {
			var root step
			if setting, ok := node.Property(s.Kind.Root); reassigned {
				root.node = nearestOf(node, assigned)
			} else if ok && setting.Value.Arg() != "" {
				root = s.paths().walk(node, setting.Value.Arg())
			}
			setups = append(setups, s.setUp(node, root))
		}
		if s.Node == nil {
			for _, root := range assigned {
				setups = append(setups, s.setUp(nil, step{node: root}))
			}
		}
		if setups == nil {
			setups = append(setups, s.setUp(nil, step{}))
		}
		return setups
	})
}

// Properties returns the entries of the lists that have one of the roles, in any setup, as [Synchronizer.Properties] does.
func (s *AddonSynchronizer) Properties(roles api.ListRole) []*Replicated {
	return s.properties.Get(roles, func() []*Replicated {
		var configs []*Config
		for _, setup := range s.Setups() {
			for _, list := range setup.Lists {
				if list.Role&roles != 0 {
					configs = append(configs, &list.Config)
				}
			}
		}
		return mergeEntries(configs)
	})
}

func (s *AddonSynchronizer) paths() pathFinder { return pathFinder{s.game, s.Hidden} }

// assignedRoots returns the nodes that code makes the root, if they are known, and whether code sets it.
func (s *AddonSynchronizer) assignedRoots() (roots []*project.Node, assigned bool) {
	for _, write := range s.game.Writes(s.Kind.Root) {
		if sure, _ := s.Named(write.Func, write.Receiver); sure && write.Local == nil {
			if assigned {
				return nil, true
			}
			roots, assigned = write.Assigned().Nodes, true
		}
	}
	return roots, assigned
}

// nearestOf returns the nearest node above one that is among the candidates, or nil.
func nearestOf(node *project.Node, candidates []*project.Node) *project.Node {
	for node != nil && !slices.ContainsFunc(candidates, node.Overlaps) {
		node = node.Parent
	}
	return node
}

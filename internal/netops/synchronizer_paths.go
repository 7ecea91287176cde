package netops

import (
	"slices"
	"strings"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// GapKind says what a path lacks.
type GapKind uint8

// The kinds of Gap.
const (
	NoPath GapKind = iota
	NoColon
	NoNode
	NoProperty
	// NoSubProperties is a path to part of a property, in a Godot that cannot follow one.
	NoSubProperties
	// NoAccess is a C# member that the engine cannot read, or cannot write.
	NoAccess
)

// Gap is the point at which a path stops naming anything.
type Gap struct {
	Kind GapKind
	// Owner names the node or the type that lacks Name, and Known holds what it has instead.
	Owner, Name string
	Known       []string
	// Member is set for NoAccess. Its flaw is the reason.
	Member *resolve.Var
}

// BrokenRoot is a root_path in a scene that names no node.
type BrokenRoot struct {
	*Gap
	Node    *project.Node
	Setting project.Setting
}

// RootPathOf returns the root_path that scenes give one appearance of a synchronizer.
func RootPathOf(node *project.Node) string {
	if setting, ok := node.Property("root_path"); ok {
		return setting.Value.Arg()
	}
	return ".."
}

// BrokenRoots returns the settings of root_path that name no node, wherever their scene is used.
func (s *Synchronizer) BrokenRoots() []BrokenRoot {
	var broken []BrokenRoot
	for _, node := range s.Appearances() {
		setting, ok := node.Property("root_path")
		if !ok || setting.Scene != node.Scene || len(s.Writes("root_path")) > 0 {
			continue
		}
		if gap := s.rootGap(node); gap != nil && !s.Hidden() && !s.Unused() {
			broken = append(broken, BrokenRoot{gap, node, setting})
		}
	}
	return broken
}

func (s *Synchronizer) rootGap(node *project.Node) (gap *Gap) {
	appearances, _ := node.Appearances()
	for _, appearance := range appearances {
		found := step{gap: &Gap{Kind: NoPath}}
		if path := RootPathOf(appearance); path != "" {
			found = s.paths().walk(appearance, path)
		}
		if found.gap == nil && !found.elsewhere {
			return nil
		}
		if gap == nil {
			gap = found.gap
		}
	}
	return gap
}

// step is where a node path leads in one scene's tree. The zero step is unknown.
type step struct {
	node      *project.Node
	gap       *Gap
	elsewhere bool
}

// pathFinder follows the paths of one synchronizer.
type pathFinder struct {
	game *Game
	// hidden reports whether unread code may add the nodes that a path lacks.
	hidden func() bool
}

func (s *Synchronizer) paths() pathFinder { return pathFinder{s.game, s.Hidden} }

func (f pathFinder) walk(from *project.Node, path string) step {
	if strings.HasPrefix(path, "/") {
		if nodes, complete := f.game.Follow(from, path); complete && len(nodes) == 1 {
			return step{node: nodes[0]}
		}
		return step{}
	}
	last, rest := from.Follow(path)
	name, _, _ := strings.Cut(rest, "/")
	switch {
	case rest == "":
		return step{node: last}
	case name == "..":
		return step{elsewhere: len(last.Lifted()) > 0 && len(f.game.AddsOf(last.Scene)) == 0}
	case last.Opaque() || last.Class() == "" || !f.game.NodeValue(last).Exact || f.hidden() || f.game.mayGainChild(last, strings.TrimPrefix(name, "%")):
		return step{}
	}
	gap := &Gap{Kind: NoNode, Owner: last.Label(), Name: name}
	for _, child := range last.Children() {
		gap.Known = append(gap.Known, child.Name)
	}
	return step{gap: gap}
}

// mayGainChild reports whether code or a spawner may give a node a child of that name.
func (g *Game) mayGainChild(parent *project.Node, name string) bool {
	if strings.HasPrefix(name, "@") || slices.ContainsFunc(g.Writes("name"), func(write *resolve.Write) bool {
		return slices.Contains(write.Assigned().Texts, name)
	}) {
		return true
	}
	stem := strings.TrimRight(name, "0123456789")
	named := func(node *project.Node) bool { return node != nil && (node.Name == name || node.Name == stem) }
	sceneNamed := slices.ContainsFunc(g.Scenes, func(scene *project.Scene) bool { return named(scene.Root()) })
	for _, call := range g.Calls("add_child", "add_sibling", "reparent") {
		under, child := call.On(), call.Arg(0)
		switch call.Name {
		case "reparent":
			under, child = child, under
		case "add_sibling":
			under = g.NodeAt(under, "..")
		}
		if (under.Holds(parent) || under.Partial) && (slices.ContainsFunc(child.Nodes, named) || child.Name == stem || child.Partial && sceneNamed) {
			return true
		}
	}
	return slices.ContainsFunc(g.AllAdds(), func(add *Add) bool {
		return add.Parent().Holds(parent) && mayBeNamed(g.Naming(add), stem == "")
	}) || (sceneNamed || stem == "") && slices.ContainsFunc(g.Spawners(), func(spawner *Spawner) bool { return spawner.Parent().Holds(parent) })
}

// mayBeNamed reports whether a name that code computes can be a given one. A bare str(x) is taken to be an id.
func mayBeNamed(naming Naming, numeric bool) bool {
	if !naming.Given || naming.Fixed != "" {
		return false
	}
	if naming.Write == nil || numeric {
		return true
	}
	call := flow.CallIn(naming.Write.Func, naming.Write.Value)
	return call == nil || call.Name != "str" || len(call.Args) != 1
}

func (r *Replicated) lacksColon() bool {
	_, name, _ := strings.Cut(r.Path, ":")
	return name == ""
}

func (g *Game) refusesSubProperty(property *Replicated) bool {
	return g.Predates(SubProperties) && strings.Contains(property.Name, ":")
}

// resolveIn resolves an entry in one appearance of the synchronizer.
func (s *Synchronizer) resolveIn(appearance *project.Node, property *Replicated) {
	_, property.Name, _ = strings.Cut(property.Path, ":")
	switch path := RootPathOf(appearance); {
	case property.lacksColon():
		property.Gap = &Gap{Kind: NoColon}
	case s.game.refusesSubProperty(property) && !s.mayLoseEntries():
		property.Gap = &Gap{Kind: NoSubProperties, Name: property.Name}
	case len(s.Writes("root_path")) > 0 || path == "":
	default:
		root := s.paths().walk(appearance, path)
		if property.elsewhere = root.elsewhere; root.node != nil {
			s.paths().resolveFrom(root.node, property)
		}
		if s.mayLoseEntries() {
			property.Gap = nil
		}
	}
}

// mayLoseEntries reports whether code may replace the scene's list, or take an entry out of it.
func (s *Synchronizer) mayLoseEntries() bool {
	return len(s.Writes("replication_config")) > 0 || s.editedBy("remove_property")
}

func (f pathFinder) resolveFrom(root *project.Node, property *Replicated) {
	path, _, _ := strings.Cut(property.Path, ":")
	found := f.walk(root, path)
	property.Node, property.Gap, property.elsewhere = found.node, found.gap, found.elsewhere
	if found.node == nil {
		return
	}
	f.game.resolveProperty(f.game.NodeValue(found.node), found.node.Label(), property)
	// The class table lacks the properties that an engine class makes at run time, but scenes store them.
	if _, stored := found.node.Property(property.Name); stored && (property.Gap == nil || property.Gap.Kind != NoAccess) || found.node.Opaque() {
		property.Gap = nil
	}
}

// resolveProperty follows a property and its sub-properties from an object.
func (g *Game) resolveProperty(on *resolve.Value, owner string, property *Replicated) {
	names := strings.Split(property.Name, ":")
	for i, name := range names {
		// An AnimationTree makes such a parameter for each of its state machines.
		if on.Is("AnimationTree") && strings.HasPrefix(name, "parameters/") && strings.HasSuffix(property.Name, "/playback") {
			property.Type = resolve.Type{Name: "AnimationNodeStateMachinePlayback"}
			return
		}
		if strings.Contains(name, "/") || name == "script" {
			return
		}
		if axes := axesOf(on.Name); axes != nil && !slices.Contains(axes, name) || g.Lacks(on, name) {
			property.Gap = &Gap{Kind: NoProperty, Owner: owner, Name: name, Known: propertyNames(on.Type)}
			return
		}
		member := on.Class.Var(name)
		if member != nil && inaccessible(on, member, i == len(names)-1) {
			property.Gap = &Gap{Kind: NoAccess, Owner: owner, Name: name, Member: member}
			return
		}
		if i == 0 {
			property.Var = member
		}
		if _, native := engine.Lookup(on.Name, name); member == nil && !native && (on.IsObject() || on.Name == "") {
			return
		}
		if member != nil && member.Declared().Name != "" && !member.Declared().IsObject() {
			on = &resolve.Value{Type: member.Declared(), Partial: true}
		} else {
			on = g.Property(on, name)
		}
		owner = on.String()
	}
	if !on.IsNull() {
		property.Type = on.Type
	}
}

// inaccessible reports whether the engine cannot read or write a C# member, and finds nothing else by its name.
func inaccessible(on *resolve.Value, member *resolve.Var, last bool) bool {
	flaw, fallback := member.Flaw().Kind, "_get"
	if flaw == csharp.ReadOnly {
		fallback = "_set"
	}
	// A path that goes on into an object or a dictionary changes that in place.
	inPlace := flaw == csharp.ReadOnly && !last && axesOf(member.Declared().Name) == nil
	if flaw == 0 || inPlace || !on.Exact || !on.Class.Complete() {
		return false
	}
	return on.Class.Method(fallback) == nil && member.Func.Class.Base.Var(member.Name) == nil && !engine.Has(on.Name, member.Name)
}

func axesOf(typ string) []string {
	switch typ {
	case "Vector2", "Vector2i":
		return []string{"x", "y"}
	case "Vector3", "Vector3i":
		return []string{"x", "y", "z"}
	}
	return nil
}

func propertyNames(typ resolve.Type) []string {
	var names []string
	for class := range typ.Class.Lineage() {
		for _, member := range class.Vars {
			names = append(names, member.Name)
		}
	}
	for member := range engine.Members(typ.Name) {
		if member.Kind == engine.Property {
			names = append(names, member.Name)
		}
	}
	return names
}

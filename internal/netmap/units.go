package netmap

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
)

// unit is a Unit with the parts of the model that it is made of.
type unit struct {
	Unit
	// root is nil for a script.
	root    *project.Node
	scripts []scripted
	syncs   []placedSync
	setups  []*netops.Setup
	// files holds the res:// paths of its scenes and scripts.
	files map[string]bool
	// current is set for a scene that takes turns with others as the current one.
	current, perPlayer bool

	sending
	leftOut []string
}

// scripted is a script with RPCs, and its node if a scene has one.
type scripted struct {
	class *resolve.Class
	node  *project.Node
}

// placedSync is one appearance of a synchronizer. node is nil for one made in code.
type placedSync struct {
	*netops.Synchronizer
	node *project.Node
}

// collector sorts a game's networked nodes into units.
type collector struct {
	*builder
	game *model.Game
	byID map[string]*unit
}

func (b *builder) findUnits(g *model.Game) []*unit {
	c := collector{b, g, map[string]*unit{}}
	for _, class := range g.Classes {
		c.addClass(class)
	}
	for _, sync := range g.Ops.Synchronizers() {
		c.eachUse(&sync.Object, func(u *unit, node *project.Node) { u.syncs = append(u.syncs, placedSync{sync, node}) })
	}
	c.addAddonSetups()
	for _, spawner := range g.Ops.Spawners() {
		c.eachUse(&spawner.Object, func(*unit, *project.Node) {})
		for _, scene := range slices.Concat(spawner.Listed().Scenes, spawner.Custom()) {
			if u := c.unitOf(scene.Root()); u != nil {
				u.Spawners = append(u.Spawners, Named{strings.Trim(spawner.Label(), "`"), b.place(spawner.At())})
			}
		}
	}
	units := slices.SortedFunc(maps.Values(c.byID), func(a, b *unit) int { return cmp.Compare(a.ID, b.ID) })
	for _, u := range units {
		slices.SortFunc(u.Spawners, compareNamed)
		u.Spawners = slices.Compact(u.Spawners)
	}
	return units
}

func (c collector) addClass(class *resolve.Class) {
	if rollback := c.game.Ops.Rollback; !c.Addons && rollback != nil && rollback.Addon.Owns(class) {
		return // The lists of its synchronizers say more than its RPCs.
	}
	table := c.game.Ops.Table(class)
	if !slices.ContainsFunc(table.Names, func(name string) bool { return !flow.IsTestOrEditorCode(table.ByName[name].Func) }) {
		return
	}
	add := func(u *unit, node *project.Node) {
		if use := (scripted{class, node}); u != nil && !slices.Contains(u.scripts, use) {
			u.scripts = append(u.scripts, use)
			u.noteClass(class)
		}
	}
	for _, node := range class.Nodes() {
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			if c.game.ClassAt(appearance) == class {
				add(c.unitOf(appearance), appearance)
			}
		}
	}
	if len(class.Nodes()) == 0 && (len(class.Subclasses) == 0 || len(c.game.Tree.PlacesOfClass(class)) > 0) {
		add(c.scriptUnit(class), nil)
	}
}

// eachUse visits the units that have a spawner or a synchronizer. One made in code belongs with the script that makes it.
func (c collector) eachUse(object *netops.Object, visit func(*unit, *project.Node)) {
	if object.Node != nil {
		for _, node := range object.Appearances() {
			if u := c.unitOf(node); u != nil {
				visit(u, node)
			}
		}
	} else if !flow.IsTestOrEditorCode(object.Made.Func) {
		if u := c.scriptUnit(object.Made.Func.Class); u != nil {
			visit(u, nil)
		}
	}
}

// unitOf returns the unit whose tree holds a node; nil if its scene only occurs as a part of others.
func (c collector) unitOf(node *project.Node) *unit {
	if node == nil {
		return nil
	}
	var u *unit
	if node.Scene == nil {
		u = c.autoloadUnit(node)
	} else {
		u = c.sceneUnit(node.Scene)
	}
	for above := node; u != nil && above != nil; above = above.Parent {
		for _, layer := range above.Layers {
			if layer.Scene != nil {
				u.files[layer.Scene.Res] = true
			}
		}
		u.noteClass(c.game.ClassAt(above))
	}
	return u
}

func (u *unit) noteClass(class *resolve.Class) {
	for base := range class.Lineage() {
		u.files[base.Script.Res] = true
	}
}

func (c collector) autoloadUnit(node *project.Node) *unit {
	for node.Parent != nil && node.Parent.Parent != nil {
		node = node.Parent
	}
	var id string
	if scene := node.Instanced(); scene != nil {
		id = scene.Res
	} else if class := c.game.ClassAt(node); class != nil {
		id = class.Script.Res
	} else {
		return nil
	}
	// One file can be loaded under two names.
	if other := c.byID[id]; other != nil && other.root != node {
		id += "#" + node.Name
	}
	u := c.open(id, node.Name, "autoload", node.At(), node)
	u.Instances = Instances{Basis: "one", Count: new(1)}
	return u
}

func (c collector) sceneUnit(scene *project.Scene) *unit {
	g, root := c.game, scene.Root()
	if u := c.byID[scene.Res]; u != nil && u.root == root {
		return u
	}
	made := g.Ops.SpawnedBy(scene) != nil || len(g.Ops.AddsOf(scene)) > 0
	current := slices.Contains(g.MainScenes(), scene) || len(g.Ops.SceneChanges(scene)) > 0
	if c.byID[scene.Res] != nil || !made && !current && (len(root.Lifted()) > 0 || c.hide(scene.Res)) {
		return nil
	}
	u := c.open(scene.Res, stem(scene.Res), "scene", root.At(), root)
	switch {
	case g.Runs.PerPlayer(scene) != nil:
		u.perPlayer, u.Instances = true, Instances{Basis: "per player", Count: new(c.Players)}
		if hostPlays(g) {
			*u.Instances.Count++
		}
	case current && !made:
		u.current, u.Instances = true, Instances{Basis: "one", Count: new(1)}
	}
	return u
}

func (c collector) scriptUnit(class *resolve.Class) *unit {
	res := class.Script.Res
	for _, autoload := range c.game.Autoloads {
		if autoload.Node != nil && c.game.ClassAt(autoload.Node) == class {
			return c.unitOf(autoload.Node)
		}
	}
	if len(c.game.Tree.PlacesOfClass(class)) == 0 && c.hide(res) {
		return nil
	}
	return c.open(res, stem(res), "script", class.At(), nil)
}

// stem names a file, or a C# class that is not named like its file.
func stem(res string) string {
	if _, class, found := strings.Cut(res, ".cs::"); found {
		return class
	}
	return strings.TrimSuffix(path.Base(res), path.Ext(res))
}

func (c collector) open(id, name, kind string, at project.Location, root *project.Node) *unit {
	if c.byID[id] == nil {
		c.byID[id] = &unit{root: root, files: map[string]bool{id: true}, Unit: Unit{
			ID: id, Name: name, Kind: kind, At: c.place(at), Authority: c.authority(c.game, root), Instances: Instances{Basis: Unknown},
			Spawners: []Named{}, RPCs: []RPC{}, Synchronizers: []Synchronizer{},
		}}
	}
	return c.byID[id]
}

// unitWith returns the unit that a file is, or else the first that it is a part of, or nil.
func (b *builder) unitWith(g *model.Game, res string) *unit {
	var first *unit
	for _, u := range b.units[g] {
		if u.ID == res {
			return u
		}
		if first == nil && u.files[res] {
			first = u
		}
	}
	return first
}

func (b *builder) authority(g *model.Game, node *project.Node) Authority {
	if node == nil {
		if len(g.Ops.AuthorityCalls()) == 0 {
			return Authority{Owner: "server"}
		}
		return Authority{Owner: Unknown}
	}
	owner := g.Tree.OwnerOf(node)
	authority := Authority{Owner: [...]string{tree.UnknownOwner: Unknown, tree.ServerOwned: "server", tree.PeerOwned: "player"}[owner]}
	if index := slices.IndexFunc(g.Ops.AuthorityCalls(), func(h *netops.SetAuthority) bool { return h.Affects(node) }); index >= 0 {
		authority.At = new(b.place(g.Ops.AuthorityCalls()[index].At()))
	}
	return authority
}

// pathOf returns a node's path within the unit.
func (u *unit) pathOf(node *project.Node) string {
	if node == nil || node == u.root {
		return "."
	}
	return strings.TrimPrefix(node.Path(), u.root.Path()+"/")
}

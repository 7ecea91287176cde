package tree

import (
	"slices"
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
)

// AnyName stands in a path for a name that is only known at run time, such as a peer's id.
const AnyName = "*"

// maxPlaces bounds the places of one node, which nested scenes can make exponential.
const maxPlaces = 32

// maxNesting bounds how many adds, each below a node of the next, lead to a place.
const maxNesting = 6

// Place is where a node can be in the running tree.
type Place struct {
	Path string
	// Limit holds the peers that can have the node there, as far as scenes and settings tell.
	// Of those, only the ones that make every call of PutBy do.
	Limit role.Set
	PutBy []*resolve.Call
}

func (p Place) child(name string, putBy ...*resolve.Call) Place {
	return Place{p.Path + "/" + name, p.Limit, slices.Concat(p.PutBy, putBy)}
}

// placer finds places with so many more adds to follow. A scene can add itself, so the count is part of each question.
type placer struct {
	game    *Game
	nesting int
}

type rootKey struct {
	scene   *project.Scene
	nesting int
}

// Places returns where a node, as it stands in its own scene's tree, can be at run time.
func (g *Game) Places(node *project.Node) []Place { return placer{g, maxNesting}.node(node) }

// PlacesOfValue returns where the nodes that a value can be are.
func (g *Game) PlacesOfValue(value *resolve.Value) []Place { return placer{g, maxNesting}.value(value) }

// PlacesOfClass returns where nodes with exactly this script can be.
func (g *Game) PlacesOfClass(class *resolve.Class) []Place {
	var places []Place
	for _, node := range class.Nodes() {
		places = append(places, g.Places(node)...)
	}
	if len(class.Nodes()) == 0 || class.Syntax.Name != nil {
		for _, add := range g.Ops.Adds() {
			if add.Child.Exact && len(add.Child.Nodes) == 0 && slices.Contains(add.Child.Classes, class) {
				places = append(places, placer{g, maxNesting}.added(add, AnyName, false)...)
			}
		}
	}
	return places
}

func (p placer) node(node *project.Node) []Place {
	var places []Place
	class := p.game.ClassAt(node)
	appearances, _ := node.Appearances()
	for _, appearance := range appearances {
		switch {
		case len(places) > maxPlaces, p.game.ClassAt(appearance) != class:
		case appearance.Scene == nil:
			places = append(places, Place{Path: appearance.Path(), Limit: role.Anyone})
		case appearance.Parent == nil:
			places = append(places, p.root(appearance.Scene)...)
		default:
			places = append(places, p.below(appearance)...)
		}
	}
	if len(places) > maxPlaces && node.Scene != nil {
		p.game.NoteBound(node.Scene.File, "run-time paths")
	}
	return places[:min(len(places), maxPlaces)]
}

// below returns the places of a node under the root of its scene.
func (p placer) below(node *project.Node) []Place {
	places := slices.Clone(p.root(node.Scene))
	if len(places) > 0 {
		path := node.Path()
		for i, root := range places {
			places[i] = root.child(path)
		}
	}
	return places
}

func (p placer) value(value *resolve.Value) []Place {
	var places []Place
	for _, node := range value.Nodes {
		if len(places) < maxPlaces {
			places = append(places, p.node(node)...)
		}
	}
	if len(value.Nodes) > 0 {
		return places[:min(len(places), maxPlaces)]
	}
	var adds []*netops.Add
	if value.Self {
		adds = lists.Filter(p.game.Ops.Adds(), func(add *netops.Add) bool { return add.Child.Exact && add.Child.Class.Derives(value.Class) })
	}
	for _, origin := range value.Origins {
		for _, add := range p.game.Ops.AddsFrom(origin) {
			adds = lists.AppendNew(adds, add)
		}
	}
	for _, add := range adds {
		if len(places) < maxPlaces {
			places = append(places, p.added(add, AnyName, false)...)
		}
	}
	return places[:min(len(places), maxPlaces)]
}

// added returns where an add puts its node, which has ownName unless it is given another.
func (p placer) added(add *netops.Add, ownName string, replicated bool) []Place {
	if p.nesting == 0 {
		return nil
	}
	name, putBy := ownName, []*resolve.Call{add.Call}
	switch naming := p.game.Ops.Naming(add); {
	case naming.Fixed != "":
		name = naming.Fixed
	case naming.Given:
		name = AnyName
	}
	if replicated {
		putBy = nil
	}
	var places []Place
	for _, parent := range (placer{p.game, p.nesting - 1}).value(add.Parent()) {
		places = append(places, parent.child(name, putBy...))
	}
	return places
}

// root returns where a scene's root is put other than by another scene's file.
func (p placer) root(scene *project.Scene) []Place {
	g := p.game
	return g.roots.Get(rootKey{scene, p.nesting}, func() []Place {
		name := scene.Root().Name
		top := Place{Path: TreeRoot + "/" + name, Limit: g.Ops.SideOfScene(scene)}
		var places []Place
		if peers := g.StartsWith(scene); peers != 0 {
			places = append(places, Place{Path: top.Path, Limit: top.Limit & peers})
		}
		for _, call := range g.Ops.SceneChanges(scene) {
			places = append(places, Place{top.Path, top.Limit, []*resolve.Call{call}})
		}
		for _, add := range g.Ops.AddsOf(scene) {
			// What an instance adds below itself lies wherever the first one does, and so on without end.
			if !slices.ContainsFunc(add.Parent().Nodes, func(parent *project.Node) bool { return parent.Scene == scene }) {
				places = append(places, p.added(add, name, g.Ops.SpawnerFor(add, scene) != nil)...)
			}
		}
		if len(places)+len(scene.Instances) == 0 && len(scene.Root().Lifted()) == 0 && g.launchedByHand(scene) {
			places = append(places, top)
		}
		if len(places) > maxPlaces {
			g.NoteBound(scene.File, "run-time paths")
		}
		return places[:min(len(places), maxPlaces)]
	})
}

// StartsWith returns the peers whose main scene this is.
func (g *Game) StartsWith(scene *project.Scene) role.Set {
	var own, overridden role.Set
	plain := false
	for _, setting := range g.Settings.Variants("application", "run/main_scene") {
		feature, _ := strings.CutPrefix(strings.TrimPrefix(setting.Key, "run/main_scene"), ".")
		peers := role.Anyone
		if netops.ServerFeature(feature) {
			peers = role.Dedicated
			overridden |= peers
		}
		if g.Scene(g.Resolve(setting.Value.Text, "")) != scene {
			continue
		}
		if plain = plain || feature == ""; feature != "" {
			own |= peers
		}
	}
	if plain {
		own |= role.Anyone &^ overridden
	}
	return own
}

// launchedByHand reports whether a scene that nothing loads is the only way to start one side of the game.
func (g *Game) launchedByHand(scene *project.Scene) bool {
	class := g.ClassAt(scene.Root())
	side := g.Ops.SideOfScene(scene)
	return side != role.Anyone && class != nil && len(class.Nodes()) == 1 && !slices.ContainsFunc(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
		return endpoint.Serves == (side == role.Server) && !class.Derives(endpoint.Func.Class)
	})
}

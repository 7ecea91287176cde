package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// anyName stands in a path for a name that is only known at run time, such as a peer's id.
const anyName = "*"

// maxPlaces bounds the places of one node, which nested scenes can make exponential.
const maxPlaces = 32

// Place is where a node can be in the running tree.
type Place struct {
	Path string
	// peers is worked out on demand, since few paths are ever in doubt.
	peers func() Peers
}

// Peers returns the peers that can have the node there.
func (p Place) Peers() Peers { return p.peers() }

func everyone() Peers { return Anyone }

func (p Place) child(name string, peers func() Peers) Place {
	return Place{p.Path + "/" + name, func() Peers { return p.Peers() & peers() }}
}

// placements records how scenes enter the tree.
type placements struct {
	roots   map[*project.Scene][]Place
	changes cached[map[*project.Scene][]*resolve.Call]
	added   cached[map[*project.Scene][]*Add]
	below   cached[map[resolve.Expr]*Add]
	namings cached[namings]
	depth   int
}

// Places returns where a node, as it stands in its own scene's tree, can be at run time.
func (g *Game) Places(node *project.Node) []Place {
	var places []Place
	class := g.ClassAt(node)
	appearances, _ := node.Appearances()
	for _, appearance := range appearances {
		switch {
		case g.ClassAt(appearance) != class:
		case appearance.Scene == nil:
			places = append(places, Place{appearance.Path(), everyone})
		case appearance.Parent == nil:
			places = append(places, g.rootPlaces(appearance.Scene)...)
		default:
			for _, root := range g.rootPlaces(appearance.Scene) {
				places = append(places, root.child(appearance.Path(), everyone))
			}
		}
	}
	if len(places) > maxPlaces && node.Scene != nil {
		g.NoteBound(node.Scene.File, "run-time paths")
	}
	return places[:min(len(places), maxPlaces)]
}

// PlacesOfClass returns where nodes with exactly this script can be.
func (g *Game) PlacesOfClass(class *resolve.Class) []Place {
	var places []Place
	for _, node := range class.Nodes() {
		places = append(places, g.Places(node)...)
	}
	if len(class.Nodes()) == 0 || class.Syntax.Name != nil {
		for _, add := range g.Adds() {
			if add.Child.Exact && len(add.Child.Nodes) == 0 && slices.Contains(add.Child.Classes, class) {
				places = append(places, g.addedPlaces(add, anyName, false)...)
			}
		}
	}
	return places
}

func (g *Game) placesOf(value *resolve.Value) []Place {
	if g.placements.depth > maxAliases {
		return nil
	}
	g.placements.depth++
	defer func() { g.placements.depth-- }()
	var places []Place
	for _, node := range value.Nodes {
		places = append(places, g.Places(node)...)
	}
	if len(value.Nodes) > 0 {
		return places[:min(len(places), maxPlaces)]
	}
	var adds []*Add
	if value.Self {
		adds = filter(g.Adds(), func(add *Add) bool { return add.Child.Exact && add.Child.Class.Derives(value.Class) })
	}
	for _, origin := range value.Origins {
		for _, add := range g.addsFrom(origin) {
			adds = appendNew(adds, add)
		}
	}
	for _, add := range adds {
		places = append(places, g.addedPlaces(add, anyName, false)...)
	}
	return places[:min(len(places), maxPlaces)]
}

// addedPlaces returns where an add puts its node, which has ownName unless it is given another.
func (g *Game) addedPlaces(add *Add, ownName string, replicated bool) []Place {
	name := ownName
	switch naming := g.Naming(add); {
	case naming.Fixed != "":
		name = naming.Fixed
	case naming.Given:
		name = anyName
	}
	peers := func() Peers { return g.PeersAt(add.Func, add.Syntax).AnyAuthority() }
	if replicated {
		peers = everyone
	}
	var places []Place
	for _, parent := range g.placesOf(add.Parent()) {
		places = append(places, parent.child(name, peers))
	}
	return places
}

// rootPlaces returns where a scene's root is put other than by another scene's file.
func (g *Game) rootPlaces(scene *project.Scene) []Place {
	if places, known := g.placements.roots[scene]; known {
		return places
	}
	if g.placements.roots == nil {
		g.placements.roots = map[*project.Scene][]Place{}
	}
	g.placements.roots[scene] = nil
	name := scene.Root().Name
	top := Place{treeRoot, func() Peers { return g.sideOfScene(scene) }}
	var places []Place
	if peers := g.startsWith(scene); peers != 0 {
		places = append(places, top.child(name, func() Peers { return peers }))
	}
	for _, call := range g.SceneChanges(scene) {
		places = append(places, top.child(name, func() Peers { return g.PeersAt(call.Func, call.Syntax).AnyAuthority() }))
	}
	for _, add := range g.AddsOf(scene) {
		places = append(places, g.addedPlaces(add, name, g.SpawnerFor(add, scene) != nil)...)
	}
	if len(places)+len(scene.Instances) == 0 && len(scene.Root().Lifted()) == 0 && g.launchedByHand(scene) {
		places = append(places, top.child(name, everyone))
	}
	if len(places) > maxPlaces {
		g.NoteBound(scene.File, "run-time paths")
	}
	places = places[:min(len(places), maxPlaces)]
	g.placements.roots[scene] = places
	return places
}

// startsWith returns the peers whose main scene this is.
func (g *Game) startsWith(scene *project.Scene) Peers {
	var own, overridden Peers
	plain := false
	for _, setting := range g.Settings.Variants("application", "run/main_scene") {
		feature, _ := strings.CutPrefix(strings.TrimPrefix(setting.Key, "run/main_scene"), ".")
		peers := Anyone
		if serverFeature(feature) {
			peers = Dedicated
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
		own |= Anyone &^ overridden
	}
	return own
}

// launchedByHand reports whether a scene that nothing loads is the only way to start one side of the game.
func (g *Game) launchedByHand(scene *project.Scene) bool {
	class := g.ClassAt(scene.Root())
	side := g.sideOfScene(scene)
	return side != Anyone && class != nil && len(class.Nodes()) == 1 && !slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool {
		return endpoint.Serves == (side == Server) && !class.Derives(endpoint.Func.Class)
	})
}

// sideOfScene narrows a scene to the server, or to clients, if its own scripts only ever start that side.
func (g *Game) sideOfScene(scene *project.Scene) Peers {
	var side Peers
	for _, endpoint := range g.Endpoints() {
		if slices.ContainsFunc(endpoint.Func.Class.Self().Nodes, func(node *project.Node) bool { return node.Scene == scene }) {
			switch {
			case !g.Unconditional(endpoint.Func, endpoint.Syntax):
				return Anyone
			case endpoint.Serves:
				side |= Server
			default:
				side |= Client
			}
		}
	}
	if side == 0 {
		return Anyone
	}
	return side
}

// SceneChanges returns the calls that can make a scene the current one.
func (g *Game) SceneChanges(scene *project.Scene) []*resolve.Call {
	return g.placements.changes.get(func() map[*project.Scene][]*resolve.Call {
		changes := map[*project.Scene][]*resolve.Call{}
		for _, call := range g.Calls("change_scene_to_file", "change_scene_to_packed") {
			for _, target := range changedTo(call).Scenes {
				changes[target] = append(changes[target], call)
			}
		}
		return changes
	})[scene]
}

// changedTo returns the PackedScene that a call of change_scene_to_file or change_scene_to_packed goes to.
func changedTo(call *resolve.Call) *resolve.Value {
	if call.Name == "change_scene_to_file" {
		return call.Func.Load(call.Arg(0))
	}
	return call.Arg(0)
}

// AddsOf returns the calls that can add an instance of a scene.
func (g *Game) AddsOf(scene *project.Scene) []*Add {
	return g.placements.added.get(func() map[*project.Scene][]*Add {
		added := map[*project.Scene][]*Add{}
		for _, add := range g.Adds() {
			for _, scene := range add.Scenes {
				added[scene] = append(added[scene], add)
			}
		}
		return added
	})[scene]
}

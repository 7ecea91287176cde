package compat

import (
	"slices"
	"strings"

	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/tree"
)

// anyName stands in a path for a name that is chosen at run time.
const anyName = "*"

// site is a script, a spawner or a synchronizer at one path of the running tree.
type site struct {
	// path is as packets carry it, and "" if it is unknown. It starts with anyName if only its end is known.
	path string
	// label is the path for messages.
	label string
	// node is nil for what code makes.
	node *project.Node
	at   project.Location
	// origin is where it is saved, and names what it lists. They tell apart what shares a path, and show what has moved.
	origin string
	names  []string
	// known is set when names is all of the list, and addressed when packets name the node by its path.
	known, addressed bool

	game    *model.Game
	table   *netops.Table
	spawner *netops.Spawner
	sync    *netops.Synchronizer
	setup   *netops.Setup
}

func scripted(game *model.Game) []*site {
	var sites []*site
	spawned := spawnedNames(game)
	for _, class := range game.Classes {
		table := game.Ops.Table(class)
		base := site{at: class.At(), origin: class.Script.Res, names: table.Names, known: readable(class), addressed: len(table.Names) > 0, table: table}
		if class.Outer != nil {
			base.origin += ":" + class.Name()
		}
		for _, node := range class.Nodes() {
			base.node, base.at = node, node.At()
			sites = append(sites, base.placed(game, game.Tree.Places(node), spawned)...)
		}
		if len(class.Nodes()) == 0 {
			sites = append(sites, base.placed(game, game.Tree.PlacesOfClass(class), spawned)...)
		}
	}
	type key struct{ path, origin string }
	seen := map[key]bool{}
	return slices.DeleteFunc(sites, func(s *site) bool {
		repeated := seen[key{s.path, s.origin}]
		seen[key{s.path, s.origin}] = true
		return repeated
	})
}

func spawners(game *model.Game) []*site {
	var sites []*site
	spawned := spawnedNames(game)
	for _, spawner := range game.Ops.Spawners() {
		base := siteOf(&spawner.Object)
		entries, known := spawner.SceneList()
		for _, entry := range entries {
			base.names = append(base.names, entry.Name)
		}
		base.spawner, base.known, base.addressed = spawner, known && !cutShort(spawner.Node), len(entries)+len(spawner.FunctionWrites()) > 0
		sites = append(sites, base.placed(game, game.Tree.PlacesOfObject(&spawner.Object), spawned)...)
	}
	return sites
}

func synchronizers(game *model.Game) []*site {
	var sites []*site
	spawned := spawnedNames(game)
	for _, sync := range game.Ops.Synchronizers() {
		base := siteOf(&sync.Object)
		if config := sync.OnlyConfig(); config != nil {
			base.names, base.known = pathsOf(config.Properties), !configCutShort(config.Node)
			// The synchronizers of a spawned scene get their ids from the spawn, whatever their names.
			base.addressed = len(config.InMode(netops.Never)) < len(config.Properties) && sync.Node != nil &&
				!slices.ContainsFunc(sync.Appearances(), func(node *project.Node) bool { return node.Scene != nil && game.Ops.SpawnedBy(node.Scene) != nil })
		}
		base.sync = sync
		sites = append(sites, base.placed(game, game.Tree.PlacesOfObject(&sync.Object), spawned)...)
	}
	return sites
}

func siteOf(object *netops.Object) site {
	s := site{node: object.Node, at: object.At()}
	if s.node == nil {
		s.origin = object.Made.Func.Class.Script.Res
	} else if s.node.Scene != nil {
		s.origin = s.node.Scene.Res + ":" + s.node.Path()
	}
	return s
}

// spawnedNames holds the names of the spawned scenes' roots. A spawn carries the name, so the saved one does not matter.
func spawnedNames(game *model.Game) map[string]bool {
	names := map[string]bool{}
	for _, spawner := range game.Ops.Spawners() {
		for _, scene := range slices.Concat(spawner.Listed().Scenes, spawner.Custom()) {
			if root := scene.Root(); root != nil {
				names[root.Name] = true
			}
		}
	}
	return names
}

// placed returns a copy of the site for each of its paths, or one with no path.
func (s site) placed(game *model.Game, places []tree.Place, spawned map[string]bool) []*site {
	var sites []*site
	add := func(path, label string) {
		if !slices.ContainsFunc(sites, func(known *site) bool { return known.path == path }) {
			copied := s
			copied.game, copied.path, copied.label = game, path, label
			sites = append(sites, &copied)
		}
	}
	for _, place := range places {
		if path, known := game.Tree.WirePath(place); known {
			parts := strings.Split(path, "/")
			for i, part := range parts {
				if spawned[part] {
					parts[i] = anyName
				}
			}
			add("/"+strings.TrimPrefix(strings.Join(parts, "/"), "/"), place.Path)
		}
	}
	if len(sites) == 0 && s.node != nil {
		appearances, _ := s.node.Appearances()
		for _, node := range appearances {
			if node.Scene != nil && game.Ops.SpawnedBy(node.Scene) != nil && (s.table == nil || game.ClassAt(node) == s.table.Class) {
				add(strings.TrimSuffix(anyName+"/"+node.Path(), "/."), node.Label())
			}
		}
	}
	if len(sites) == 0 {
		add("", "")
	}
	return sites
}

package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// HasDedicatedServer reports whether the game, in this project or a partner, has a server with no player of its own.
func (g *Game) HasDedicatedServer() bool {
	return slices.ContainsFunc(append(g.Partners(), g), func(game *Game) bool {
		return game.Serves() && (game.HostPlays != nil && !*game.HostPlays || game.Headless() != nil || !game.Whole() && !game.startedByPlayer())
	})
}

// PlayingHost reports whether a player is known to be able to be the server.
func (g *Game) PlayingHost() bool {
	if g.HostPlays != nil {
		return *g.HostPlays
	}
	return g.roles.hostPlays.get(func() bool { return g.Whole() && g.startedByPlayer() && !g.hostHasNoAvatar() })
}

func (g *Game) startedByPlayer() bool {
	return slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool {
		// A lobby service such as Steam's has no other kind of server.
		return endpoint.Serves && (endpoint.Name == "create_host" || g.followsUserAction(endpoint.Func, endpoint.Syntax, map[*resolve.Func]bool{}))
	})
}

func (g *Game) followsUserAction(fn *resolve.Func, site parser.Node, seen map[*resolve.Func]bool) bool {
	if seen[fn] || g.Passing(fn, site)&Host == 0 {
		return false
	}
	seen[fn] = true
	return takesInput(fn) || slices.ContainsFunc(g.Flow.Entries(fn), func(entry *flow.Entry) bool {
		if entry.Connection == nil {
			return entry.From != nil && g.followsUserAction(entry.From, entry.Site, seen)
		}
		emissions, _ := g.Flow.Emissions(entry.Connection.Signal)
		return userAction(entry.Connection.Signal) || slices.ContainsFunc(emissions, func(emission *flow.Emission) bool {
			return g.followsUserAction(emission.Call.Func, emission.Call.Syntax, seen)
		})
	})
}

// hostHasNoAvatar reports whether players are only ever added for peers that connect.
func (g *Game) hostHasNoAvatar() bool {
	if len(g.Flow.Connections("peer_connected")) == 0 {
		return false
	}
	onJoin := func(call *resolve.Call) bool { return g.onlyOnJoin(call.Func, map[*resolve.Func]bool{}) }
	if spawns := g.SpawnCalls(); len(spawns) == 1 && onJoin(spawns[0]) {
		return true
	}
	return slices.ContainsFunc(g.Scenes, func(scene *project.Scene) bool {
		adds := g.AddsOf(scene)
		return len(adds) > 0 && g.Networked(scene) != nil && !slices.ContainsFunc(adds, func(add *Add) bool { return !onJoin(add.Call) })
	})
}

// onlyOnJoin reports whether every way into a function starts at peer_connected.
func (g *Game) onlyOnJoin(fn *resolve.Func, seen map[*resolve.Func]bool) bool {
	if seen[fn] {
		return true
	}
	seen[fn] = true
	var callers []*resolve.Func
	joined := false
	for _, entry := range g.Flow.Entries(fn) {
		switch {
		case entry.Connection != nil && apiSignal(entry.Connection.Signal) == "peer_connected":
			joined = true
		case entry.Connection != nil:
			emissions, _ := g.Flow.Emissions(entry.Connection.Signal)
			for _, emission := range emissions {
				callers = append(callers, emission.Call.Func)
			}
		case entry.From == nil:
			return false
		default:
			callers = append(callers, entry.From)
		}
	}
	for _, send := range g.SendsOf(fn.Class, fn.Name) {
		if fn.Kind == resolve.Method {
			callers = append(callers, send.Func)
		}
	}
	return (joined || len(callers) > 0) && !slices.ContainsFunc(callers, func(caller *resolve.Func) bool { return !g.onlyOnJoin(caller, seen) })
}

// kindsAt returns the kinds of peer that there are in the network of a class's nodes.
func (g *Game) kindsAt(class *resolve.Class) Reach {
	if len(g.Calls("set_multiplayer")) == 0 {
		class = nil
	}
	kinds, known := g.roles.kinds[class]
	if known {
		return kinds
	}
	g.roles.kinds[class] = Reach{May: Anyone}
	networks := g.Networks()
	if class != nil {
		networks = g.networksOf(class, networks)
	}
	for _, network := range networks {
		kinds = kinds.or(g.kindsOf(network))
	}
	if slices.ContainsFunc(g.Networks(), func(network *Network) bool { return network.Root == "" }) {
		kinds = Reach{May: Anyone}
	}
	g.roles.kinds[class] = kinds
	return kinds
}

func (g *Game) kindsOf(network *Network) Reach {
	serves, connects := len(network.Serves) > 0, len(network.Connects) > 0
	switch {
	case !serves && !connects || g.HasCSharp() && serves != connects:
		return Reach{May: Anyone}
	case !serves:
		return surely(Client)
	case !connects:
		return Reach{May: Server, Sure: Dedicated}
	}
	kinds := Reach{May: Anyone, Sure: Client}
	if g.PlayingHost() {
		kinds.Sure |= Host
	} else if g.HostPlays != nil {
		kinds.May &^= Host
	}
	if !g.PlayingHost() || g.Headless() != nil {
		kinds.Sure |= Dedicated
	}
	return kinds
}

// possibleAt drops the peers that cannot be at a class's nodes, and settles authority where the nodes' owner does.
func (g *Game) possibleAt(class *resolve.Class, reach Reach) Reach {
	kinds := g.kindsAt(class)
	reach = Reach{reach.May & kinds.May, reach.Sure & kinds.Sure, reach.Vague & kinds.Sure}
	switch g.ownerOfClass(class) {
	case ServerOwned:
		return Reach{May: reach.May & serverOwned, Sure: (reach.Sure | reach.Vague) & serverOwned}
	case PeerOwned:
		reach.Sure &^= Dedicated & Authority
		return reach
	}
	return Reach{May: reach.May, Vague: reach.elsewhere().Vague}
}

// residents returns the peers that have nodes of a class.
func (g *Game) residents(class *resolve.Class) Reach {
	var present Peers
	for _, node := range class.Self().Nodes {
		if present == Anyone {
			break
		}
		appearances, _ := node.Appearances()
		for _, appearance := range appearances {
			if appearance.Scene == nil {
				present = Anyone
			} else {
				present |= g.roles.entries.Get(appearance.Scene).Vague
			}
		}
	}
	if len(class.Self().Nodes) == 0 && class.Instance().Is("Node") {
		for _, add := range g.Adds() {
			if add.Child.Class.Derives(class) {
				present |= g.ReachAt(add.Func, add.Syntax).elsewhere().Vague
			}
		}
	}
	return Reach{May: Anyone, Sure: present}
}

// holders returns, as Vague, the peers that put a scene in their tree other than inside another scene.
func (g *Game) holders(scene *project.Scene) Reach {
	spawned := slices.ContainsFunc(g.Spawners(), func(spawner *Spawner) bool { return slices.Contains(spawner.Listed().Scenes, scene) })
	if spawned {
		return Reach{Vague: Anyone}
	}
	present := g.startsWith(scene)
	sites := g.SceneChanges(scene)
	for _, add := range g.AddsOf(scene) {
		sites = append(slices.Clip(sites), add.Call)
	}
	for _, site := range sites {
		reach := g.ReachAt(site.Func, site.Syntax).elsewhere()
		// Menus are often for one role. The world is for all who are not ruled out.
		if present |= reach.Vague; !g.NodeValue(scene.Root()).Is("Control") {
			present |= reach.May
		}
	}
	if len(sites)+len(scene.Root().Lifted()) == 0 && present == 0 && !sidedName(scene.Res) {
		present = Anyone // It is loaded in a way that the model does not follow, such as by a spawn function.
	}
	return Reach{Vague: present & g.sideOfScene(scene)}
}

// sidedName reports whether a scene's path suggests that it is for one role, or for no session at all.
func sidedName(name string) bool {
	return hasWord(name, func(word string) bool {
		return slices.Contains(identityWords, word) || slices.Contains([]string{"test", "tests", "offline", "solo", "singleplayer"}, word)
	})
}

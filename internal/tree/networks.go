package tree

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
)

// Network is one MultiplayerAPI of a game: the default one, or one that set_multiplayer gives a branch of the tree.
type Network struct {
	Game *Game
	// Root is the node that RPC paths start from.
	Root             string
	Serves, Connects []*netops.Endpoint

	owner *resolve.Class
}

// TreeRoot is the path of the root window.
const TreeRoot = "/root"

// Networks returns the game's networks, the default one first.
func (g *Game) Networks() []*Network {
	return g.networks.Get(func() []*Network {
		networks := []*Network{{Game: g, Root: TreeRoot}}
		for _, call := range g.Calls("set_multiplayer") {
			if len(call.Args) == 2 && call.On().MayBe("SceneTree") && !flow.IsTestOrEditorCode(call.Func) {
				networks = append(networks, g.branchesAt(call)...)
			}
		}
		for _, endpoint := range g.Ops.Endpoints() {
			for _, network := range g.NetworksOf(endpoint.Func.Class, networks) {
				if endpoint.Serves {
					network.Serves = append(network.Serves, endpoint)
				} else {
					network.Connects = append(network.Connects, endpoint)
				}
			}
		}
		return networks
	})
}

// branchesAt returns the branches that a call of set_multiplayer makes. Root is "" for one whose place is unknown.
func (g *Game) branchesAt(call *resolve.Call) []*Network {
	var roots []string
	if path, known := call.Arg(1).Text(); known {
		if roots = []string{strings.TrimSuffix(path, "/")}; roots[0] == TreeRoot || path == "" {
			return nil
		}
	} else if getPath := flow.CallIn(call.Func, call.Args[1]); getPath != nil && getPath.Name == "get_path" {
		for _, place := range g.PlacesOfValue(getPath.On()) {
			roots = lists.AppendNew(roots, place.Path)
		}
	}
	if len(roots) != 1 {
		roots = []string{""}
	}
	return []*Network{{Game: g, Root: roots[0], owner: call.Func.Class}}
}

// NetworksOf returns the networks that a class sets up, or else those that its nodes lie in. The first of networks is the default.
func (g *Game) NetworksOf(class *resolve.Class, networks []*Network) []*Network {
	if owned := lists.Filter(networks[1:], func(network *Network) bool { return network.owner.Related(class) }); len(owned) > 0 {
		return owned
	}
	var found []*Network
	if len(networks) > 1 {
		for _, place := range g.PlacesOfValue(class.Self()) {
			found = lists.AppendNew(found, NetworkAt(place.Path, networks))
		}
	}
	if len(found) == 0 {
		return networks[:1]
	}
	return found
}

// NetworkAt returns the innermost network that holds a path, or else the first.
func NetworkAt(path string, networks []*Network) *Network {
	best := networks[0]
	for _, network := range networks[1:] {
		if len(network.Root) > len(best.Root) && strings.HasPrefix(path+"/", network.Root+"/") {
			best = network
		}
	}
	return best
}

// HostsAndJoins reports whether the project is a game by itself: one of its networks can both serve and connect.
func (g *Game) HostsAndJoins() bool {
	return slices.ContainsFunc(g.Networks(), func(network *Network) bool { return len(network.Serves) > 0 && len(network.Connects) > 0 })
}

// PlacesOfObject returns where a spawner or a synchronizer can be.
func (g *Game) PlacesOfObject(object *netops.Object) []Place { return g.PlacesOfValue(object.Value) }

// WirePath returns the path that packets carry for a place, which starts at the root of its network.
func (g *Game) WirePath(place Place) (path string, known bool) {
	network := NetworkAt(place.Path, g.Networks())
	if network == nil || network.Root == "" {
		return "", false
	}
	return strings.TrimPrefix(place.Path, network.Root), true
}

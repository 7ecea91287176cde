// Package trail works out from the model how a game is played: which handlers host, join, send or leave,
// which arguments start a server, and which inputs the game listens to.
package trail

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Goal is a set of the things that running a function can lead to.
type Goal uint16

// The goals.
const (
	Serves Goal = 1 << iota
	Joins
	// TowardsServing and TowardsJoining bring up a screen with a control that serves or joins.
	TowardsServing
	TowardsJoining
	// Sends is an RPC, a spawn, a despawn or a change of a replicated property.
	Sends
	ChangesScene
	Leaves
	Quits
	// Outside opens a browser, runs a program or asks a web server.
	Outside
)

// Trail is how one project is played.
type Trail struct {
	// Server and Client say what starts each side.
	Server, Client Cues
	// Inputs holds the actions and the keys, as in "KEY_E", that the game listens to, less those that leave or quit.
	Inputs []string
	// Elsewhere holds the calls that talk to something other than the game's peers.
	Elsewhere []*resolve.Call

	game  *model.Game
	goals map[*resolve.Func]Goal
}

// site is a place in the code.
type site struct {
	fn   *resolve.Func
	node parser.Node
}

// Follow works out a game's trail.
func Follow(game *model.Game) *Trail {
	t := &Trail{game: game, goals: map[*resolve.Func]Goal{}, Elsewhere: elsewhere(game)}
	var serving, joining []site
	lobbies := sitesOf(slices.Concat(game.Ops.LobbyCalls(api.CreatesLobby), game.Ops.LobbyCalls(api.JoinsLobby)))
	for _, endpoint := range game.Ops.Endpoints() {
		switch {
		case endpoint.Service != nil:
			lobbies = append(lobbies, site{endpoint.Func, endpoint.Syntax})
		case endpoint.Serves:
			serving = append(serving, site{endpoint.Func, endpoint.Syntax})
		default:
			joining = append(joining, site{endpoint.Func, endpoint.Syntax})
		}
	}
	t.Server, t.Client = t.mark(Serves, serving), t.mark(Joins, joining)
	// A lobby service cannot be played, so what leads only there is shunned.
	t.mark(Outside, lobbies)
	for fn, goals := range t.goals {
		if goals&(Serves|Joins) != 0 {
			t.goals[fn] &^= Outside
		}
	}
	t.mark(Sends, t.sending())
	t.mark(ChangesScene, sitesOf(game.API.Calls(game.Program, api.ChangesScene)))
	t.mark(Outside, sitesOf(slices.DeleteFunc(slices.Clone(t.Elsewhere), opensPort)))
	ending := slices.Concat(t.mark(Leaves, t.leaving()).Inputs, t.mark(Quits, sitesOf(engineCalls(game, "SceneTree", "quit"))).Inputs)
	t.Inputs = slices.DeleteFunc(inputsOf(game), func(input string) bool { return slices.Contains(ending, input) })
	return t
}

// Goals returns what a function can lead to.
func (t *Trail) Goals(fn *resolve.Func) Goal { return t.goals[fn] }

// mark gives a goal to all that can run one of the sites, and returns the cues in the tests on the way.
func (t *Trail) mark(goal Goal, sites []site) Cues {
	var cues Cues
	towards := map[Goal]Goal{Serves: TowardsServing, Joins: TowardsJoining}[goal]
	seen := map[flow.Vertex]bool{}
	var screens []site
	var climb func(flow.Vertex)
	reach := func(at site) {
		if !flow.IsTestOrEditorCode(at.fn) {
			cues.read(t.game, at)
			climb(flow.Vertex{Func: at.fn})
		}
	}
	climb = func(vertex flow.Vertex) {
		if seen[vertex] {
			return
		}
		seen[vertex] = true
		if vertex.Func != nil {
			t.goals[vertex.Func] |= goal
		}
		for _, edge := range t.game.CallGraph.Edges(vertex) {
			switch {
			case edge.Kind == flow.Sent:
			case edge.Kind == flow.Handled:
				climb(edge.Source())
			case edge.FromCode(), edge.From != nil && edge.Site != nil && (edge.Kind == flow.Escaped || edge.Trigger&(api.Delay|api.Finished) != 0):
				reach(site{edge.From, edge.Site})
			case towards != 0 && edge.Trigger&api.Start != 0:
				for _, loader := range t.loaders(vertex.Func.Class) {
					reach(loader)
				}
			case towards != 0 && edge.Trigger&api.Control != 0:
				cues.ByControl, screens = true, append(screens, t.loaders(vertex.Func.Class)...)
			}
		}
	}
	for _, at := range sites {
		reach(at)
	}
	if len(screens) > 0 {
		t.mark(towards, screens)
	}
	return cues
}

// loaders returns the code that brings a class's nodes into the tree.
func (t *Trail) loaders(class *resolve.Class) []site {
	var calls []*resolve.Call
	var nodes []*project.Node
	for _, node := range class.Self().Nodes {
		appearances, _ := node.Appearances()
		nodes = append(nodes, appearances...)
	}
	for _, scene := range netops.ScenesWith(nodes) {
		calls = append(calls, t.game.Ops.SceneChanges(scene)...)
		for _, add := range t.game.Ops.AddsOf(scene) {
			calls = append(calls, add.Call)
		}
	}
	return sitesOf(calls)
}

func (t *Trail) sending() []site {
	game := t.game
	sites := sitesOf(game.Ops.SpawnCalls())
	for _, send := range game.Ops.Sends() {
		sites = append(sites, site{send.Func, send.Syntax})
	}
	for _, add := range game.Ops.Adds() {
		networked := func(scene *project.Scene) bool {
			return game.Ops.SpawnedBy(scene) != nil || game.Pairing.Networked(scene) != nil
		}
		if slices.ContainsFunc(add.Scenes, networked) || t.watched(add.Parent()) {
			sites = append(sites, site{add.Func, add.Syntax})
		}
	}
	for _, call := range game.Calls("add_child", "remove_child", "get_children", "get_child") {
		if t.watched(call.On()) {
			sites = append(sites, site{call.Func, call.Syntax})
		}
	}
	for _, fn := range game.Funcs {
		for _, write := range fn.Writes {
			if write.Local == nil && game.Ops.Replicates(write.Name) && (flow.Written(write) != nil || !write.On().Is("Control")) {
				sites = append(sites, site{fn, write.Syntax})
			}
		}
	}
	return sites
}

func (t *Trail) watched(node *resolve.Value) bool {
	return slices.ContainsFunc(t.game.Ops.Spawners(), func(spawner *netops.Spawner) bool { return spawner.Watches(node) })
}

func (t *Trail) leaving() []site {
	sites := sitesOf(slices.Concat(t.game.Ops.Closes(), t.game.Calls("disconnect_peer")))
	for _, write := range t.game.Ops.PeerAssignments() {
		if !slices.Contains(t.game.Ops.PeerWrites(), write) {
			sites = append(sites, site{write.Func, write.Syntax})
		}
	}
	return sites
}

func sitesOf(calls []*resolve.Call) []site {
	sites := make([]site, len(calls))
	for i, call := range calls {
		sites[i] = site{call.Func, call.Syntax}
	}
	return sites
}

func engineCalls(game *model.Game, class string, names ...string) []*resolve.Call {
	return slices.DeleteFunc(slices.Clone(game.Calls(names...)), func(call *resolve.Call) bool {
		return !api.CallsOn(call, class) || flow.IsTestOrEditorCode(call.Func)
	})
}

func elsewhere(game *model.Game) []*resolve.Call {
	calls := slices.Concat(
		engineCalls(game, "OS", "shell_open", "shell_show_in_file_manager", "execute", "execute_with_pipe", "create_process", "create_instance"),
		engineCalls(game, "HTTPRequest", "request", "request_raw"),
		engineCalls(game, "Object", "connect_to_host", "connect_to_url", "set_dest_address"),
		engineCalls(game, "UPNP", "discover", "add_port_mapping"),
		game.Ops.LobbyCalls(api.StartsService),
	)
	slices.SortStableFunc(calls, func(a, b *resolve.Call) int { return cmp.Compare(a.At().File.Path, b.At().File.Path) })
	return calls
}

// opensPort reports whether a call is one that games make in passing as they host, so that it is no reason to shun a button.
func opensPort(call *resolve.Call) bool {
	return api.CallsOn(call, "UPNP") || call.Name == "set_dest_address"
}

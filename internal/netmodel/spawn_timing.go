package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// onArrival returns the _ready or _enter_tree from which one of the peers gets to a place without waiting; nil if none is known to.
// A deferred call counts as a wait only if sameStack is set.
func (g *Game) onArrival(fn *resolve.Func, site parser.Node, peers Peers, sameStack bool, depth int) *resolve.Func {
	return g.arrivals.get(arrival{ascent{fn, site, depth}, peers, sameStack}, func() *resolve.Func { return g.findArrival(fn, site, peers, sameStack, depth) })
}

type arrival struct {
	ascent
	peers     Peers
	sameStack bool
}

func (g *Game) nearArrival(fn *resolve.Func, depth int) bool {
	return g.nearArrivals.get(func() *flow.Vicinity { return g.Flow.Below(runsOnArrival) }).Within(fn, depth-1)
}

func (g *Game) findArrival(fn *resolve.Func, site parser.Node, peers Peers, sameStack bool, depth int) *resolve.Func {
	if depth == 0 || !g.nearArrival(fn, depth) || g.Flow.AwaitBefore(fn, site) != nil {
		return nil
	}
	var start *resolve.Func
	if runsOnArrival(fn) {
		start = fn
	}
	for _, entry := range g.Flow.Entries(fn) {
		if start == nil && entry.Sure && (entry.Kind == flow.Called && (entry.Same || !sameStack) || entry.Kind == flow.Deferred && !sameStack) {
			start = g.onArrival(entry.From, entry.Site, peers&g.Passing(fn, site), sameStack, depth-1)
		}
	}
	if start == nil || g.PeersAt(fn, site)&peers == 0 || !g.routine(fn, site) {
		return nil
	}
	return start
}

// routine reports whether the tests on the way to a place ask only for the role, or whether a node is there already.
func (g *Game) routine(fn *resolve.Func, site parser.Node) bool {
	return g.clarityAt(fn, site) != murky || !slices.ContainsFunc(g.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		call := callIn(fn, test.Cond)
		return call == nil || !slices.Contains([]string{"has_node", "has_multiplayer_peer", "is_server"}, call.Name) || call.Name == "has_multiplayer_peer" && !test.Holds
	})
}

// Overtakes returns the spawn that a send gets to clients ahead of, and the callback that makes the send; nil if there is none.
func (g *Game) Overtakes(send *Send) (*Spawn, *resolve.Func) {
	if id, known := send.PeerID(); len(g.Spawns()) == 0 || send.Call == nil || send.Later || !send.On.Self || known && id == 1 || Offstage(send.Func) {
		return nil, nil
	}
	if !g.nearArrival(send.Func, maxAliases) || send.Peer != nil && g.ownID(resolve.Expr{Func: send.Func, Syntax: send.Peer}) {
		return nil, nil
	}
	for _, node := range send.On.Nodes {
		appearances, _ := node.Appearances()
		for _, spawn := range g.Spawns() {
			if !slices.ContainsFunc(appearances, func(node *project.Node) bool { return slices.Contains(spawn.Scenes, node.Scene) }) || spawn.Spawner.Owner() == PeerOwned {
				continue
			}
			// The host's own player is usually made before anyone can listen.
			senders := Server & Others
			if g.OwnerOf(node) == ServerOwned {
				senders = Server
			}
			start := g.onArrival(send.Func, send.Syntax, senders, true, maxAliases)
			if start != nil {
				return spawn, start
			}
		}
	}
	return nil, nil
}

// RacedLoad returns the scene change that clients may still be making when the server makes a spawn, and the callback that spawns; nil if there is none.
func (g *Game) RacedLoad(spawn *Spawn) (*resolve.Call, *resolve.Func) {
	if slices.ContainsFunc(g.Synchronizers(), func(sync *Synchronizer) bool {
		return sync.Node != nil && slices.Contains(spawn.Scenes, sync.Node.Scene) && (sync.Set("public_visibility") || len(sync.Calls("add_visibility_filter")) > 0)
	}) {
		return nil, nil
	}
	for _, node := range spawn.Spawner.Appearances() {
		if node.Scene == nil {
			continue
		}
		for _, change := range g.SceneChanges(node.Scene) {
			if !g.changesTogether(change, node.Scene) {
				continue
			}
			start := g.onArrival(spawn.Func, spawn.Syntax, Server, false, maxAliases)
			if start != nil && slices.ContainsFunc(start.Class.Self().Nodes, func(own *project.Node) bool { return own.Scene == node.Scene || own.Scene == spawn.Spawner.Node.Scene }) {
				return change, start
			}
		}
	}
	return nil, nil
}

// changesTogether reports whether a broadcast makes clients change scene just as the server does.
func (g *Game) changesTogether(change *resolve.Call, scene *project.Scene) bool {
	peers := g.PeersAt(change.Func, change.Syntax)
	return peers&Client != 0 && slices.ContainsFunc(g.RPCs(), func(rpc *RPC) bool {
		return slices.Contains(g.RunFrom(rpc.Func), change.Func) && slices.ContainsFunc(g.SendsOf(rpc.Func.Class, rpc.Name), func(send *Send) bool {
			itself := rpc.CallLocal && peers&Server != 0 || slices.ContainsFunc(g.SceneChanges(scene), func(own *resolve.Call) bool {
				return slices.Contains(g.RunFrom(send.Func), own.Func) && len(send.Func.Awaits) == 0
			})
			return !send.Targeted && itself
		})
	})
}

// Carried is a property of a scene's root that one of its synchronizers replicates.
type Carried struct {
	*Replicated
	Name string
	Sync *project.Node
}

// CarriedBy returns the properties of a scene's root that its synchronizers replicate.
func (g *Game) CarriedBy(scene *project.Scene) []Carried {
	var carried []Carried
	for _, sync := range g.Synchronizers() {
		for _, node := range sync.Appearances() {
			if node.Scene != scene {
				continue
			}
			root := node.Parent
			if setting, ok := node.Property("root_path"); ok {
				root = node.Find(setting.Value.Arg())
			}
			for _, property := range g.configOf(node) {
				if path, name, _ := strings.Cut(property.Path, ":"); root != nil && root.Find(path) == scene.Root() {
					carried = append(carried, Carried{property, name, node})
				}
			}
		}
	}
	return carried
}

// sameState reports whether two properties hold one piece of state, as position and global_transform do.
func sameState(a, b string) bool {
	plain := func(name string) string {
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "global_"), ":")
		return strings.TrimSuffix(name, "_degrees")
	}
	a, b = plain(a), plain(b)
	placing := func(name string) bool { return name == "position" || name == "rotation" }
	return a == b || a == "transform" && placing(b) || b == "transform" && placing(a)
}

// Unsent returns the client's synchronizer that keeps a value which the server sets on a new node from being sent, and the handover that makes it the client's.
func (g *Game) Unsent(spawn *Spawn, write *resolve.Write) (*Carried, *Handover) {
	if g.SurelyAt(write.Func, write.Syntax, Client) {
		return nil, nil
	}
	if spawn.Add != nil && g.Naming(spawn.Add).Fixed == "1" {
		return nil, nil
	}
	for _, scene := range spawn.Scenes {
		carriers := filter(g.CarriedBy(scene), func(carried Carried) bool { return sameState(carried.Name, write.Name) })
		if len(carriers) == 0 || slices.ContainsFunc(carriers, func(carried Carried) bool { return g.OwnerOf(carried.Sync) != PeerOwned }) || g.toldOtherwise(spawn, scene, write) {
			continue
		}
		for _, handover := range g.Handovers() {
			early := !handover.Deferred && (OnStart(handover.Func) || g.inSpawnFunction(handover.Func)) && g.Flow.AwaitBefore(handover.Func, handover.Syntax) == nil
			fromIt := contains(handover.Func, handover.Args[0], func(part resolve.Expr) bool { return lastName(part.Syntax) == write.Name })
			if early && !fromIt && handover.Covers(carriers[0].Sync) && g.PeersAt(handover.Func, handover.Syntax)&Server != 0 {
				return &carriers[0], handover
			}
		}
	}
	return nil, nil
}

// toldOtherwise reports whether the owner may get a value by another way: it sets it as it starts, or an RPC that follows the spawn does.
func (g *Game) toldOtherwise(spawn *Spawn, scene *project.Scene, write *resolve.Write) bool {
	var starts []*resolve.Func
	if class := g.ClassAt(scene.Root()); class != nil {
		starts = filter([]*resolve.Func{class.Method("_ready"), class.Method("_enter_tree")}, func(fn *resolve.Func) bool { return fn != nil })
	}
	senders := g.RunFrom(append(slices.Clone(starts), spawn.Func)...)
	for _, entry := range g.Flow.Callers(spawn.Func) {
		senders = append(senders, entry.From)
	}
	for range 2 { // A request, and its answer.
		for _, send := range g.Sends() {
			if slices.Contains(senders, send.Func) {
				for _, rpc := range g.PossibleReceivers(send) {
					if rpc.Func != spawn.Func {
						starts, senders = append(starts, rpc.Func), append(senders, rpc.Func)
					}
				}
			}
		}
	}
	for _, connection := range g.Flow.Connections("spawned") {
		starts = append(starts, connection.Handlers...)
	}
	return slices.ContainsFunc(g.RunFrom(append(starts, spawn.Spawner.Functions()...)...), func(fn *resolve.Func) bool {
		return slices.ContainsFunc(fn.Writes, func(other *resolve.Write) bool {
			return other != write && other.Local == nil && sameState(other.Name, write.Name) && (other.On().Partial || other.On().Holds(scene.Root()))
		})
	})
}

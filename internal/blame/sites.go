package blame

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
)

// site is a line that a message may be about. A list of them has the likeliest first.
type site struct {
	at   project.Location
	says string
	// guessed is set when the message names nothing that picks this line from others like it.
	guessed bool
}

// everywhere collects sites from each project.
func (s *Source) everywhere(find func(game *model.Game) []site) []site {
	var sites []site
	for _, game := range s.Games {
		sites = append(sites, find(game)...)
	}
	return sites
}

// orElse returns the sites or, if there are none, the others.
func orElse(sites, others []site) []site {
	if len(sites) > 0 {
		return sites
	}
	return others
}

func declaringSites(_ *Source, seen *sighting) []site {
	if seen.spot.above == nil && seen.spot.class == nil {
		return nil
	}
	return []site{{at: seen.spot.declared(), says: "the node is declared here"}}
}

func scriptSites(s *Source, seen *sighting) []site {
	var sites []site
	for _, game := range s.Games {
		if class := s.followIn(game, Node{Path: seen.spot.path}).class; class != nil && len(seen.paths) > 0 {
			sites = append(sites, site{at: class.At(), says: "this script is on the node"})
		}
	}
	return orElse(sites, declaringSites(s, seen))
}

// addingSites looks in every project, since the peer that printed the message may lack the node altogether.
func addingSites(s *Source, seen *sighting) []site {
	if other := s.follow(Node{Path: seen.spot.path}, ""); other.score > seen.spot.score {
		seen = &sighting{spot: other}
	}
	var sites []site
	way := seen.spot.maker()
	if way.call != nil {
		sites = append(sites, site{at: way.call.At(), says: "the node comes into the tree here"})
	}
	if way.spawner != nil {
		sites = append(sites, site{at: way.spawner.At(), says: "this spawner watches its parent"})
	}
	return append(sites, declaringSites(s, seen)...)
}

// hastySend returns an RPC that a peer sends on its own copy of a node just as it adds it, if the thread is about such a call being lost.
// With no spawner, nothing makes the other peers' copies come first.
func (t *thread) hastySend() *netops.Send {
	way := t.spot.maker()
	lostCall := slices.ContainsFunc(t.all, func(seen *sighting) bool { return strings.HasPrefix(seen.Text, "Failed to get path from RPC") })
	if !lostCall || t.wording == misnamedNode || way.add == nil || way.spawner != nil || !clientMayRun(t.spot.game, way.call) {
		return nil
	}
	for _, send := range t.spot.game.Ops.Sends() {
		if t.spot.is(send.On) && (send.Func == way.call.Func || send.On.Self && t.spot.game.Flow.TriggerOf(send.Func)&api.Arrival != 0) {
			return send
		}
	}
	return nil
}

// misnamingSites leads to the outermost node with a generated name.
func misnamingSites(s *Source, seen *sighting) []site {
	above, below, _ := strings.Cut(seen.spot.path, "@")
	name, _, _ := strings.Cut(below, "/")
	return append(addingSites(s, &sighting{spot: s.follow(Node{Path: above + "@" + name}, seen.Peer)}), declaringSites(s, seen)...)
}

func unnamedSites(s *Source, seen *sighting) []site {
	return s.everywhere(func(game *model.Game) (sites []site) {
		for _, way := range s.makersOf(game) {
			if way.add != nil && !way.add.Readable && way.spawner != nil && way.fitsName(game, seen.part("name")) > 0 {
				sites = append(sites, site{way.call.At(), "a node of that class is added here", true})
			}
		}
		return sites
	})
}

// spawnsWhere returns the spawning calls that pass a test.
func (s *Source) spawnsWhere(says string, holds func(*model.Game, *netops.Spawn) bool) []site {
	return s.everywhere(func(game *model.Game) (sites []site) {
		for _, spawn := range game.Ops.Spawns() {
			if holds(game, spawn) {
				sites = append(sites, site{spawn.At(), says, true})
			}
		}
		return sites
	})
}

func spawnSites(s *Source, _ *sighting) []site {
	return orElse(s.spawnsWhere("a node is spawned here", func(*model.Game, *netops.Spawn) bool { return true }), s.everywhere(func(game *model.Game) (sites []site) {
		for _, spawner := range game.Ops.Spawners() {
			sites = append(sites, site{spawner.At(), "this is a spawner", true})
		}
		return sites
	}))
}

func clientMayRun(game *model.Game, call *resolve.Call) bool {
	return game.Runs.ReachAt(call.Func, call.Syntax).May&role.Client != 0
}

func clientsAddSites(s *Source, seen *sighting) []site {
	adds := s.spawnsWhere("a client may add a node under a spawner here", func(game *model.Game, spawn *netops.Spawn) bool { return clientMayRun(game, spawn.Call) })
	return orElse(slices.Concat(s.placedSites(), adds), spawnSites(s, seen))
}

// earlySpawnSites finds what can get under a spawner before its authority is settled.
func earlySpawnSites(s *Source, seen *sighting) []site {
	atStart := s.spawnsWhere("a node is added under a spawner here, as its scene starts", func(game *model.Game, spawn *netops.Spawn) bool {
		return game.CallGraph.Paths(flow.Search{From: api.Start, Avoid: flow.Remote}).Reach(spawn.Func, spawn.Syntax)
	})
	handovers := s.everywhere(func(game *model.Game) (sites []site) {
		for _, call := range game.Ops.AuthorityCalls() {
			if !call.ToServer && slices.ContainsFunc(game.Ops.Spawners(), func(spawner *netops.Spawner) bool { return spawner.Node != nil && call.Affects(spawner.Node) }) {
				sites = append(sites, site{call.At(), "a spawner's authority changes here", true})
			}
		}
		return sites
	})
	return orElse(slices.Concat(s.placedSites(), atStart, handovers), spawnSites(s, seen))
}

// placedSites finds the instances of a spawner's scenes that are saved under its spawn path.
func (s *Source) placedSites() []site {
	return s.everywhere(func(game *model.Game) (sites []site) {
		for _, spawner := range game.Ops.Spawners() {
			for _, parent := range spawner.Parent().Nodes {
				for _, child := range parent.Children() {
					if slices.Contains(spawner.Listed().Scenes, child.Instanced()) {
						sites = append(sites, site{child.At(), "a spawnable scene is saved under the spawn path here", true})
					}
				}
			}
		}
		return sites
	})
}

// spawnable reports whether a value can be the root of a scene that a spawner replicates.
func spawnable(game *model.Game, value *resolve.Value) bool {
	return slices.ContainsFunc(netops.InstancesIn(value), func(scene *project.Scene) bool { return game.Ops.SpawnedBy(scene) != nil })
}

func freeingSites(s *Source, seen *sighting) []site {
	return orElse(s.everywhere(func(game *model.Game) (sites []site) {
		for _, call := range game.API.Calls(game.Program, api.FreesNode) {
			if spawnable(game, call.On()) && clientMayRun(game, call) {
				sites = append(sites, site{call.At(), "a client may free a spawned node here", true})
			}
		}
		return sites
	}), spawnSites(s, seen))
}

func movingSites(s *Source, seen *sighting) []site {
	return orElse(s.everywhere(func(game *model.Game) (sites []site) {
		for _, call := range game.Calls("reparent", "remove_child") {
			moved := call.On()
			if call.Name == "remove_child" {
				moved = call.Arg(0)
			}
			if spawnable(game, moved) || len(moved.Nodes)+len(moved.Origins) == 0 && len(game.Ops.Spawners()) > 0 {
				sites = append(sites, site{call.At(), "a node leaves its parent here", true})
			}
		}
		return sites
	}), spawnSites(s, seen))
}

func authoritySites(s *Source, seen *sighting) []site {
	var own, others []site
	for _, game := range s.Games {
		for _, call := range game.Ops.AuthorityCalls() {
			if seen.spot.node != nil && call.Affects(seen.spot.node) {
				own = append(own, site{at: call.At(), says: "its authority is set here"})
			} else if !call.ToServer && (len(seen.paths) == 0 || call.Untraced()) {
				others = append(others, site{call.At(), "an authority is set here", true})
			}
		}
	}
	return append(orElse(own, others), declaringSites(s, seen)...)
}

func propertySites(s *Source, seen *sighting) []site {
	return s.everywhere(func(game *model.Game) (sites []site) {
		for _, synchronizer := range game.Ops.Synchronizers() {
			for _, property := range synchronizer.Properties() {
				if property.Path == seen.part("property") {
					sites = append(sites, site{property.At, "it is listed here", property.Gap == nil})
				}
			}
		}
		slices.SortStableFunc(sites, surestFirst)
		return sites
	})
}

func surestFirst(a, b site) int {
	switch {
	case a.guessed == b.guessed:
		return 0
	case a.guessed:
		return 1
	}
	return -1
}

func unconfiguredSites(s *Source, _ *sighting) []site {
	return s.everywhere(func(game *model.Game) (sites []site) {
		for _, synchronizer := range game.Ops.Synchronizers() {
			if !synchronizer.Set("replication_config") {
				sites = append(sites, site{synchronizer.At(), "this synchronizer has no list", true})
			}
		}
		return sites
	})
}

// sendingSites returns the sends of the message's method, and then its declarations.
func sendingSites(s *Source, seen *sighting) []site {
	method, class := seen.part("method"), seen.spot.class
	var sends, declarations []site
	for _, game := range s.Games {
		// The sender's script is another one in a split project.
		narrows := class != nil && game == seen.spot.game
		for _, send := range game.Ops.SendsNamed(method) {
			if !narrows || netops.MayBeOfClass(send.On, class) {
				sends = append(sends, site{at: send.At(), says: "it is sent here"})
			}
		}
		for _, fn := range game.Methods(method) {
			if narrows && class.Method(method) == fn || !narrows && game.Ops.RPCOf(fn) != nil {
				declarations = append(declarations, site{at: fn.At(), says: "it is declared here"})
			}
		}
	}
	return orElse(append(sends, declarations...), declaringSites(s, seen))
}

func targetedSites(s *Source, _ *sighting) []site {
	return s.everywhere(func(game *model.Game) (sites []site) {
		for _, send := range game.Ops.Sends() {
			if send.Targeted && !send.ToServer() {
				sites = append(sites, site{send.At(), "an RPC is sent to one peer here", true})
			}
		}
		return sites
	})
}

func endpointSites(s *Source, seen *sighting) []site {
	var sites []site
	for _, game := range s.gamesOf(seen.Peer) {
		for _, endpoint := range game.Ops.Endpoints() {
			sites = append(sites, site{endpoint.At(), "a session starts here", true})
		}
	}
	return sites
}

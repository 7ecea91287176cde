package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// way is one way into a function, and who takes it.
type way struct {
	Reach
	Evidence
	// from and site lead further back. They are nil where the way starts.
	from *resolve.Func
	site parser.Node
}

func (g *Game) reachOnEntry(key any) Reach {
	fn, isFunc := key.(*resolve.Func)
	if !isFunc {
		return g.holders(key.(*project.Scene))
	}
	var reach Reach
	for _, way := range g.ways(fn) {
		reach = reach.or(way.Reach)
	}
	return reach
}

// maxWays bounds the work for a helper that is called from everywhere: anyone may run it.
const maxWays = 12

func (g *Game) ways(fn *resolve.Func) []way {
	var ways []way
	if fn.EngineCallback() && fn.Name != "_init" || fn.Kind == resolve.OnReady {
		ways = append(ways, g.callbackWay(fn))
	}
	if rpc := g.RPCOf(fn); rpc != nil {
		ways = append(ways, g.rpcWays(rpc)...)
	}
	entries := g.Flow.Entries(fn)
	for _, entry := range entries[:min(len(entries), maxWays)] {
		ways = append(ways, g.entryWays(fn, entry)...)
	}
	// A synchronizer runs a property's setter on the peers that receive it.
	received := slices.ContainsFunc(entries, func(entry *flow.Entry) bool {
		return entry.Write != nil && entry.Kind == flow.Called && g.Replicates(entry.Write.Name)
	})
	if len(ways) == 0 || received || len(entries) > maxWays || fn.Name == "_init" || fn.Kind == resolve.Method && g.Configured(fn.Class.Self(), fn.Name) {
		ways = append(ways, way{Reach: Reach{May: Anyone}})
	}
	for i := range ways {
		ways[i].Reach = g.possibleAt(fn.Class, ways[i].Reach)
	}
	return ways
}

func (g *Game) entryWays(fn *resolve.Func, entry *flow.Entry) []way {
	found := way{Evidence: Evidence{entry.At, fn.Describe() + " is called here"}, from: entry.From, site: entry.Site}
	switch {
	case entry.Kind == flow.Escaped:
		return []way{{Reach: Reach{May: Anyone}}}
	case entry.From == nil:
		found.Reach = g.residents(fn.Class)
	case Offstage(entry.From):
		return nil
	default:
		if found.Reach = g.ReachAt(entry.From, entry.Site); !entry.Same {
			found.Reach = found.elsewhere()
		}
	}
	if !entry.Sure && !g.duckTyped(entry) {
		found.Reach = found.blurred()
	}
	switch entry.Kind {
	case flow.Animated:
		found.Reach, found.Says = found.elsewhere(), "an animation calls "+fn.Describe()
	case flow.Connected:
		found.Says = "`" + entry.Connection.Name + "` is connected here"
		return g.signalWays(fn, entry.Connection, found)
	}
	return []way{found}
}

// duckTyped reports whether a call on an unknown object surely means the scripts' methods of its name: the code tests for one, or there is only one.
func (g *Game) duckTyped(entry *flow.Entry) bool {
	call := entry.Call
	if call == nil || call.Name == "call_group" {
		return false
	}
	return len(g.Methods(call.Name)) == 1 && strings.Contains(call.Name, "_") || slices.ContainsFunc(call.Func.Calls, func(test *resolve.Call) bool {
		return test.Name == "has_method" && test.Arg(0).Const == call.Name
	})
}

// signalWays narrows those who make a connection to those on whom the signal is emitted.
func (g *Game) signalWays(handler *resolve.Func, connection *flow.Connection, connected way) []way {
	emissions, complete := g.Flow.Emissions(connection.Signal)
	var ways []way
	for _, emission := range emissions[:min(len(emissions), maxWays)] {
		call := emission.Call
		emitted := g.ReachAt(call.Func, call.Syntax)
		reach := connected.elsewhere().and(emitted)
		if connection.On.Self && emission.On.Self {
			reach = Reach{connected.May & emitted.May, connected.Sure & emitted.Sure, reach.Vague & connected.Sure.bothWays() & emitted.Vague}
		}
		ways = append(ways, way{reach, Evidence{call.At(), "`" + emission.Name + "` is emitted here"}, call.Func, call.Syntax})
	}
	if complete && len(emissions) <= maxWays {
		return ways
	}
	switch name := connection.Name; {
	case connection.Engine("MultiplayerAPI") || connection.Engine("MultiplayerPeer"):
		switch name {
		case "connected_to_server", "connection_failed":
			connected.Reach = connected.only(Client)
		case "server_disconnected":
			connected.Sure, connected.Vague = connected.Sure&Client, connected.Vague&Client
		}
	case connection.Engine("MultiplayerSpawner") || connection.Engine("MultiplayerSynchronizer"):
		connected.Sure, connected.Vague = 0, connected.elsewhere().Vague&Client
		if name == "spawned" && !connection.On.Partial && g.ownerOfAll(connection.On.Nodes) == ServerOwned {
			connected.May &= Client
		}
	case userAction(connection.Signal):
		if connected.Reach = connected.only(Players); g.shownByRole(handler.Class, connection.On) {
			connected.Reach = connected.blurred()
		}
	case name == "timeout" && !connection.Engine("SceneTreeTimer"):
		connected.Reach = g.timerReach(connection, connected.Reach)
	case name == "timeout":
	case slices.Contains([]string{"body_entered", "area_entered", "body_exited", "area_exited"}, name) && !g.switchedByRole(handler.Class, "monitoring", "disabled", "collision_mask", "process_mode"):
	default:
		connected.Reach = connected.blurred()
	}
	return append(ways, connected)
}

// timerReach keeps, of those who listen to a Timer, the ones known to start it.
func (g *Game) timerReach(connection *flow.Connection, listeners Reach) Reach {
	var started Reach
	for _, node := range connection.On.Nodes {
		if autostart, ok := node.Property("autostart"); ok && autostart.Value.IsTrue() && len(g.Calls("stop")) == 0 {
			return listeners
		}
	}
	for _, call := range g.Calls("start") {
		if on := call.On(); slices.ContainsFunc(connection.On.Nodes, on.Holds) || on.SharesOrigin(connection.On) {
			started = started.or(g.ReachAt(call.Func, call.Syntax))
		}
	}
	started.May = Anyone
	return listeners.elsewhere().and(started)
}

func (g *Game) rpcWays(rpc *RPC) []way {
	remote := Anyone
	if !rpc.AnyPeer && rpc.Certain && g.Whole() {
		remote = Others
	}
	var ways []way
	sends := g.SendsOf(rpc.Func.Class, rpc.Name)
	for _, send := range sends {
		if Offstage(send.Func) {
			continue
		}
		sender := g.ReachAt(send.Func, send.Syntax)
		if send.Call == nil || send.On.Class == nil && len(g.Methods(rpc.Name)) > 1 {
			sender = Reach{May: Anyone}
		}
		if !send.On.Self {
			sender = sender.elsewhere()
		}
		received := g.receivers(send, sender)
		if remote == Others || sender.May&Others == 0 {
			received = Reach{May: received.May & Others, Sure: received.Vague & Others}
		}
		ways = append(ways, way{Reach: received, Evidence: Evidence{send.At(), "`" + rpc.Name + "` is sent to it from here"}})
		if rpc.CallLocal {
			ways = append(ways, way{g.selfReceivers(send, sender), Evidence{send.At(), "`call_local` runs `" + rpc.Name + "` on the sender too"}, send.Func, send.Syntax})
		}
	}
	switch dynamic := len(g.indexedSends().byMethod[""]) > 0 || g.HasCSharp(); {
	case len(g.Links) > 0 || !g.Whole():
		ways = append(ways, way{Reach: Reach{May: Anyone, Vague: Anyone &^ Host}, Evidence: Evidence{rpc.Func.At(), "the other side calls this RPC"}})
	case dynamic && rpc.CallLocal:
		ways = append(ways, way{Reach: Reach{May: Anyone}})
	case dynamic || len(sends) == 0 && len(g.Flow.Entries(rpc.Func)) == 0:
		ways = append(ways, way{Reach: Reach{May: remote}})
	}
	return ways
}

// receivers returns the other peers that a send goes to.
func (g *Game) receivers(send *Send, sender Reach) Reach {
	fromServer, fromClient := Reach{May: Client, Vague: Client}, Reach{May: Anyone}
	switch id, known := send.PeerID(); {
	case known && id == 1:
		fromServer, fromClient = Reach{}, Reach{May: Server, Vague: Server}
	case known && id == 0:
		fromClient.Vague = Anyone
	}
	var received Reach
	for _, route := range []struct {
		from Peers
		to   Reach
	}{{Server, fromServer}, {Client, fromClient}} {
		if sender.Surely(route.from) {
			received = received.or(route.to)
		} else if sender.May&route.from != 0 {
			received = received.or(route.to.blurred())
		}
	}
	return received
}

// selfReceivers returns the senders that a send also addresses.
func (g *Game) selfReceivers(send *Send, sender Reach) Reach {
	switch id, known := send.PeerID(); {
	case known && id == 1:
		return sender.only(Server)
	case known && id == 0, send.Peer != nil && g.ownID(resolve.Expr{Func: send.Func, Syntax: send.Peer}):
		return sender
	}
	return sender.blurred()
}

// maxTrail keeps a finding's evidence readable.
const maxTrail = 4

// Trail returns how one of the peers gets to a node of a function, from there backwards.
func (g *Game) Trail(fn *resolve.Func, node parser.Node, peers Peers) []*Evidence {
	var trail []*Evidence
	for seen := map[*resolve.Func]bool{}; fn != nil && len(trail) < maxTrail; {
		seen[fn] = true
		ways := g.ways(fn)
		index := slices.IndexFunc(ways, func(way way) bool { return !seen[way.from] && g.guarded(way.Reach, fn, node).Surely(peers) })
		if index < 0 {
			break
		}
		trail = append(trail, &ways[index].Evidence)
		fn, node, peers = ways[index].from, ways[index].site, peers.AnyAuthority()
	}
	return trail
}

package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// RelayOff returns the code that turns server_relay off, here or on the paired server; nil if it may be on.
func (g *Game) RelayOff() *resolve.Write {
	var off *resolve.Write
	for _, game := range append(g.Partners(), g) {
		for _, write := range game.Writes("server_relay") {
			if write.Local != nil || Offstage(write.Func) || !write.On().MayBe("MultiplayerAPI") {
				continue
			}
			if write.Assigned().Const != false || len(game.Networks()) > 1 {
				return nil
			}
			off = write
		}
	}
	return off
}

// ForOtherClient reports whether a send is meant for a client: by the id that it goes to, or because the server does nothing with it.
func (g *Game) ForOtherClient(send *Send) bool {
	if id, known := send.PeerID(); known {
		rpcs, sure := g.Declarations(send)
		return id > 1 || id <= 0 && sure && len(rpcs) == 1 && (id == -1 || g.onlyClientsAct(rpcs[0].Func))
	}
	if send.Peer == nil || mentionsName(send.Func, send.Peer, "get_unique_id", "get_remote_sender_id", "get_peers") {
		return false
	}
	peer := Source(send.Func, send.Peer)
	if call := callIn(peer.Func, peer.Syntax); call != nil && call.Name == "get_multiplayer_authority" {
		return !call.On().Self && slices.ContainsFunc(call.On().Nodes, g.peerOwned)
	}
	v := peer.Func.Variable(peer.Syntax)
	switch {
	case v == nil:
		return false
	case v.Loop != nil:
		// With no relay, get_peers() holds the server alone.
		return !mentionsName(v.Func, v.Loop.In, "get_peers")
	}
	return v.Param != nil && !slices.ContainsFunc(g.Flow.Entries(v.Func), func(entry *flow.Entry) bool {
		if entry.Call == nil {
			return entry.Kind != flow.Connected || apiSignal(entry.Connection.Signal) != ""
		}
		return slices.ContainsFunc(entry.Call.Args, func(arg parser.Expr) bool {
			return entry.From.Eval(arg).Const == int64(1) || mentionsName(entry.From, arg, "get_unique_id", "get_remote_sender_id")
		})
	})
}

func (g *Game) peerOwned(node *project.Node) bool { return g.OwnerOf(node) == PeerOwned }

func (g *Game) onlyClientsAct(fn *resolve.Func) bool {
	peers := g.actors(fn)
	return peers != 0 && peers&Server == 0
}

// actors returns the peers for which a function does anything.
func (g *Game) actors(fn *resolve.Func) Peers {
	var peers Peers
	for _, step := range g.Flow.Graph(fn).Steps {
		switch step.Node.(type) {
		case *parser.ExprStmt, *parser.Assign:
			peers |= g.Passing(fn, step.Node)
		}
	}
	return peers
}

// OncePerPeer returns the connection to peer_connected that repeats a send for each peer, though the send has nothing to do with that peer.
func (g *Game) OncePerPeer(send *Send) *flow.Connection {
	return g.oncePerPeer(send.Func, send.Syntax, maxSequelDepth)
}

func (g *Game) oncePerPeer(fn *resolve.Func, site parser.Node, depth int) *flow.Connection {
	return g.joins.get(ascent{fn, site, depth}, func() *flow.Connection { return g.findJoinHandler(fn, site, depth) })
}

func (g *Game) belowJoinHandlers() *flow.Vicinity {
	var handlers []*resolve.Func
	for _, connection := range g.Flow.Connections("peer_connected") {
		handlers = append(handlers, connection.Handlers...)
	}
	return g.Flow.Below(func(fn *resolve.Func) bool { return slices.Contains(handlers, fn) })
}

func (g *Game) findJoinHandler(fn *resolve.Func, site parser.Node, depth int) *flow.Connection {
	if depth == 0 || !g.nearJoins.get(g.belowJoinHandlers).Within(fn, depth-1) || g.Passing(fn, site)&Client == 0 || slices.ContainsFunc(g.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool { return !g.testsServer(fn, test) }) {
		return nil
	}
	for _, entry := range g.Flow.Entries(fn) {
		switch {
		case !entry.Sure:
		case entry.Kind == flow.Called || entry.Kind == flow.Deferred:
			if connection := g.oncePerPeer(entry.From, entry.Site, depth-1); connection != nil {
				return connection
			}
		case entry.Kind == flow.Connected && apiSignal(entry.Connection.Signal) == "peer_connected" && !entry.Connection.OneShot:
			expr, _ := site.(parser.Expr)
			aboutPeer := len(fn.Params) > 0 && mentionsName(fn, expr, fn.Params[0].Name)
			if !aboutPeer && (entry.From == nil || g.PeersAt(entry.From, entry.Site)&Client != 0 && !g.startsServer(entry.From)) {
				return entry.Connection
			}
		}
	}
	return nil
}

// SentByClient reports whether a client is known to make a send.
func (g *Game) SentByClient(send *Send) bool {
	peers := g.PeersAt(send.Func, send.Syntax)
	return peers != 0 && peers&Server == 0 || g.ReachAt(send.Func, send.Syntax).Surely(Client)
}

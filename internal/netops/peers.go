package netops

import (
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
)

// PeerAssignments returns the writes of a MultiplayerAPI's multiplayer_peer.
func (g *Game) PeerAssignments() []*resolve.Write { return g.APIWrites("multiplayer_peer") }

// APIWrites returns the game's assignments to a property of what may be a MultiplayerAPI.
func (g *Game) APIWrites(property string) []*resolve.Write {
	return lists.Filter(g.Writes(property), func(write *resolve.Write) bool {
		on := write.On()
		return write.Local == nil && write.Receiver != nil && (on.Name == "" || on.Is("MultiplayerAPI")) && !flow.IsTestOrEditorCode(write.Func)
	})
}

// Closes returns the calls of close() on a multiplayer peer.
func (g *Game) Closes() []*resolve.Call {
	return lists.Filter(g.Calls("close"), func(call *resolve.Call) bool { return OnPeer(call) && !flow.IsTestOrEditorCode(call.Func) })
}

// OnPeer reports whether a call is made on a multiplayer peer.
func OnPeer(call *resolve.Call) bool {
	return call.Receiver != nil && (call.On().Is("MultiplayerPeer") || flow.LastName(call.Receiver) == "multiplayer_peer")
}

// HandlersOf returns the functions that may be connected to a signal of the MultiplayerAPI or of a peer.
func (g *Game) HandlersOf(signal string) []*resolve.Func {
	var handlers []*resolve.Func
	for _, connection := range g.Flow.Connections(signal) {
		if connection.Engine("MultiplayerAPI") || connection.Engine("MultiplayerPeer") {
			for _, handler := range connection.Handlers {
				if !flow.IsTestOrEditorCode(handler) {
					handlers = lists.AppendNew(handlers, handler)
				}
			}
		}
	}
	return handlers
}

// PeerWrites returns the code that gives the MultiplayerAPI a peer which is on the network.
func (g *Game) PeerWrites() []*resolve.Write {
	return lists.Filter(g.Writes("multiplayer_peer"), func(write *resolve.Write) bool {
		return write.Local == nil && write.On().MayBe("MultiplayerAPI") && !flow.IsTestOrEditorCode(write.Func) && !write.Assigned().IsNull() && !write.Assigned().Is("OfflineMultiplayerPeer")
	})
}

// AssignmentsOf returns the writes that may give a peer to a MultiplayerAPI.
func (g *Game) AssignmentsOf(peer *resolve.Value) []*resolve.Write {
	vague := func(value *resolve.Value) bool { return value.Partial || len(value.Origins) == 0 }
	return lists.Filter(g.PeerAssignments(), func(write *resolve.Write) bool {
		assigned := write.Assigned()
		return !assigned.IsNull() && !peer.IsNull() && (vague(assigned) || vague(peer) || assigned.SharesOrigin(peer))
	})
}

// Assigners returns the code that can make one of the writes before it returns.
func (g *Game) Assigners(writes []*resolve.Write) *flow.Leaders {
	var funcs []*resolve.Func
	for _, write := range writes {
		funcs = append(funcs, write.Func)
	}
	return g.CallGraph.Above(flow.Unsure|flow.Later|flow.Remote, funcs...)
}

package netmodel

import "gdnetlint/internal/resolve"

// Closes returns the calls of close() on a multiplayer peer.
func (g *Game) Closes() []*resolve.Call {
	return filter(g.Calls("close"), func(call *resolve.Call) bool { return onPeer(call) && !Offstage(call.Func) })
}

// onPeer reports whether a call is made on a multiplayer peer.
func onPeer(call *resolve.Call) bool {
	return call.Receiver != nil && (call.On().Is("MultiplayerPeer") || lastName(call.Receiver) == "multiplayer_peer")
}

package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// RunFrom returns the functions and all that they surely can run before they return.
func (g *Game) RunFrom(funcs ...*resolve.Func) []*resolve.Func {
	var found []*resolve.Func
	seen := map[*resolve.Func]bool{}
	for queue := slices.Clone(funcs); len(queue) > 0; queue = queue[1:] {
		if fn := queue[0]; !seen[fn] {
			seen[fn], found = true, append(found, fn)
			for _, call := range fn.Calls {
				queue = append(queue, g.Flow.Runs(call)...)
			}
		}
	}
	return found
}

// HandlersOf returns the functions that may be connected to a signal of the MultiplayerAPI or of a peer.
func (g *Game) HandlersOf(signal string) []*resolve.Func {
	var handlers []*resolve.Func
	for _, connection := range g.Flow.Connections(signal) {
		if connection.Engine("MultiplayerAPI") || connection.Engine("MultiplayerPeer") {
			for _, handler := range connection.Handlers {
				if !Offstage(handler) {
					handlers = appendNew(handlers, handler)
				}
			}
		}
	}
	return handlers
}

// Heeds reports whether any code connects to a signal of that name, or awaits it.
func (g *Game) Heeds(signal string) bool {
	return len(g.Flow.Connections(signal)) > 0 || slices.ContainsFunc(g.Funcs, func(fn *resolve.Func) bool {
		return slices.ContainsFunc(fn.Awaits, func(await *parser.Await) bool {
			return contains(fn, await.X, func(part resolve.Expr) bool { return lastName(part.Syntax) == signal })
		})
	})
}

// AuthCompleters returns the peers that may call complete_auth.
func (g *Game) AuthCompleters() Peers {
	if g.HasCSharp() || slices.ContainsFunc(g.Flow.Connections("peer_authenticating"), func(connection *flow.Connection) bool {
		return len(connection.Handlers) == 0 // It may be complete_auth itself.
	}) {
		return Anyone
	}
	var peers Peers
	for _, call := range g.Calls("complete_auth") {
		peers |= g.PeersAt(call.Func, call.Syntax)
	}
	return peers
}

// AddOnJoin returns a call that adds or spawns a node when a peer connects, or nil.
func (g *Game) AddOnJoin() *resolve.Call {
	for _, fn := range g.RunFrom(g.HandlersOf("peer_connected")...) {
		for _, call := range fn.Calls {
			if len(fn.Params) > 0 && (call.Name == "add_child" && len(call.Arg(0).Origins) > 0 || call.Name == "spawn" && call.Engine("MultiplayerSpawner")) {
				return call
			}
		}
	}
	return nil
}

// PromptSend returns an RPC that the functions send before any await, or nil. It prefers one that goes to a single peer.
func (g *Game) PromptSend(funcs []*resolve.Func) *Send {
	return g.promptSend(funcs, map[*resolve.Func]bool{})
}

func (g *Game) promptSend(funcs []*resolve.Func, seen map[*resolve.Func]bool) *Send {
	var found *Send
	for _, fn := range funcs {
		if seen[fn] {
			continue
		}
		seen[fn] = true
		for _, call := range fn.Calls {
			if g.Flow.AwaitBefore(fn, call.Syntax) != nil {
				continue
			}
			send := g.SendAt(call)
			if send == nil {
				send = g.promptSend(g.Flow.Runs(call), seen)
			}
			if send != nil && !send.Later && (found == nil || !found.ToOnePeer() && send.ToOnePeer()) {
				found = send
			}
		}
	}
	return found
}

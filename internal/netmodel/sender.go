package netmodel

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// SenderState says what get_remote_sender_id() can give at a place, over all the ways there.
type SenderState struct {
	// Handling is an RPC that reaches the place while its sender is still known.
	Handling *resolve.Func
	// Lost is an RPC that reaches the place only after Await has suspended it.
	Lost  *resolve.Func
	Await resolve.Expr
}

func (s SenderState) merge(other SenderState) SenderState {
	if s.Handling == nil {
		s.Handling = other.Handling
	}
	if s.Lost == nil {
		s.Lost, s.Await = other.Lost, other.Await
	}
	return s
}

// SenderReads returns the calls of get_remote_sender_id.
func (g *Game) SenderReads() []*resolve.Call {
	return filter(g.Calls("get_remote_sender_id"), func(call *resolve.Call) bool { return onAPI(call, call.Name) })
}

// SenderAt returns what the sender id can be at a node of a function.
func (g *Game) SenderAt(fn *resolve.Func, node parser.Node) SenderState {
	if !g.Flow.Graph(fn).Live(node) {
		return SenderState{}
	}
	state := g.senders.Get(fn)
	if state.Handling == nil {
		return state
	}
	if await := g.Flow.AwaitBefore(fn, node); await != nil {
		state.Lost, state.Await = state.Handling, resolve.Expr{Func: fn, Syntax: await}
		if g.Flow.AlwaysAwaits(fn, node) {
			state.Handling = nil
		}
	}
	return state
}

func (g *Game) senderOnEntry(fn *resolve.Func) SenderState {
	var state SenderState
	if g.RPCOf(fn) != nil || fn.Kind == resolve.Method && g.Configured(fn.Class.Self(), fn.Name) {
		// Called as a plain function, it is no longer part of the caller's RPC.
		return SenderState{Handling: fn}
	}
	for _, entry := range g.Flow.Entries(fn) {
		switch {
		case !entry.Sure:
		case entry.Kind == flow.Called:
			state = state.merge(g.SenderAt(entry.From, entry.Site))
		case entry.Kind == flow.Connected && !entry.Connection.Deferred:
			emissions, _ := g.Flow.Emissions(entry.Connection.Signal)
			for _, emission := range emissions {
				if !emission.Call.Deferred {
					state = state.merge(g.SenderAt(emission.Call.Func, emission.Call.Syntax))
				}
			}
		}
	}
	return state
}

// ReplyTo returns a send in the same function that is addressed to the result of a call, or nil.
func (g *Game) ReplyTo(read *resolve.Call) *Send {
	index := slices.IndexFunc(read.Func.Calls, func(call *resolve.Call) bool {
		send := g.SendAt(call)
		return send != nil && send.Peer != nil && callIn(send.Func, send.Peer) == read
	})
	if index < 0 {
		return nil
	}
	return g.SendAt(read.Func.Calls[index])
}

// AwaitsOwnSignal reports whether another RPC may resume the function, so that the later sender may be the one meant.
func (g *Game) AwaitsOwnSignal(fn *resolve.Func) bool {
	return g.awaitsOwnSignal(fn, map[*resolve.Func]bool{})
}

func (g *Game) awaitsOwnSignal(fn *resolve.Func, seen map[*resolve.Func]bool) bool {
	if seen[fn] {
		return false
	}
	seen[fn] = true
	return slices.ContainsFunc(fn.Awaits, func(await *parser.Await) bool {
		switch operand := await.X.(type) {
		case *parser.Selector:
			_, native := engine.Lookup(fn.Eval(operand.X).Name, operand.Name.Name)
			return !native && g.Declares(operand.Name.Name)
		case *parser.Call:
			callees, _ := fn.CallAt(operand).Callees()
			return slices.ContainsFunc(callees, func(callee *resolve.Func) bool { return g.awaitsOwnSignal(callee, seen) })
		}
		return true
	})
}

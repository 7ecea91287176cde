package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// peerAssignments returns the writes of a MultiplayerAPI's multiplayer_peer.
func (g *Game) peerAssignments() []*resolve.Write { return g.apiWrites("multiplayer_peer") }

// AuthCallbacks returns the writes that turn authentication on.
func (g *Game) AuthCallbacks() []*resolve.Write {
	return filter(g.apiWrites("auth_callback"), func(write *resolve.Write) bool {
		funcs, _ := write.Assigned().Funcs()
		return len(funcs) > 0
	})
}

func (g *Game) apiWrites(property string) []*resolve.Write {
	return filter(g.Writes(property), func(write *resolve.Write) bool {
		on := write.On()
		return write.Local == nil && write.Receiver != nil && (on.Name == "" || on.Is("MultiplayerAPI")) && !Offstage(write.Func)
	})
}

// assignmentsOf returns the writes that may give a peer to a MultiplayerAPI.
func (g *Game) assignmentsOf(peer *resolve.Value) []*resolve.Write {
	return filter(g.peerAssignments(), func(write *resolve.Write) bool { return mayBeSame(write.Assigned(), peer) })
}

func mayBeSame(a, b *resolve.Value) bool {
	if a.IsNull() || b.IsNull() {
		return false
	}
	return a.Partial || b.Partial || len(a.Origins) == 0 || len(b.Origins) == 0 || a.SharesOrigin(b)
}

// Misassigned reports whether an endpoint's peer is certainly never assigned while it is open.
// early is then the assignment that comes before the endpoint, or nil if there is none.
func (g *Game) Misassigned(endpoint *Endpoint) (early *resolve.Write, misassigned bool) {
	fn := endpoint.Func
	if endpoint.Receiver == nil {
		return nil, false
	}
	if lastName(endpoint.Receiver) == "multiplayer_peer" && fn.Variable(endpoint.Receiver) == nil {
		for _, write := range g.peerAssignments() {
			if made, ok := write.Value.(*parser.Call); ok && lastName(made.Fun) == "new" && g.precedes(write, endpoint) {
				return write, true
			}
		}
	}
	holder := fn.Variable(endpoint.Receiver)
	if holder == nil || holder.Param != nil || endpoint.Transport == "" {
		return nil, false
	}
	for _, write := range g.assignmentsOf(endpoint.On()) {
		switch same := write.Func.Variable(write.Value) == holder; {
		case same && g.precedes(write, endpoint):
			early = write
		case same && g.servesAnother(write, endpoint):
		case !same && !holder.Member && !endpoint.On().Partial && !write.Assigned().SharesOrigin(endpoint.On()):
			// A local gets there only by leaving its function, which is checked below.
		default:
			return nil, false
		}
	}
	return early, !endpoint.On().Partial && !g.handledElsewhere(holder, endpoint)
}

// precedes reports whether an assignment runs before an endpoint, and not after it.
func (g *Game) precedes(write *resolve.Write, endpoint *Endpoint) bool {
	graph := g.Flow.Graph(write.Func)
	if write.Func == endpoint.Func {
		return graph.Reaches(write.Syntax, endpoint.Syntax) && !graph.Reaches(endpoint.Syntax, write.Syntax)
	}
	entries := g.Flow.Entries(endpoint.Func)
	return OnStart(write.Func) && write.Func.Class == endpoint.Func.Class && len(write.Func.Awaits) == 0 && len(entries) > 0 &&
		!slices.ContainsFunc(entries, func(entry *flow.Entry) bool {
			if entry.Kind == flow.Connected {
				return !userAction(entry.Connection.Signal)
			}
			return entry.From != write.Func || graph.Reaches(entry.Site, write.Syntax)
		})
}

// servesAnother reports whether an assignment is only reached by opening the peer somewhere else.
func (g *Game) servesAnother(write *resolve.Write, endpoint *Endpoint) bool {
	graph := g.Flow.Graph(write.Func)
	if write.Func == endpoint.Func && graph.Reaches(endpoint.Syntax, write.Syntax) {
		return false
	}
	return graph.Unavoidable(write.Syntax, func(step *flow.Step) bool {
		call := graph.Call(step)
		return call != nil && call != endpoint.Call && g.endpointAt(call) != nil
	})
}

// handledElsewhere reports whether a peer is returned, passed on, polled by hand, or only opened to try a port.
func (g *Game) handledElsewhere(holder *resolve.Var, endpoint *Endpoint) bool {
	for _, call := range g.Calls("poll", "close") {
		if call.Func.Variable(call.Receiver) == holder && (call.Name == "poll" || !holder.Member || g.follows(endpoint.Call, call)) ||
			call.Name == "poll" && call.On().SharesOrigin(endpoint.On()) {
			return true
		}
	}
	return slices.ContainsFunc(usesOf(holder), func(use resolve.Expr) bool {
		switch parent := use.Func.Parent(use.Syntax).(type) {
		case *parser.Selector:
			return parent.Name.Name == "poll"
		case *parser.If, *parser.Unary, *parser.Binary, *parser.TypeTest:
			return false
		case *parser.Assign:
			if parent.Target == use.Syntax {
				return false
			}
		}
		return !slices.ContainsFunc(g.peerAssignments(), func(write *resolve.Write) bool { return write.Value == use.Syntax })
	})
}

func (g *Game) follows(first, second *resolve.Call) bool {
	return first.Func == second.Func && g.Flow.Graph(first.Func).Reaches(first.Syntax, second.Syntax)
}

// AheadOfAPI reports whether a connection to a signal of a peer is certainly made before the peer is assigned.
// Handlers run in the order of connecting, so this one runs before the MultiplayerAPI's own.
func (g *Game) AheadOfAPI(connection *flow.Connection) bool {
	call := connection.Call
	if call == nil || connection.Deferred || !connection.Engine("MultiplayerPeer") || connection.On.Partial {
		return false
	}
	graph := g.Flow.Graph(call.Func)
	opens := func(step *flow.Step) bool {
		return slices.ContainsFunc(g.assignmentsOf(connection.On), func(write *resolve.Write) bool {
			if write.Func == call.Func {
				return graph.At(write.Syntax) == step
			}
			return graph.Call(step) != nil && slices.Contains(g.RunFrom(g.Flow.Runs(graph.Call(step))...), write.Func)
		})
	}
	before, after := false, false
	graph.Before(graph.At(call.Syntax), func(step *flow.Step) bool { before = before || opens(step); return !before })
	graph.After(graph.At(call.Syntax), func(step *flow.Step) bool { after = after || opens(step); return !after })
	// Each run of _ready or the like that connects comes before a later press of a button.
	return !before && (after || OnStart(call.Func) && slices.ContainsFunc(g.assignmentsOf(connection.On), func(write *resolve.Write) bool {
		return write.Func.Class == call.Func.Class && !OnStart(write.Func) && write.Assigned().SharesOrigin(connection.On)
	}))
}

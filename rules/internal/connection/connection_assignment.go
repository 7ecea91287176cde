package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// assignmentsOf returns the writes that may give a peer to a MultiplayerAPI.
func (p *pass) assignmentsOf(peer *resolve.Value) []*resolve.Write {
	return lists.Filter(p.Ops.PeerAssignments(), func(write *resolve.Write) bool { return mayBeSame(write.Assigned(), peer) })
}

func mayBeSame(a, b *resolve.Value) bool {
	if a.IsNull() || b.IsNull() {
		return false
	}
	return a.Partial || b.Partial || len(a.Origins) == 0 || len(b.Origins) == 0 || a.SharesOrigin(b)
}

// misassigned reports whether an endpoint's peer is certainly never assigned while it is open.
// early is then the assignment that comes before the endpoint, or nil if there is none.
func (p *pass) misassigned(endpoint *netops.Endpoint) (early *resolve.Write, misassigned bool) {
	fn := endpoint.Func
	if endpoint.Receiver == nil {
		return nil, false
	}
	if flow.LastName(endpoint.Receiver) == "multiplayer_peer" && fn.Variable(endpoint.Receiver) == nil {
		for _, write := range p.Ops.PeerAssignments() {
			if made, ok := write.Value.(*parser.Call); ok && flow.LastName(made.Fun) == "new" && p.precedes(write, endpoint) {
				return write, true
			}
		}
	}
	holder := fn.Variable(endpoint.Receiver)
	if holder == nil || holder.Param != nil || endpoint.Transport == "" {
		return nil, false
	}
	for _, write := range p.assignmentsOf(endpoint.On()) {
		switch same := write.Func.Variable(write.Value) == holder; {
		case same && p.precedes(write, endpoint):
			early = write
		case same && p.servesAnother(write, endpoint):
		case !same && !holder.Member && !endpoint.On().Partial && !write.Assigned().SharesOrigin(endpoint.On()):
			// A local gets there only by leaving its function, which is checked below.
		default:
			return nil, false
		}
	}
	return early, !endpoint.On().Partial && !p.handledElsewhere(holder, endpoint)
}

// precedes reports whether an assignment runs before an endpoint, and not after it.
func (p *pass) precedes(write *resolve.Write, endpoint *netops.Endpoint) bool {
	graph := p.Flow.Graph(write.Func)
	if write.Func == endpoint.Func {
		return graph.Reaches(write.Syntax, endpoint.Syntax) && !graph.Reaches(endpoint.Syntax, write.Syntax)
	}
	entries := p.CallGraph.Callers(endpoint.Func)
	return p.Runs.OnStart(write.Func) && write.Func.Class == endpoint.Func.Class && len(write.Func.Awaits) == 0 && len(entries) > 0 &&
		!slices.ContainsFunc(entries, func(entry *flow.Edge) bool {
			if entry.Connection != nil {
				return entry.Trigger != api.Control
			}
			return entry.From != write.Func || graph.Reaches(entry.Site, write.Syntax)
		})
}

// servesAnother reports whether an assignment is only reached by opening the peer somewhere else.
func (p *pass) servesAnother(write *resolve.Write, endpoint *netops.Endpoint) bool {
	graph := p.Flow.Graph(write.Func)
	if write.Func == endpoint.Func && graph.Reaches(endpoint.Syntax, write.Syntax) {
		return false
	}
	return graph.Unavoidable(write.Syntax, func(step *flow.Step) bool {
		call := graph.Call(step)
		return call != nil && call != endpoint.Call && p.Ops.EndpointAt(call) != nil
	})
}

// handledElsewhere reports whether a peer is returned, passed on, polled by hand, or only opened to try a port.
func (p *pass) handledElsewhere(holder *resolve.Var, endpoint *netops.Endpoint) bool {
	for _, call := range p.Calls("poll", "close") {
		if call.Func.Variable(call.Receiver) == holder && (call.Name == "poll" || !holder.Member || p.follows(endpoint.Call, call)) ||
			call.Name == "poll" && call.On().SharesOrigin(endpoint.On()) {
			return true
		}
	}
	return slices.ContainsFunc(flow.ReadsOf(holder), func(use resolve.Expr) bool {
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
		return !slices.ContainsFunc(p.Ops.PeerAssignments(), func(write *resolve.Write) bool { return write.Value == use.Syntax })
	})
}

func (p *pass) follows(first, second *resolve.Call) bool {
	return first.Func == second.Func && p.Flow.Graph(first.Func).Reaches(first.Syntax, second.Syntax)
}

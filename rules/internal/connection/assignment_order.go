package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// assignment is a place that gives a peer to the MultiplayerAPI: the write, or a call such as `use(peer)` that makes it.
type assignment struct {
	fn    *resolve.Func
	site  parser.Node
	value resolve.Expr
}

// assignmentsAround returns the writes as the code that opens the peer sees them: a helper's write counts at each of its calls.
func (p *pass) assignmentsAround(writes []*resolve.Write) (found []assignment) {
	seen := map[assignment]bool{}
	var add func(assignment)
	add = func(at assignment) {
		if seen[at] {
			return
		}
		seen[at] = true
		calls := p.helperCalls(at)
		if calls == nil {
			found = append(found, at)
		}
		for _, call := range calls {
			add(call)
		}
	}
	for _, write := range writes {
		add(assignment{write.Func, write.Syntax, resolve.Expr{Func: write.Func, Syntax: write.Value}})
	}
	return found
}

// helperCalls returns the calls of the function that makes an assignment; nil unless it is a mere helper, run by plain calls alone.
func (p *pass) helperCalls(at assignment) (calls []assignment) {
	if p.Ops.Starts(at.fn) || len(at.fn.Awaits) > 0 {
		return nil
	}
	param := slices.Index(at.fn.Params, at.value.Func.LocalIn(at.value.Syntax))
	for _, edge := range p.CallGraph.Into(at.fn) {
		value, known := at.value, true
		if param >= 0 {
			value, known = flow.ArgumentFor(edge, param)
		}
		if edge.Kind != flow.Called || !edge.Sure || !known {
			return nil
		}
		calls = append(calls, assignment{edge.From, edge.Site, value})
	}
	return calls
}

// misassigned reports whether an endpoint's peer is certainly never assigned while it is open.
// early is then the assignment that comes before the endpoint, or nil if there is none.
func (p *pass) misassigned(endpoint *netops.Endpoint) (early *assignment, misassigned bool) {
	if endpoint.Receiver == nil {
		return nil, false
	}
	holder, peer := endpoint.Func.Variable(endpoint.Receiver), endpoint.On()
	if holder == nil && flow.LastName(endpoint.Receiver) == "multiplayer_peer" {
		for _, at := range p.assignmentsAround(p.Ops.PeerAssignments()) {
			if made, ok := at.value.Syntax.(*parser.Call); ok && flow.LastName(made.Fun) == "new" && p.precedes(at, endpoint) {
				return &at, true
			}
		}
	}
	if holder == nil || holder.Param != nil || endpoint.Transport == "" || peer.Partial && !madeInPlace(endpoint, holder) {
		return nil, false
	}
	assignments := p.assignmentsAround(p.Ops.AssignmentsOf(peer))
	for _, at := range assignments {
		switch same := at.value.Func.Variable(at.value.Syntax) == holder; {
		case same && p.precedes(at, endpoint):
			early = &at
		case same && p.servesAnother(at, endpoint):
		case !same && !holder.Member && !at.value.Value().SharesOrigin(peer):
			// A local gets there only by leaving its function, which is checked below.
		default:
			return nil, false
		}
	}
	return early, !p.polledOrProbed(holder, endpoint) && !passedOn(holder, assignments)
}

// madeInPlace reports whether a service's peer, of which the model has no value, is made straight into the variable that holds it.
func madeInPlace(endpoint *netops.Endpoint, holder *resolve.Var) bool {
	made := func(fn *resolve.Func, value parser.Expr) bool {
		call := flow.CallAt(fn, value)
		return value == nil || fn.Eval(value).IsNull() || call != nil && (call.Name == "new" || call.Name == "instantiate")
	}
	writes, _ := holder.Writes()
	return endpoint.Service != nil && holder.Syntax != nil && made(holder.Func, holder.Syntax.Value) &&
		!slices.ContainsFunc(writes, func(write *resolve.Write) bool { return !made(write.Func, write.Value) })
}

// precedes reports whether an assignment runs before an endpoint, and not after it.
func (p *pass) precedes(at assignment, endpoint *netops.Endpoint) bool {
	graph := p.Flow.Graph(at.fn)
	before := func(site parser.Node) bool { return graph.Reaches(at.site, site) && !graph.Reaches(site, at.site) }
	if at.fn == endpoint.Func {
		return before(endpoint.Syntax)
	}
	// A node that code adds may have its methods called before its `_ready`.
	added := slices.ContainsFunc(p.Ops.Adds(), func(add *netops.Add) bool { return netops.MayRun(add.Child, at.fn.Class) })
	atStart := p.Runs.OnStart(at.fn) && at.fn.Class == endpoint.Func.Class && len(at.fn.Awaits) == 0
	return p.CallGraph.Ascend(endpoint.Func, func(edge *flow.Edge) flow.Verdict {
		switch {
		case edge.FromCode() && edge.From == at.fn && before(edge.Site):
			return flow.Skip
		case edge.FromCode() && edge.From == at.fn:
			return flow.Stop
		case edge.Source() != flow.Vertex{}:
			return flow.Follow
		case atStart && edge.Trigger&api.Start == 0 && (!added || edge.To.Func != nil && edge.To.Func.Class == at.fn.Class && edge.Trigger != api.Unknown):
			return flow.Skip
		}
		return flow.Stop
	}) == nil
}

// servesAnother reports whether an assignment is only reached by opening the peer somewhere else.
func (p *pass) servesAnother(at assignment, endpoint *netops.Endpoint) bool {
	graph := p.Flow.Graph(at.fn)
	if at.fn == endpoint.Func && graph.Reaches(endpoint.Syntax, at.site) {
		return false
	}
	return graph.Unavoidable(at.site, func(step *flow.Step) bool {
		call := graph.Call(step)
		return call != nil && call != endpoint.Call && p.Ops.EndpointAt(call) != nil
	})
}

// polledOrProbed reports whether a peer is polled by hand, or only opened to try a port.
func (p *pass) polledOrProbed(holder *resolve.Var, endpoint *netops.Endpoint) bool {
	return slices.ContainsFunc(p.Calls("poll", "close"), func(call *resolve.Call) bool {
		held := call.Func.Variable(call.Receiver) == holder
		if call.Name == "poll" {
			return held || call.On().SharesOrigin(endpoint.On())
		}
		return held && (!holder.Member || call.Func == endpoint.Func && p.Flow.Graph(call.Func).Reaches(endpoint.Syntax, call.Syntax))
	})
}

// passedOn reports whether a peer is returned, stored or handed to other code than the assignments.
func passedOn(holder *resolve.Var, assignments []assignment) bool {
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
		return !slices.ContainsFunc(assignments, func(at assignment) bool { return at.value.Syntax == use.Syntax })
	})
}

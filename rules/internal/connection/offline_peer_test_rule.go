package connection

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func offlinePeerTest() *rule.Rule {
	const start = "-- net.gd --\nextends Node\n\nfunc host() -> void:\n"
	const rest = `:
		return
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
`
	return rule.Define(rule.Rule{
		Name: "offline-peer-test", Topic: rule.TopicConnection, Severity: finding.Warning,
		Summary: "A test for being online also passes offline",
		Harm: "A game starts with an `OfflineMultiplayerPeer`. So `has_multiplayer_peer()` is true, `multiplayer_peer` is not null and its " +
			"status is `CONNECTION_CONNECTED` before anyone hosts or joins. A guard against hosting twice then stops the first time too. " +
			"It is a note where the main scene or an autoload chooses how to start by such a test. " +
			"Ask `multiplayer.multiplayer_peer is OfflineMultiplayerPeer`, or keep a flag.",
		Quiet: "The test only guards a send, a question about the role or the closing of the peer; it has another part that may tell; " +
			"the peer may be set to null first.",
		Example: rule.Example{
			Bad:  start + "\tif multiplayer.has_multiplayer_peer()" + rest,
			Good: start + "\tif not multiplayer.multiplayer_peer is OfflineMultiplayerPeer" + rest,
		},
	}, checkOfflinePeerTest, model.Ops)
}

func checkOfflinePeerTest(p *pass) {
	askers := p.peerAskers()
	if len(askers) == 0 {
		return
	}
	launched := func(edge *flow.Edge) bool { return p.launches(edge.To.Func.Class) }
	atLaunch := p.CallGraph.Paths(flow.Search{
		From: api.Start, Avoid: flow.Unsure | flow.Remote | flow.Awaited,
		Starts:  launched,
		Through: func(fn *resolve.Func, site parser.Node) bool { return p.Flow.Graph(fn).Guard(site) == nil },
	})
	nulls := lists.Filter(p.Ops.PeerAssignments(), func(write *resolve.Write) bool { return write.Assigned().IsNull() })
	early := p.CallGraph.Paths(flow.Search{From: api.Start, Avoid: flow.Remote, Starts: launched})
	if slices.ContainsFunc(nulls, func(write *resolve.Write) bool { return early.Reach(write.Func, write.Syntax) }) {
		return
	}
	assigners := p.Ops.Assigners(p.Ops.PeerAssignments())
	for _, fn := range askers {
		parser.Walk(fn.Syntax.Body, func(node parser.Node) bool {
			if branch, ok := node.(*parser.If); ok {
				if holds := p.offline(fn, branch.Cond, maxPredicates); holds != untold {
					p.checkOfflineBranch(fn, branch, holds == yes, assigners, atLaunch)
				}
			}
			_, isLambda := node.(*parser.Lambda)
			return !isLambda
		})
	}
}

// launches reports whether a class's code is in the tree as the game starts.
func (p *pass) launches(class *resolve.Class) bool {
	return slices.ContainsFunc(class.Self().Nodes, func(node *project.Node) bool {
		appearances, _ := node.Appearances()
		return slices.ContainsFunc(appearances, func(at *project.Node) bool { return at.Scene == nil || slices.Contains(p.MainScenes(), at.Scene) })
	})
}

// peerAskers returns the functions that look at the peer, themselves or through a predicate.
func (p *pass) peerAskers() (askers []*resolve.Func) {
	seen := map[*resolve.Func]bool{}
	add := func(fn *resolve.Func) {
		if !seen[fn] && fn.Syntax != nil && !fn.Syntax.Broken && !flow.IsTestOrEditorCode(fn) {
			seen[fn], askers = true, append(askers, fn)
		}
	}
	for _, call := range p.Calls("has_multiplayer_peer", "get_multiplayer_peer") {
		add(call.Func)
	}
	for _, mention := range p.Mentions("multiplayer_peer") {
		add(mention.Func)
	}
	for next := 0; next != len(askers); next++ { // The list grows meanwhile.
		if fn := askers[next]; fn.Name != "" && p.offlineResult(fn, maxPredicates) != untold {
			calls, _ := p.CallsOf(fn)
			for _, call := range calls {
				add(call.Func)
			}
		}
	}
	return askers
}

func (p *pass) checkOfflineBranch(fn *resolve.Func, branch *parser.If, holds bool, assigners *flow.Leaders, atLaunch *flow.Paths) {
	taken, skipped := branch.Then, branch.Else
	if !holds {
		taken, skipped = skipped, taken
	}
	var takenCalls, skippedCalls []*resolve.Call
	if taken != nil {
		takenCalls = fn.CallsWithin(taken)
	}
	graph := p.Flow.Graph(fn)
	for _, call := range fn.Calls {
		switch {
		case call.Syntax.End <= branch.Start && assigners.HasSite(call.Syntax):
			return
		case skipped != nil && skipped.Contains(call.Syntax.Span):
			skippedCalls = append(skippedCalls, call)
		case call.Syntax.Start >= branch.End && leaves(taken) && graph.Unavoidable(call.Syntax, func(step *flow.Step) bool {
			return step.Test != nil && branch.Cond.Range().Contains(step.Test.Cond.Range())
		}):
			skippedCalls = append(skippedCalls, call)
		}
	}
	if slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool {
		return write.Name == "multiplayer_peer" && write.Syntax.Range().End <= branch.Start
	}) {
		return
	}
	const help = "ask `multiplayer.multiplayer_peer is OfflineMultiplayerPeer`, or keep a flag of your own"
	start := slices.IndexFunc(skippedCalls, p.hostsOrJoins)
	switch {
	case start >= 0 && !slices.ContainsFunc(takenCalls, p.hostsOrJoins) && !p.assignedBefore(fn, assigners):
		p.Report(fn.Locate(branch.Cond), "the default offline peer counts as a session here, so `%s` is not reached in a game that has just started", skippedCalls[start].Name).
			Related(skippedCalls[start].At(), "this starts the session").Help(help)
	case skipped != nil && slices.ContainsFunc(skippedCalls, runsScript) && slices.ContainsFunc(takenCalls, runsScript) &&
		!slices.ContainsFunc(takenCalls, p.usesPeer) && atLaunch.Reach(fn, branch.Cond):
		found := p.Report(fn.Locate(branch.Cond), "the default offline peer counts as a session here, so the game starts as if it were online").
			Severity(finding.Note).Related(fn.Locate(skipped), "this does not run when the game starts").Help(help)
		if call := flow.CallIn(fn, branch.Cond); call != nil && runsScript(call) {
			callees, _ := call.Callees()
			found.Related(callees[0].At(), "the peer is tested here")
		}
	}
}

// assignedBefore reports whether a caller may replace the peer before it runs a function.
func (p *pass) assignedBefore(fn *resolve.Func, assigners *flow.Leaders) bool {
	return slices.ContainsFunc(p.CallGraph.CallSites(fn), func(site *flow.Edge) bool {
		earlier := func(node parser.Node) bool {
			return node != site.Site && p.Flow.Graph(site.From).Reaches(node, site.Site)
		}
		return slices.ContainsFunc(site.From.Calls, func(call *resolve.Call) bool { return assigners.HasSite(call.Syntax) && earlier(call.Syntax) }) ||
			slices.ContainsFunc(site.From.Writes, func(write *resolve.Write) bool { return write.Name == "multiplayer_peer" && earlier(write.Syntax) })
	})
}

func leaves(block *parser.Block) bool {
	if block == nil || len(block.Stmts) == 0 {
		return false
	}
	_, returns := block.Stmts[len(block.Stmts)-1].(*parser.Return)
	return returns
}

func runsScript(call *resolve.Call) bool {
	callees, sure := call.Callees()
	return sure && len(callees) > 0
}

func (p *pass) hostsOrJoins(call *resolve.Call) bool {
	return p.Ops.EndpointAt(call) != nil || slices.ContainsFunc(p.Flow.Runs(call), p.Ops.Starts)
}

func (p *pass) usesPeer(call *resolve.Call) bool {
	return p.Ops.SendAt(call) != nil || p.API.Call(call).Guard != 0
}

// answer is what a condition gives with the default offline peer.
type answer int8

const (
	no answer = iota - 1
	untold
	yes
)

// maxPredicates bounds how many of the game's predicates a test is followed through.
const maxPredicates = 3

// offline evaluates a condition that is made of nothing but questions about the peer.
func (p *pass) offline(fn *resolve.Func, cond parser.Expr, depth int) answer {
	source := flow.Source(fn, cond)
	if fn = source.Func; isAPIPeer(source) {
		return yes
	}
	switch cond := source.Syntax.(type) {
	case *parser.Unary:
		if cond.Op == "not" {
			return -p.offline(fn, cond.X, depth)
		}
	case *parser.Binary:
		switch cond.Op {
		case "and":
			return min(p.offline(fn, cond.X, depth), p.offline(fn, cond.Y, depth))
		case "or":
			return max(p.offline(fn, cond.X, depth), p.offline(fn, cond.Y, depth))
		case "==":
			return p.offlineEquals(fn, cond.X, cond.Y)
		case "!=":
			return -p.offlineEquals(fn, cond.X, cond.Y)
		}
	case *parser.Call:
		call := fn.CallAt(cond)
		if call.Name == "has_multiplayer_peer" && call.Engine("MultiplayerAPI") ||
			call.Name == "is_instance_valid" && len(call.Args) == 1 && isAPIPeer(flow.Source(fn, call.Args[0])) {
			return yes
		}
		if len(call.Args) > 0 || len(p.Methods(call.Name)) == 0 {
			break
		}
		if callees, sure := call.Callees(); sure && len(callees) == 1 {
			return p.offlineResult(callees[0], depth-1)
		}
	}
	return untold
}

func (p *pass) offlineEquals(fn *resolve.Func, x, y parser.Expr) answer {
	if _, isNull := y.(*parser.Null); isNull && isAPIPeer(flow.Source(fn, x)) {
		return no
	}
	if status := flow.CallIn(fn, x); p.API.Call(status).Guard == api.ConnectionStatus && status.Receiver != nil && isAPIPeer(flow.Source(status.Func, status.Receiver)) {
		switch flow.LastName(y) {
		case "CONNECTION_CONNECTED":
			return yes
		case "CONNECTION_DISCONNECTED", "CONNECTION_CONNECTING":
			return no
		}
	}
	return untold
}

// offlineResult evaluates a predicate: it gives the value of the first return that the offline peer is known to get to.
func (p *pass) offlineResult(predicate *resolve.Func, depth int) answer {
	if depth == 0 || len(predicate.Writes) > 0 {
		return untold
	}
	for _, stmt := range predicate.Returns {
		if stmt.Value == nil {
			return untold
		}
		reached, tests := yes, p.Flow.Graph(predicate).Tests(stmt)
		for _, test := range tests {
			outcome := p.offline(predicate, test.Cond, depth)
			if !test.Holds {
				outcome = -outcome
			}
			reached = min(reached, outcome)
		}
		literal, isLiteral := stmt.Value.(*parser.Bool)
		switch {
		case reached == no:
		case reached == untold, isLiteral && len(tests) == 0:
			return untold
		case isLiteral && literal.Value:
			return yes
		case isLiteral:
			return no
		default:
			return p.offline(predicate, stmt.Value, depth)
		}
	}
	return untold
}

// isAPIPeer reports whether an expression is the peer of a MultiplayerAPI.
func isAPIPeer(expr resolve.Expr) bool {
	if call := flow.CallAt(expr.Func, expr.Syntax); call != nil {
		return call.Name == "get_multiplayer_peer" && call.Engine("MultiplayerAPI")
	}
	return flow.LastName(expr.Syntax) == "multiplayer_peer" && flow.OwnerOfName(expr).Is("MultiplayerAPI")
}

package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcThenClose() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-then-close", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "An RPC is lost because the connection is closed in the same frame",
		Harm: "With ENet, an RPC that is followed by `close()` or `disconnect_peer()` in the same frame never runs, even if it is reliable, and nothing is printed. " +
			"The kicked player never learns why. Wait a moment before closing, let the receiver hang up, or use `peer_disconnect_later()`.",
		Quiet: "There is an `await` between them; another peer is disconnected; the close has a condition of its own; the game does not use ENet.",
		Example: rule.Example{
			Bad: `-- lobby.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func kick(id: int) -> void:
	explain.rpc_id(id, "Idle for too long")
	multiplayer.multiplayer_peer.disconnect_peer(id)

@rpc
func explain(reason: String) -> void:
	print(reason)
`,
			Good: `-- lobby.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func kick(id: int) -> void:
	explain.rpc_id(id, "Idle for too long")
	var peer := multiplayer.multiplayer_peer as ENetMultiplayerPeer
	peer.get_peer(id).peer_disconnect_later()

@rpc
func explain(reason: String) -> void:
	print(reason)
`,
		},
	}, checkRPCThenClose, model.Ops, model.Tree, model.Runs, model.Wire)
}

func checkRPCThenClose(p *pass) {
	cuts := p.findCuts()
	if cuts == nil {
		return
	}
	for _, send := range p.Ops.Sends() {
		if flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		cut, route := p.cutoff(send, cuts)
		if cut == nil {
			continue
		}
		found := p.Report(send.At(), "%s never arrives, because `%s()` ends the connection in the same frame", send.Label(), cut.Name)
		for _, call := range route {
			found.Related(call.At(), "it goes on through this call")
		}
		found.Related(cut.At(), "the connection ends here").
			Help("wait before `%s()`, as with `await get_tree().create_timer(0.5).timeout`, or let the receiver hang up", cut.Name)
	}
}

// cuts is the calls that end an ENet connection, and the code that leads to them.
type cuts struct {
	calls   []*resolve.Call
	leaders *flow.Leaders
}

// findCuts returns the game's cuts, or nil. Other transports than ENet deliver what is queued before they hang up.
func (p *pass) findCuts() *cuts {
	if len(p.Tree.Networks()) > 1 || !slices.ContainsFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Transport == "ENet" }) {
		return nil
	}
	calls := append(p.Ops.Closes(), lists.Filter(p.Calls("disconnect_peer"), func(call *resolve.Call) bool { return netops.OnPeer(call) || netops.OnAPI(call, call.Name) })...)
	var funcs []*resolve.Func
	for _, call := range calls {
		funcs = append(funcs, call.Func)
	}
	return &cuts{calls, p.CallGraph.Above(flow.Unsure|flow.Later|flow.Remote, funcs...)}
}

// cutoff returns the call that, in the frame of a send, ends the connection which it travels on; nil if none is bound to.
func (p *pass) cutoff(send *netops.Send, all *cuts) (cut *resolve.Call, route []*resolve.Call) {
	cuts := all.calls
	if len(cuts) == 0 || send.Later || !p.nearCut(send.Func, all) && !p.runsLocally(send, all) {
		return nil, nil
	}
	walk := &runs.Sequel{Game: p.Runs, Peers: p.Runs.PeersAt(send.Func, send.Syntax), Harmless: p.testsPeerExists, Ends: isAwait, Leaves: func(*resolve.Func) bool { return true }}
	walk.Visit = func(call *resolve.Call, via []*resolve.Call) {
		if cut == nil && slices.Contains(cuts, call) && (call.Name == "close" || kicksTarget(call, send, via)) {
			cut, route = call, via
		}
	}
	for _, rpc := range p.localRuns(send) {
		walk.Enter(rpc.Func, send.Call, nil, runs.MaxSequelDepth)
	}
	walk.From(send.Func, send.Syntax, nil, 1)
	return cut, route
}

// localRuns returns the RPCs that a broadcast runs on the sender too.
func (p *pass) localRuns(send *netops.Send) []*netops.RPC {
	rpcs, sure := p.Ops.Declarations(send)
	return lists.Filter(rpcs, func(rpc *netops.RPC) bool { return sure && rpc.CallLocal && !send.Targeted })
}

func (p *pass) runsLocally(send *netops.Send, cuts *cuts) bool {
	return slices.ContainsFunc(p.localRuns(send), func(rpc *netops.RPC) bool { return p.nearCut(rpc.Func, cuts) })
}

// nearCut spares the walk from a function that neither leads to a cut nor is called by one that does.
func (p *pass) nearCut(fn *resolve.Func, cuts *cuts) bool {
	return cuts.leaders.Has(fn) || slices.ContainsFunc(p.CallGraph.CallSites(fn), func(caller *flow.Edge) bool { return cuts.leaders.Has(caller.From) })
}

func isAwait(_ *resolve.Func, step *flow.Step) bool {
	_, awaits := step.Node.(*parser.Await)
	return awaits
}

// testsPeerExists reports whether a test only makes sure that there is a peer to close.
func (p *pass) testsPeerExists(fn *resolve.Func, test *flow.Test) bool {
	return p.Runs.TestsConnection(fn, test.Cond) || flow.Contains(fn, test.Cond, func(part resolve.Expr) bool { return part.Value().Is("MultiplayerPeer") })
}

// kicksTarget reports whether a call of disconnect_peer is given the id that a send goes to.
func kicksTarget(kick *resolve.Call, send *netops.Send, route []*resolve.Call) bool {
	if send.Peer == nil || len(kick.Args) == 0 {
		return false
	}
	kicked, target := passedAlong(flow.Source(kick.Func, kick.Args[0]), route), passedAlong(flow.Source(send.Func, send.Peer), route)
	return kicked.Func == target.Func && kicked.Text() == target.Text() && kicked.Func.Variable(kicked.Syntax) == target.Func.Variable(target.Syntax)
}

// passedAlong replaces a parameter with the argument that a route's calls give it.
func passedAlong(expr resolve.Expr, route []*resolve.Call) resolve.Expr {
	for _, call := range slices.Backward(route) {
		index := slices.Index(expr.Func.Params, expr.Func.Variable(expr.Syntax))
		if call.Name == expr.Func.Name && index >= 0 && index < len(call.Args) {
			expr = flow.Source(call.Func, call.Args[index])
		}
	}
	return expr
}

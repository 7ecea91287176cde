package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcThenClose() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-then-close", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "An RPC is lost because the connection is closed in the same frame",
		Harm: "With ENet, an RPC that is followed by `close()` or `disconnect_peer()` in the same frame never runs, even if it is reliable, and nothing is printed. " +
			"Nor does one that is sent after `close()`. The kicked player never learns why. " +
			"Wait a moment before closing, let the receiver hang up, or use `peer_disconnect_later()`.",
		Quiet: "There is an `await` between them; another peer is disconnected; the close has a condition of its own; the send comes first, and the game does not use ENet.",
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
	}, checkRPCThenClose, model.Ops, model.Tree, model.Runs)
}

func checkRPCThenClose(p *pass) {
	if cuts := p.findCuts(); cuts != nil {
		p.reportSendsBeforeCut(cuts)
	}
	if len(p.Tree.Networks()) <= 1 {
		p.reportSendsAfterClose()
	}
}

func (p *pass) reportSendsBeforeCut(cuts *cuts) {
	for _, send := range p.Ops.Sends() {
		if flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		cut, route := p.cutoff(send, cuts)
		if cut == nil {
			continue
		}
		p.Report(send.At(), "%s never arrives, because `%s()` ends the connection in the same frame", send.Label(), cut.Name).
			Because(route.Evidence()...).Related(cut.At(), "the connection ends here").
			Help("wait before `%s()`, as with `await get_tree().create_timer(0.5).timeout`, or let the receiver hang up", cut.Name)
	}
}

// closesSession reports whether a call of `close` is made on `multiplayer_peer`, or on a member that is assigned to it.
func (p *pass) closesSession(closing *resolve.Call) bool {
	if closing.Receiver == nil || flow.IsTestOrEditorCode(closing.Func) {
		return false
	}
	name := flow.LastName(closing.Receiver)
	if name == "multiplayer_peer" {
		return netops.OnPeer(closing)
	}
	return slices.ContainsFunc(p.Ops.PeerWrites(), func(write *resolve.Write) bool {
		if flow.LastName(write.Value) != name {
			return false
		}
		member := write.Func.Variable(write.Value)
		return member != nil && member.Member && member == closing.Func.Variable(closing.Receiver)
	})
}

// reportSendsAfterClose reports the RPCs that are bound to follow `multiplayer_peer.close()`, with no new session in between.
func (p *pass) reportSendsAfterClose() {
	for _, closing := range p.Calls("close") {
		if closing.Deferred || !p.closesSession(closing) {
			continue
		}
		writes := p.Ops.PeerWrites()
		assigners := p.Ops.Assigners(writes)
		walk := &flow.Sequel{
			Graph:    p.CallGraph,
			Harmless: func(*resolve.Func, *flow.Test) bool { return false },
			Ends: func(fn *resolve.Func, step *flow.Step) bool {
				_, awaits := step.Node.(*parser.Await)
				return awaits || assigners.HasSite(step.Node) || slices.Contains(writes, fn.WriteAt(step.Node))
			},
			Returns: func(edge *flow.Edge) bool { return !assigners.Has(edge.To.Func) },
			Visit: func(fn *resolve.Func, site parser.Node, route flow.Route) flow.Verdict {
				if call := flow.CallAt(fn, site); call != nil && p.onlyRemote(p.Ops.SendAt(call)) {
					p.reportLate(p.Ops.SendAt(call), closing, route)
				}
				return flow.Follow
			},
		}
		walk.From(closing.Func, closing.Syntax, flow.Route{})
	}
}

// onlyRemote reports whether a send, which may be nil, surely has no use without a connection.
func (p *pass) onlyRemote(send *netops.Send) bool {
	if send == nil {
		return false
	}
	rpcs, sure := p.Ops.Declarations(send)
	return sure && len(rpcs) > 0 && !slices.ContainsFunc(rpcs, func(rpc *netops.RPC) bool { return rpc.CallLocal })
}

func (p *pass) reportLate(send *netops.Send, closing *resolve.Call, route flow.Route) {
	if !slices.ContainsFunc(p.Findings, func(found *finding.Finding) bool { return found.At == send.At() }) {
		p.Report(send.At(), "%s is still sent after `close()` has ended the connection, and is then lost", send.Label()).
			Related(closing.At(), "the connection ends here").Because(route.Evidence()...).
			Help("return after `close()`, or send it first and wait a moment before closing")
	}
}

// cuts is the calls that end an ENet connection, and the code that leads to them.
type cuts struct {
	calls   []*resolve.Call
	leaders *flow.Leaders
}

// findCuts returns the game's cuts, or nil. Other transports than ENet deliver what is queued before they hang up.
func (p *pass) findCuts() *cuts {
	if len(p.Tree.Networks()) > 1 || !p.Ops.UsesTransport("ENet") {
		return nil
	}
	kicks := lists.Filter(p.Calls("disconnect_peer"), func(call *resolve.Call) bool { return netops.OnPeer(call) || netops.OnAPI(call, call.Name) })
	calls := append(p.Ops.Closes(), kicks...)
	if len(calls) == 0 {
		return nil
	}
	var funcs []*resolve.Func
	for _, call := range calls {
		funcs = append(funcs, call.Func)
	}
	return &cuts{calls, p.CallGraph.Above(flow.Unsure|flow.Later|flow.Remote, funcs...)}
}

// cutoff returns the call that, in the frame of a send, ends the connection which it travels on; nil if none is bound to.
func (p *pass) cutoff(send *netops.Send, all *cuts) (cut *resolve.Call, route flow.Route) {
	if send.Later {
		return nil, route
	}
	// Who sends is costly to learn, and few sends come near a cut.
	onSender := func(fn *resolve.Func, site parser.Node) bool {
		return p.Runs.Passing(fn, site)&p.Runs.PeersAt(send.Func, send.Syntax).Roles() != 0
	}
	walk := &flow.Sequel{
		Graph: p.CallGraph, Harmless: p.testsPeer,
		Through: func(fn *resolve.Func, site parser.Node) bool {
			return cut == nil && (all.leaders.HasSite(site) || slices.Contains(all.calls, flow.CallAt(fn, site))) && onSender(fn, site)
		},
		Returns: func(edge *flow.Edge) bool { return onSender(edge.From, edge.Site) },
		Visit: func(fn *resolve.Func, site parser.Node, via flow.Route) flow.Verdict {
			if call := flow.CallAt(fn, site); slices.Contains(all.calls, call) && (call.Name == "close" || kicksTarget(call, send, via)) {
				cut, route = call, via
			}
			return flow.Follow
		},
	}
	for _, rpc := range p.localRuns(send) {
		if all.leaders.Has(rpc.Func) {
			walk.Enter(rpc.Func, send.Call)
		}
	}
	if p.nearCut(send.Func, all) {
		walk.From(send.Func, send.Syntax, flow.Route{})
	}
	return cut, route
}

// localRuns returns the RPCs that a broadcast runs on the sender too.
func (p *pass) localRuns(send *netops.Send) []*netops.RPC {
	rpcs, sure := p.Ops.Declarations(send)
	return lists.Filter(rpcs, func(rpc *netops.RPC) bool { return sure && rpc.CallLocal && !send.Targeted })
}

// nearCut spares the walk from a function that neither leads to a cut nor is run by one that does.
func (p *pass) nearCut(fn *resolve.Func, cuts *cuts) bool {
	return cuts.leaders.Has(fn) || p.CallGraph.Ascend(fn, func(edge *flow.Edge) flow.Verdict {
		switch {
		case edge.Traits()&(flow.Unsure|flow.Later|flow.Remote) != 0:
			return flow.Skip
		case edge.FromCode() && cuts.leaders.Has(edge.From):
			return flow.Stop
		}
		return flow.Follow
	}) != nil
}

// testsPeer reports whether a test only asks for the role, or makes sure that there is a peer to close.
func (p *pass) testsPeer(fn *resolve.Func, test *flow.Test) bool {
	return p.Runs.TestsServer(fn, test) || p.Runs.TestsConnection(fn, test.Cond) ||
		flow.Contains(fn, test.Cond, func(part resolve.Expr) bool { return part.Value().Is("MultiplayerPeer") })
}

// kicksTarget reports whether a call of disconnect_peer is given the id that a send goes to.
func kicksTarget(kick *resolve.Call, send *netops.Send, route flow.Route) bool {
	if send.Peer == nil || len(kick.Args) == 0 {
		return false
	}
	kicked := route.AtEnd(resolve.Expr{Func: kick.Func, Syntax: kick.Args[0]})
	target := route.AtStart(resolve.Expr{Func: send.Func, Syntax: send.Peer})
	return kicked.Func == target.Func && kicked.Text() == target.Text() && kicked.Func.Variable(kicked.Syntax) == target.Func.Variable(target.Syntax)
}

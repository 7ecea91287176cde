package rpcs

import (
	"slices"
	"sync"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcNeverSent() *rule.Rule {
	const shop = `-- shop.gd --
extends Node

var is_open := false

@rpc("authority", "call_local", "reliable")
func open() -> void:
	is_open = true

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept") and multiplayer.is_server():
`
	return rule.Define(rule.Rule{
		Name: "rpc-never-sent", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "An RPC is only ever called as a plain function, on one peer",
		Harm: "`@rpc` only allows a function to be sent. A plain call runs it on the caller and nowhere else, and Godot prints nothing. " +
			"Call it with `.rpc()`, or remove the annotation if the function is meant to be local. " +
			"It is a note where the RPC looks like a request to the server, which the server may well call plainly, " +
			"or where a synchronizer or a spawner may carry a part of what it does.",
		Quiet: "Anything may send it: by a name in a string, through a Callable or from the other project of a pair. " +
			"Other peers call it too, as they do from a broadcast RPC, or as they host or join. It is a stub, acts only on the server, reads its sender, " +
			"sends an RPC itself, or only changes what a synchronizer replicates.",
		Fix:     "Sends the RPC with `.rpc()`, if it has `\"call_local\"`. It is unsafe, since other peers then run code that they never ran.",
		Example: rule.Example{Shared: hostAndJoin, Bad: shop + "\t\topen()\n", Good: shop + "\t\topen.rpc()\n"},
	}, checkRPCNeverSent, model.Ops, model.Pairing, model.Runs, model.Taint)
}

const theServer = "the server"

func checkRPCNeverSent(p *pass) {
	if len(p.Pairing.Links) > 0 || p.Ops.Serves() != p.Ops.Joins() {
		return
	}
	// forAll has the ways that neither a player's own action nor a test for one peer narrows.
	forAll := p.CallGraph.Paths(flow.Search{From: api.AnyTrigger &^ api.UserAction, Avoid: flow.Remote, Through: p.Flow.Unguarded(p.picksOnePeer)})
	effects := sync.OnceValue(p.effects)
	for _, rpc := range p.Ops.RPCs() {
		fn := rpc.Func
		if !rpc.Certain || rpc.Uncallable() || p.maySend(rpc) || rpc.Stub() || fn.Syntax.Broken || flow.IsTestOrEditorCode(fn) {
			continue
		}
		calls := p.plainCalls(fn)
		if len(calls) == 0 {
			continue
		}
		callers := p.Runs.PeersAt(fn, fn.Syntax)
		var who string
		switch {
		case callers == 0:
			continue
		case callers&role.Client == 0:
			who = theServer
		case callers&role.Others == 0:
			who = "the node's authority"
		case !slices.ContainsFunc(calls, func(call *flow.Edge) bool { return leadsAlong(forAll, call) || p.whileStarting(call) }):
			who = "the peer that calls it"
		default:
			continue
		}
		if effects().matterElsewhere(fn) {
			effects().reportNeverSent(rpc, calls, who)
		}
	}
}

// picksOnePeer reports whether a test lets through only a node's authority, or the peer with a certain id.
func (p *pass) picksOnePeer(fn *resolve.Func, test *flow.Test) bool {
	cond := flow.Source(fn, test.Cond)
	if equality, ok := cond.Syntax.(*parser.Binary); ok {
		isOwn := func(side parser.Expr) bool { return p.Ops.IsOwnID(resolve.Expr{Func: cond.Func, Syntax: side}) }
		return (equality.Op == "==" && test.Holds || equality.Op == "!=" && !test.Holds) && (isOwn(equality.X) || isOwn(equality.Y))
	}
	// After `if body.is_multiplayer_authority():` a plain call hands the event to the body's owner, as it is meant to.
	question := flow.CallIn(fn, test.Cond)
	return test.Holds && p.API.Call(question).Guard == api.IsAuthority && question.Func.LocalIn(question.Receiver) == nil
}

// whileStarting reports whether a call is part of hosting or joining, which each peer does for itself.
func (p *pass) whileStarting(call *flow.Edge) bool { return call.FromCode() && p.Ops.Starts(call.From) }

// leadsAlong reports whether one of some paths can end with an edge.
func leadsAlong(paths *flow.Paths, edge *flow.Edge) bool {
	switch {
	case edge.FromCode():
		return paths.Reach(edge.From, edge.Site)
	case edge.Kind == flow.Handled:
		return slices.ContainsFunc(edge.Connection.Hub.Emissions(), func(emission *flow.Emission) bool {
			return paths.Reach(emission.Call.Func, emission.Call.Syntax)
		})
	}
	return edge.Trigger&api.UserAction == 0
}

func (p *pass) maySend(rpc *netops.RPC) bool {
	return len(p.Ops.SendsOf(rpc.Func.Class, rpc.Name)) > 0 || len(p.Ops.SendsOf(rpc.Func.Class, "")) > 0
}

// plainCalls returns the ways into an RPC on the same peer; nil if it is handed to code that may send it.
func (p *pass) plainCalls(fn *resolve.Func) (calls []*flow.Edge) {
	for _, edge := range p.CallGraph.Into(fn) {
		switch {
		case edge.Kind == flow.Received:
		case edge.Kind == flow.Escaped, edge.Kind == flow.Callback, !edge.Sure && len(p.Methods(fn.Name)) > 1:
			return nil
		case edge.From != fn:
			calls = append(calls, edge)
		}
	}
	return calls
}

// effects knows what functions do, and which of that reaches other peers with no RPC of their own.
type effects struct {
	*pass
	// senders holds the code that leads to a send or to a spawner's spawn().
	senders *flow.Leaders
	spawns  map[parser.Node]bool
	// anyChange and localChange give a function's nearest change, and its nearest that nothing carries.
	anyChange, localChange func(*resolve.Func) *taint.Change
}

func (p *pass) effects() *effects {
	e := &effects{pass: p, spawns: map[parser.Node]bool{}}
	var senders []*resolve.Func
	for _, send := range p.Ops.Sends() {
		senders = append(senders, send.Func)
	}
	for _, call := range p.Ops.SpawnCalls() {
		senders = append(senders, call.Func)
	}
	for _, spawn := range p.Ops.Spawns() {
		e.spawns[spawn.Syntax] = true
	}
	e.senders = p.CallGraph.Above(flow.Unsure|flow.Remote, senders...)
	e.anyChange = p.Taint.FindChange(taint.ChangeSearch{Wants: func(change *taint.Change) bool { return !change.SoundsCosmetic }})
	e.localChange = p.Taint.FindChange(taint.ChangeSearch{Wants: func(change *taint.Change) bool { return !e.carried(change) }})
	return e
}

// matterElsewhere reports whether an RPC would do something on a client that nothing else brings there.
func (e *effects) matterElsewhere(fn *resolve.Func) bool {
	if e.Runs.Actors(fn)&role.Client&role.Others == 0 || e.Runs.ConsultsSender(fn) || e.senders.Has(fn) {
		return false
	}
	return e.anyChange(fn) == nil || e.localChange(fn) != nil
}

// carried reports whether a synchronizer or a spawner may take a change to other peers.
func (e *effects) carried(change *taint.Change) bool {
	switch change.Kind {
	case taint.Spawns:
		return e.spawns[change.Site]
	case taint.Frees:
		freed := flow.CallAt(change.Func, change.Site).On()
		return slices.ContainsFunc(netops.InstancesIn(freed), func(scene *project.Scene) bool { return e.Ops.SpawnedBy(scene) != nil })
	}
	return e.Ops.Replicates(change.Name) || change.Member != nil && e.Ops.Replicates(change.Member.Name)
}

// onlyAssigns reports whether a function does nothing but set variables of scripts, which the server may keep for itself.
func (e *effects) onlyAssigns(fn *resolve.Func) bool {
	return len(fn.Calls) == 0 && !slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool { return flow.Written(write) == nil })
}

// partlyCarried reports whether some of what a function does may reach other peers anyway.
func (e *effects) partlyCarried(fn *resolve.Func) bool {
	setsAnyProperty := func(call *resolve.Call) bool {
		return api.Values(call).Sink == api.Sets && fn.WriteAt(call.Syntax) == nil
	}
	return slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool { return write.Local == nil && e.Ops.Replicates(write.Name) }) ||
		len(e.Ops.Synchronizers()) > 0 && slices.ContainsFunc(fn.Calls, setsAnyProperty) ||
		len(e.Ops.Spawners()) > 0 && slices.ContainsFunc(e.Taint.OwnChanges(fn), func(change *taint.Change) bool {
			return change.Kind == taint.Frees || change.Kind == taint.Spawns && e.carried(change)
		})
}

func (e *effects) reportNeverSent(rpc *netops.RPC, calls []*flow.Edge, who string) {
	first := calls[0]
	found := e.Report(first.At, "`%s` is an RPC that nothing sends, so it runs only on %s", rpc.Name, who).
		Related(rpc.ConfigAt, "it is declared an RPC here").
		Help("call it as `%s.rpc(...)`, or remove `@rpc` if other peers need not run it", rpc.Name)
	for _, other := range calls[1:] {
		found.Because(runs.Witness(other))
	}
	if rpc.AnyPeer && (!rpc.CallLocal || who == theServer && e.onlyAssigns(rpc.Func)) || !first.Sure && engine.AnyHas(rpc.Name) || e.partlyCarried(rpc.Func) {
		found.Severity(finding.Note)
	}
	if call := first.Call; len(calls) == 1 && rpc.CallLocal && call != nil && flow.LastName(call.Syntax.Fun) == rpc.Name {
		if _, alone := call.Func.Parent(call.Syntax).(*parser.ExprStmt); alone {
			found.UnsafeFix("Send it with `.rpc()`", rule.SendInstead(call, rpc.Func))
		}
	}
}

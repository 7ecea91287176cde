package rpcs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcSelfNoCallLocal() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-self-no-call-local", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "A peer sends an RPC to itself, and the RPC lacks `call_local`",
		Harm: "`rpc_id(1, ...)` is how a client asks the server for something. When the server is also a player, its own request goes to itself, " +
			"and Godot refuses that unless the RPC has `call_local`. The feature works for everyone but the host. " +
			"The same holds for a peer's own id, for the authority's id on the authority, and for the reply to a request that the host made of itself. " +
			"It is a note if the host also calls the function directly, so that only an error is printed.",
		Quiet:       "Only clients reach the call; the server is dedicated; a test on the way may depend on the role in a manner that gdnetlint cannot read.",
		GodotPrints: []string{"RPC 'METHOD' on yourself is not allowed by selected mode."},
		Fix: "Adds `\"call_local\"`. It is unsafe if the RPC is also sent in another way, since it would then run on that sender too, " +
			"or if it replies with an RPC that lacks `call_local` as well.",
		Example: rule.Example{
			Shared: hostAndJoin,
			Bad: `-- shop.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		buy.rpc_id(1)

@rpc("any_peer")
func buy() -> void:
	print(multiplayer.get_remote_sender_id(), " buys a potion")
`,
			Good: `-- shop.gd --
extends Node

func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept"):
		buy.rpc_id(1)

@rpc("any_peer", "call_local")
func buy() -> void:
	print(multiplayer.get_remote_sender_id(), " buys a potion")
`,
		},
	}, checkRPCSelfNoCallLocal, model.Ops, model.Tree, model.Runs)
}

func checkRPCSelfNoCallLocal(p *pass) {
	for _, send := range p.Ops.Sends() {
		rpcs, sure := p.Ops.Declarations(send)
		runsLocally := func(rpc *netops.RPC) bool { return rpc.CallLocal || !rpc.Certain }
		if !send.Targeted || !sure || len(rpcs) == 0 || slices.ContainsFunc(rpcs, runsLocally) || flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		senders := p.selfSenders(send)
		if senders == 0 {
			continue
		}
		if direct := p.hostsOwnCall(send, rpcs[0]); direct != nil && senders == role.Host {
			p.Report(send.At(), "a playing host sends %s to itself, which prints an error, and also calls it directly", send.Label()).
				Severity(finding.Note).
				Related(direct.At, "the host calls it here").
				Help("send it only `if not multiplayer.is_server()`")
			continue
		}
		var r rule.Report
		switch {
		case p.Ops.ToSender(send):
			r = p.Report(send.At(), "%s is sent to the sender's own id, which Godot refuses", send.Label())
		case senders == role.Host:
			r = p.Report(send.At(), "a playing host sends %s to itself, which Godot refuses, so it works for clients only", send.Label()).
				Because(p.Runs.Trail(send.Func, send.Syntax, senders)...)
		default:
			r = p.Report(send.At(), "the node's authority sends %s to itself, which Godot refuses", send.Label()).
				Because(p.Runs.Trail(send.Func, send.Syntax, senders)...)
		}
		rpc := rpcs[0]
		onlyToServer := !slices.ContainsFunc(p.Ops.SendsOf(rpc.Func.Class, rpc.Name), func(other *netops.Send) bool { return !other.ToServer() })
		r.Related(rpc.Marked.At(), "this RPC has no `call_local`").
			Help("add `\"call_local\"` to its `@rpc`, or call `%s` directly on that peer", rpc.Name).
			FixSafeIf(onlyToServer && len(p.CallGraph.Callers(rpc.Func)) == 0 && !mayAnswerItself(p, rpc), "Add `\"call_local\"`", rule.AddCallLocal(rpc))
	}
}

// hostsOwnCall returns a direct call of an RPC's function, if the host makes one on each of its ways to a send.
// `call_local` would then run the function twice. One that reads the sender does not work when it is called directly.
func (p *pass) hostsOwnCall(send *netops.Send, rpc *netops.RPC) (direct *flow.Edge) {
	calls := p.CallGraph.CallSites(rpc.Func)
	if len(calls) == 0 || p.Runs.ConsultsSender(rpc.Func) {
		return nil
	}
	const onHost = api.AnyTrigger &^ (api.Connected | api.Failed | api.Disconnected)
	without := p.CallGraph.Paths(flow.Search{From: onHost, Through: func(fn *resolve.Func, site parser.Node) bool {
		if p.Runs.PeersAt(fn, site)&role.Host == 0 {
			return false
		}
		index := slices.IndexFunc(calls, func(call *flow.Edge) bool { return call.From == fn && p.hostAlsoGets(call, site) })
		if index >= 0 && direct == nil {
			direct = calls[index]
		}
		return index < 0
	}})
	if without.Reach(send.Func, send.Syntax) {
		return nil
	}
	return direct
}

// hostAlsoGets reports whether a host that gets to a place also makes a call on self in the same function.
func (p *pass) hostAlsoGets(call *flow.Edge, site parser.Node) bool {
	fn, graph := call.From, p.Flow.Graph(call.From)
	if call.Traits()&(flow.Unsure|flow.OtherObject) != 0 || p.Runs.Passing(fn, call.Site)&role.Host == 0 {
		return false
	}
	shared := graph.Tests(site)
	return (graph.Reaches(site, call.Site) || graph.Reaches(call.Site, site)) &&
		!slices.ContainsFunc(graph.Tests(call.Site), func(test *flow.Test) bool {
			return !slices.Contains(shared, test) && !p.Runs.TestsServer(fn, test)
		})
}

// mayAnswerItself reports whether an RPC leads to a reply that Godot would refuse in turn, once the host is the caller.
func mayAnswerItself(p *pass, rpc *netops.RPC) bool {
	funcs := p.Flow.RunFrom(rpc.Func)
	return slices.ContainsFunc(p.Ops.Sends(), func(reply *netops.Send) bool {
		return slices.Contains(funcs, reply.Func) && reply.ToOnePeer() && rule.LacksCallLocal(p.Pass, reply)
	})
}

// selfSenders returns the peers that are known to address a send to themselves alone.
func (p *pass) selfSenders(send *netops.Send) role.Set {
	if send.Peer == nil {
		return 0
	}
	if p.Ops.ToSender(send) {
		return p.Runs.PeersAt(send.Func, send.Syntax)
	}
	var addressed role.Set
	switch call := flow.CallIn(send.Func, send.Peer); {
	case send.ToServer():
		addressed = role.Host
	case p.API.Call(call).Guard == api.AuthorityID && p.ownerOf(call.On()) == tree.ServerOwned:
		addressed = role.Host
	case p.API.Call(call).Guard == api.AuthorityID && call.On().Self:
		addressed = role.Authority
	case p.API.Does(call, api.ReadsSender) && p.hostAsksItself(call.Func) && p.Flow.AwaitBefore(call.Func, call.Syntax) == nil:
		addressed = role.Host
	default:
		return 0
	}
	present := p.Runs.SureKinds(send.Func.Class) & addressed
	if present == 0 || p.Runs.PeersAt(send.Func, send.Syntax)&present == 0 || !p.Runs.ReachOfSend(send).Surely(addressed) {
		return 0
	}
	return addressed
}

// hostAsksItself reports whether a playing host is known to be both the sender and the receiver of an RPC.
func (p *pass) hostAsksItself(fn *resolve.Func) bool {
	rpc := p.Ops.RPCOf(fn)
	return rpc != nil && rpc.CallLocal && slices.ContainsFunc(p.Ops.SendsOf(fn.Class, fn.Name), func(request *netops.Send) bool {
		return request.ToServer() && request.On.Class != nil && p.Runs.ReachOfSend(request).Surely(role.Host)
	})
}

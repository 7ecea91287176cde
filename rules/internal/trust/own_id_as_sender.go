package trust

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func ownIDAsSender() *rule.Rule {
	const lobby = `-- lobby.gd --
extends Node

var names: Dictionary = {}

func sign_in(nickname: String) -> void:
	register.rpc_id(1, nickname)

@rpc("any_peer", "call_local", "reliable")
func register(nickname: String) -> void:
`
	return rule.Define(rule.Rule{
		Name: "own-id-as-sender", Topic: rule.TopicSender, Severity: finding.Warning,
		Summary: "An RPC uses the receiver's own id where it means its sender's",
		Harm: "Inside an RPC, `get_unique_id()` is the id of the peer that runs it, which on the server is always 1. " +
			"Whatever a client registers or asks for is then put down to the receiver. Use `multiplayer.get_remote_sender_id()`.",
		Quiet: "The id is only compared, or a test of it comes first; the RPC reads its sender too; it is sent to chosen peers, or only by " +
			"the server. In a broadcast, only storing an argument under the id counts.",
		Fix: "Asks for the sender's id instead, where the RPC itself asks before any `await`. It is unsafe, since a plain call has no sender.",
		Example: rule.Example{
			Bad:  lobby + "\tnames[multiplayer.get_unique_id()] = nickname\n",
			Good: lobby + "\tnames[multiplayer.get_remote_sender_id()] = nickname\n",
		},
	}, checkOwnIDAsSender, model.Ops, model.Runs, model.Taint)
}

func checkOwnIDAsSender(p *pass) {
	reads := lists.Filter(p.Calls("get_unique_id"), func(read *resolve.Call) bool {
		_, compared := read.Func.Parent(read.Syntax).(*parser.Binary)
		return !compared && p.API.Call(read).Guard == api.OwnID
	})
	if len(reads) == 0 {
		return
	}
	search := flow.Search{
		From: api.RPC, Avoid: flow.Unsure | flow.Remote,
		Starts: func(edge *flow.Edge) bool { return p.takesRequests(p.Ops.RPCOf(edge.To.Func)) },
	}
	// Guards are costly to read, so they are asked only about what a request leads to at all.
	near := p.CallGraph.Paths(search)
	reads = lists.Filter(reads, func(read *resolve.Call) bool { return near.Enter(read.Func) })
	search.Through = func(fn *resolve.Func, site parser.Node) bool {
		return near.Enter(fn) && p.Runs.GuardAt(fn, site) == runs.Understood
	}
	fromClients := p.CallGraph.Paths(search)
	trace := p.Taint.Trace(taint.Search{Avoid: taint.Kept | taint.Sent | taint.Computed | taint.Contained})
	received := p.Taint.Source(taint.Sent, func(origin taint.Origin) bool {
		return origin.Edge != nil && (origin.Edge.Kind == flow.Sent || origin.Edge.Trigger == api.RPC)
	})
	for _, read := range reads {
		path := fromClients.To(read.Func, read.Syntax)
		if path == nil {
			continue
		}
		rpc := p.Ops.RPCOf(path.Start())
		onServerOnly := !slices.ContainsFunc(p.Ops.SendsOf(rpc.Func.Class, rpc.Name), func(send *netops.Send) bool { return !send.ToServer() })
		forRPCsAlone := read.Func == rpc.Func || p.Runs.SenderAt(read.Func, read.Syntax) == runs.SenderValid
		uses := trace.Uses(taint.FromCall(read))
		index := slices.IndexFunc(uses, func(use *taint.Use) bool {
			storesArgument := use.Kind == taint.Key && use.Write != nil && received.May(resolve.Expr{Func: use.Func, Syntax: use.Write.Value})
			return fromClients.Reach(use.Func, use.Syntax) && (storesArgument || onServerOnly && forRPCsAlone && p.actsFor(use))
		})
		if index < 0 || slices.ContainsFunc(uses, func(use *taint.Use) bool { return use.Kind == taint.Tested && !inTable(use) }) {
			continue
		}
		found := p.Report(read.At(), "this is the id of the peer that runs `%s`, so what a sender asks for is put down to the receiver", rpc.Name).
			Related(uses[index].At(), "the id is used here").Related(rpc.ConfigAt, "other peers send this RPC").
			Help("use `multiplayer.get_remote_sender_id()`")
		if read.Func == rpc.Func && read.Engine("MultiplayerAPI") && p.Flow.AwaitBefore(read.Func, read.Syntax) == nil {
			found.UnsafeFix("Use the sender's id", rule.Rename(read.Func.Class.Script, read.NameSpan, read.Name, "get_remote_sender_id"))
		}
	}
}

// takesRequests reports whether clients send an RPC, which may be nil, to the server or to all, and it never asks which one did.
func (p *pass) takesRequests(rpc *netops.RPC) bool {
	if rpc == nil || !rpc.AnyPeer || !rpc.Certain || p.Runs.ConsultsSender(rpc.Func) {
		return false
	}
	sends := p.Ops.SendsOf(rpc.Func.Class, rpc.Name)
	return !slices.ContainsFunc(sends, func(send *netops.Send) bool { return send.Targeted && !send.ToServer() }) &&
		slices.ContainsFunc(sends, func(send *netops.Send) bool { return p.Runs.PeersAt(send.Func, send.Syntax)&role.Client != 0 })
}

// actsFor reports whether a use changes a peer's record, names a node after the peer, hands it one or answers it.
func (p *pass) actsFor(use *taint.Use) bool {
	if send := p.Ops.SendAt(use.Call); send != nil {
		return send.Peer == use.Syntax
	}
	if use.Kind == taint.Stored {
		return use.Write != nil && use.Write.Name == "name"
	}
	return p.Taint.ChangeBy(use) != nil
}

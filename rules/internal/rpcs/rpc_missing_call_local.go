package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func rpcMissingCallLocal() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-missing-call-local", Topic: rule.TopicRPC, Severity: finding.Note,
		Summary: "A playing host broadcasts a change of state and never applies it itself",
		Harm:    "Without `call_local`, `rpc()` runs on every peer but the sender. The clients see the change, and the host, who is a player too, does not.",
		Quiet:   "The sender also makes the change directly, or sends a value that it already holds; the RPC is for clients only; the server is dedicated.",
		Example: rule.Example{
			Shared: hostAndJoin,
			Bad: `-- shop.gd --
extends Node

var is_open := false

func _unhandled_input(event: InputEvent) -> void:
	if multiplayer.is_server() and event.is_action_pressed("ui_accept"):
		open.rpc()

@rpc
func open() -> void:
	is_open = true
`,
			Good: `-- shop.gd --
extends Node

var is_open := false

func _unhandled_input(event: InputEvent) -> void:
	if multiplayer.is_server() and event.is_action_pressed("ui_accept"):
		open.rpc()

@rpc("call_local")
func open() -> void:
	is_open = true
`,
		},
	}, checkRPCMissingCallLocal, model.Ops, model.Runs, model.Taint)
}

func checkRPCMissingCallLocal(p *pass) {
	if !p.Runs.PlayingHost() {
		return
	}
	reported := folds{}
	changeBy := p.Taint.FindChange(taint.ChangeSearch{Wants: func(change *taint.Change) bool { return !change.SoundsCosmetic }})
	for _, send := range p.Ops.Sends() {
		rpcs, sure := p.Ops.Declarations(send)
		if send.Targeted || !sure || len(rpcs) != 1 || rpcs[0].CallLocal || !rpcs[0].Certain {
			continue
		}
		rpc := rpcs[0]
		change := changeBy(rpc.Func)
		if change == nil || p.Runs.Passing(change.Func, change.Site)&role.Host&role.Authority == 0 {
			continue
		}
		// Where clients send it too, it tells the others of something that each has done for itself.
		onlyHost := p.Runs.PeersAt(send.Func, send.Syntax)&role.Client == 0 && p.Runs.SurelyAt(send.Func, send.Syntax, role.Host)
		if onlyHost && !p.appliedLocally(send, rpc) && !reported.repeat(send.At(), "the host also sends it here", rpc.Func) {
			found := p.Report(send.At(), "the host sends %s to the clients, and never runs it itself", send.Label()).
				Related(change.At(), "only clients make this change").
				Because(p.Runs.Trail(send.Func, send.Syntax, role.Host)...).
				Help("add `\"call_local\"` to the `@rpc` of `%s`", rpc.Name)
			reported.add(found, rpc.Func)
		}
	}
}

// appliedLocally reports whether the code that broadcasts an RPC also makes one of its changes itself, or sends what it already holds.
func (p *pass) appliedLocally(send *netops.Send, rpc *netops.RPC) bool {
	theirs := p.Taint.Changes(rpc.Func)
	changed := func(name string) bool {
		return slices.ContainsFunc(theirs, func(change *taint.Change) bool { return change.Name == name })
	}
	applies := func(fn *resolve.Func) bool {
		return slices.ContainsFunc(p.Taint.Changes(fn), func(change *taint.Change) bool { return changed(change.Name) })
	}
	held := func(part resolve.Expr) bool {
		name := flow.LastName(part.Syntax)
		if v := part.Func.Variable(part.Syntax); v != nil {
			return changed(name) || v.Member && !v.Syntax.Const
		}
		return name != "" && (changed(name) || !part.Value().Static)
	}
	sendsHeld := slices.ContainsFunc(send.Args, func(arg resolve.Expr) bool { return flow.Contains(arg.Func, arg.Syntax, held) })
	// A setter that stores its value has made the change that it announces.
	stores := send.Func.Kind == resolve.Setter && slices.ContainsFunc(send.Func.Writes, func(write *resolve.Write) bool { return flow.Written(write) != nil })
	if sendsHeld || send.Func == rpc.Func || stores || applies(send.Func) {
		return true
	}
	return p.CallGraph.Ascend(send.Func, func(edge *flow.Edge) flow.Verdict {
		switch {
		case edge.Kind == flow.Sent:
			return flow.Skip
		case edge.From != nil && applies(edge.From):
			return flow.Stop
		}
		return flow.Follow
	}) != nil
}

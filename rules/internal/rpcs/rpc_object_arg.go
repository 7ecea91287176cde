package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func rpcObjectArg() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-object-arg", Topic: rule.TopicRPC, Severity: finding.Error,
		Summary: "An Object, Callable, Signal or RID is sent to another peer",
		Harm: "Objects do not cross the network. An untyped parameter gets an `EncodedObjectAsID`, and a parameter typed `Node` or `Resource` makes the " +
			"receiver drop the call. A Callable arrives empty, and a Signal or an RID carries a number that means nothing there. " +
			"With `call_local` the sender gets the real object, so the game works for the host alone. The same holds for the data of `spawn()`. " +
			"Send a node's path, a resource's path or an id, and look it up on the other side.",
		Quiet:       "The value is an enum, a path, an id or `null`; the function is only called directly; `allow_object_decoding` is on at both ends (for RPCs only).",
		GodotPrints: []string{"RPC - 'METHOD': Cannot convert argument N from Object to Object"},
		Example: rule.Example{
			Bad: `-- turret.gd --
extends Node

func lock_on(target: Node) -> void:
	aim.rpc(target)

@rpc
func aim(target: Node) -> void:
	print(target.name)
`,
			Good: `-- turret.gd --
extends Node

func lock_on(target: Node) -> void:
	aim.rpc(target.get_path())

@rpc
func aim(target: NodePath) -> void:
	print(get_node(target).name)
`,
		},
	}, checkRPCObjectArg, model.Ops, model.Pairing, model.Wire)
}

func checkRPCObjectArg(p *pass) {
	decoded := len(p.Ops.DecodesObjects()) > 0 && !slices.ContainsFunc(p.Partners(), func(partner *model.Game) bool { return len(partner.Ops.DecodesObjects()) == 0 })
	for _, send := range p.Ops.Sends() {
		if flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		for _, arg := range send.Args {
			if part, found := netops.UnsendablePart(arg); found && (!decoded || !part.Value().IsObject()) {
				reportUnsendable(p, send.Label(), arg, part)
				break
			}
		}
	}
	for _, call := range p.Ops.SpawnCalls() {
		for _, data := range call.Args {
			arg := resolve.Expr{Func: call.Func, Syntax: data}
			if part, found := netops.UnsendablePart(arg); found {
				reportUnsendable(p, "`spawn()`", arg, part)
			}
		}
	}
}

func reportUnsendable(p *pass, what string, arg, part resolve.Expr) {
	value := part.Value()
	advice := "send an id or plain data instead, and rebuild it on the other side"
	switch {
	case value.Static:
		advice = "send the script's path or an id instead"
	case value.Is("Node"):
		advice = "send the node's `get_path()` instead, and call `get_node` on the other side"
	case value.Is("Resource"):
		advice = "send an id or the resource's plain data instead, and look it up on the other side"
	}
	inside := arg.Syntax.Range().Contains(part.Syntax.Range()) && arg.Func == part.Func
	at := arg.At()
	if inside {
		at = part.At()
	}
	p.Report(at, "%s is given %s, %s, which other peers cannot receive", what, rule.Code(part.Text()), rule.Article(value.Type.String())).
		Related(part.At(), "it is put in here").
		Help("%s", advice)
}

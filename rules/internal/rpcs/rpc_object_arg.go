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
		Quiet:       "The value is an enum, a path, an id or `null`; the function is only called directly, or sent to the sender alone; `allow_object_decoding` is on at both ends (for RPCs only).",
		GodotPrints: []string{"RPC - 'METHOD': Cannot convert argument N from Object to Object"},
		CSharp:      rule.CSharp{Differs: "A struct or a class that is no `GodotObject` is not reported, since it only compiles with a conversion to `Variant`."},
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
	}, checkRPCObjectArg, model.Ops, model.Pairing, model.Wire, model.Taint)
}

func checkRPCObjectArg(p *pass) {
	refuses := func(game *model.Game) bool { return len(game.Ops.DecodesObjects()) == 0 }
	decoded := !refuses(p.Game) && !slices.ContainsFunc(p.Partners(), refuses)
	payloads := p.payloads()
	for _, send := range p.Ops.Sends() {
		if len(send.Args) == 0 || flow.IsTestOrEditorCode(send.Func) || p.Ops.ToSender(send) {
			continue
		}
		for i, arg := range send.Args {
			part := payloads.unsendableIn(arg)
			if part == nil {
				part = p.objectByParameter(send, i)
			}
			if part != nil && (!decoded || !part.typ.IsObject()) {
				reportUnsendable(p, send.Label(), arg, part)
				break
			}
		}
	}
	for _, call := range p.Ops.SpawnCalls() {
		for _, data := range call.Args {
			arg := resolve.Expr{Func: call.Func, Syntax: data}
			if part := payloads.unsendableIn(arg); part != nil {
				reportUnsendable(p, "`spawn()`", arg, part)
			}
		}
	}
}

// objectByParameter returns an argument of unknown type for which every receiver takes nothing but an object; or nil.
func (p *pass) objectByParameter(send *netops.Send, index int) *unsendable {
	other := func(rpc *netops.RPC) bool {
		return !rpc.Takes(len(send.Args)) || index >= len(rpc.Func.Params) || !rpc.Func.Params[index].Declared().IsObject()
	}
	if own, _ := p.Ops.Declarations(send); !send.Counted || len(own) == 0 || slices.ContainsFunc(own, other) {
		return nil
	}
	receivers, arg := p.Wire.PossibleReceivers(send), send.Args[index]
	if len(receivers) == 0 || slices.ContainsFunc(receivers, other) || arg.Value().Name != "" {
		return nil
	}
	param := receivers[0].Func.Params[index]
	typ := param.Declared()
	if typ.Name == "EncodedObjectAsID" {
		return nil
	}
	return &unsendable{arg, typ, &flow.Evidence{At: param.Func.Locate(param.Param), Says: "the receiver takes it as an object"}}
}

func reportUnsendable(p *pass, what string, arg resolve.Expr, part *unsendable) {
	advice := "send an id or plain data instead, and rebuild it on the other side"
	switch {
	case part.Value().Static:
		advice = "send the script's path or an id instead"
	case part.typ.Is("Node"):
		advice = "send the node's `get_path()` instead, and call `get_node` on the other side"
	case part.typ.Is("Resource"):
		advice = "send an id or the resource's plain data instead, and look it up on the other side"
	}
	at := arg.At()
	if arg.Func == part.Func && arg.Syntax.Range().Contains(part.Syntax.Range()) {
		at = part.At()
	}
	p.Report(at, "%s is given %s, %s, which other peers cannot receive", what, rule.Code(part.Text()), rule.Article(part.typ.String())).
		Related(part.At(), "it is put in here").
		Because(part.from).
		Help("%s", advice)
}

package rpcs

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcNotNode() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-not-node", Topic: rule.TopicRPC, Severity: finding.Error, Needs: rule.NeedsLoading,
		Summary: "An RPC is sent to something that is no Node",
		Harm: "An RPC is addressed by node path, so only a Node can send or receive one. `@rpc` compiles in any class, but sending fails in a RefCounted or" +
			" a Resource, and on a static function that is named without an object. Move the RPC to a node.",
		Quiet: "The function is only called directly; a static function is sent through a node, as in `self.f.rpc()` or `rpc(\"f\")`; the base class is " +
			"unknown.",
		GodotPrints: []string{
			"RPC can only be defined on class that extends Node.",
			"Attempt to call function 'rpc' in base 'Callable' on a null instance.",
			"Attempt to call function 'rpc_id' in base 'Callable' on a null instance.",
		},
		Example: rule.Example{
			Bad: `-- score.gd --
extends RefCounted

func publish() -> void:
	show_score.rpc(3)

@rpc
func show_score(points: int) -> void:
	print(points)
`,
			Good: `-- score.gd --
extends Node

func publish() -> void:
	show_score.rpc(3)

@rpc
func show_score(points: int) -> void:
	print(points)
`,
		},
	}, checkRPCNotNode, model.Ops)
}

func checkRPCNotNode(p *pass) {
	for _, send := range p.Ops.NamedSends() {
		funcs, sure := p.MethodsOn(send.On, send.Method)
		switch {
		case !sure || len(funcs) == 0:
		case send.OffTree():
			class := send.On.Class
			p.Report(send.At(), "%s is sent on `%s`, which is %s and no Node, so the call fails", send.Label(), class.Name(), rule.Article(class.Native)).
				Related(class.At(), "the class").Help("move the RPC to a node, or make the class extend Node and add it to the tree")
		case funcs[0].Syntax.Static && (send.On.Static || namedBare(send)):
			p.Report(send.At(), "%s is static and is named without a node, so the call fails", send.Label()).
				Related(funcs[0].At(), "declared here").Help("remove `static`, or send it through a node")
		}
	}
}

func namedBare(send *netops.Send) bool {
	if send.Call == nil || send.Spelling.ByName {
		return false
	}
	target, _ := resolve.Unbind(send.Call.Receiver)
	name, ok := target.(*parser.Ident)
	return ok && name.Name == send.Method && send.Func.Local(name) == nil
}

package rpcs

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/suggest"
	"gdnetlint/rules/internal/rule"
)

func rpcUnknownMethod() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-unknown-method", Topic: rule.TopicRPC, Severity: finding.Error,
		Summary: "An RPC names a method that the node does not have",
		Harm: "The sender looks the method up on its own node, so it must be declared there even if only the other peer runs it. A name in a string is not " +
			"checked when the script compiles: a typo, a rename or the wrong node only shows when the line runs, and nothing is sent.",
		Quiet: "The node's script is unknown, unless no script has the name and an RPC nearly does; the name is in a variable; a subclass has the method; `has_method` is asked first.",
		GodotPrints: []string{
			`Unable to get the RPC configuration for the function "METHOD" at path: "PATH". This happens when the method is missing or not marked for RPCs in the local script.`,
			"Invalid access to property or key 'METHOD' on a base object of type 'TYPE'.",
			`Identifier "METHOD" not declared in the current scope.`,
		},
		AlsoPrints: []string{
			"Invalid get index 'METHOD' (on base: 'TYPE').",
		},
		CSharp: rule.CSharp{Differs: "Nothing converts case: a C# method is named as it is declared, also from GDScript."},
		Example: rule.Example{
			Bad: `-- door.gd --
extends Node

func open() -> void:
	rpc("swign")

@rpc
func swing() -> void:
	print("open")
`,
			Good: `-- door.gd --
extends Node

func open() -> void:
	rpc("swing")

@rpc
func swing() -> void:
	print("open")
`,
		},
	}, checkRPCUnknownMethod, model.Ops)
}

func checkRPCUnknownMethod(p *pass) {
	for _, send := range p.Ops.NamedSends() {
		if !send.On.Is("Node") || asksForMethod(p, send) {
			continue
		}
		if !p.Ops.Lacks(send.On, send.Method) {
			if meant := misspeltEverywhere(p, send); meant != "" {
				p.Report(send.MethodAt, "no script has a method %s, so nothing is sent", rule.Code(send.Method)).Help("did you mean `%s`?", meant)
			}
			continue
		}
		owner := "this " + send.On.Name
		if send.On.Class != nil {
			owner = rule.Code(send.On.Class.Name())
		}
		r := p.Report(send.MethodAt, "%s has no method %s, so nothing is sent", owner, rule.Code(send.Method))
		elsewhere := slices.IndexFunc(p.Methods(send.Method), func(fn *resolve.Func) bool { return p.Ops.RPCOf(fn) != nil })
		if nearest := suggest.Nearest(send.Method, p.Ops.Table(send.On.Class).Names); elsewhere >= 0 && engine.SnakeCase(nearest) != engine.SnakeCase(send.Method) {
			fn := p.Methods(send.Method)[elsewhere]
			r.Related(fn.At(), "`%s` has an RPC of that name", fn.Class.Name()).Help("send it on the node that has the method")
		} else if nearest != "" {
			r.Help("did you mean `%s`?", nearest)
		} else {
			r.Help("declare it with `@rpc` on both peers; an empty stub is enough on the sender")
		}
	}
}

// misspeltEverywhere returns the RPC that a send on a node of unknown script nearly names, if no script has the name itself; or "".
func misspeltEverywhere(p *pass, send *netops.Send) string {
	unread := func(class *resolve.Class) bool { return len(class.Script.Syntax.Errors) > 0 }
	if send.On.Class != nil || len(send.On.Nodes) > 0 && !send.On.Partial || p.Loose || p.Declares(send.Method) || engine.AnyHas(send.Method) ||
		p.Ops.Configured(send.On, send.Method) || slices.ContainsFunc(p.Classes, unread) {
		return ""
	}
	var names []string
	for _, rpc := range p.Ops.RPCs() {
		names = append(names, rpc.Name)
	}
	return suggest.Nearest(send.Method, names)
}

func asksForMethod(p *pass, send *netops.Send) bool {
	return slices.ContainsFunc(p.Calls("has_method"), func(call *resolve.Call) bool {
		return call.Func.Outermost() == send.Func.Outermost() && call.Arg(0).Const == send.Method
	})
}

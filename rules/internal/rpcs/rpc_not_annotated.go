package rpcs

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func rpcNotAnnotated() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-not-annotated", Topic: rule.TopicRPC, Severity: finding.Error,
		Summary: "A method is sent as an RPC, but has no `@rpc`",
		Harm: "The script compiles, and the caller carries on, but nothing is sent. Engine methods such as `queue_free` and `start` are no RPCs either: " +
			"wrap the call in a function of your own.",
		Quiet: "The annotation is inherited; a subclass adds it; `rpc_config` can configure the method.",
		GodotPrints: []string{
			`Unable to get the RPC configuration for the function "METHOD" at path: "PATH". This happens when the method is missing or not marked for RPCs in the local script.`,
		},
		Fix: "Adds `@rpc`, with `\"any_peer\"` if the method is sent to the server. Unsafe: it lets other peers call the method, and it changes the indexes " +
			"of the node's other RPCs.",
		CSharp: rule.CSharp{Differs: "`[Rpc]` on one overload counts for all of that name. On an interface it counts for nothing."},
		Example: rule.Example{
			Bad: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc()

func swing() -> void:
	print("open")
`,
			Good: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc()

@rpc
func swing() -> void:
	print("open")
`,
		},
	}, checkRPCNotAnnotated, model.Ops)
}

func checkRPCNotAnnotated(p *pass) {
	// A method that is marked, yet not in the table, is for rpc-signature.
	mayBeRPC := func(fn *resolve.Func) bool {
		return p.Ops.Table(fn.Class).ByName[fn.Name] != nil || netops.Marked(fn) || !fn.Class.Complete()
	}
	for _, send := range p.Ops.NamedSends() {
		funcs, sure := p.MethodsOn(send.On, send.Method)
		if slices.ContainsFunc(funcs, mayBeRPC) || send.OffTree() || p.Ops.Configured(send.On, send.Method) {
			continue
		}
		at := send.MethodAt
		member, native := engine.Lookup(send.On.Name, send.Method)
		switch {
		case len(funcs) > 0 && (sure || !p.Loose && !send.Doubtful):
			r := p.Report(at, "%s has no `@rpc`, so nothing is sent", send.Label()).
				Related(funcs[0].At(), "declared here").Help("add `@rpc` above `func %s`", send.Method)
			if fn := funcs[0]; sure && len(funcs) == 1 && !fn.Syntax.Static {
				r.UnsafeFix("Add @rpc to "+fn.Name, rule.AddLineAbove(fn.Class.Script, fn.Syntax, annotationFor(p, fn)))
			}
		case len(funcs) == 0 && native && member.Kind == engine.Method:
			p.Report(at, "%s is a method of the engine's %s and no RPC, so nothing is sent", send.Label(), member.Class).
				Help("call it from an `@rpc` function of your own, and send that")
		}
	}
}

func annotationFor(p *pass, fn *resolve.Func) string {
	if slices.ContainsFunc(p.Ops.SendsOf(fn.Class, fn.Name), (*netops.Send).ToServer) {
		return `@rpc("any_peer")`
	}
	return "@rpc"
}

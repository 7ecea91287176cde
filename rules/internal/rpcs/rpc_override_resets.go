package rpcs

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func rpcOverrideResets() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-override-resets", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "An override's own `@rpc` drops the base's `any_peer` or `call_local`",
		Harm: "An override with no annotation keeps the base's configuration. One with its own `@rpc` starts again from the defaults, so a word that it " +
			"leaves out is lost: clients are refused, or the sender no longer runs the call. Remove the annotation, or repeat the words.",
		Quiet: "The override has no annotation; it says `\"authority\"` or `\"call_remote\"`, so the change is meant.",
		GodotPrints: []string{
			`RPC 'METHOD' is not allowed on node PATH from: ID. Mode is "authority", authority is ID.`,
			"RPC 'METHOD' on yourself is not allowed by selected mode.",
		},
		Example: rule.Example{
			Shared: `-- door.gd --
extends Node

func open() -> void:
	swing.rpc()

@rpc("call_local")
func swing() -> void:
	print("door")
`,
			Bad: `-- gate.gd --
extends "res://door.gd"

@rpc("reliable")
func swing() -> void:
	print("gate")
`,
			Good: `-- gate.gd --
extends "res://door.gd"

func swing() -> void:
	print("gate")
`,
		},
	}, checkRPCOverrideResets, model.Ops)
}

func checkRPCOverrideResets(p *pass) {
	for _, rpc := range p.Ops.RPCs() {
		base := p.Ops.Table(rpc.Func.Class.Base).ByName[rpc.Name]
		if base == nil || rpc.Marked != rpc.Func || !rpc.Certain || !base.Certain || flow.IsTestOrEditorCode(rpc.Func) {
			continue
		}
		var lost []string
		consequence := "the sender no longer runs it"
		if base.AnyPeer && !rpc.AnyPeer && !rpc.StatesPermission {
			lost, consequence = append(lost, "any_peer"), "only the node's authority may call it"
		}
		if base.CallLocal && !rpc.CallLocal && !rpc.StatesLocality {
			lost = append(lost, "call_local")
		}
		if len(lost) > 0 {
			p.Report(rpc.ConfigAt, "this `@rpc` drops %s from the inherited `%s`, so %s", rule.List(lost), rpc.Name, consequence).
				Related(base.ConfigAt, "the configuration that it replaces").
				Help("remove the annotation to inherit the base's, or repeat %s", rule.List(lost))
		}
	}
}

package trust

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func uncheckedSender() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unchecked-sender", Topic: rule.TopicSender, Severity: finding.Warning, Profiles: rule.Trust,
		Summary: "An `any_peer` RPC changes the game and never asks who called",
		Harm: "Every connected peer can call an `any_peer` RPC, on any node and at any time. If it changes health, score, inventory, " +
			"position or authority, or spawns or frees a node, a modified client can do so at will. `is_server()` and " +
			"`is_multiplayer_authority()` say where the code runs, not who asked. Compare `multiplayer.get_remote_sender_id()` with the " +
			"peer that may call, or make it an `\"authority\"` RPC. Under the `competitive` profile, any change of a script's state counts.",
		Quiet: "The RPC is a stub or only cosmetic; it, a helper or a signal handler uses the sender, even just as a key; " +
			"`peer-id-from-argument` reports it.",
		Example: rule.Example{
			Bad: `-- player.gd --
extends Node

var health: int = 100

@rpc("any_peer", "call_local")
func take_damage(amount: int) -> void:
	health -= amount
`,
			Good: `-- player.gd --
extends Node

var health: int = 100

@rpc("any_peer", "call_local")
func take_damage(amount: int) -> void:
	if multiplayer.get_remote_sender_id() != 1:
		return
	health -= amount
`,
		},
	}, checkUncheckedSender, model.Ops, model.Pairing, model.Runs, model.Wire, model.Taint)
}

func checkUncheckedSender(p *pass) {
	for _, rpc := range p.openRPCs() {
		if readsSender(rpc.Func) {
			continue
		}
		changes := p.changesBy(rpc)
		if len(changes) == 0 {
			continue
		}
		grave := slices.IndexFunc(changes, func(change *taint.Change) bool { return change.Kind != taint.ChangesOther })
		change := changes[max(grave, 0)]
		if !p.unasked(rpc.Func, change) || p.claimIn(rpc) != nil {
			continue
		}
		found := p.Report(rpc.Func.At(), "any peer can call `%s`, which %s without checking the sender", rpc.Name, change.Describe()).
			Related(change.At(), "this %s", change.Describe()).
			Help("return unless `multiplayer.get_remote_sender_id()` is a peer that may do this, or use `\"authority\"` if only the node's authority calls it")
		found.Competitive = grave < 0
	}
}

// unasked reports whether a function makes a change before anything in it can have read the sender.
func (p *pass) unasked(fn *resolve.Func, change *taint.Change) bool {
	for range taint.MaxChangeDepth {
		if !p.Runs.ConsultsSender(fn) {
			return true
		}
		if slices.ContainsFunc(fn.Lambdas, p.Runs.ConsultsSender) || readsSender(fn) {
			return false
		}
		first := slices.IndexFunc(fn.Calls, func(call *resolve.Call) bool {
			callees, _ := call.Callees()
			return slices.ContainsFunc(callees, p.Runs.ConsultsSender) || slices.ContainsFunc(p.Flow.Runs(call), p.Runs.ConsultsSender)
		})
		if first < 0 {
			return false
		}
		if call := fn.Calls[first]; fn == change.Func {
			// A helper that reads the sender right afterwards may put the change right.
			return call.Syntax.Start >= change.Site.Range().End && !slices.ContainsFunc(p.Flow.Runs(call), readsSender)
		}
		next := p.Flow.Runs(fn.Calls[first])
		if len(next) != 1 {
			return false
		}
		fn = next[0]
		if !slices.Contains(p.Taint.Changes(fn), change) {
			return false
		}
	}
	return false
}

// readsSender reports whether a function reads the sender's id in its own body.
func readsSender(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return call.Name == "get_remote_sender_id" })
}

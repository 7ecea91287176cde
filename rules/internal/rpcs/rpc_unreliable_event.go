package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func rpcUnreliableEvent() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-unreliable-event", Topic: rule.TopicRPC, Severity: finding.Note,
		Summary: "A one-off change of state is sent unreliably",
		Harm: "An unreliable RPC is not sent again when its packet is lost. That suits a stream, where the next value replaces the last. Damage, a spawn or a chat " +
			"line happens once, so a peer that misses it stays out of step. Make the RPC `\"reliable\"`.",
		Quiet: "The RPC is sent again and again, from a frame callback or a timer; it only moves something or plays an effect; it only overwrites a value that does not sound like health, score or inventory; the game uses WebSocket; it is `unreliable_ordered` and the game uses only Steam, which sends that reliably.",
		Example: rule.Example{
			Bad: `-- player.gd --
extends Node

var health := 100

func _on_trap_sprung() -> void:
	if multiplayer.is_server():
		hurt.rpc(10)

@rpc("call_local", "unreliable")
func hurt(amount: int) -> void:
	health -= amount
`,
			Good: `-- player.gd --
extends Node

var health := 100

func _on_trap_sprung() -> void:
	if multiplayer.is_server():
		hurt.rpc(10)

@rpc("call_local", "reliable")
func hurt(amount: int) -> void:
	health -= amount
`,
		},
	}, checkRPCUnreliableEvent, model.Ops, model.Runs, model.Taint)
}

func checkRPCUnreliableEvent(p *pass) {
	reported := map[*resolve.Func]bool{}
	for _, send := range p.Ops.Sends() {
		rpc := p.Ops.Delivery(send)
		if rpc == nil || !p.Ops.MayLose(rpc.Transfer) || reported[rpc.Func] {
			continue
		}
		reported[rpc.Func] = true
		if slices.ContainsFunc(p.Ops.SendsOf(rpc.Func.Class, rpc.Name), p.Runs.Streams) {
			continue
		}
		if event := p.oneOff(rpc.Func); event != nil {
			p.Report(rpc.Func.At(), "`%s` is %s, so a peer that loses the packet never sees the change", rpc.Name, rpc.Transfer).
				Because(event).
				Related(send.At(), "it is sent once, here").
				Help("make it `\"reliable\"`")
		}
	}
}

// oneOff returns the place where an RPC does something that no later call makes up for; nil if none is known.
func (p *pass) oneOff(fn *resolve.Func) *flow.Evidence {
	for _, change := range p.Taint.Changes(fn) {
		switch change.Kind {
		case taint.ChangesHealth, taint.ChangesScore, taint.ChangesInventory, taint.ChangesAuthority:
			return &flow.Evidence{At: change.At(), Says: "it " + change.Describe()}
		case taint.ChangesOther:
			// Whatever it is called, no later call makes up for a lost `hull -= amount`.
			if write := change.Write; write != nil && (write.Op == "+=" || write.Op == "-=") && change.Member != nil && !change.SoundsCosmetic {
				return &flow.Evidence{At: change.At(), Says: "it " + change.Describe()}
			}
		case taint.Spawns, taint.Frees:
			// What a helper adds or frees is mostly a sound or a spark.
			if change.Func == fn && !p.addsEffect(fn) {
				return &flow.Evidence{At: change.At(), Says: "it " + change.Describe()}
			}
		}
	}
	for _, call := range fn.Calls {
		if call.Name == "append_text" || call.Name == "add_text" {
			return &flow.Evidence{At: call.At(), Says: "it adds a line of text"}
		}
	}
	for _, write := range fn.Writes {
		if write.Name == "text" && write.Op == "+=" && write.Local == nil {
			return &flow.Evidence{At: write.At(), Says: "it adds a line of text"}
		}
	}
	return nil
}

// addsEffect reports whether a function adds a node that is not known to take part in the game's physics or networking.
func (p *pass) addsEffect(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		if call.Name != "add_child" {
			return false
		}
		child := call.Arg(0)
		return !child.Is("CollisionObject2D") && !child.Is("CollisionObject3D")
	})
}

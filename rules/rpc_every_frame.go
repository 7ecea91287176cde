package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcEveryFrame() *Rule {
	return define(Rule{
		Name: "rpc-every-frame", Topic: topicRPC, Severity: finding.Note,
		Summary: "An RPC is sent on every frame, or reliably on every physics tick",
		Harm: "`_process` runs as often as the sender's machine can draw, so a 240 Hz screen sends four times as much as a 60 Hz one. A reliable RPC on every tick " +
			"makes each lost packet hold up all that follow it, though they would have replaced it. Send from `_physics_process` or a timer with " +
			"`\"unreliable_ordered\"`, send only on a change, or use a MultiplayerSynchronizer.",
		Quiet: "A timer, a counter or a test for a change stands in the way; the callback is switched on and off; an unreliable RPC is sent on each physics tick.",
		Example: Example{
			Bad: `-- ball.gd --
extends Node2D

func _process(_delta: float) -> void:
	if is_multiplayer_authority():
		place.rpc(position)

@rpc
func place(at: Vector2) -> void:
	position = at
`,
			Good: `-- ball.gd --
extends Node2D

func _physics_process(_delta: float) -> void:
	if is_multiplayer_authority():
		place.rpc(position)

@rpc("unreliable_ordered")
func place(at: Vector2) -> void:
	position = at
`,
		},
	}, checkRPCEveryFrame)
}

func checkRPCEveryFrame(p *pass) {
	for _, send := range p.Sends() {
		if send.Call == nil || netmodel.Offstage(send.Func) {
			continue
		}
		callback := p.EveryFrame(send.Func, send.Syntax)
		if callback == nil || p.Switched(callback) {
			continue
		}
		var found report
		switch rpc := p.Delivery(send); {
		case callback.Name == "_process":
			found = p.report(send.At(), "%s is sent on every frame, so the traffic grows with the sender's frame rate", send.Label()).
				help("send it from `_physics_process` or a timer, or only when something changes")
		case rpc != nil && rpc.Transfer == "reliable" && !p.AlwaysReliable():
			found = p.report(send.At(), "%s is sent reliably on every physics tick, so one lost packet holds up all that follow", send.Label()).
				related(rpc.Func.At(), "it is reliable").
				help("add `\"unreliable_ordered\"` to its `@rpc`, or send it only when something changes")
		default:
			continue
		}
		if callback != send.Func {
			found.related(callback.At(), "it is called from here")
		}
	}
}

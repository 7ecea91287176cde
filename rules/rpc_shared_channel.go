package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func rpcSharedChannel() *Rule {
	return define(Rule{
		Name: "rpc-shared-channel", Topic: topicRPC, Severity: finding.Note,
		Summary: "Two `unreliable_ordered` streams share a channel",
		Harm: "Order is kept for a channel as a whole, not for each RPC. When a packet of one stream overtakes a packet of another, the overtaken one is thrown away, " +
			"though nothing newer has replaced it. Give each stream its own channel, or send both values in one RPC.",
		Quiet: "The channels differ; the streams flow in opposite directions; one of the RPCs is no stream; the game uses WebSocket.",
		Example: Example{
			Bad: `-- ship.gd --
extends Node2D

func _physics_process(_delta: float) -> void:
	if is_multiplayer_authority():
		place.rpc(position)
		turn.rpc(rotation)

@rpc("unreliable_ordered")
func place(at: Vector2) -> void:
	position = at

@rpc("unreliable_ordered")
func turn(angle: float) -> void:
	rotation = angle
`,
			Good: `-- ship.gd --
extends Node2D

func _physics_process(_delta: float) -> void:
	if is_multiplayer_authority():
		place.rpc(position)
		turn.rpc(rotation)

@rpc("unreliable_ordered")
func place(at: Vector2) -> void:
	position = at

@rpc("authority", "call_remote", "unreliable_ordered", 1)
func turn(angle: float) -> void:
	rotation = angle
`,
		},
	}, checkRPCSharedChannel)
}

func checkRPCSharedChannel(p *pass) {
	if p.AlwaysReliable() || len(p.Networks()) > 1 {
		return
	}
	var streams []*netmodel.Send
	reported := map[int]bool{}
	for _, send := range p.Sends() {
		rpc := p.Delivery(send)
		if rpc == nil || rpc.Transfer != "unreliable_ordered" || len(rpc.Func.Params) == 0 || !p.Streams(send) {
			continue
		}
		for _, earlier := range streams {
			other := p.Delivery(earlier)
			if other.Name != rpc.Name && other.Channel == rpc.Channel && !reported[rpc.Channel] && p.SameDirection(send, earlier) {
				reported[rpc.Channel] = true
				p.report(rpc.Func.At(), "`%s` shares channel %d with `%s`, so a packet of one can make Godot discard a packet of the other", rpc.Name, rpc.Channel, other.Name).
					related(other.Func.At(), "this stream is `unreliable_ordered` too").
					help("give one of them another channel, as the last argument of `@rpc`")
			}
		}
		streams = append(streams, send)
	}
}

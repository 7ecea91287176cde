package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/role"
	"gdnetlint/rules/internal/rule"
)

func rpcSharedChannel() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-shared-channel", Topic: rule.TopicRPC, Severity: finding.Note,
		Summary: "Two `unreliable_ordered` streams share a channel",
		Harm: "Order is kept for a channel as a whole, not for each RPC. When a packet of one stream overtakes a packet of another, the overtaken one is thrown away, " +
			"though nothing newer has replaced it. Give each stream its own channel, or send both values in one RPC.",
		Quiet: "The channels differ; the streams flow in opposite directions; one of the RPCs is no stream; the game uses only WebSocket or Steam, which send such a stream reliably.",
		Example: rule.Example{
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
	}, checkRPCSharedChannel, model.Ops, model.Tree, model.Runs)
}

func checkRPCSharedChannel(p *pass) {
	if !p.Ops.MayLose("unreliable_ordered") || len(p.Tree.Networks()) > 1 {
		return
	}
	const alsoOrdered = "this stream is `unreliable_ordered` too"
	var streams []*netops.Send
	reported, listed := folds{}, map[string]bool{}
	for _, send := range p.Ops.Sends() {
		rpc := p.Ops.Delivery(send)
		if rpc == nil || rpc.Transfer != "unreliable_ordered" || len(rpc.Func.Params) == 0 || !p.Runs.Streams(send) {
			continue
		}
		rival := slices.IndexFunc(streams, func(earlier *netops.Send) bool {
			other := p.Ops.Delivery(earlier)
			return other.Name != rpc.Name && other.Channel == rpc.Channel && p.sameDirection(send, earlier)
		})
		if streams = append(streams, send); rival < 0 || listed[rpc.Name] {
			continue
		}
		other := p.Ops.Delivery(streams[rival])
		listed[rpc.Name] = true
		if !reported.repeat(rpc.Func.At(), alsoOrdered, rpc.Channel) {
			listed[other.Name] = true
			found := p.Report(rpc.Func.At(), "`%s` shares channel %d with `%s`, so a packet of one can make Godot discard a packet of the other",
				rpc.Name, rpc.Channel, other.Name).
				Related(other.Func.At(), alsoOrdered).
				Help("give one of them another channel, as the last argument of `@rpc`")
			if service := p.Ops.OrderedAsReliable(); service != "" {
				found.Help("send both values in one RPC; over %s nothing is discarded, and not all of its peers have channels", service)
			}
			reported.add(found, rpc.Channel)
		}
	}
}

// sameDirection reports whether two sends can travel from one peer to the same other peer.
func (p *pass) sameDirection(a, b *netops.Send) bool {
	return p.senderKinds(a)&p.senderKinds(b) != 0
}

func (p *pass) senderKinds(send *netops.Send) role.Set {
	peers := p.Runs.PeersAt(send.Func, send.Syntax).Roles()
	if send.ToServer() {
		return peers & role.Client
	}
	if rpc := p.Ops.Delivery(send); rpc != nil && !rpc.AnyPeer && !slices.ContainsFunc(send.On.Nodes, p.Tree.PeerOwned) {
		return peers & role.Server
	}
	return peers
}

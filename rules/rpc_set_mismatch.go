package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
)

func rpcSetMismatch() *Rule {
	return define(Rule{
		Name: "rpc-set-mismatch", Topic: topicRPC, Severity: finding.Error,
		Summary: "Server and client declare different RPCs at one node path",
		Harm: "A call travels as an index into the node's sorted RPC names, inherited ones included. If one side has a name that the other lacks, " +
			"every name that sorts after it has another index there, and calls run the wrong method. " +
			"If no index shifts, the finding is a warning: Godot prints an error, and the next RPC you add may shift them. " +
			"Declare the same names on both sides; an empty stub is enough.",
		Quiet: "Only the order, the signatures or the annotations differ; the scripts are never at the same path; a copy of the script is attached to nothing.",
		GodotPrints: []string{
			"The rpc node checksum failed. Make sure to have the same methods on both nodes. Node path: PATH",
			`Condition "!cache_config.configs.has(p_rpc_method_id)" is true.`,
		},
		Example: Example{
			Shared: `-- server/project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
-- client/project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
-- server/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

@rpc("any_peer")
func chat() -> void:
	print("chat")

@rpc("any_peer")
func fire() -> void:
	print("fire")
`,
			Bad: `-- client/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
		await multiplayer.connected_to_server
		fire.rpc_id(1)

@rpc("any_peer")
func fire() -> void:
	pass
`,
			Good: `-- client/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
		await multiplayer.connected_to_server
		fire.rpc_id(1)

@rpc("any_peer")
func chat() -> void:
	pass

@rpc("any_peer")
func fire() -> void:
	pass
`,
		},
	}, checkRPCSetMismatch)
}

// meetingSide is one of the two scripts at a path.
type meetingSide struct {
	*netmodel.Presence
	role string
	// own holds the RPCs that the other side lacks.
	own []string
}

func newMeetingSide(role string, ours, theirs *netmodel.Presence) meetingSide {
	own := slices.DeleteFunc(slices.Clone(ours.Table.Names), func(name string) bool { return theirs.Table.ByName[name] != nil })
	return meetingSide{ours, role, own}
}

func checkRPCSetMismatch(p *pass) {
	seen := map[[2]*resolve.Class]bool{}
	for _, meeting := range p.Meetings() {
		classes := [2]*resolve.Class{meeting.Server.Table.Class, meeting.Client.Table.Class}
		if meeting.Client.Game != p.Game || seen[classes] || !classes[0].Complete() || !classes[1].Complete() {
			continue
		}
		seen[classes] = true
		server, client := newMeetingSide("server", meeting.Server, meeting.Client), newMeetingSide("client", meeting.Client, meeting.Server)
		if len(server.own)+len(client.own) == 0 {
			continue
		}
		r := reportMismatch(p, server, client).help("declare the same RPC names on both sides of %s", client.Path)
		for _, sides := range [][2]meetingSide{{server, client}, {client, server}} {
			for _, name := range sides[0].own[:min(len(sides[0].own), 4)] {
				r.related(sides[0].Table.ByName[name].Func.At(), "only the %s declares this RPC", sides[0].role)
			}
		}
	}
}

// reportMismatch tells of the worst consequence: a call that is made and lands elsewhere, then one that would, then none.
func reportMismatch(p *pass, server, client meetingSide) report {
	for _, mustBeSent := range []bool{true, false} {
		for _, sides := range [][2]meetingSide{{client, server}, {server, client}} {
			from, to := sides[0], sides[1]
			for index, name := range from.Table.Names {
				sent := len(from.Game.SendsOf(from.Table.Class, name)) > 0
				shared := to.Table.ByName[name] != nil
				at := from.Table.ByName[name].Func.At()
				switch {
				case sent != mustBeSent || !sent && !shared:
				case index >= len(to.Table.Names) && shared:
					return p.report(at, "the %s's call to `%s` is dropped by the %s, which has fewer RPCs", from.role, name, to.role)
				case index < len(to.Table.Names) && to.Table.Names[index] != name:
					return p.report(at, "the %s's call to `%s` runs `%s` on the %s", from.role, name, to.Table.Names[index], to.role)
				}
			}
		}
	}
	has, lacks := server, client
	if len(has.own) == 0 {
		has, lacks = client, server
	}
	return p.report(has.Table.ByName[has.own[0]].Func.At(), "only the %s declares %s at %s, so Godot's RPC checksum fails", has.role, list(has.own), client.Path).
		related(lacks.Table.Class.At(), "the %s's script at that path", lacks.role).
		severity(finding.Warning)
}

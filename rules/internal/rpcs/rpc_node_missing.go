package rpcs

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func rpcNodeMissing() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-node-missing", Topic: rule.TopicRPC, Severity: finding.Warning,
		Summary: "The other project has no node with RPCs at the sender's path",
		Harm: "An RPC goes to the node at the same path on the other peer, whatever its script is called. If the other project keeps that RPC on a node " +
			"with another name or parent, every call is lost. Give the two nodes the same path.",
		Quiet: "Either node is made, named or moved at run time; the project can also be its own server and client; the other project is not checked in the " +
			"same run.",
		GodotPrints: []string{
			"Failed to get path from RPC: PATH.",
			"Invalid packet received. Requested node was not found.",
		},
		AlsoPrints: []string{
			"Failed to get cached node from peer ID with cache ID NUMBER.",
		},
		Example: rule.Example{
			Shared: `-- server/project.godot --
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
func ping() -> void:
	print(multiplayer.get_remote_sender_id())
-- client/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
		await multiplayer.connected_to_server
		ping.rpc_id(1)

@rpc("any_peer")
func ping() -> void:
	pass
`,
			Bad: `-- client/project.godot --
config_version=5

[autoload]
Client="*res://net.gd"
`,
			Good: `-- client/project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
`,
		},
	}, checkRPCNodeMissing, model.Ops, model.Tree, model.Pairing)
}

func checkRPCNodeMissing(p *pass) {
	if len(p.Pairing.Links) == 0 {
		return
	}
	reported := map[*resolve.Class]bool{}
	for _, send := range p.Ops.NamedSends() {
		if reported[send.On.Class] {
			continue
		}
		if ours, theirs := p.misaddressed(send); ours != nil && !toldByClient(p, theirs) {
			reported[send.On.Class] = true
			p.Report(send.At(), "%s is sent to %s, where the other project has no node with RPCs, so the call is lost", send.Label(), ours.Path).
				Related(theirs.Table.ByName[send.Method].Func.At(), "the other project has it at %s", theirs.Path).
				Help("give the node the same path in both projects")
		}
	}
}

// toldByClient reports whether the game only serves, and its client's calls back are lost too. That is one mistake.
func toldByClient(p *pass, theirs *tree.RPCNode) bool {
	return !p.Ops.Joins() && slices.ContainsFunc(theirs.Game.Ops.NamedSends(), func(send *netops.Send) bool {
		if !theirs.Table.Class.Derives(send.On.Class) {
			return false
		}
		ours, _ := p.at(theirs.Game).misaddressed(send)
		return ours != nil
	})
}

// misaddressed returns where a send's node is, and where a partner has that RPC instead, if no partner can have a
// node with RPCs at the sender's path. Otherwise both are nil.
func (p *pass) misaddressed(send *netops.Send) (ours, theirs *tree.RPCNode) {
	class := send.On.Class
	if class == nil || p.Ops.Table(class).ByName[send.Method] == nil || !p.hasFixedPaths(class) {
		return nil, nil
	}
	for _, presence := range p.Tree.RPCNodes() {
		if !presence.Table.Class.Derives(class) {
			continue
		}
		network := tree.NetworkAt(presence.Path, p.Tree.Networks())
		others := p.linked(network)
		if len(others) == 0 || len(network.Serves) > 0 && len(network.Connects) > 0 {
			return nil, nil
		}
		for _, other := range others {
			movable := func(rpc *netops.RPC) bool { return !p.at(other.Game).hasFixedPaths(rpc.Func.Class) }
			if len(other.ByPath()[strings.TrimPrefix(presence.Path, network.Root)]) > 0 || slices.ContainsFunc(other.Game.Ops.RPCsNamed(send.Method), movable) {
				return nil, nil
			}
			for _, their := range other.Game.RPCNodes() {
				if ours == nil && other.Game != p.Tree && their.Table.ByName[send.Method] != nil {
					ours, theirs = presence, their
				}
			}
		}
	}
	return ours, theirs
}

func (p *pass) linked(n *tree.Network) []*tree.Network {
	var others []*tree.Network
	for _, link := range p.Pairing.Links {
		switch n {
		case link.Server:
			others = append(others, link.Client)
		case link.Client:
			others = append(others, link.Server)
		}
	}
	return others
}

// hasFixedPaths reports whether a class's nodes are at known paths, which no code changes.
func (p *pass) hasFixedPaths(class *resolve.Class) bool {
	presences := lists.Filter(p.Tree.RPCNodes(), func(presence *tree.RPCNode) bool { return presence.Table.Class.Derives(class) })
	touches := func(on *resolve.Value) bool {
		return slices.ContainsFunc(on.Classes, class.Related) || slices.ContainsFunc(p.Tree.PlacesOfValue(on), func(place tree.Place) bool {
			return slices.ContainsFunc(presences, func(presence *tree.RPCNode) bool { return strings.HasPrefix(presence.Path, place.Path+"/") })
		})
	}
	return len(presences) > 0 &&
		!slices.ContainsFunc(presences, func(presence *tree.RPCNode) bool { return strings.Contains(presence.Path, tree.AnyName) }) &&
		!slices.ContainsFunc(p.Tree.Networks(), func(network *tree.Network) bool { return network.Root == "" }) &&
		!slices.ContainsFunc(p.Writes("name"), func(write *resolve.Write) bool { return write.Local == nil && touches(write.On()) }) &&
		!slices.ContainsFunc(p.Calls("reparent"), func(call *resolve.Call) bool { return touches(call.On()) })
}

func (p *pass) at(partner *tree.Game) *pass { return &pass{p.About(p.Of(partner))} }

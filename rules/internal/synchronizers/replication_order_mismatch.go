package synchronizers

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/tree"
	"gdnetlint/rules/internal/rule"
)

func replicationOrderMismatch() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "replication-order-mismatch", Topic: rule.TopicSynchronizers, Severity: finding.Error,
		Summary: "Server and client list a spawner's scenes, or a synchronizer's properties, in different orders",
		Harm: "A spawned scene travels as its index in the **Auto Spawn List**, and a value as its position among the properties of its mode. If the " +
			"two projects order them differently, the wrong scene appears or values land in the wrong property, and nothing is printed. Use the same " +
			"order on both sides.",
		Quiet: "The entries at one index have different names and neither is listed elsewhere, so they may be counterparts; code builds a list in a way " +
			"that cannot be followed.",
		Example: rule.Example{
			Bad: `-- server/project.godot --
[application]
run/main_scene="res://main.tscn"
-- server/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
-- server/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:scale")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
-- client/project.godot --
[application]
run/main_scene="res://main.tscn"
-- client/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- client/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:scale")
properties/1/path = NodePath(".:position")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
			Good: `-- server/project.godot --
[application]
run/main_scene="res://main.tscn"
-- server/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
-- server/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:scale")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
-- client/project.godot --
[application]
run/main_scene="res://main.tscn"
-- client/main.gd --
extends Node2D

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("localhost", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- client/main.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://main.gd" id="1"]

[sub_resource type="SceneReplicationConfig" id="config"]
properties/0/path = NodePath(".:position")
properties/1/path = NodePath(".:scale")

[node name="Main" type="Node2D"]
script = ExtResource("1")

[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("config")
`,
		},
	}, checkReplicationOrderMismatch, model.Ops, model.Tree, model.Pairing)
}

func checkReplicationOrderMismatch(p *pass) {
	for _, disorder := range p.disorders() {
		server, client := disorder.Server.Entries[disorder.Index], disorder.Client.Entries[disorder.Index]
		p.Report(client.At, "%s lists its %s in another order than the server, so the server's %s arrives as %s",
			disorder.Client.Label(), disorder.Client.Of, rule.Code(server.Name), rule.Code(client.Name)).
			On(disorder.Client.Node).
			Related(server.At, "the server has %s at this position", rule.Code(server.Name)).
			Help("list the same %s in the same order on both sides", disorder.Client.Of)
	}
}

// listing is a list whose entries travel as their index: a spawner's scenes, or a synchronizer's properties of one mode.
type listing struct {
	*netops.Object
	// Of says what is listed, such as "scenes".
	Of      string
	Entries []netops.Entry
}

// disorder is an index at which the server lists one thing, which a client lists at another.
type disorder struct {
	Server, Client listing
	Index          int
}

// disorders returns where this game, as a client, lists things in another order than its server.
func (p *pass) disorders() []disorder {
	var disorders []disorder
	if len(p.Ops.Spawners())+len(p.Ops.Synchronizers()) == 0 {
		return nil
	}
	for _, link := range p.Pairing.Links {
		if link.Client.Game != p.Tree {
			continue
		}
		servers, clients := listingsOf(link.Server), listingsOf(link.Client)
		for _, key := range slices.Sorted(maps.Keys(servers)) {
			// With several candidates at a path, which of them meet is not known.
			if len(servers[key]) != 1 || len(clients[key]) != 1 {
				continue
			}
			server, client := servers[key][0], clients[key][0]
			index := displaced(server.Entries, client.Entries)
			if index >= 0 && !slices.ContainsFunc(disorders, func(known disorder) bool { return known.Client.Object == client.Object }) {
				disorders = append(disorders, disorder{server, client, index})
			}
		}
	}
	return disorders
}

// displaced returns the first index whose entry one side has at another index, or -1.
// Entries that differ only in name may be each other's counterparts.
func displaced(server, client []netops.Entry) int {
	has := func(entries []netops.Entry, wanted netops.Entry) bool {
		return slices.ContainsFunc(entries, func(entry netops.Entry) bool { return entry.Name == wanted.Name })
	}
	for i := range min(len(server), len(client)) {
		if server[i].Name != client[i].Name && (has(client, server[i]) || has(server, client[i])) {
			return i
		}
	}
	return -1
}

// listingsOf returns the network's lists by their path on the wire and their kind.
func listingsOf(n *tree.Network) map[string][]listing {
	g := n.Game
	var all []listing
	for _, spawner := range g.Ops.Spawners() {
		all = append(all, listing{&spawner.Object, "scenes", sceneEntries(spawner)})
	}
	for _, sync := range g.Ops.Synchronizers() {
		all = append(all, syncListings(sync)...)
	}
	found := map[string][]listing{}
	for _, list := range all {
		for _, place := range g.PlacesOfValue(list.Value) {
			key := strings.TrimPrefix(place.Path, n.Root) + ":" + list.Of
			listed := slices.ContainsFunc(found[key], func(known listing) bool { return known.Object == list.Object })
			if !listed && tree.NetworkAt(place.Path, g.Networks()) == n {
				found[key] = append(found[key], list)
			}
		}
	}
	return found
}

// sceneEntries names the scenes by file name alone, since two projects keep them in different folders.
func sceneEntries(s *netops.Spawner) []netops.Entry {
	entries, _ := s.SceneList()
	for i := range entries {
		entries[i].Name = path.Base(entries[i].Name)
	}
	return entries
}

// syncListings returns the three lists that a synchronizer sends. They are empty unless it has one known config.
func syncListings(s *netops.Synchronizer) []listing {
	listings := []listing{{&s.Object, "Always properties", nil}, {&s.Object, "On Change properties", nil}, {&s.Object, "spawn properties", nil}}
	config := s.OnlyConfig()
	if config == nil {
		return listings
	}
	for _, property := range config.Properties {
		entry := netops.Entry{Name: strings.TrimPrefix(strings.TrimPrefix(property.Path, ".:"), ":"), At: property.At}
		for i, sent := range []bool{property.Mode == netops.Always, property.HasMode(netops.OnChange), property.Spawn && s.Spawned()} {
			if sent {
				listings[i].Entries = append(listings[i].Entries, entry)
			}
		}
	}
	return listings
}

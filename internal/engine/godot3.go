package engine

import (
	"maps"
	"slices"
	"sync"
)

// RenameKind says what a Godot 3 name was.
type RenameKind uint8

// The kinds of Godot 3 name.
const (
	OldKeyword RenameKind = iota + 1
	OldClass
	OldMethod
	OldProperty
	OldSignal
	OldConstant
)

// Rename is a networking name of Godot 3 that Godot 4 dropped or moved.
type Rename struct {
	Old  string
	Kind RenameKind
	// On lists the Godot 4 classes on which, subclasses included, Old is a
	// mistake. It is empty for keywords and classes.
	On []string
	// New can take the place of Old with no other change to what the code
	// means. For a keyword it is the whole annotation. It is "" if nothing can.
	New string
	// OnMultiplayer means that New is a member of `multiplayer`, so a SceneTree
	// or peer receiver must be replaced too.
	OnMultiplayer bool
	// Advice is a lower-case imperative clause for a help line.
	Advice string
	// Distinctive means that Old is a mistake even on a receiver of unknown type.
	Distinctive bool
}

// Godot3 returns what became of a Godot 3 networking name, or nil for any other
// name. Callers share the result and must not change it.
//
// It leaves out rpc_config, which kept its name but now takes a Dictionary.
func Godot3(name string) []Rename { return renameIndex()[name] }

var renameIndex = sync.OnceValue(func() map[string][]Rename {
	index := map[string][]Rename{}
	for _, rename := range slices.Concat(oldKeywords(), oldClasses(), oldNodeMembers(), oldAPIMembers(), oldPeerMembers()) {
		switch {
		case rename.Advice != "":
		case rename.OnMultiplayer:
			rename.Advice = "use `multiplayer." + rename.New + "`"
		default:
			rename.Advice = "use `" + rename.New + "`"
		}
		index[rename.Old] = append(index[rename.Old], rename)
	}
	return index
})

// group gives each rename the Kind, On, OnMultiplayer and Distinctive of shared.
func group(shared Rename, renames []Rename) []Rename {
	for i := range renames {
		rename := &renames[i]
		rename.Kind, rename.On = shared.Kind, shared.On
		rename.OnMultiplayer = rename.OnMultiplayer || shared.OnMultiplayer
		rename.Distinctive = rename.Distinctive || shared.Distinctive
	}
	return renames
}

// authorityCheck stands in for the master mode, which Godot 4 has no match for.
const authorityCheck = ", and return early unless `is_multiplayer_authority()`"

func oldKeywords() []Rename {
	return group(Rename{Kind: OldKeyword}, []Rename{
		{Old: "remote", New: `@rpc("any_peer")`},
		{Old: "remotesync", New: `@rpc("any_peer", "call_local")`},
		{Old: "sync", New: `@rpc("any_peer", "call_local")`},
		{Old: "puppet", New: "@rpc"},
		{Old: "slave", New: "@rpc"},
		{Old: "puppetsync", New: `@rpc("call_local")`},
		{Old: "master", Advice: "use `@rpc(\"any_peer\")`" + authorityCheck},
		{Old: "mastersync", Advice: "use `@rpc(\"any_peer\", \"call_local\")`" + authorityCheck},
	})
}

func oldClasses() []Rename {
	const webSocket = "use `WebSocketMultiplayerPeer` for RPCs, or `WebSocketPeer` for plain messages"
	return group(Rename{Kind: OldClass}, []Rename{
		{Old: "NetworkedMultiplayerENet", New: "ENetMultiplayerPeer"},
		{Old: "NetworkedMultiplayerPeer", New: "MultiplayerPeer"},
		{Old: "NetworkedMultiplayerCustom", New: "MultiplayerPeerExtension"},
		{Old: "MultiplayerPeerGDNative", New: "MultiplayerPeerExtension"},
		{Old: "WebSocketServer", Advice: webSocket},
		{Old: "WebSocketClient", Advice: webSocket},
		{Old: "WebRTCMultiplayer", New: "WebRTCMultiplayerPeer"},
		{Old: "TCP_Server", New: "TCPServer"},
		{Old: "StreamPeerSSL", New: "StreamPeerTLS"},
		{Old: "PacketPeerGDNative", New: "PacketPeerExtension"},
		{Old: "StreamPeerGDNative", New: "StreamPeerExtension"},
		{Old: "WebRTCDataChannelGDNative", New: "WebRTCDataChannelExtension"},
		{Old: "WebRTCPeerConnectionGDNative", New: "WebRTCPeerConnectionExtension"},
	})
}

func oldNodeMembers() []Rename {
	const replicate = "replicate the property with a `MultiplayerSynchronizer`, or set it in an `@rpc` function"
	const unreliable = "add `\"unreliable\"` to the function's `@rpc`, and call it with "
	node := []string{"Node"}
	return slices.Concat(
		group(Rename{Kind: OldMethod, On: node, Distinctive: true}, []Rename{
			{Old: "is_network_master", New: "is_multiplayer_authority"},
			{Old: "get_network_master", New: "get_multiplayer_authority"},
			{Old: "set_network_master", New: "set_multiplayer_authority"},
			{Old: "rset", Advice: replicate},
			{Old: "rset_id", Advice: replicate},
			{Old: "rset_unreliable", Advice: replicate},
			{Old: "rset_unreliable_id", Advice: replicate},
			{Old: "rset_config", Advice: replicate},
			{Old: "rpc_unreliable", Advice: unreliable + "`rpc`"},
			{Old: "rpc_unreliable_id", Advice: unreliable + "`rpc_id`"},
		}),
		group(Rename{Kind: OldProperty, On: node}, []Rename{
			{Old: "custom_multiplayer", Advice: "call `get_tree().set_multiplayer(api, path)`"},
		}),
	)
}

// oldAPIMembers were on the SceneTree, on the MultiplayerAPI, or on both.
func oldAPIMembers() []Rename {
	const rootPath = "set `multiplayer.root_path` to the node's path"
	const anyPeer, local = "use `RPC_MODE_ANY_PEER`", " with `\"call_local\": true`"
	tree, api, both := []string{"SceneTree"}, []string{"MultiplayerAPI"}, []string{"SceneTree", "MultiplayerAPI"}
	return slices.Concat(
		group(Rename{Kind: OldMethod, On: both, OnMultiplayer: true}, []Rename{
			{Old: "is_network_server", New: "is_server", Distinctive: true},
			{Old: "get_network_unique_id", New: "get_unique_id", Distinctive: true},
			{Old: "get_rpc_sender_id", New: "get_remote_sender_id", Distinctive: true},
			{Old: "get_network_connected_peers", New: "get_peers", Distinctive: true},
			{Old: "has_network_peer", New: "has_multiplayer_peer"},
			{Old: "get_network_peer", New: "get_multiplayer_peer"},
			{Old: "set_network_peer", New: "set_multiplayer_peer"},
			{Old: "set_refuse_new_network_connections", New: "set_refuse_new_connections", Distinctive: true},
			{Old: "is_refusing_new_network_connections", New: "is_refusing_new_connections", Distinctive: true},
		}),
		group(Rename{Kind: OldProperty, On: both, OnMultiplayer: true}, []Rename{
			{Old: "network_peer", New: "multiplayer_peer"},
			{Old: "refuse_new_network_connections", New: "refuse_new_connections", Distinctive: true},
		}),
		group(Rename{Kind: OldSignal, On: both, OnMultiplayer: true, Distinctive: true}, []Rename{
			{Old: "network_peer_connected", New: "peer_connected"},
			{Old: "network_peer_disconnected", New: "peer_disconnected"},
			{Old: "network_peer_packet", New: "peer_packet"},
		}),
		group(Rename{Kind: OldSignal, On: tree, OnMultiplayer: true}, []Rename{
			{Old: "connected_to_server", New: "connected_to_server"},
			{Old: "connection_failed", New: "connection_failed"},
			{Old: "server_disconnected", New: "server_disconnected"},
		}),
		group(Rename{Kind: OldConstant, On: api}, []Rename{
			{Old: "RPC_MODE_REMOTE", New: "RPC_MODE_ANY_PEER"},
			{Old: "RPC_MODE_REMOTESYNC", Advice: anyPeer + local},
			{Old: "RPC_MODE_SYNC", Advice: anyPeer + local},
			{Old: "RPC_MODE_MASTER", Advice: anyPeer + authorityCheck},
			{Old: "RPC_MODE_MASTERSYNC", Advice: anyPeer + local + authorityCheck},
			{Old: "RPC_MODE_PUPPET", New: "RPC_MODE_AUTHORITY"},
			{Old: "RPC_MODE_SLAVE", New: "RPC_MODE_AUTHORITY"},
			{Old: "RPC_MODE_PUPPETSYNC", Advice: "use `RPC_MODE_AUTHORITY`" + local},
		}),
		[]Rename{
			{Old: "root_node", Kind: OldProperty, On: api, Advice: rootPath},
			{Old: "set_root_node", Kind: OldMethod, On: api, Advice: rootPath},
			{Old: "multiplayer", Kind: OldProperty, On: tree, Advice: "use the node's own `multiplayer`, or `get_tree().get_multiplayer()`"},
		},
	)
}

func oldPeerMembers() []Rename {
	enet := []string{"ENetMultiplayerPeer"}
	return slices.Concat(
		group(Rename{Kind: OldSignal, On: []string{"MultiplayerPeer"}, OnMultiplayer: true}, []Rename{
			{Old: "connection_succeeded", New: "connected_to_server"},
			{Old: "connection_failed", New: "connection_failed"},
			{Old: "server_disconnected", New: "server_disconnected"},
		}),
		group(Rename{Kind: OldConstant, On: enet}, []Rename{
			{Old: "COMPRESS_NONE", Advice: "use `ENetConnection.COMPRESS_NONE`"},
			{Old: "COMPRESS_RANGE_CODER", Advice: "use `ENetConnection.COMPRESS_RANGE_CODER`"},
			{Old: "COMPRESS_FASTLZ", Advice: "use `ENetConnection.COMPRESS_FASTLZ`"},
			{Old: "COMPRESS_ZLIB", Advice: "use `ENetConnection.COMPRESS_ZLIB`"},
			{Old: "COMPRESS_ZSTD", Advice: "use `ENetConnection.COMPRESS_ZSTD`"},
		}),
		group(Rename{Kind: OldMethod, On: enet}, []Rename{
			{Old: "close_connection", New: "close"},
			{Old: "get_last_packet_channel", New: "get_packet_channel"},
			{Old: "get_peer_address", Advice: "call `get_peer(id).get_remote_address()` on the peer"},
			{Old: "get_peer_port", Advice: "call `get_peer(id).get_remote_port()` on the peer"},
			{Old: "set_peer_timeout", Advice: "call `get_peer(id).set_timeout()` on the peer"},
		}),
		group(Rename{Kind: OldProperty, On: enet}, []Rename{
			{Old: "server_relay", New: "server_relay", OnMultiplayer: true},
			{Old: "allow_object_decoding", New: "allow_object_decoding", OnMultiplayer: true},
			{Old: "compression_mode", Advice: "call `host.compress()` on the peer, after creating the server or client"},
			{Old: "use_dtls", Advice: "call `host.dtls_server_setup()` or `host.dtls_client_setup()` on the peer"},
			{Old: "channel_count", Advice: "pass the number of channels to `create_server()` or `create_client()`"},
			{Old: "always_ordered", Advice: "add `\"unreliable_ordered\"` to each `@rpc` that needs it"},
		}),
		// Their arguments changed too, so a new name alone is not enough.
		group(Rename{Kind: OldMethod, On: []string{"WebSocketMultiplayerPeer"}}, []Rename{
			{Old: "listen", Advice: "call `create_server(port)`"},
			{Old: "connect_to_url", Advice: "call `create_client(url)`"},
		}),
	)
}

// Godot3Names returns every name that [Godot3] knows, sorted.
func Godot3Names() []string { return slices.Sorted(maps.Keys(renameIndex())) }

package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
)

// effectful lists, by engine class, the networking methods that change something.
var effectful = []struct {
	class   string
	methods []string
}{
	{"MultiplayerPeer", []string{"create_server", "create_client", "create_mesh", "add_mesh_peer", "add_peer"}},
	{"PacketPeer", []string{"put_packet", "put_var", "connect_to_url", "connect_to_host", "connect_to_peer", "accept_stream", "bind", "send", "send_text", "set_dest_address"}},
	{"StreamPeerTCP", []string{"connect_to_host", "bind", "put_data"}},
	{"TCPServer", []string{"listen"}},
	{"UDPServer", []string{"listen"}},
	{"ENetConnection", []string{"create_host", "create_host_bound", "connect_to_host", "dtls_server_setup", "dtls_client_setup"}},
	{"MultiplayerAPI", []string{"poll", "send_auth", "complete_auth", "send_bytes"}},
	{"MultiplayerSpawner", []string{"spawn"}},
	{"WebRTCPeerConnection", []string{"initialize", "create_offer", "set_local_description", "set_remote_description", "add_ice_candidate"}},
	{"UPNP", []string{"discover", "add_port_mapping"}},
}

// Effect returns the networking call with an effect that a call is or leads to; nil if it is not known to have one.
func (g *Game) Effect(call *resolve.Call) *resolve.Call {
	if g.SendAt(call) != nil || g.endpointAt(call) != nil {
		return call
	}
	if connection := flow.ConnectionAt(call); connection != nil {
		if connection.Engine("MultiplayerAPI") || connection.Engine("MultiplayerPeer") {
			return call
		}
		return nil
	}
	for _, group := range effectful {
		if slices.Contains(group.methods, call.Name) && call.Engine(group.class) {
			return call
		}
	}
	if callees, sure := call.Callees(); sure {
		for _, callee := range callees {
			if effect := g.effects.Get(callee); effect != nil {
				return effect
			}
		}
	}
	return nil
}

func (g *Game) findEffect(fn *resolve.Func) *resolve.Call {
	for _, call := range fn.Calls {
		if effect := g.Effect(call); effect != nil {
			return effect
		}
	}
	return nil
}

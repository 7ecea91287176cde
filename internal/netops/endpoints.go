package netops

import (
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
)

// Endpoint is a call that starts a server or a client.
type Endpoint struct {
	*resolve.Call
	Serves bool
	// Transport is "ENet", "WebSocket" or "WebRTC"; "" for another, such as Steam.
	Transport string
	// Port is 0 when it is unknown.
	Port int64
}

// Endpoints returns the calls that start a server or a client.
func (g *Game) Endpoints() []*Endpoint {
	return g.endpoints.Get(func() []*Endpoint {
		var endpoints []*Endpoint
		for _, call := range g.API.Calls(g.Program, api.StartsServer, api.StartsClient) {
			if endpoint := readEndpoint(call, g.API.Does(call, api.StartsServer)); endpoint != nil && !flow.IsTestOrEditorCode(call.Func) {
				endpoints = append(endpoints, endpoint)
			}
		}
		return endpoints
	})
}

func readEndpoint(call *resolve.Call, serves bool) *Endpoint {
	on := call.On()
	endpoint := &Endpoint{Call: call, Serves: serves}
	for _, transport := range []string{"ENet", "WebSocket", "WebRTC"} {
		if on.Is(transport + "MultiplayerPeer") {
			endpoint.Transport = transport
		}
	}
	if wrappers, sure := call.Callees(); len(wrappers) > 0 && sure || call.Receiver == nil && endpoint.Transport == "" || !on.MayBe("MultiplayerPeer") {
		return nil
	}
	switch {
	case endpoint.Transport == "WebRTC":
	case endpoint.Serves:
		endpoint.Port, _ = call.Arg(0).Int()
	case endpoint.Transport == "WebSocket":
		url, _ := call.Arg(0).Text()
		port, _, _ := strings.Cut(url[strings.LastIndexByte(url, ':')+1:], "/")
		endpoint.Port, _ = strconv.ParseInt(port, 10, 64) // 0 when the address has none.
	default:
		endpoint.Port, _ = call.Arg(1).Int()
	}
	return endpoint
}

// Serves reports whether the project can start a server.
func (g *Game) Serves() bool {
	return slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Serves })
}

// Joins reports whether the project can start a client.
func (g *Game) Joins() bool {
	return slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return !endpoint.Serves })
}

// UsesTransport reports whether the project can start a server or a client of a transport, such as "ENet".
func (g *Game) UsesTransport(transport string) bool {
	return slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool { return endpoint.Transport == transport })
}

// Raw reports whether an endpoint's peer is polled by hand and never given to a MultiplayerAPI, so that it carries only the game's own packets.
func (g *Game) Raw(endpoint *Endpoint) bool {
	polled := slices.ContainsFunc(g.Calls("poll"), func(call *resolve.Call) bool { return call.On().SharesOrigin(endpoint.On()) })
	return polled && len(g.AssignmentsOf(endpoint.On())) == 0
}

// EndpointAt returns the endpoint that a call is, or nil.
func (g *Game) EndpointAt(call *resolve.Call) *Endpoint {
	for _, endpoint := range g.Endpoints() {
		if endpoint.Call == call {
			return endpoint
		}
	}
	return nil
}

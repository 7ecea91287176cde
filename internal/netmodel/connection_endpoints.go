package netmodel

import (
	"slices"
	"strconv"
	"strings"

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
	return g.endpoints.get(func() []*Endpoint {
		var endpoints []*Endpoint
		for _, call := range g.Calls("create_server", "create_client", "create_host") {
			if endpoint := readEndpoint(call); endpoint != nil && !Offstage(call.Func) {
				endpoints = append(endpoints, endpoint)
			}
		}
		return endpoints
	})
}

func readEndpoint(call *resolve.Call) *Endpoint {
	on := call.On()
	endpoint := &Endpoint{Call: call, Serves: call.Name != "create_client"}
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

// endpointAt returns the endpoint that a call is, or nil.
func (g *Game) endpointAt(call *resolve.Call) *Endpoint {
	for _, endpoint := range g.Endpoints() {
		if endpoint.Call == call {
			return endpoint
		}
	}
	return nil
}

// MaxClients returns how many clients the game's servers admit, or 0 if that is unknown or left at the default.
func (g *Game) MaxClients() int64 {
	var most int64
	for _, game := range append(g.Partners(), g) {
		for _, endpoint := range game.Endpoints() {
			count, known := endpoint.Arg(1).Int()
			switch {
			case !endpoint.Serves:
			case !known || endpoint.Transport != "ENet":
				return 0
			default:
				most = max(most, count)
			}
		}
	}
	return most
}

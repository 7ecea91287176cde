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
	// Transport is "ENet", "WebSocket", "WebRTC" or the name of the Service; "" if it is not known.
	Transport string
	// Service is nil unless the peer is a lobby service's.
	Service *api.Transport
	// Port is 0 when it is unknown, or only virtual.
	Port int64
}

// Endpoints returns the calls that start a server or a client.
func (g *Game) Endpoints() []*Endpoint {
	return g.endpoints.Get(func() []*Endpoint {
		var endpoints []*Endpoint
		for _, call := range g.API.Calls(g.Program, api.StartsServer, api.StartsClient) {
			if endpoint := g.readEndpoint(call); endpoint != nil && !flow.IsTestOrEditorCode(call.Func) {
				endpoints = append(endpoints, endpoint)
			}
		}
		return endpoints
	})
}

func (g *Game) readEndpoint(call *resolve.Call) *Endpoint {
	on, row, classes := call.On(), g.API.Call(call), g.Natives(flow.Subject(call))
	endpoint := &Endpoint{Call: call, Serves: row.Does == api.StartsServer}
	for _, transport := range []string{"ENet", "WebSocket", "WebRTC"} {
		if class := transport + "MultiplayerPeer"; on.Is(class) || slices.Equal(classes, []string{class}) {
			endpoint.Transport = transport
		}
	}
	if wrappers, sure := call.Callees(); len(wrappers) > 0 && sure || call.Receiver == nil && endpoint.Transport == "" || !on.MayBe("MultiplayerPeer") {
		return nil
	}
	if endpoint.Transport == "" {
		endpoint.Service = g.serviceOf(call, row, classes)
	}
	switch {
	case endpoint.Service != nil:
		endpoint.Transport = endpoint.Service.Name
	case row.Addon != nil:
		return nil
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

// serviceOf returns the lobby service whose peer a call opens, or nil. classes holds what its receiver can be.
func (g *Game) serviceOf(call *resolve.Call, row *api.Row, classes []string) *api.Transport {
	if row.Addon != nil {
		// Games and other services have methods of these names too.
		class := row.Transport.Class
		untraced := slices.Equal(classes, []string{""}) && len(g.Methods(call.Name)) == 0 && len(g.Mentions(class)) > 0
		if slices.Contains(classes, class) || untraced {
			return row.Transport
		}
		return nil
	}
	for _, class := range classes {
		// The engine's peers have `create_client` too, but no method that tells of a service.
		if peer := g.API.Peer(g.Program, class); peer != nil && (row.Transport != nil || len(classes) == 1 || call.Arg(0).Name == "int" && row.Does == api.StartsClient) {
			return peer
		}
	}
	return row.Transport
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

package proxy

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
)

// keptRoutes is how many of the client's ports stay in use. The one that has been silent for longest makes room.
const keptRoutes = 16

// route gives one port of the client a socket of its own, so that the server sees a redial as a new peer.
// The socket is not connected, so an absent server causes no errors.
type route struct {
	client   netip.AddrPort
	socket   *net.UDPConn
	toServer func([]byte) (int, error)
}

type udpRelay struct {
	*Proxy
	front                *net.UDPConn
	toServer, fromServer *queue
	routes               []*route // The last was used last.
}

// UDP starts a proxy for one client of the server on a port of 127.0.0.1, which need not be listening.
func UDP(serverPort int, link Link) (*Proxy, error) {
	p, err := newProxy(serverPort, link)
	if err != nil {
		return nil, err
	}
	front, port, err := listenBeside(p.server, listenUDP)
	if err != nil {
		return nil, fmt.Errorf("cannot start a proxy: %w", err)
	}
	p.begin(front, port)
	relay := &udpRelay{Proxy: p, front: front, toServer: newQueue(p.up), fromServer: newQueue(p.down)}
	p.running.Go(func() { relay.toServer.run(p.ctx) })
	p.running.Go(func() { relay.fromServer.run(p.ctx) })
	p.running.Go(relay.serve)
	return p, nil
}

func (r *udpRelay) serve() {
	receive(r.front, func(data []byte, client netip.AddrPort) {
		if route, err := r.routeOf(client); err == nil {
			r.toServer.add(data, route.toServer)
		}
	})
	for _, route := range r.routes {
		route.socket.Close()
	}
}

func (r *udpRelay) routeOf(client netip.AddrPort) (*route, error) {
	if i := slices.IndexFunc(r.routes, func(known *route) bool { return known.client == client }); i >= 0 {
		known := r.routes[i]
		r.routes = append(slices.Delete(r.routes, i, i+1), known)
		return known, nil
	}
	if !client.Addr().IsLoopback() { // A local program can send from any address of the machine.
		return nil, fmt.Errorf("%v is not a loopback address", client)
	}
	r.awaitSetup()
	socket, _, err := listenBeside(r.server, listenUDP)
	if err != nil {
		return nil, err
	}
	if len(r.routes) == keptRoutes {
		r.routes[0].socket.Close()
		r.routes = slices.Delete(r.routes, 0, 1)
	}
	toClient := func(data []byte) (int, error) { return r.front.WriteToUDPAddrPort(data, client) }
	r.running.Go(func() {
		receive(socket, func(data []byte, from netip.AddrPort) {
			if from == r.server {
				r.fromServer.add(data, toClient)
			}
		})
	})
	added := &route{client, socket, func(data []byte) (int, error) { return socket.WriteToUDPAddrPort(data, r.server) }}
	r.routes = append(r.routes, added)
	return added, nil
}

// receive passes on each datagram until the socket is closed.
func receive(socket *net.UDPConn, handle func(data []byte, from netip.AddrPort)) {
	buffer := make([]byte, 1<<16)
	for {
		n, from, err := socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			handle(buffer[:n], from)
		}
	}
}

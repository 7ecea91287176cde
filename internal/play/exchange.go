package play

import (
	"slices"
	"sync"
	"time"

	"gdnetlint/internal/proxy"
)

// setupTime is the least that connecting takes over the internet. On loopback it is so quick that code which does not wait for it works.
const setupTime = 200 * time.Millisecond

// exchange gives each server a free port on loopback, and each client a proxy to the server that it means.
type exchange struct {
	link proxy.Link

	lock    sync.Mutex
	servers []listening
	proxies map[*peer][]*proxy.Proxy
	dials   uint64
}

type listening struct {
	request
	owner *peer
	port  int
}

func newExchange(link proxy.Link) *exchange {
	link.Setup = setupTime
	return &exchange{link: link, proxies: map[*peer][]*proxy.Proxy{}}
}

// answer returns the port that a peer is to use in place of the game's, or 0 to have the call fail.
func (e *exchange) answer(p *peer, ask request) int {
	e.lock.Lock()
	defer e.lock.Unlock()
	matches := func(server listening) bool { return server.Network == ask.Network && server.Port == ask.Port }
	if ask.Kind == "serve" {
		// Some games join when they find the port taken.
		if slices.ContainsFunc(e.servers, func(server listening) bool { return matches(server) && server.owner != p }) {
			return 0
		}
		port, _ := proxy.FreePort(ask.Network)
		e.servers = append(slices.DeleteFunc(e.servers, matches), listening{ask, p, port})
		return port
	}
	// With no server yet, the client dials a port that nobody answers, as it would have.
	target, _ := proxy.FreePort(ask.Network)
	for _, server := range e.servers {
		if server.Network == ask.Network && (matches(server) || !slices.ContainsFunc(e.servers, matches)) {
			target = server.port
		}
	}
	link, open := e.link, proxy.UDP
	if e.dials++; ask.Network == "tcp" {
		open = proxy.TCP
	}
	link.Seed += e.dials << 32
	opened, err := open(target, link)
	if err != nil {
		return 0
	}
	e.proxies[p] = append(e.proxies[p], opened)
	return opened.Port()
}

// seats returns how many clients a server admits, or 0 if it has no limit.
func (e *exchange) seats(p *peer) (seats int) {
	e.lock.Lock()
	defer e.lock.Unlock()
	for _, server := range e.servers {
		if server.owner == p {
			seats = server.Seats
		}
	}
	return seats
}

// sent returns the bytes that a client has sent, and those that have been sent to it.
func (e *exchange) sent(p *peer) (up, down int64) {
	e.lock.Lock()
	defer e.lock.Unlock()
	for _, through := range e.proxies[p] {
		bytes := through.Bytes()
		up, down = up+bytes.UpSent, down+bytes.DownSent
	}
	return up, down
}

// stopLoss is for a peer's leaving. ENet says goodbye once, and losing that would only mean a long wait.
func (e *exchange) stopLoss() {
	e.lock.Lock()
	defer e.lock.Unlock()
	for _, proxies := range e.proxies {
		for _, through := range proxies {
			through.SetLoss(0)
		}
	}
}

// forget frees the ports of a peer that has stopped. Its proxies stay, to deliver its last packets.
func (e *exchange) forget(p *peer) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.servers = slices.DeleteFunc(e.servers, func(server listening) bool { return server.owner == p })
}

func (e *exchange) close() {
	e.lock.Lock()
	defer e.lock.Unlock()
	for _, proxies := range e.proxies {
		for _, through := range proxies {
			_ = through.Close() // Nothing is left to deliver.
		}
	}
}

// Package proxy stands between a game's client and its server, delays and drops their traffic, and counts it.
// It takes ports and never addresses, so it can reach nothing but 127.0.0.1.
package proxy

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/netip"
	"sync"
	"time"
)

// Proxy relays between its own port and the server's.
type Proxy struct {
	port     int
	server   netip.AddrPort
	up, down *direction
	setup    time.Duration
	ctx      context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

// Bytes counts payload. Up is towards the server. What was sent and not delivered is lost or on its way.
type Bytes struct{ UpSent, UpDelivered, DownSent, DownDelivered int64 }

func newProxy(serverPort int, link Link) (*Proxy, error) {
	if serverPort < 1 || serverPort > math.MaxUint16 {
		return nil, fmt.Errorf("the server's port must be from 1 to 65535, not %d", serverPort)
	}
	if err := link.check(); err != nil {
		return nil, err
	}
	return &Proxy{server: loopback(serverPort), up: newDirection(link, 1), down: newDirection(link, 2), setup: link.Setup}, nil
}

// begin starts the proxy's life on a socket.
func (p *Proxy) begin(socket io.Closer, port int) {
	p.port = port
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.running.Go(func() {
		<-p.ctx.Done()
		socket.Close()
	})
}

func (p *Proxy) awaitSetup() {
	select {
	case <-time.After(p.setup):
	case <-p.ctx.Done():
	}
}

// Port is where the client should dial, on 127.0.0.1.
func (p *Proxy) Port() int { return p.port }

// Bytes returns the totals so far.
func (p *Proxy) Bytes() Bytes {
	// Delivered is read first, so that it is never ahead of sent.
	b := Bytes{UpDelivered: p.up.delivered.Load(), DownDelivered: p.down.delivered.Load()}
	b.UpSent, b.DownSent = p.up.sent.Load(), p.down.sent.Load()
	return b
}

// SetLoss changes Link.Loss from the next datagram on.
func (p *Proxy) SetLoss(loss float64) {
	p.up.setLoss(loss)
	p.down.setLoss(loss)
}

// Close drops what is on its way, and returns when every socket and goroutine is gone. It may be called again.
func (p *Proxy) Close() error {
	p.cancel()
	p.running.Wait()
	return nil
}

// FreePort returns a port of 127.0.0.1 that is free just now, for "udp" or "tcp".
func FreePort(network string) (int, error) {
	switch network {
	case "udp":
		return released(listenUDP())
	case "tcp":
		return released(listenTCP())
	}
	return 0, fmt.Errorf("the network must be udp or tcp, not %q", network)
}

func released(socket io.Closer, port int, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return port, socket.Close()
}

func loopback(port int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(port))
}

// socketBuffer holds a burst such as a late joiner's world. The system may grant less.
const socketBuffer = 4 << 20

func listenUDP() (*net.UDPConn, int, error) {
	socket, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(loopback(0)))
	if err != nil {
		return nil, 0, err
	}
	_ = socket.SetReadBuffer(socketBuffer)
	_ = socket.SetWriteBuffer(socketBuffer)
	return socket, socket.LocalAddr().(*net.UDPAddr).Port, nil
}

func listenTCP() (*net.TCPListener, int, error) {
	listener, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(loopback(0)))
	if err != nil {
		return nil, 0, err
	}
	return listener, listener.Addr().(*net.TCPAddr).Port, nil
}

// listenBeside never takes the server's port, which is free for as long as the server is not listening.
func listenBeside[S io.Closer](server netip.AddrPort, listen func() (S, int, error)) (S, int, error) {
	socket, port, err := listen()
	if err != nil || port != int(server.Port()) {
		return socket, port, err
	}
	defer socket.Close()
	return listen()
}

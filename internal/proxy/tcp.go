package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"sync"
	"time"
)

// A stream with this many chunks on their way makes its sender wait.
const (
	queuedChunks = 2048
	chunkSize    = 16 << 10
)

// TCP starts a proxy for the server on a port of 127.0.0.1. A client that the server refuses is closed.
func TCP(serverPort int, link Link) (*Proxy, error) {
	p, err := newProxy(serverPort, link)
	if err != nil {
		return nil, err
	}
	listener, port, err := listenBeside(p.server, listenTCP)
	if err != nil {
		return nil, fmt.Errorf("cannot start a proxy: %w", err)
	}
	p.begin(listener, port)
	p.running.Go(func() {
		defer listener.Close() // After an error, clients are refused and not left waiting.
		for {
			client, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			p.running.Go(func() { p.connect(client) })
		}
	})
	return p, nil
}

func (p *Proxy) connect(client *net.TCPConn) {
	defer client.Close()
	p.awaitSetup()
	dialed, err := new(net.Dialer).DialContext(p.ctx, "tcp4", p.server.String())
	if err != nil {
		return
	}
	server := dialed.(*net.TCPConn)
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	p.running.Go(func() {
		<-ctx.Done()
		client.Close()
		server.Close()
	})
	// Each way ends by itself, so that a write to a side that has closed does not cut off what that side last sent.
	var writing sync.WaitGroup
	relay := func(way *direction, from, to *net.TCPConn) {
		s := newStream(way)
		p.running.Go(func() { s.read(ctx, from) })
		writing.Go(func() {
			s.write(ctx, to)
			_ = to.CloseWrite() // It may be gone.
		})
	}
	relay(p.up, client, server)
	relay(p.down, server, client)
	writing.Wait()
}

// chunk is what one read gave. The last one stands for the close, which takes as long to arrive as data does.
type chunk struct {
	data []byte
	due  time.Time
	last bool
}

// stream is one way of one connection.
type stream struct {
	*direction
	chunks chan chunk
}

func newStream(way *direction) stream { return stream{way, make(chan chunk, queuedChunks)} }

func (s stream) read(ctx context.Context, from io.Reader) {
	buffer := make([]byte, chunkSize)
	for last := false; !last; {
		n, err := from.Read(buffer)
		last = err != nil
		delay, _ := s.send(n)
		select {
		case s.chunks <- chunk{bytes.Clone(buffer[:n]), time.Now().Add(delay), last}:
		case <-ctx.Done():
			return
		}
	}
}

func (s stream) write(ctx context.Context, to io.Writer) {
	for next := (chunk{}); !next.last; {
		select {
		case next = <-s.chunks:
		case <-ctx.Done():
			return
		}
		if wait := time.Until(next.due); wait > 0 {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return
			}
		}
		n, err := to.Write(next.data)
		s.delivered.Add(int64(n))
		if err != nil {
			return
		}
	}
}

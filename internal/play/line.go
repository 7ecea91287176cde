package play

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
)

// message is a command for the probe.
type message struct {
	Do   string `json:"do"`
	Args []any  `json:"args"`
}

// request opens each connection from the probe. Its kind is "commands", or else "serve" or "dial", which are answered with a port.
type request struct {
	Token   string `json:"token"`
	Kind    string `json:"kind"`
	Network string `json:"network"`
	Port    int    `json:"port"`
	Seats   int    `json:"seats"`
}

// line is gdnetlint's end of the connections from one peer's probe. One command at a time is under way.
type line struct {
	token    string
	requests chan message
	answers  chan json.RawMessage

	listener net.Listener
	taken    atomic.Bool
	cancel   func()
	workers  sync.WaitGroup
}

func listen(portFor func(request) int) (*line, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on loopback: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	l := &line{token: rand.Text(), requests: make(chan message), answers: make(chan json.RawMessage, 1), listener: listener, cancel: cancel}
	l.workers.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			l.workers.Go(func() { l.serve(ctx, conn, portFor) })
		}
	})
	return l, nil
}

func (l *line) port() int { return l.listener.Addr().(*net.TCPAddr).Port }

func (l *line) close() {
	l.cancel()
	_ = l.listener.Close() // It may be closed already.
	l.workers.Wait()
}

// serve keeps a connection open until the line is closed, since the probe takes its end for gdnetlint's death.
func (l *line) serve(ctx context.Context, conn net.Conn, portFor func(request) int) {
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	decoder, encoder := json.NewDecoder(bufio.NewReader(conn)), json.NewEncoder(conn)
	var first request
	if decoder.Decode(&first) != nil || first.Token != l.token {
		_ = conn.Close() // It is not the probe's.
		return
	}
	if first.Kind != "commands" {
		_ = encoder.Encode(map[string]int{"port": portFor(first)}) // A peer that has died is noticed by its process.
		return
	}
	if l.taken.Swap(true) {
		_ = conn.Close() // The game has started a copy of itself, which this ends.
		return
	}
	for {
		select {
		case <-ctx.Done():
			return
		case command := <-l.requests:
			var answer struct {
				Result json.RawMessage `json:"result"`
			}
			if encoder.Encode(command) != nil || decoder.Decode(&answer) != nil {
				return
			}
			l.answers <- answer.Result
		}
	}
}

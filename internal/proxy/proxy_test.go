package proxy

import (
	"bytes"
	"errors"
	"io"
	"math"
	"net"
	"net/netip"
	"os"
	"testing"
	"time"
)

// patience ends a test that hangs. No passing test waits for it.
const patience = 30 * time.Second

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func started(t testing.TB, start func(int, Link) (*Proxy, error), port int, link Link) *Proxy {
	t.Helper()
	p, err := start(port, link)
	check(t, err)
	t.Cleanup(func() { p.Close() })
	return p
}

func dial(t testing.TB, network string, p *Proxy) net.Conn {
	t.Helper()
	client, err := net.Dial(network, loopback(p.Port()).String())
	check(t, err)
	t.Cleanup(func() { client.Close() })
	check(t, client.SetDeadline(time.Now().Add(patience)))
	return client
}

func udpServer(t testing.TB, port int) (*net.UDPConn, int) {
	t.Helper()
	server, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(loopback(port)))
	check(t, err)
	t.Cleanup(func() { server.Close() })
	check(t, server.SetDeadline(time.Now().Add(patience)))
	return server, server.LocalAddr().(*net.UDPAddr).Port
}

func say(t testing.TB, to io.Writer, text string) {
	t.Helper()
	_, err := io.WriteString(to, text)
	check(t, err)
}

// exchange sends 4 bytes up and 5 down, and returns whom the server saw.
func exchange(t testing.TB, client net.Conn, server *net.UDPConn) netip.AddrPort {
	t.Helper()
	say(t, client, "ping")
	buffer := make([]byte, 16)
	n, from, err := server.ReadFromUDPAddrPort(buffer)
	check(t, err)
	_, err = server.WriteToUDPAddrPort(append(buffer[:n], '!'), from)
	check(t, err)
	if n, err = client.Read(buffer); err != nil || string(buffer[:n]) != "ping!" {
		t.Fatalf("got %q, %v", buffer[:n], err)
	}
	return from
}

func await(t *testing.T, condition func() bool) {
	t.Helper()
	for limit := time.Now().Add(patience); !condition(); time.Sleep(ms) {
		if time.Now().After(limit) {
			t.Fatal("it never happened")
		}
	}
}

func TestUDPFollowsRedials(t *testing.T) {
	server, port := udpServer(t, 0)
	p := started(t, UDP, port, Link{Lag: ms})
	steady := dial(t, "udp", p)
	seen := exchange(t, steady, server)
	for range keptRoutes + 1 {
		if exchange(t, dial(t, "udp", p), server) == seen || exchange(t, steady, server) != seen {
			t.Fatal("each port of the client should be one peer to the server")
		}
	}
	p.Close()
	const n = 2*keptRoutes + 3
	if got := p.Bytes(); got != (Bytes{4 * n, 4 * n, 5 * n, 5 * n}) {
		t.Errorf("got %+v", got)
	}
}

func TestUDPSurvivesAnAbsentServer(t *testing.T) {
	port, err := FreePort("udp")
	check(t, err)
	p := started(t, UDP, port, Link{})
	client := dial(t, "udp", p)
	for round := range int64(2) {
		say(t, client, "x")
		await(t, func() bool { return p.Bytes().UpDelivered == 5*round+1 })
		server, _ := udpServer(t, port)
		exchange(t, client, server)
		server.Close()
	}
}

func TestSetLoss(t *testing.T) {
	server, port := udpServer(t, 0)
	p := started(t, UDP, port, Link{})
	client := dial(t, "udp", p)
	seen := exchange(t, client, server)
	p.SetLoss(1)
	say(t, client, "x")
	_, err := server.WriteToUDPAddrPort([]byte("y"), seen)
	check(t, err)
	await(t, func() bool { return p.Bytes().UpSent == 5 && p.Bytes().DownSent == 6 })
	p.SetLoss(0)
	exchange(t, client, server)
	p.Close()
	if got := p.Bytes(); got != (Bytes{9, 8, 11, 10}) {
		t.Errorf("got %+v", got)
	}
}

func tcpPair(t *testing.T, link Link) (p *Proxy, client, server net.Conn) {
	t.Helper()
	listener, port, err := listenTCP()
	check(t, err)
	defer listener.Close()
	p = started(t, TCP, port, link)
	client = dial(t, "tcp", p)
	server, err = listener.Accept()
	check(t, err)
	t.Cleanup(func() { server.Close() })
	check(t, server.SetDeadline(time.Now().Add(patience)))
	return p, client, server
}

func TestTCPClosesAfterTheData(t *testing.T) {
	p, client, server := tcpPair(t, Link{Lag: 10 * ms, Jitter: 10 * ms, Loss: 1})
	want := bytes.Repeat([]byte("0123456"), 1<<17)
	say(t, client, string(want))
	check(t, client.(*net.TCPConn).CloseWrite())
	if got, err := io.ReadAll(server); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("got %d bytes, %v", len(got), err)
	}
	say(t, server, "bye")
	server.Close()
	if got, err := io.ReadAll(client); err != nil || string(got) != "bye" {
		t.Fatalf("got %q, %v", got, err)
	}
	p.Close()
	if got := p.Bytes(); got != (Bytes{7 << 17, 7 << 17, 3, 3}) {
		t.Errorf("got %+v", got)
	}
}

func wantClosed(t *testing.T, connection net.Conn) {
	t.Helper()
	if got, err := io.ReadAll(connection); len(got) > 0 || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %q, %v; want a close", got, err)
	}
}

func TestTCPClosesARefusedClient(t *testing.T) {
	port, err := FreePort("tcp")
	check(t, err)
	wantClosed(t, dial(t, "tcp", started(t, TCP, port, Link{})))
}

func TestCloseDoesNotWaitForTheLag(t *testing.T) {
	p, client, server := tcpPair(t, Link{Lag: time.Hour})
	say(t, client, "x")
	await(t, func() bool { return p.Bytes().UpSent == 1 })
	p.Close()
	wantClosed(t, client)
	wantClosed(t, server)
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct {
		port int
		link Link
	}{{0, Link{}}, {65536, Link{}}, {1, Link{Lag: -1}}, {1, Link{Jitter: -1}}, {1, Link{Loss: 2}}, {1, Link{Loss: math.NaN()}}} {
		for _, start := range []func(int, Link) (*Proxy, error){UDP, TCP} {
			if _, err := start(c.port, c.link); err == nil {
				t.Errorf("accepted %+v", c)
			}
		}
	}
	if _, err := FreePort("unix"); err == nil {
		t.Error("accepted another network")
	}
}

func BenchmarkRoundTripWithoutLag(b *testing.B) {
	server, port := udpServer(b, 0)
	client := dial(b, "udp", started(b, UDP, port, Link{}))
	for b.Loop() {
		exchange(b, client, server)
	}
}

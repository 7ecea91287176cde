package play

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"gdnetlint/internal/probe"
	"gdnetlint/internal/project"
	"gdnetlint/internal/proxy"
	"gdnetlint/internal/trail"
)

func TestChoose(t *testing.T) {
	small := func(pairs ...string) files { return archived(t, "small").edited(t, "main.gd", pairs...) }
	two, loose, sharp, hostingClient := small().under("a"), small(), small("server.create_server(24200)", ""), archived(t, "pair")
	maps.Copy(two, small("24200", "24201").under("b"))
	delete(loose, "project.godot")
	sharp["Net.cs"] = "using Godot;\npublic partial class Net : Node { void Host() { new ENetMultiplayerPeer().CreateServer(24200); } }\n"
	mixed, sharpStart := small(), small()
	mixed["Net.cs"] = "public partial class Net : Godot.Node { }\n"
	sharpStart["Net.cs"] = mixed["Net.cs"]
	sharpStart["project.godot"] += "\n[autoload]\nNet=\"*res://Net.cs\"\n"
	hostingClient["client/main.gd"] += "\nfunc host() -> void:\n\tvar peer := ENetMultiplayerPeer.new()\n\tpeer.create_server(24300)\n\tmultiplayer.multiplayer_peer = peer\n"
	for name, c := range map[string]struct {
		game       files
		path, want string
	}{
		"one game":                    {small(), ".", "plays . and ."},
		"a pair":                      {archived(t, "pair"), ".", "plays server and client"},
		"a pair, by its client":       {archived(t, "pair"), "client", "plays server and client"},
		"a client that can host":      {hostingClient, ".", "plays server and client"},
		"one of two games":            {two, "b", "plays b and b"},
		"two games":                   {two, ".", "name the folder of one"},
		"no project":                  {files{"README.md": ""}, ".", "no Godot 4 project"},
		"scripts with no project":     {loose, ".", "has no project.godot"},
		"no server":                   {small("server.create_server(24200)", ""), ".", "nearby calls `create_server`"},
		"no client":                   {small(`client.create_client("127.0.0.1", 24200)`, ""), ".", "nearby calls `create_client`"},
		"some C#":                     {mixed, ".", "plays . and ."},
		"an autoload in C#":           {sharpStart, ".", "the game starts with res://Net.cs"},
		"a server in C#":              {sharp, ".", "a peer that C# opens, as at Net.cs:2"},
		"only Steam":                  {small("ENet", "Steam", "create_server(24200)", "create_host(0)"), ".", "only through Steam, as at "},
		"Steam beside ENet":           {small("server.create_server(24200)", "server.create_server(24200); SteamMultiplayerPeer.new().create_host(0)"), ".", "plays . and ."},
		"neither ENet nor WebSockets": {small("ENet", "WebRTC", "(24200)", "()", `"127.0.0.1", 24200`, "2"), ".", "neither ENet nor WebSocket"},
	} {
		t.Run(name, func(t *testing.T) {
			server, client, err := Choose(c.game.games(c.path))
			got := fmt.Sprint(err)
			if err == nil {
				got = "plays " + server.Root + " and " + client.Root
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestCSharpIsNotHooked(t *testing.T) {
	mixed := archived(t, "small")
	mixed["Shop.cs"] = "using Godot;\npublic partial class Shop : Node { [Rpc] void Buy() { GD.Print(OS.GetCmdlineArgs()); } }\n"
	game := mixed.games(".")[0]
	fitting, err := probe.Fit(game, trail.Follow(game), nil)
	if err != nil || fitting.Files["main.gd"] == nil || fitting.Files["Shop.cs"] != nil {
		t.Errorf("got %v, and Shop.cs as %q", err, fitting.Files["Shop.cs"])
	}
	s := &session{Options: Options{Server: game, Client: game}}
	if s.remarkOnCSharp(); len(s.remarks) != 1 {
		t.Errorf("the remarks are %q", s.remarks)
	}
}

func TestLaunches(t *testing.T) {
	type cues = trail.Cues
	words := strings.Fields
	for name, c := range map[string]struct {
		server, client    cues
		dedicated, paired bool
		// The launches of each side, as arguments, features and whether it is dedicated.
		servers, clients string
	}{
		"buttons":                   {server: cues{ByControl: true}, servers: "[{[] [] false}]"},
		"an argument":               {server: cues{Arguments: words("--server")}, servers: "[{[--server] [] false} {[] [] false}]"},
		"a button before arguments": {server: cues{Arguments: words("--server"), ByControl: true}, servers: "[{[] [] false} {[--server] [] false}]"},
		"a key before arguments":    {server: cues{Arguments: words("--server"), Inputs: words("KEY_H")}, servers: "[{[] [] false} {[--server] [] false}]"},
		"headless":                  {server: cues{Headless: true}, servers: "[{[] [] true} {[] [] false}]"},
		"a feature":                 {server: cues{Features: words("dedicated_server")}, servers: "[{[] [dedicated_server] true} {[] [] false}]"},
		"asked to be dedicated":     {server: cues{ByControl: true}, dedicated: true, servers: "[{[] [dedicated_server] true}]"},
		"a server's project":        {paired: true, servers: "[{[] [dedicated_server] true}]"},
		"one with a button":         {server: cues{ByControl: true}, paired: true, servers: "[{[] [] false}]"},
		"an argument of both sides": {
			server: cues{Arguments: words("--port --server")}, client: cues{Arguments: words("--port --join")},
			servers: "[{[--server] [] false} {[] [] false}]", clients: "[{[--join] [] false} {[] [] false}]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			way := &trail.Trail{Server: c.server, Client: c.client}
			s := &session{Options: Options{Dedicated: c.dedicated}, server: &build{trail: way}}
			if s.client = s.server; c.paired {
				s.client = &build{trail: way}
			}
			if c.clients == "" {
				c.clients = "[{[] [] false}]"
			}
			expect(t, "launches", []string{fmt.Sprint(s.launches(true)), fmt.Sprint(s.launches(false))}, c.servers, c.clients)
		})
	}
}

func button(text string, goals trail.Goal) control {
	return control{Path: "/root/Menu/Button", Kind: "button", Text: text, goals: goals}
}

func TestMerit(t *testing.T) {
	bestFirst := []control{
		button("Host", trail.Serves), button("Go", trail.Serves), button("Go", trail.Serves|trail.Joins),
		button("Multiplayer", trail.TowardsServing), button("Go", trail.TowardsServing), button("Play", 0), button("Go", 0),
	}
	for i, c := range bestFirst {
		if merit := c.meritFor(hosting, joining); merit <= 0 || i > 0 && merit >= bestFirst[i-1].meritFor(hosting, joining) {
			t.Errorf("%+v is out of order, with %d", c, merit)
		}
	}
	for _, c := range []control{
		button("Host", trail.Joins), button("Play", trail.Outside), button("Play", trail.Quits), button("Back", trail.TowardsServing),
		button("Join server", 0), button("Settings", 0), button("Single player", 0), {Kind: "field"}, {Kind: "other", goals: trail.Serves},
	} {
		if merit := c.meritFor(hosting, joining); merit > 0 {
			t.Errorf("%+v would be used to host, with %d", c, merit)
		}
	}
	if button("Join server", 0).meritFor(joining, hosting) <= 0 {
		t.Error("`Join server` would not be used to join")
	}
}

func TestHarmless(t *testing.T) {
	for want, controls := range map[bool][]control{
		true: {
			button("Ready", trail.Sends), button("Start", trail.Sends|trail.Leaves), button("End turn", trail.Sends),
			{Kind: "field", goals: trail.Sends},
		},
		false: {
			button("Leave", trail.Sends), button("Kick", trail.Sends), button("Bye", trail.Leaves), button("Bye", trail.Quits),
			button("Back", trail.ChangesScene), button("Start", trail.Serves), button("Again", trail.Joins), button("Website", trail.Outside),
			{Kind: "on", goals: trail.Sends},
		},
	} {
		for _, c := range controls {
			if c.harmless() != want {
				t.Errorf("%+v: harmless is not %t", c, want)
			}
		}
	}
}

func TestTextFor(t *testing.T) {
	for _, c := range []struct{ name, hint, text, want string }{
		{"PlayerName", "", "Guest", "client1"},
		{"Edit", "Your nickname", "", "client1"},
		{"HostName", "", "", "127.0.0.1"},
		{"RoomName", "", "Den", ""},
		{"Port", "", "9000", ""},
		{"Port", "9000", "", "9000"},
		{"Port", "", "", "7777"},
		{"AddressAndPort", "", "", "127.0.0.1"},
		{"MaxPlayers", "", "", "16"},
		{"Edit", "", "", "127.0.0.1"},
	} {
		if got := (&peer{name: "client1"}).textFor(control{Path: "/root/" + c.name, Kind: "field", Hint: c.hint, Text: c.text}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestStarterScenarioCanBeRead(t *testing.T) {
	text := starterScenario([]control{{Path: "/root/Nick", Kind: "field", Text: `a "b" \`}, {Path: "/root/Make", Kind: "button", Text: "Create"}})
	scenario, err := probe.ReadScenario(&project.File{Text: text})
	if err != nil || !scenario.Has("host") || !scenario.Has("join") || !strings.Contains(text, `me.press("Make")`) {
		t.Errorf("%v in\n%s", err, text)
	}
}

func serve(port, seats int) request {
	return request{Kind: "serve", Network: "udp", Port: port, Seats: seats}
}

func TestAPortIsTakenUntilItsServerStops(t *testing.T) {
	e, first, second := newExchange(proxy.Link{}), &peer{}, &peer{}
	if e.answer(first, serve(7000, 3)) == 0 || e.answer(first, serve(7000, 5)) == 0 {
		t.Fatal("a server cannot open its port, or not twice")
	}
	if e.answer(second, serve(7000, 9)) != 0 {
		t.Error("a taken port was given out")
	}
	if e.seats(first) != 5 || e.seats(second) != 0 {
		t.Errorf("the seats are %d and %d, want 5 and 0", e.seats(first), e.seats(second))
	}
	if e.answer(second, serve(7001, 0)) == 0 || e.answer(second, request{Kind: "serve", Network: "tcp", Port: 7000}) == 0 {
		t.Error("another port, or another network's, was refused")
	}
	if e.forget(first); e.answer(second, serve(7000, 0)) == 0 {
		t.Error("the port is still taken")
	}
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// giveUp only keeps a failing test from hanging.
func giveUp() time.Time { return time.Now().Add(time.Minute) }

func dial(t *testing.T, network string, port int) net.Conn {
	t.Helper()
	conn, err := net.Dial(network, loopback(port))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(giveUp())
	return conn
}

func TestAClientReachesTheServerThatItMeans(t *testing.T) {
	e := newExchange(proxy.Link{})
	defer e.close()
	servers := map[int]net.PacketConn{}
	for _, port := range []int{7000, 7001} {
		server, err := net.ListenPacket("udp4", loopback(e.answer(&peer{}, serve(port, 0))))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Close() })
		_ = server.SetDeadline(giveUp())
		servers[port] = server
	}
	// A port that nobody serves, as one typed into a field may be, leads to the last server.
	for dialled, reached := range map[int]int{7000: 7000, 7001: 7001, 9999: 7001} {
		client, want, got := &peer{}, strconv.Itoa(dialled), make([]byte, 16)
		fmt.Fprint(dial(t, "udp4", e.answer(client, request{Kind: "dial", Network: "udp", Port: dialled})), want)
		size, _, err := servers[reached].ReadFrom(got)
		if string(got[:size]) != want {
			t.Errorf("dialling %d: server %d got %q, %v", dialled, reached, got[:size], err)
		}
		if up, down := e.sent(client); up != int64(len(want)) || down != 0 {
			t.Errorf("dialling %d: counted %d up and %d down", dialled, up, down)
		}
	}
}

func openLine(t *testing.T) *line {
	t.Helper()
	l, err := listen(func(ask request) int { return ask.Port + 1 })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.close)
	return l
}

func TestLineAnswersOnlyItsToken(t *testing.T) {
	l := openLine(t)
	for opening, want := range map[string]string{
		`{"kind": "serve", "port": 7, "token": "` + l.token + `"}`: `{"port":8}` + "\n",
		`{"kind": "serve", "port": 7, "token": "wrong"}`:           "",
		`{"kind": "commands"}`:                                     "",
		`hello`:                                                    "",
	} {
		conn, got := dial(t, "tcp4", l.port()), make([]byte, 64)
		fmt.Fprint(conn, opening)
		if size, err := conn.Read(got); string(got[:size]) != want || want == "" && !errors.Is(err, io.EOF) {
			t.Errorf("%s: got %q, %v", opening, got[:size], err)
		}
	}
}

func TestLineCarriesCommandsUntilItIsClosed(t *testing.T) {
	l := openLine(t)
	conn := dial(t, "tcp4", l.port())
	fmt.Fprintf(conn, `{"kind": "commands", "token": %q}`, l.token)
	l.requests <- message{Do: "press", Args: []any{"Host"}}
	var command message
	decoder := json.NewDecoder(conn)
	if err := decoder.Decode(&command); err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(conn, `{"result": true}`)
	expect(t, "command and answer", []string{fmt.Sprint(command), string(<-l.answers)}, "{press [Host]}", "true")
	if l.close(); !errors.Is(decoder.Decode(&command), io.EOF) {
		t.Error("the probe's end is still open")
	}
}

package connection

import (
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func peerArgument() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "peer-argument", Topic: rule.TopicConnection, Severity: finding.Error,
		Summary: "A port or a client count is out of range, or the client dials another port than the server opens",
		Harm: "A port goes up to 65535, and an ENet server takes from 1 to 4095 clients. " +
			"With any other number ENet refuses to open the peer, and the game stays offline. " +
			"If the only client dials another port than the only server listens on, it fails after half a minute. That is a warning, as something may forward the port.",
		Quiet: "The number is not a constant; a server's port is 0, which lets the system choose; the client dials a fixed address on another machine; the port is Steam's, which is virtual.",
		GodotPrints: []string{
			"The local port number must be between 0 and 65535 (inclusive).",
			"The remote port number must be between 1 and 65535 (inclusive).",
			"The number of clients must be set between 1 and 4095 (inclusive).",
		},
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(70000) == OK:
		multiplayer.multiplayer_peer = peer
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
		},
	}, checkPeerArgument, model.Ops, model.Runs)
}

func checkPeerArgument(p *pass) {
	const lastPort, mostClients = 65535, 4095
	for _, endpoint := range p.Ops.Endpoints() {
		within := func(index int, what string, least, most int64) {
			number, known := endpoint.Arg(index).Int()
			if !known || least <= number && number <= most || p.Runs.Vetted(resolve.Expr{Func: endpoint.Func, Syntax: endpoint.Args[index]}) {
				return
			}
			p.Report(endpoint.Func.Locate(endpoint.Args[index]), "`%s` is given %d as its %s, which is out of range", endpoint.Name, number, what).
				Help("use a number from %d to %d", least, most)
		}
		switch {
		case endpoint.Transport == "ENet" && endpoint.Serves:
			within(0, "port", 0, lastPort)
			within(1, "client count", 1, mostClients)
		case endpoint.Transport == "ENet":
			within(1, "port", 1, lastPort)
			within(5, "local port", 0, lastPort)
		case endpoint.Transport == "WebSocket" && endpoint.Serves:
			within(0, "port", 0, lastPort)
		}
	}
	if len(p.Findings) == 0 {
		p.checkPortsMeet()
	}
}

func (p *pass) checkPortsMeet() {
	var servers []*netops.Endpoint
	for _, game := range p.WithPartners() {
		servers = append(servers, lists.Filter(game.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves })...)
	}
	clients := lists.Filter(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return !endpoint.Serves })
	if len(servers) != 1 || len(clients) != 1 {
		return
	}
	server, client := servers[0], clients[0]
	if server.Port == 0 || client.Port == 0 || server.Port == client.Port || server.Transport != client.Transport || client.Transport == "" {
		return
	}
	if address, fixed := client.Arg(0).Text(); fixed && !strings.Contains(address, "localhost") && !strings.Contains(address, "127.0.0.1") && address != "::1" {
		return
	}
	p.Report(client.At(), "the client dials port %d, but the server listens on %d, so they never connect", client.Port, server.Port).
		Severity(finding.Warning).Related(server.At(), "the server listens here").Help("use one constant for both")
}

package connection

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/rules/internal/rule"
)

func peerArgument() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "peer-argument", Topic: rule.TopicConnection, Severity: finding.Error,
		Summary: "A port or a client count is out of range",
		Harm: "A port goes up to 65535, and an ENet server takes from 1 to 4095 clients. " +
			"With any other number ENet refuses to open the peer, and the game stays offline.",
		Quiet: "The number is not a constant; a server's port is 0, which lets the system choose.",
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
}

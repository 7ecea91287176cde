package connection

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func peerAssignment() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "peer-assignment", Topic: rule.TopicConnection, Severity: finding.Error,
		Summary: "The peer is assigned before `create_server` or `create_client`, or never",
		Harm: "Godot refuses a peer that is not open yet, and never polls one that is not assigned. " +
			"Either way nothing connects, and every instance believes that it is the server. Open the peer first, then assign it to `multiplayer.multiplayer_peer`.",
		Quiet: "The peer is assigned again afterwards; it is returned, passed on or polled by hand; it is only opened to try a port.",
		GodotPrints: []string{
			"Supplied MultiplayerPeer must be connecting or connected.",
		},
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	multiplayer.multiplayer_peer = peer
	peer.create_server(7000)
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
		},
	}, checkPeerAssignment, model.Ops, model.Runs)
}

func checkPeerAssignment(p *pass) {
	reported := map[parser.Node]bool{}
	for _, endpoint := range p.Ops.Endpoints() {
		switch early, misassigned := p.misassigned(endpoint); {
		case !misassigned || early != nil && reported[early.site]:
		case early != nil:
			reported[early.site] = true
			p.Report(early.fn.Locate(early.site), "the peer is assigned before `%s` opens it, so Godot refuses it and the game stays offline", endpoint.Name).
				Related(endpoint.At(), "the peer is opened here").
				Help("assign it after `%s` returns `OK`", endpoint.Name)
		default:
			peer := rule.Code(endpoint.Func.Text(endpoint.Receiver))
			p.Report(endpoint.At(), "%s is not assigned to `multiplayer_peer` after `%s`, so nothing ever connects", peer, endpoint.Name).
				Help("assign %s to `multiplayer.multiplayer_peer` once the call returns `OK`", peer)
		}
	}
}

package rules

import (
	"net/netip"
	"net/url"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
)

func webTransport() *Rule {
	return define(Rule{
		Name: "web-transport", Topic: topicProject, Severity: finding.Warning,
		Summary: "A Web export has no way to connect that works in a browser",
		Harm: "A browser cannot send UDP, which ENet needs, and cannot listen for connections. The game works in the editor and never connects on the Web. " +
			"Join through `WebSocketMultiplayerPeer` or WebRTC. A `ws://` address that is not local is a note: a page served over HTTPS may only open `wss://`.",
		Quiet:    "The game also has a WebSocket client, WebRTC or another peer; a test of the platform keeps the Web build from the call or hides its button; the preset leaves the script out.",
		Unproved: "It needs a Web export running in a browser.",
		Example: Example{
			Shared: `-- export_presets.cfg --
[preset.0]

name="Browser"
platform="Web"
`,
			Bad: `-- net.gd --
extends Node

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("example.com", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
			Good: `-- net.gd --
extends Node

func join() -> void:
	var peer := WebSocketMultiplayerPeer.new()
	if peer.create_client("wss://example.com") == OK:
		multiplayer.multiplayer_peer = peer
`,
		},
	}, checkWebTransport)
}

func checkWebTransport(p *pass) {
	for _, build := range p.Builds() {
		if build.OS == "web" && len(p.findings) == 0 {
			checkBrowserEndpoints(p, build)
			checkPlainWebSockets(p, build)
		}
	}
}

func checkBrowserEndpoints(p *pass, build *netmodel.Build) {
	if len(p.Endpoints()) == 0 || p.FitsBrowser() || build.HidesMultiplayer() {
		return
	}
	joins := p.Joins()
	for _, endpoint := range p.Endpoints() {
		if endpoint.Serves && (joins || p.PeersAt(endpoint.Func, endpoint.Syntax)&netmodel.Host == 0) || !build.Runs(endpoint.Call) {
			continue
		}
		fault := "can only join through ENet, which does not work in a browser"
		if endpoint.Serves {
			fault = "can only start a server, but a browser cannot listen"
		}
		p.report(endpoint.At(), "the Web export `%s` %s", build.Name(), fault).related(build.Locate("platform"), "the preset for the Web").
			help("on the Web, join a native server through `WebSocketMultiplayerPeer`, or use WebRTC")
		return
	}
}

func checkPlainWebSockets(p *pass, build *netmodel.Build) {
	for _, call := range p.Calls("create_client", "connect_to_url") {
		text, _ := call.Arg(0).Text()
		address, err := url.Parse(text)
		if err == nil && address.Scheme == "ws" && publicHost(address.Hostname()) && build.Runs(call) {
			p.report(call.At(), "a browser blocks %s when the Web export `%s` is served over HTTPS", code(text), build.Name()).
				related(build.Locate("platform"), "the preset for the Web").help("give the server a certificate, and use `wss://`").severity(finding.Note)
		}
	}
}

func publicHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate()
	}
	return strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost") && !strings.HasSuffix(host, ".local")
}

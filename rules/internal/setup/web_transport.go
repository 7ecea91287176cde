package setup

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"gdnetlint/internal/export"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/rules/internal/rule"
)

func webTransport() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "web-transport", Topic: rule.TopicProject, Severity: finding.Warning, Needs: rule.NeedsNothing,
		Summary: "A Web export has no way to connect that works in a browser",
		Harm: "A browser cannot send UDP, which ENet needs, and cannot listen for connections. The game works in the editor and never connects on the Web. " +
			"Join through `WebSocketMultiplayerPeer` or WebRTC. A `ws://` address that is not local is a note: a page served over HTTPS may only open `wss://`.",
		Quiet:    "The game also has a WebSocket client, WebRTC or another peer; a test of the platform keeps the Web build from the call or hides its button; the preset leaves the script out.",
		Unproved: "It needs a Web export running in a browser.",
		CSharp:   rule.CSharp{Never: "Godot 4 cannot export C# to the Web."},
		Example: rule.Example{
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
	}, checkWebTransport, model.Ops, model.Export, model.Runs)
}

func checkWebTransport(p *pass) {
	for _, build := range p.Export.Builds() {
		if build.OS == "web" && len(p.Findings) == 0 {
			checkBrowserEndpoints(p, build)
			checkPlainWebSockets(p, build)
		}
	}
}

func checkBrowserEndpoints(p *pass, build *export.Build) {
	if len(p.Ops.Endpoints()) == 0 || p.fitsBrowser() {
		return
	}
	joins := p.Ops.Joins()
	for _, endpoint := range p.Ops.Endpoints() {
		if endpoint.Serves && (joins || p.Runs.PeersAt(endpoint.Func, endpoint.Syntax)&role.Host == 0) || !runsInBrowser(build, endpoint.Call) {
			continue
		}
		fault := "can only join through ENet, which does not work in a browser"
		if endpoint.Serves {
			fault = "can only start a server, but a browser cannot listen"
		}
		p.Report(endpoint.At(), "the Web export `%s` %s", build.Name(), fault).Related(build.Locate("platform"), "the preset for the Web").
			Help("on the Web, join a native server through `WebSocketMultiplayerPeer`, or use WebRTC")
		return
	}
}

func checkPlainWebSockets(p *pass, build *export.Build) {
	for _, call := range p.Calls("create_client", "connect_to_url") {
		text, _ := call.Arg(0).Text()
		address, err := url.Parse(text)
		if err == nil && address.Scheme == "ws" && publicHost(address.Hostname()) && runsInBrowser(build, call) {
			p.Report(call.At(), "a browser blocks %s when the Web export `%s` is served over HTTPS", rule.Code(text), build.Name()).
				Related(build.Locate("platform"), "the preset for the Web").Help("give the server a certificate, and use `wss://`").Severity(finding.Note)
		}
	}
}

// runsInBrowser is false for C#, which Godot cannot export to the Web.
func runsInBrowser(build *export.Build, call *resolve.Call) bool {
	return !call.Func.Class.IsCSharp() && build.Runs(call)
}

func publicHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate()
	}
	return strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost") && !strings.HasSuffix(host, ".local")
}

// fitsBrowser reports whether the game may have a way to connect that works in a browser.
func (p *pass) fitsBrowser() bool {
	return len(p.Calls("create_mesh")) > 0 || slices.ContainsFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
		return endpoint.Transport != "ENet" && (endpoint.Transport != "WebSocket" || !endpoint.Serves)
	}) || slices.ContainsFunc(p.Calls("connect_to_url"), func(call *resolve.Call) bool {
		return !flow.IsTestOrEditorCode(call.Func) && !export.InAddon(call.Func.Class.Script)
	}) || slices.ContainsFunc(p.Ops.PeerAssignments(), func(write *resolve.Write) bool {
		peer := write.Assigned()
		foreign := !peer.IsNull() && !slices.ContainsFunc([]string{"ENetMultiplayerPeer", "WebSocketMultiplayerPeer", "OfflineMultiplayerPeer"}, peer.Is)
		return foreign && !flow.IsTestOrEditorCode(write.Func) && !export.InAddon(write.Func.Class.Script) && (peer.Partial || len(peer.Origins) == 0 || peer.Class != nil)
	})
}

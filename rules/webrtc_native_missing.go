package rules

import (
	"slices"

	"gdnetlint/internal/finding"
)

func webRTCNativeMissing() *Rule {
	return define(Rule{
		Name: "webrtc-native-missing", Topic: topicProject, Severity: finding.Warning,
		Summary: "A desktop export uses WebRTC without the extension that implements it",
		Harm: "Only Web builds have WebRTC built in. On a desktop, `WebRTCPeerConnection` does nothing without the webrtc-native extension, so no peer connects. " +
			"Add the extension to the project, and keep it in the export.",
		Quiet: "The preset ships a `.gdextension` for WebRTC; a build script or `.gitignore` shows that it is fetched; a test of the platform keeps desktops from the call; the game can also join through ENet.",
		GodotPrints: []string{
			"No default WebRTC extension configured.",
			"Required virtual method WebRTCPeerConnectionExtension::_initialize must be overridden before calling.",
		},
		Unproved: "Showing the cure needs the webrtc-native extension, which does not come with Godot.",
		Example: Example{
			Shared: `-- net.gd --
extends Node

var connection := WebRTCPeerConnection.new()

func _ready() -> void:
	connection.initialize({})
`,
			Bad: `-- export_presets.cfg --
[preset.0]

name="Linux"
platform="Linux/X11"
`,
			Good: `-- export_presets.cfg --
[preset.0]

name="Linux"
platform="Linux/X11"
-- webrtc/webrtc.gdextension --
[configuration]

entry_symbol = "webrtc_extension_init"
`,
		},
	}, checkWebRTCNativeMissing)
}

func checkWebRTCNativeMissing(p *pass) {
	for _, call := range p.Calls("initialize", "create_offer", "create_data_channel") {
		if len(p.Presets) == 0 || !call.Engine("WebRTCPeerConnection") {
			continue
		}
		extensions, known := p.WebRTCExtensions()
		// A game can keep WebRTC for browsers. A WebSocket alone does not show that, since it also serves for signaling.
		if !known || p.JoinsThrough("ENet") || len(extensions) > 0 && p.JoinsThrough("WebSocket") {
			return
		}
		for _, build := range p.Builds() {
			if !build.Desktop() || build.ForServer() || slices.ContainsFunc(extensions, build.Ships) || !build.Runs(call) {
				continue
			}
			advice := "add the webrtc-native extension to the project"
			if len(extensions) > 0 {
				advice = "the preset leaves out `" + extensions[0] + "`: include it"
			}
			p.report(call.At(), "the desktop export `%s` has no WebRTC extension, so this connection never opens", build.Name()).
				related(build.Locate("platform"), "the preset for a desktop").help("%s", advice)
			return
		}
	}
}

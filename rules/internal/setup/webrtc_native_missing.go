package setup

import (
	"slices"
	"strings"

	"gdnetlint/internal/export"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

func webRTCNativeMissing() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "webrtc-native-missing", Topic: rule.TopicProject, Severity: finding.Warning, Needs: rule.NeedsNothing,
		Summary: "A desktop export uses WebRTC without the extension that implements it",
		Harm: "Only Web builds have WebRTC built in. On a desktop, `WebRTCPeerConnection` does nothing without the webrtc-native extension, so no peer connects. " +
			"Add the extension to the project, and keep it in the export.",
		Quiet: "The preset ships a `.gdextension` for WebRTC; a build script or `.gitignore` shows that it is fetched; a test of the platform keeps desktops from the call; the game can also join through ENet.",
		GodotPrints: []string{
			"No default WebRTC extension configured.",
			"Required virtual method WebRTCPeerConnectionExtension::_initialize must be overridden before calling.",
		},
		Unproved: "Showing the cure needs the webrtc-native extension, which does not come with Godot.",
		Example: rule.Example{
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
	}, checkWebRTCNativeMissing, model.Ops, model.Export)
}

func checkWebRTCNativeMissing(p *pass) {
	for _, call := range p.Calls("initialize", "create_offer", "create_data_channel") {
		if len(p.Presets) == 0 || !call.Engine("WebRTCPeerConnection") {
			continue
		}
		extensions, known := p.webRTCExtensions()
		// A game can keep WebRTC for browsers. A WebSocket alone does not show that, since it also serves for signaling.
		if !known || p.joinsThrough("ENet") || len(extensions) > 0 && p.joinsThrough("WebSocket") {
			return
		}
		for _, build := range p.Export.Builds() {
			if !build.Desktop() || build.ForServer() || slices.ContainsFunc(extensions, build.Ships) || !build.Runs(call) {
				continue
			}
			advice := "add the webrtc-native extension to the project"
			if len(extensions) > 0 {
				advice = "the preset leaves out `" + extensions[0] + "`: include it"
			}
			p.Report(call.At(), "the desktop export `%s` has no WebRTC extension, so this connection never opens", build.Name()).
				Related(build.Locate("platform"), "the preset for a desktop").Help("%s", advice)
			return
		}
	}
}

// webRTCExtensions returns the project's native extensions for WebRTC. They are not known
// if there are signs that one is fetched or registered in another way.
func (p *pass) webRTCExtensions() (files []string, known bool) {
	mentions := func(text string) bool { return strings.Contains(strings.ToLower(text), "webrtc") }
	files = lists.Filter(p.FilesEnding(".gdextension"), func(res string) bool { return mentions(res) || mentions(p.ReadText(res)) })
	if len(files) > 0 {
		return files, true
	}
	fetched := slices.ContainsFunc(p.Launchers(), func(file *project.File) bool { return mentions(file.Text) }) ||
		slices.ContainsFunc([]string{".gitignore", ".gitmodules", "addons/.gitignore"}, func(name string) bool { return mentions(p.ReadText(name)) })
	return nil, !fetched && len(p.Calls("set_default_extension", "load_extension")) == 0
}

// joinsThrough reports whether the game can start a client with a transport, or with one that is unknown.
func (p *pass) joinsThrough(transport string) bool {
	return slices.ContainsFunc(p.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool {
		return !endpoint.Serves && (endpoint.Transport == transport || endpoint.Transport == "" || endpoint.Service != nil) && !export.InAddon(endpoint.Func.Class.Script)
	})
}

package rules

import (
	"gdnetlint/internal/finding"
)

func serverExportMode() *Rule {
	return define(Rule{
		Name: "server-export-mode", Topic: topicProject, Severity: finding.Note,
		Summary: "A server's export preset is not in dedicated-server mode",
		Harm: "In dedicated-server mode, Godot can replace textures and materials with placeholders, and the build starts headless by itself. " +
			"Without it, the server ships and loads all of the game's art. Choose **Export as dedicated server** on the preset's **Resources** tab.",
		Quiet: "Neither the preset's name nor its feature tags say that it is for a server; the project starts no server.",
		Example: Example{
			Shared: `-- net.gd --
extends Node

func _ready() -> void:
	Engine.max_fps = 60
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
			Bad: `-- export_presets.cfg --
[preset.0]

name="Server"
platform="Linux/X11"
dedicated_server=false
`,
			Good: `-- export_presets.cfg --
[preset.0]

name="Server"
platform="Linux/X11"
dedicated_server=true
export_filter="customized"
`,
		},
	}, checkServerExportMode)
}

func checkServerExportMode(p *pass) {
	for _, build := range p.Builds() {
		if build.ForServer() && !build.DedicatedMode() && p.Serves() {
			p.report(build.Locate("dedicated_server"), "the server preset `%s` is not in dedicated-server mode, so it strips no textures or materials", build.Name()).
				help("choose \"Export as dedicated server\" on the preset's Resources tab")
		}
	}
}

package setup

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func serverExportMode() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "server-export-mode", Topic: rule.TopicProject, Severity: finding.Note, Needs: rule.NeedsNothing,
		Summary: "A server's export preset is not in dedicated-server mode",
		Harm: "In dedicated-server mode, Godot can replace textures and materials with placeholders, and the build starts headless by itself. " +
			"Without it, the server ships and loads all of the game's art. Choose **Export as dedicated server** on the preset's **Resources** tab.",
		Quiet: "Neither the preset's name nor its feature tags say that it is for a server; the project starts no server.",
		Example: rule.Example{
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
	}, checkServerExportMode, model.Ops, model.Export)
}

func checkServerExportMode(p *pass) {
	for _, build := range p.Export.Builds() {
		if build.ForServer() && !build.DedicatedMode() && p.Ops.Serves() {
			p.Report(build.Locate("dedicated_server"), "the server preset `%s` is not in dedicated-server mode, so it strips no textures or materials", build.Name()).
				Help("choose \"Export as dedicated server\" on the preset's Resources tab")
		}
	}
}

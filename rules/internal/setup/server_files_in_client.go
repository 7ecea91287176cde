package setup

import (
	"slices"
	"strings"

	"gdnetlint/internal/export"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func serverFilesInClient() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "server-files-in-client", Topic: rule.TopicProject, Severity: finding.Note, Needs: rule.NeedsNothing,
		Summary: "A client's export ships the server's scripts or a private key",
		Harm: "Anyone can unpack an exported game and read its files. The server's scripts show what it checks, and its private key lets anyone pose as it. " +
			"Godot treats a `.key` file as a resource, and exports it by default. Add such files to the client preset's exclude filter. " +
			"A script counts as the server's if it lies in a folder named `server` or the like, and the project has a preset for a server.",
		Quiet: "The preset leaves the files out; players can host; the script is an autoload or has RPCs, so clients need it; the key is a public one.",
		Example: rule.Example{
			Shared: `-- net.gd --
extends Node

func _ready() -> void:
	Engine.max_fps = 60
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("example.com", 7000) == OK:
		multiplayer.multiplayer_peer = peer
-- server/accounts.gd --
extends RefCounted

const ADMINS: Array[String] = ["ada"]
`,
			Bad: `-- export_presets.cfg --
[preset.0]

name="Server"
platform="Linux/X11"
dedicated_server=true
export_filter="customized"

[preset.1]

name="Game 1"
platform="Linux/X11"
exclude_filter=""
`,
			Good: `-- export_presets.cfg --
[preset.0]

name="Server"
platform="Linux/X11"
dedicated_server=true
export_filter="customized"

[preset.1]

name="Game 1"
platform="Linux/X11"
exclude_filter="server/*"
`,
		},
	}, checkServerFilesInClient, model.Ops, model.Export, model.Runs)
}

func checkServerFilesInClient(p *pass) {
	if len(p.Presets) == 0 || !p.Ops.Joins() {
		return
	}
	separate := slices.ContainsFunc(p.Export.Builds(), (*export.Build).ForServer) && !p.Runs.PlayingHost()
	reports := map[string]rule.Report{}
	for _, build := range p.Export.Builds() {
		if build.ForServer() {
			continue
		}
		what, files := "a private key", build.PrivateKeys()
		if len(files) == 0 && separate {
			what, files = "the server's code", build.ServerScripts()
		}
		shipped := strings.Join(files, "\n")
		if first, repeats := reports[shipped]; repeats {
			first.Related(build.Locate("exclude_filter"), "so does `%s`", build.Name())
		} else if len(files) > 0 {
			reports[shipped] = p.Report(build.Locate("exclude_filter"), "the client preset `%s` ships %s, which any player can read: %s", build.Name(), what, rule.List(files)).
				Help("add what clients do not need to the preset's exclude filter, on its Resources tab")
		}
	}
}

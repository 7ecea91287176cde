package setup

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

func engineVersionMismatch() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "engine-version-mismatch", Topic: rule.TopicProject, Severity: finding.Warning, Needs: rule.NeedsNothing,
		Summary: "A client and its server declare different versions of Godot",
		Harm: "Godot 4.3 changed how peers confirm node paths, so its high-level multiplayer is incompatible with that of earlier versions. " +
			"Godot supports only peers of the same version, so any other difference is a note. Open and export both projects with one version.",
		Quiet:    "Only the patch versions differ; a project declares no version; the projects are not paired, or exchange only raw packets.",
		Unproved: "It needs two versions of Godot, and the proofs run on one.",
		Example: rule.Example{
			Shared: `-- server/project.godot --
config_version=5

[application]

config/features=PackedStringArray("4.4")

[autoload]

Net="*res://net.gd"
-- server/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
-- client/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("example.com", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
			Bad: `-- client/project.godot --
config_version=5

[application]

config/features=PackedStringArray("4.2")

[autoload]

Net="*res://net.gd"
`,
			Good: `-- client/project.godot --
config_version=5

[application]

config/features=PackedStringArray("4.4")

[autoload]

Net="*res://net.gd"
`,
		},
	}, checkEngineVersionMismatch, model.Ops, model.Pairing)
}

func checkEngineVersionMismatch(p *pass) {
	for _, server := range p.Partners() {
		ours, theirs := p.Version.Minor, server.Version.Minor
		connects := slices.ContainsFunc(p.Pairing.Links, func(link *pairing.Link) bool { return link.Server.Game == server.Tree })
		at, declared := versionLine(p.Game)
		if !connects || !declared || ours < 0 || theirs < 0 || ours == theirs || onlyRawPackets(p.Game, false) || onlyRawPackets(server, true) {
			continue
		}
		harm, severity := "Godot supports only peers of the same version", finding.Note
		if p.Supports(netops.PathConfirmation) != server.Supports(netops.PathConfirmation) {
			harm, severity = "the multiplayer protocol changed in 4.3", finding.Warning
		}
		found := p.Report(at, "this client is for Godot %s and its server `%s` for %s, but %s", p.Version, server.Name(), server.Version, harm).
			Help("open and export both projects with the same version of Godot").Severity(severity)
		if at, declared := versionLine(server); declared {
			found.Related(at, "the server's version")
		}
	}
}

// onlyRawPackets reports whether none of a game's servers, or of its clients, speaks the high-level protocol.
func onlyRawPackets(game *model.Game, serves bool) bool {
	endpoints := lists.Filter(game.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves == serves })
	return len(endpoints) > 0 && !slices.ContainsFunc(endpoints, func(endpoint *netops.Endpoint) bool { return !game.Ops.Raw(endpoint) })
}

func versionLine(game *model.Game) (at project.Location, declared bool) {
	features := game.Settings.Section("application").Property("config/features")
	if features == nil {
		return at, false
	}
	return game.Settings.Locate(features.Span), true
}

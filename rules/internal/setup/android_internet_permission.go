package setup

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func androidInternetPermission() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "android-internet-permission", Topic: rule.TopicProject, Severity: finding.Error, Needs: rule.NeedsNothing,
		Summary: "An Android export of a networked game lacks the Internet permission",
		Harm: "Android lets an app open no socket without the `INTERNET` permission, even on a local network. Godot adds it when you deploy with remote debugging, " +
			"so the game connects in your tests and fails once exported. Turn on **Permissions > Internet** in the preset. " +
			"For a Gradle build the finding is a note, since a plugin or your own manifest can add the permission.",
		Quiet: "The permission is among the custom ones; the preset leaves the networking scripts out; a test of the platform keeps Android from them.",
		Fix:   "Sets `permissions/internet=true` in the preset. It is safe.",
		GodotPrints: []string{
			"Couldn't create an ENet host.",
		},
		Unproved: "It needs an Android device, since Android enforces the permission.",
		Example: rule.Example{
			Shared: `-- net.gd --
extends Node

func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("example.com", 7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
			Bad: `-- export_presets.cfg --
[preset.0]

name="Phone"
platform="Android"

[preset.0.options]

permissions/internet=false
`,
			Good: `-- export_presets.cfg --
[preset.0]

name="Phone"
platform="Android"

[preset.0.options]

permissions/internet=true
`,
		},
	}, checkAndroidInternetPermission, model.Export)
}

func checkAndroidInternetPermission(p *pass) {
	const key = "permissions/internet"
	for _, build := range p.Export.Builds() {
		if build.OS != "android" || build.Permits("INTERNET") {
			continue
		}
		use := build.NetworkUse()
		if use == nil {
			continue
		}
		harm, severity := "so the exported game cannot connect", finding.Error
		if build.Options.Get("gradle_build/use_gradle_build").IsTrue() {
			harm, severity = "so the exported game cannot connect unless its Gradle build adds it", finding.Note
		}
		p.Report(build.Locate(key), "the Android preset `%s` lacks the Internet permission, %s", build.Name(), harm).
			Related(use.At(), "the game uses the network here").Help("turn on Permissions > Internet in the preset's options").Severity(severity).
			Fix("Turn on the Internet permission", rule.SetProperty(build.File, build.Options, key, "true"))
	}
}

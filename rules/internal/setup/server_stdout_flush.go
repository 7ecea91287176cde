package setup

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/rules/internal/rule"
)

func serverStdoutFlush() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "server-stdout-flush", Topic: rule.TopicProject, Severity: finding.Note, Needs: rule.NeedsNothing,
		Summary: "A dedicated server holds back what it prints",
		Harm: "A release build buffers its output when that goes to a file or a pipe, as under Docker or systemd. Log lines then come late, and a crash loses the last ones. " +
			"Debug builds flush by default, so you do not see this in the editor. Turn on `application/run/flush_stdout_on_print`.",
		Quiet: "The setting is on, or has an override for a feature other than `debug`; the project prints nothing; " +
			"nothing shows that a server is exported: no preset, no test of a server's feature, and no headless start other than by the editor's program.",
		Fix: "Sets `run/flush_stdout_on_print=true` in `project.godot`. It is safe.",
		Example: rule.Example{
			Shared: `-- net.gd --
extends Node

func _ready() -> void:
	Engine.max_fps = 60
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
		print("listening")
-- export_presets.cfg --
[preset.0]

name="Server"
platform="Linux/X11"
dedicated_server=true
export_filter="customized"
`,
			Bad: `-- project.godot --
config_version=5

[application]

config/features=PackedStringArray("4.4")
`,
			Good: `-- project.godot --
config_version=5

[application]

config/features=PackedStringArray("4.4")
run/flush_stdout_on_print=true
`,
		},
	}, checkServerStdoutFlush, model.Export)
}

func checkServerStdoutFlush(p *pass) {
	const key = "run/flush_stdout_on_print"
	headless := p.Export.Headless()
	if headless == nil || p.Settings.File == nil || !p.exportsServer(headless) || len(p.Calls("print", "prints", "printt", "print_rich", "printraw")) == 0 {
		return
	}
	at := p.Settings.File.Line(1)
	if section := p.Settings.Section("application"); section != nil {
		at = p.Settings.Locate(section.Span)
	}
	for _, setting := range p.Settings.Variants("application", key) {
		switch {
		case setting.Key == key && !setting.Value.IsTrue():
			at = p.Settings.Locate(setting.Span)
		case setting.Key != key+".debug":
			return
		}
	}
	p.Report(at, "`flush_stdout_on_print` is off, so a release build of the server logs late and loses its last lines in a crash").
		Because(headless).Help("turn on `application/run/flush_stdout_on_print` in the project settings").
		Fix("Flush the output on each print", rule.SetSetting(p.Settings, "application", key, "true"))
}

// exportsServer reports whether the headless server is an exported build. A test of the display alone is as likely meant for CI.
func (p *pass) exportsServer(headless *flow.Evidence) bool {
	return path.Base(headless.At.File.Path) == "export_presets.cfg" || slices.ContainsFunc(p.Calls("has_feature"), netops.FeatureTest) ||
		slices.ContainsFunc(p.Export.HeadlessLaunches(), func(launch project.Location) bool {
			return launch.File != p.Settings.File && !slices.ContainsFunc(strings.Fields(launch.Text()), namesEditor)
		})
}

// namesEditor reports whether a word of a command shows that it runs the project's source. The editor's program does that, and it flushes.
func namesEditor(word string) bool {
	name := strings.ToLower(path.Base(strings.Trim(word, `"',[]${}`)))
	return name == "--path" || name == "godot" || name == "godot4" || name == "godot.exe" || strings.HasPrefix(name, "godot_v")
}

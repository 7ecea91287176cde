package integration

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gdnetlint/rules"
)

const (
	editorTimeLimit = 4 * time.Minute
	enabledPlugins  = `
[editor_plugins]

enabled=PackedStringArray("res://addons/gdnetlint/plugin.cfg", "res://addons/test_driver/plugin.cfg")
`
	// awkwardScript has a BOM, CRLF line ends, and wide characters before its mistake.
	awkwardScript = "\uFEFFextends Node\r\n\r\nfunc id() -> void:\r\n\tprint(\"é🎲\", get_tree().get_network_unique_id())\r\n"
)

func TestGodotEditorPlugin(t *testing.T) {
	editor := os.Getenv("GODOT_EDITOR")
	if editor == "" {
		t.Skip("set GODOT_EDITOR to a Godot editor binary to run the plugin in it")
	}
	requireTools(t, "go", "git")
	// A shell would expand this folder's name.
	const game = "my $game `here`"
	box := newSandbox(t)
	client := filepath.Join(box.dir, game, "client")
	must(t, os.CopyFS(filepath.Join(box.dir, game), os.DirFS(filepath.Join(sourceRoot, "fixtures", "demo"))))
	must(t, os.CopyFS(filepath.Join(client, "addons"), os.DirFS(filepath.Join(sourceRoot, "editors", "godot", "addons"))))
	must(t, os.CopyFS(filepath.Join(client, "addons", "test_driver"), os.DirFS(filepath.Join(sourceRoot, "editors", "godot", "test_driver"))))
	box.write(game+"/client/project.godot", read(t, client, "project.godot")+enabledPlugins)
	box.write(game+"/client/wide.gd.later", awkwardScript)
	box.write(game+"/client/markup.tscn.later", strings.Replace(spawnerScene, `"Spawner"`, `"[b]Spawner"`, 1))
	box.write(game+"/client/used.json", `["res://wide.gd", "res://markup.tscn"]`)
	box.write(game+"/client/draft.gd.later", awkwardScript)
	box.write(game+"/client/quiet.toml.later", quietConfig())
	// The client is paired with the server of its own repository.
	box.run("git", "init", game)
	box.run("go", "build", "-C", sourceDir(t), "-o", filepath.Join(box.dir, "bin", "gdnetlint"), "./cmd/gdnetlint")
	// Like Godot's asset installer, this drops the executable bit.
	box.write(game+"/client/"+bundledProgram, read(t, box.dir, "bin", "gdnetlint"))

	output := runEditor(box, editor, client)
	for _, want := range []string{
		"enabled: true",
		"rows: lobby.gd:15 lobby.gd:30 main.tscn:17 player.gd:8",
		"gaps in a whole game: false",
		"program's folder scanned: false",
		"selected: CoinSpawner",
		"caret: res://lobby.gd:15:9",
		"explained: true",
		"buttons for an unsafe fix: UnsafeFix",
		"plain button applied it: false",
		"own button applied it: true",
		"buttons for a safe fix: Fix",
		"stale fix: res://player.gd changed since the check, so nothing was fixed. Save it and try again.",
		"undone: true",
		"cleared by saving: 1",
		"markup kept: true",
		"open draft listed: true",
		"clean: No findings",
		"clean with a gap: No findings to show, but something was left out",
		"gap named: true",
		"bad configuration: true",
		"wrong setting: gdnetlint was not found at /missing/gdnetlint",
		"gaps after a failure: false",
		"not installed: gdnetlint was not found on PATH or at res://" + bundledProgram,
		"run from PATH: true",
		"panel after disabling: false",
	} {
		if !strings.Contains(output, "saw "+want+"\n") {
			t.Errorf("the editor did not report %q", want)
		}
	}
	if strings.Contains(strings.ReplaceAll(output, "res://"+bundledProgram, ""), "res://addons/") {
		t.Error("the editor reported an error in a plugin")
	}
	if saved := read(t, client, "player.gd"); !strings.Contains(saved, "multiplayer.get_unique_id()") {
		t.Errorf("the saved script lacks the fix:\n%s", saved)
	}
	want := strings.Replace(awkwardScript, "get_tree().get_network_unique_id", "multiplayer.get_unique_id", 1)
	if got := read(t, client, "wide.gd"); got != want {
		t.Errorf("the file fixed on disk is %q, want %q", got, want)
	}
	t.Logf("the editor printed:\n%s", output)
}

// quietConfig leaves on only a rule that finds nothing in the demo.
func quietConfig() string {
	lines := []string{"[rules]"}
	for _, rule := range rules.All() {
		if rule.Name != "object-decoding" {
			lines = append(lines, rule.Name+` = "off"`)
		}
	}
	return strings.Join(lines, "\n")
}

// runEditor opens the project with settings of its own, and waits for the test driver to quit.
func runEditor(box *sandbox, editor, projectDir string) string {
	limited, cancel := context.WithTimeout(box.t.Context(), editorTimeLimit)
	defer cancel()
	display := []string{"--headless"}
	if os.Getenv("GODOT_SCREENSHOT") != "" {
		display = []string{"--rendering-driver", "opengl3", "--audio-driver", "Dummy"}
	}
	command := exec.CommandContext(limited, editor, append(display, "--editor", "--path", projectDir, "res://main.tscn")...)
	command.WaitDelay = time.Second
	// Until the driver puts GDNETLINT_FOLDER on PATH, the only program is the plugin's own.
	command.Env = append(command.Environ(), "PATH="+box.t.TempDir(), "GDNETLINT_FOLDER="+filepath.Join(box.dir, "bin"))
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"} {
		command.Env = append(command.Env, variable+"="+box.t.TempDir())
	}
	output, err := command.CombinedOutput()
	if err != nil {
		box.t.Errorf("the editor failed: %v", err)
	}
	return string(output)
}

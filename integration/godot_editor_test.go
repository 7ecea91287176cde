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

func requireEditor(t *testing.T) string {
	t.Helper()
	editor := os.Getenv("GODOT_EDITOR")
	if editor == "" {
		t.Skip("set GODOT_EDITOR to a Godot editor binary to run the plugin in it")
	}
	requireTools(t, "go", "git")
	return editor
}

// installPlugins puts the plugin, its program and the test driver into a project, whose folder is a name in the sandbox.
func installPlugins(box *sandbox, folder string) {
	t, dir := box.t, filepath.Join(box.dir, folder)
	must(t, os.CopyFS(filepath.Join(dir, "addons"), os.DirFS(filepath.Join(sourceRoot, "editors", "godot", "addons"))))
	must(t, os.CopyFS(filepath.Join(dir, "addons", "test_driver"), os.DirFS(filepath.Join(sourceRoot, "editors", "godot", "test_driver"))))
	box.write(folder+"/project.godot", read(t, dir, "project.godot")+enabledPlugins)
	box.run("go", "build", "-C", sourceDir(t), "-o", filepath.Join(box.dir, "bin", "gdnetlint"), "./cmd/gdnetlint")
	// Like Godot's asset installer, this drops the executable bit.
	box.write(folder+"/"+bundledProgram, read(t, box.dir, "bin", "gdnetlint"))
}

func expectSeen(t *testing.T, output string, wanted []string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, "saw "+want+"\n") {
			t.Errorf("the editor did not report %q", want)
		}
	}
	if strings.Contains(strings.ReplaceAll(output, "res://"+bundledProgram, ""), "res://addons/") {
		t.Error("the editor reported an error in a plugin")
	}
	t.Logf("the editor printed:\n%s", output)
}

func TestGodotEditorPlugin(t *testing.T) {
	editor := requireEditor(t)
	// A shell would expand this folder's name.
	const game = "my $game `here`"
	box := newSandbox(t)
	client := filepath.Join(box.dir, game, "client")
	must(t, os.CopyFS(filepath.Join(box.dir, game), os.DirFS(filepath.Join(sourceRoot, "fixtures", "demo"))))
	installPlugins(box, game+"/client")
	box.write(game+"/client/wide.gd.later", awkwardScript)
	box.write(game+"/client/markup.tscn.later", strings.Replace(spawnerScene, `"Spawner"`, `"[b]Spawner"`, 1))
	box.write(game+"/client/used.json", `["res://wide.gd", "res://markup.tscn"]`)
	box.write(game+"/client/draft.gd.later", awkwardScript)
	box.write(game+"/client/quiet.toml.later", quietConfig())
	// The client is paired with the server of its own repository.
	box.run("git", "init", game)

	expectSeen(t, runEditor(box, editor, client), []string{
		"enabled: true",
		"rows: lobby.gd:15 lobby.gd:30 main.tscn:17 player.gd:8",
		"gaps in a whole game: false",
		"program's folder scanned: false",
		"selected: CoinSpawner",
		"caret: res://lobby.gd:15:9",
		"explained: true",
		"who at the caret: `_ready` runs on clients.",
		"who's chain: lobby.gd:10: Godot calls `_ready` on every peer that has this node",
		"who after moving: true",
		"who while unsaved: Save the script to see who runs this.",
		"who outside a function: false",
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
	})
	if saved := read(t, client, "player.gd"); !strings.Contains(saved, "multiplayer.get_unique_id()") {
		t.Errorf("the saved script lacks the fix:\n%s", saved)
	}
	want := strings.Replace(awkwardScript, "get_tree().get_network_unique_id", "multiplayer.get_unique_id", 1)
	if got := read(t, client, "wide.gd"); got != want {
		t.Errorf("the file fixed on disk is %q, want %q", got, want)
	}
}

func TestGodotEditorPlays(t *testing.T) {
	editor := requireEditor(t)
	const game = "my $game `here`"
	box := newSandbox(t)
	dir := filepath.Join(box.dir, game)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "played"))))
	installPlugins(box, game)
	const driver = "/addons/test_driver/plugin.cfg"
	box.write(game+driver, strings.Replace(read(t, dir+driver), "driver.gd", "play_driver.gd", 1))
	t.Setenv("GAME_PID_FILE", filepath.Join(box.dir, "pid"))

	expectSeen(t, runEditor(box, editor, dir), []string{
		"started unasked: false",
		"buttons while playing: Stop",
		"stopped: The session was stopped.",
		"game outlived the stop: false",
		"played: Played with 60 ms of lag: 1 finding.",
		"figures: true",
		"buttons afterwards: Play",
		"rows added: 1",
		"details: play-engine-error (error)",
		"notes: true",
		"opened: res://main.gd",
		"explained: true",
		"cleared: true",
		"bad scenario: true",
		"no session: true",
		"panel after disabling: false",
	})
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
	command.Env = append(command.Environ(), "PATH="+box.t.TempDir(), "GDNETLINT_DRIVE=1", "GDNETLINT_FOLDER="+filepath.Join(box.dir, "bin"))
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "TMPDIR"} {
		command.Env = append(command.Env, variable+"="+box.t.TempDir())
	}
	output, err := command.CombinedOutput()
	if err != nil {
		box.t.Errorf("the editor failed: %v", err)
	}
	return string(output)
}

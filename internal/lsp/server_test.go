package lsp

import (
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"gdnetlint/internal/baseline"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
)

const (
	clientLobby = "client/lobby.gd"
	serverLobby = "server/lobby.gd"
	mismatch    = "rpc-set-mismatch"
	lateSender  = "sender-after-await"
)

func TestAnEditClearsAFindingInTheOtherProject(t *testing.T) {
	for _, folders := range [][]string{{"."}, {"client", "server"}, {".", "client"}} {
		e := start(t, copyOf(t, demo), utf16Units, folders...)
		if shown := e.expect(clientLobby, mismatch, true); len(shown.Related) == 0 {
			t.Errorf("%v: no related locations", folders)
		}
		e.replace(serverLobby, "@rpc(\"any_peer\", \"reliable\")\nfunc give_up", "func give_up")
		e.expect(clientLobby, mismatch, false)
		e.close(serverLobby)
		e.expect(clientLobby, mismatch, true)
	}
}

func TestFoldersComeAndGo(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units)
	e.open("server/player.gd")
	e.expect(serverLobby, lateSender, true)
	if e.timesTold("baseUri") != 1 {
		t.Errorf("the open file's project is not watched: %v", e.told)
	}
	e.close("server/player.gd")
	e.expect(serverLobby, lateSender, false)

	e.write("server/sub/old.gd", "extends Node\nfunc f():\n\tget_tree().get_network_unique_id()\n")
	sub := []identifier{{e.uri("server/sub")}}
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": sub}})
	e.expect("server/sub/old.gd", "godot3-name", true)
	e.expect(serverLobby, lateSender, false)
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": sub}})
	e.expect("server/sub/old.gd", "godot3-name", false)
}

func TestAFolderBehindALinkKeepsItsSpelling(t *testing.T) {
	root := copyOf(t, demo)
	if err := os.Symlink(root, root+"-link"); err != nil {
		t.Skip(err)
	}
	e := start(t, root+"-link", utf16Units, ".")
	e.expect("client/player.gd", "godot3-name", true)
	e.replace("client/player.gd", "get_tree().get_network_unique_id()", "1")
	e.expect("client/player.gd", "godot3-name", false)
}

func TestHalfTypedCodeOnlyMovesFindings(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	before, own := maps.Clone(e.diagnostics), e.expect(serverLobby, lateSender, true)
	e.replace(serverLobby, "func give_up() -> void:", "func (\n")
	for name := range e.diagnostics {
		if !slices.EqualFunc(before[name], e.diagnostics[name], func(a, b diagnostic) bool { return a.Message == b.Message }) {
			t.Errorf("%s changed to %v", name, e.diagnostics[name])
		}
	}
	e.expect(clientLobby, mismatch, true)
	moved := e.expect(serverLobby, lateSender, true)
	if moved.Range.Start.Line != own.Range.Start.Line+1 {
		t.Errorf("moved from %v to %v", own.Range, moved.Range)
	}
	if actions := e.actions(serverLobby, moved.Range); len(actions) > 0 {
		t.Errorf("actions on stale text: %v", actions)
	}
	e.replace(serverLobby, "var player := multiplayer", "var player := (multiplayer")
	e.expect(serverLobby, lateSender, false)
}

func TestFixes(t *testing.T) {
	const fixAll = "source.fixAll.gdnetlint"
	for asked, kind := range map[string]string{"quickfix": "quickfix", "source": fixAll, "source.fixAll": fixAll, fixAll: fixAll} {
		e := start(t, copyOf(t, demo), utf8Units, ".")
		actions := e.actions(serverLobby, e.expect(serverLobby, lateSender, true).Range, asked)
		if len(actions) == 0 || actions[0].Kind != kind {
			t.Fatalf("%s: got %v", asked, actions)
		}
		e.notify("textDocument/didSave", nil)
		e.expect(serverLobby, lateSender, true) // Offering a fix does not make it.
		e.apply(actions[0])
		e.expect(serverLobby, lateSender, false)
		e.expect("server/arena.gd", "auto-node-name", true)
	}
}

func TestAnotherToolsFixAllGetsNothing(t *testing.T) {
	e := start(t, copyOf(t, demo), utf8Units, ".")
	if actions := e.actions(serverLobby, e.expect(serverLobby, lateSender, true).Range, "source.fixAll.other"); len(actions) > 0 {
		t.Errorf("got %v", actions)
	}
}

func TestOnlySafeFixesArePreferred(t *testing.T) {
	e := start(t, copyOf(t, demo), utf8Units, ".")
	seen := map[bool]bool{}
	for name := range maps.Clone(e.diagnostics) {
		for _, action := range e.actions(name, span{End: position{Line: 1000}}, kindQuickFix) {
			unsafe, suppresses := strings.HasSuffix(action.Title, "(can change behaviour)"), strings.HasPrefix(action.Title, "Suppress")
			if action.IsPreferred != (!unsafe && !suppresses) {
				t.Errorf("%s: preferred is %v", action.Title, action.IsPreferred)
			}
			if !suppresses {
				seen[unsafe] = true
			}
		}
	}
	if len(seen) != 2 {
		t.Errorf("the demo lacks a safe or an unsafe fix: %v", seen)
	}
}

func TestEveryFindingCanBeSuppressed(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	const late = "extends Node\r\nfunc f():\r\n\tprint('''a\r\nb''', 1 + \\\r\n\t\tget_tree().get_network_unique_id())\r\n"
	e.write("client/long.gd", late)
	e.write("client/built_in.tscn", `[gd_scene format=3]

[sub_resource type="GDScript" id="a"]
script/source = "extends Node
func f():
	print(\"é\", get_tree().get_network_unique_id())
"

[node name="Root" type="Node"]
script = SubResource("a")

[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://coin.tscn")
metadata/gdnetlint_ignore = []
`)
	e.notify("textDocument/didSave", nil)
	e.expect("client/long.gd", "godot3-name", true)
	e.expect("client/built_in.tscn", "godot3-name", true)
	e.expect("client/built_in.tscn", "empty-spawn-path", true)
	for name, list := range maps.Clone(e.diagnostics) {
		for _, listed := range list {
			shown, found := e.find(name, listed.Code)
			if !found || shown.Code == "unused-suppression" || !strings.HasSuffix(name, ".gd") && !strings.HasSuffix(name, ".tscn") {
				continue
			}
			actions := e.actions(name, shown.Range, kindQuickFix)
			chosen := slices.IndexFunc(actions, func(action codeAction) bool { return action.Title == "Suppress "+shown.Code+" here" })
			if chosen < 0 {
				t.Fatalf("%s in %s: got %v", shown.Code, name, actions)
			}
			e.apply(actions[chosen])
			if after, found := e.find(name, shown.Code); found && after.Message == shown.Message || !parses(name, e.text(name)) {
				t.Errorf("%s stays in:\n%s", shown.Code, e.text(name))
			}
		}
	}
}

func TestSettingsAreFollowed(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.write("gdnetlint.toml", "[rules]\n"+lateSender+" = \"note\"\n")
	e.report("gdnetlint.toml", fileCreated)
	if shown := e.expect(serverLobby, lateSender, true); shown.Severity != severityHint {
		t.Errorf("a note has severity %d", shown.Severity)
	}
	e.write("gdnetlint.toml", "[rules\n")
	e.report("gdnetlint.toml", fileChanged)
	e.settle()
	e.notify("textDocument/didSave", nil)
	if shown := e.expect(serverLobby, lateSender, true); shown.Severity != severityHint || e.timesTold("showMessage") != 1 {
		t.Errorf("after a bad configuration, severity is %d and the user was told %v", shown.Severity, e.told)
	}

	fresh, result := freshRun(e.root)
	known := baseline.New(fresh.name(e.path(baseline.DefaultName)))
	known.Record(result.Findings, baseline.Scope{}, finding.Note)
	e.write(baseline.DefaultName, known.Text())
	e.report(baseline.DefaultName, fileCreated)
	if e.settle(); len(e.diagnostics) > 0 {
		t.Errorf("the baseline left %v", e.diagnostics)
	}
}

func TestOnlyChangedFilesAreParsedAgain(t *testing.T) {
	e := &editor{TB: t, root: copyOf(t, demo)}
	checked := must(newTarget(e.root, e.root))
	checked.update(nil)
	before := checked.cache.Parses()
	e.write(serverLobby, e.text(serverLobby)+"\n")
	checked.files.dropChanged(checked.cache)
	checked.analysed = false
	checked.update(nil)
	if parsed := checked.cache.Parses() - before; parsed != 1 {
		t.Errorf("parsed %d files", parsed)
	}
}

func TestMalformedMessagesGetAnError(t *testing.T) {
	e := connect(t, t.TempDir())
	refused := func(reply incoming, code int64) {
		t.Helper()
		if reply.Error == nil || reply.Error.Code != code {
			t.Errorf("got %+v, want error %d", reply, code)
		}
	}
	refused(e.request("textDocument/hover", object{}), codeNotInitialized)
	e.request("initialize", object{})
	framed := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	for raw, code := range map[string]int64{
		framed(`{"id":`):                      jsonrpc2.CodeParseError,
		"Content-Length: many\r\n\r\n{}":      jsonrpc2.CodeParseError,
		"Content-Length: 99999999999\r\n\r\n": jsonrpc2.CodeParseError,
		framed(`null`):                        jsonrpc2.CodeInvalidRequest,
		framed(`{"id":1}`):                    jsonrpc2.CodeInvalidRequest,
		framed(`[{"id":1,"method":"a"}]`):     jsonrpc2.CodeInvalidRequest,
		framed(`{"id":true,"method":"a"}`):    jsonrpc2.CodeInvalidRequest,
	} {
		must(io.WriteString(e.out, raw))
		refused(e.reply(), code)
		refused(e.request("textDocument/unknown", nil), jsonrpc2.CodeMethodNotFound)
	}
	e.notify("textDocument/didChange", 7)
	refused(e.request("textDocument/hover", object{"position": object{"line": -1}}), jsonrpc2.CodeInvalidParams)
	if e.timesTold("logMessage") != 1 {
		t.Errorf("a bad notification gave %v", e.told)
	}
	e.request("shutdown", nil)
	refused(e.request("textDocument/hover", object{}), jsonrpc2.CodeInvalidRequest)
	e.notify("exit", nil)
	if err := <-e.served; err != nil {
		t.Error(err)
	}
}

func TestExitWithoutShutdownFails(t *testing.T) {
	e := connect(t, t.TempDir())
	e.notify("exit", nil)
	if <-e.served == nil {
		t.Error("no error")
	}
}

func TestHoverIsServed(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.open(clientLobby)
	at := newText(e.text(clientLobby)).position(strings.Index(e.text(clientLobby), "request_score.rpc_id"), e.unit)
	if reply := e.request("textDocument/hover", object{"textDocument": identifier{e.uri(clientLobby)}, "position": at}); !strings.Contains(string(reply.Result), "reliable") {
		t.Errorf("got %s", reply.Result)
	}
}

func TestHoverIsServedAfterFixesWereTried(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.open(serverLobby)
	e.actions(serverLobby, e.expect(serverLobby, lateSender, true).Range, kindFixAll)
	at := newText(e.text(serverLobby)).position(strings.Index(e.text(serverLobby), "@rpc"), e.unit)
	if reply := e.request("textDocument/hover", object{"textDocument": identifier{e.uri(serverLobby)}, "position": at}); !strings.Contains(string(reply.Result), "reliable") {
		t.Errorf("got %s", reply.Result)
	}
}

func TestAByteOrderMarkTakesNoColumn(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.write("client/plain.gd", "extends Node; func f(): get_tree().get_network_unique_id()\n")
	e.write("client/marked.gd", project.BOM+e.text("client/plain.gd"))
	e.write("client/scripts.json", `["res://plain.gd", "res://marked.gd"]`)
	e.notify("textDocument/didSave", nil)
	if plain, marked := e.expect("client/plain.gd", "godot3-name", true), e.expect("client/marked.gd", "godot3-name", true); !reflect.DeepEqual(plain, marked) {
		t.Errorf("got %v, want %v", marked, plain)
	}
}

func TestAnUnusedScriptKeepsItsSeveritiesWhileItIsOpen(t *testing.T) {
	const draft = "client/draft.gd"
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.write(draft, "extends Node\nfunc _ready(): get_tree().get_network_unique_id()\n")
	e.open(draft)
	if shown := e.expect(draft, "godot3-name", true); shown.Severity != severityError || strings.Contains(shown.Message, "never runs") {
		t.Errorf("open: %v", shown)
	}
	e.close(draft)
	if shown := e.expect(draft, "godot3-name", true); shown.Severity != severityHint || !strings.Contains(shown.Message, "never runs") {
		t.Errorf("closed: %v", shown)
	}
}

func TestPositions(t *testing.T) {
	content := newText("a\rb\r\né😀x\n")
	offset := strings.Index(content.content, "x")
	for unit, column := range map[encoding]uint32{utf8Units: 6, utf16Units: 3, utf32Units: 2} {
		if at := (position{2, column}); content.position(offset, unit) != at || content.offset(at, unit) != offset {
			t.Errorf("%s: %v and %d", unit, content.position(offset, unit), content.offset(at, unit))
		}
	}
	if content.offset(position{1, 99}, utf16Units) != 3 || content.offset(position{99, 0}, utf16Units) != len(content.content) {
		t.Error("a position past the end is not that end")
	}
}

func TestWindowsURIs(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///c%3A/my%20game/a.gd": "C:/my game/a.gd",
		"file:///C:/my%20game/a.gd":   "C:/my game/a.gd",
		"file://studio/share/a.gd":    "//studio/share/a.gd",
		"untitled:Untitled-1":         "",
	} {
		got := must(decodeURI(uri, true))
		if got != want || got != "" && must(decodeURI(encodeURI(got), true)) != want {
			t.Errorf("%s is %q, and then %s", uri, got, encodeURI(got))
		}
	}
}

package lsp

import (
	"os"
	"strings"
	"testing"
)

// expectShown checks the messages since the last call: one for each part, and no more.
func (e *editor) expectShown(parts ...string) {
	e.Helper()
	e.settle()
	var shown []string
	for _, message := range e.told {
		if strings.HasPrefix(message, "window/showMessage") {
			shown = append(shown, message)
		}
	}
	e.told = nil
	if len(shown) != len(parts) {
		e.Fatalf("shown %q, want %q", shown, parts)
	}
	for i, part := range parts {
		if !strings.Contains(shown[i], part) {
			e.Errorf("shown %q, want %q", shown[i], part)
		}
	}
}

func (e *editor) save(name string) {
	e.write(name, e.text(name))
	e.notify("textDocument/didSave", object{"textDocument": identifier{e.uri(name)}})
}

func TestGapsAreToldOnceAndWhenTheyChange(t *testing.T) {
	for _, folders := range [][]string{{"."}, {"client", "server"}, {".", "server"}} {
		root := copyOf(t, demo)
		(&editor{TB: t, root: root}).write("server/net.scn", "")
		e := start(t, root, utf16Units, folders...)
		e.expectShown("Not checked: 1 binary scene")
		e.replace(serverLobby, "extends", "# A comment.\nextends")
		e.save(serverLobby)
		e.expectShown()
		e.write("server/shop.scn", "")
		e.report("server/shop.scn", fileCreated)
		e.expectShown("Not checked: 2 binary scenes")
		for _, name := range []string{"server/net.scn", "server/shop.scn"} {
			if err := os.Remove(e.path(name)); err != nil {
				t.Fatal(err)
			}
		}
		e.save(clientLobby)
		e.expectShown("Nothing is left out any more")
	}
}

func TestAWholeGameGetsNoMessage(t *testing.T) {
	root := copyOf(t, demo)
	(&editor{TB: t, root: root}).write("site/index.html", "")
	for _, folders := range [][]string{{"."}, {"client", "server", "site"}} {
		e := start(t, root, utf16Units, folders...)
		e.open(serverLobby)
		e.save(serverLobby)
		e.expectShown()
	}
	start(t, root, utf16Units, "site").expectShown("Not checked: 1 path holds no script")
}

func TestTypingBringsNoMessage(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.open(serverLobby)
	e.settle()
	e.replace(serverLobby, "func give_up() -> void:\n", "func give_up() -> void:\n\tpreload(\"res://a.tscn\")\n")
	e.expectShown()
	e.save(serverLobby)
	e.expectShown("1 reference leads nowhere")
	e.replace(serverLobby, "res://a.tscn", "res://ar.tscn")
	e.save(serverLobby)
	e.expectShown()
}

func TestASyntaxErrorIsToldOf(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.replace(serverLobby, "func give_up()", "func give_up(((")
	e.expectShown()
	e.save(serverLobby)
	e.expectShown("the latest changes to `lobby.gd`")
	e.replace(serverLobby, "(((", "((")
	e.save(serverLobby)
	e.expectShown()
	e.close(serverLobby)
	e.expectShown("server/lobby.gd")
}

func TestHiddenFindingsAreToldOf(t *testing.T) {
	e := start(t, copyOf(t, demo), utf16Units, ".")
	e.write("client/addons/old/old.gd", "extends Node\nfunc f():\n\tget_tree().get_network_unique_id()\n")
	e.report("client/addons", fileCreated)
	e.expectShown("Hidden: 1 finding under addons/")
}

func TestFoldersInTwoRepositoriesPair(t *testing.T) {
	for _, server := range []string{"server", "elsewhere/deep/server"} {
		e := &editor{TB: t, root: copyOf(t, demo)}
		e.write("client/.git/HEAD", "")
		e.write("server/.git/HEAD", "")
		e.write("elsewhere/deep/notes.txt", "")
		if server != "server" {
			if err := os.Rename(e.path("server"), e.path(server)); err != nil {
				t.Fatal(err)
			}
		}
		e = start(t, e.root, utf16Units, "client")
		e.expect(clientLobby, mismatch, false)
		e.expectShown("no server in sight")

		folder := []identifier{{e.uri(server)}}
		e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folder}})
		e.expect(clientLobby, mismatch, true)
		e.expectShown("Nothing is left out any more")
		e.replace(server+"/lobby.gd", "@rpc(\"any_peer\", \"reliable\")\nfunc give_up", "func give_up")
		e.expect(clientLobby, mismatch, false)
		e.close(server + "/lobby.gd")
		e.expect(clientLobby, mismatch, true)

		e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": folder}})
		e.expect(clientLobby, mismatch, false)
	}
}

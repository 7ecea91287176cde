package lsp

import (
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/lint"
)

func TestHoverNamesTheCounterpart(t *testing.T) {
	const settings = "config_version=5\n[autoload]\nNet=\"*res://net.gd\"\n"
	const client = `extends Node
func join():
	ENetMultiplayerPeer.new().create_client("127.0.0.1", 7000)
	fire.rpc_id(1)
@rpc("call_local", "unreliable", "authority", 2)
func fire(): pass
@rpc
func wave(): pass
`
	fsys := fstest.MapFS{
		"client/project.godot": {Data: []byte(settings)},
		"server/project.godot": {Data: []byte(settings)},
		"client/net.gd":        {Data: []byte(client)},
		"server/net.gd":        {Data: []byte("extends Node\nfunc host():\n\tENetMultiplayerPeer.new().create_server(7000)\n@rpc(\"any_peer\")\nfunc fire(): pass\n")},
	}
	games := lint.Run(lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}}).Games
	for under, wants := range map[string][]string{
		"fire.rpc_id": {"`authority`", "`call_local`", "`unreliable`", "Channel: 2", "`server/net.gd:5`, `any_peer`", "goes to the server"},
		"fire():":     {"`server/net.gd:5`"},
		"wave":        {"**missing** from `server/net.gd:1`"},
		"join":        nil,
	} {
		text, _, ok := hoverAt(games, "client/net.gd", strings.Index(client, under), markdown)
		if ok != (wants != nil) {
			t.Errorf("hover on %s: found is %v", under, ok)
		}
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("hover on %s lacks %q:\n%s", under, want, text)
			}
		}
	}

	fsys["server/net.gd"].Data = append(fsys["server/net.gd"].Data, "@rpc\nfnuc wave(): pass\n"...)
	games = lint.Run(lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}}).Games
	if text, _, _ := hoverAt(games, "client/net.gd", strings.Index(client, "wave"), markdown); !strings.Contains(text, "unknown, since `server/net.gd:7` has a syntax error") {
		t.Errorf("hover on an RPC whose counterpart does not parse:\n%s", text)
	}
}

func TestHoverIsInTheFormatThatTheClientPrefers(t *testing.T) {
	for want, offers := range map[markup][][]markup{
		markdown:  {nil, {markdown, plainText}},
		plainText: {{plainText}, {"asciidoc", plainText, markdown}},
	} {
		for _, offered := range offers {
			e := connect(t, copyOf(t, demo))
			e.request("initialize", object{"rootUri": e.uri("."), "capabilities": object{"textDocument": object{"hover": object{"contentFormat": offered}}}})
			e.open(serverLobby)
			at := newText(e.text(serverLobby)).position(strings.Index(e.text(serverLobby), "give_up"), utf16Units)
			var hover struct{ Contents struct{ Kind, Value string } }
			e.decode(e.request("textDocument/hover", object{"textDocument": identifier{e.uri(serverLobby)}, "position": at}).Result, &hover)
			got := hover.Contents
			if markup(got.Kind) != want || !strings.Contains(got.Value, "give_up") || strings.ContainsAny(got.Value, "`*") != (want == markdown) {
				t.Errorf("offered %v, got %s:\n%s", offered, got.Kind, got.Value)
			}
		}
	}
}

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
		text, _, ok := hoverAt(games, "client/net.gd", strings.Index(client, under))
		if ok != (wants != nil) {
			t.Errorf("hover on %s: found is %v", under, ok)
		}
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("hover on %s lacks %q:\n%s", under, want, text)
			}
		}
	}
}

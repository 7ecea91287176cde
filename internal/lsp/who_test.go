package lsp

import (
	"fmt"
	"strings"
	"testing"
)

func (e *editor) hints(name string, lines uint32) string {
	var hints []inlayHint
	e.decode(e.request("textDocument/inlayHint", object{"textDocument": identifier{e.uri(name)}, "range": span{End: position{lines, 0}}}).Result, &hints)
	var shown []string
	for _, hint := range hints {
		before := e.text(name)[:newText(e.text(name)).offset(hint.Position, utf16Units)]
		shown = append(shown, fmt.Sprint(before[strings.LastIndex(before, "\n")+1:], " ", hint.Label))
	}
	return strings.Join(shown, "\n")
}

func (e *editor) hover(name, under string) string {
	var hover struct{ Contents struct{ Value string } }
	at := newText(e.text(name)).position(strings.Index(e.text(name), under), utf16Units)
	e.decode(e.request("textDocument/hover", object{"textDocument": identifier{e.uri(name)}, "position": at}).Result, &hover)
	return hover.Contents.Value
}

func startWithHints(t *testing.T) *editor {
	e := connect(t, copyOf(t, demo))
	e.unit = utf16Units
	e.request("initialize", object{"rootUri": e.uri("."), "capabilities": object{"workspace": object{"inlayHint": object{"refreshSupport": true}}}})
	e.open(serverLobby)
	return e
}

func TestHintsFollowEdits(t *testing.T) {
	const refresh = "workspace/inlayHint/refresh"
	e := startWithHints(t)
	e.replace(serverLobby, "7350", "7350 ")
	if e.timesTold(refresh) != 0 {
		t.Error("a client that shows no hints was told to refresh them")
	}
	const usual = "func _ready() -> void: server\nfunc award(id: int) -> void: server\nfunc request_score() -> void: server"
	if got := e.hints(serverLobby, 100); got != usual {
		t.Errorf("the hints are:\n%s", got)
	}
	if got := e.hints(serverLobby, 12); strings.Contains(got, "request_score") {
		t.Errorf("a range gives hints outside it:\n%s", got)
	}
	e.replace(clientLobby, "request_score.rpc_id(1)", "request_score.rpc_id(1); rpc_id(1, \"give_up\")")
	if got := e.hints(serverLobby, 100); e.timesTold(refresh) != 1 || !strings.Contains(got, "func give_up() -> void: server") {
		t.Errorf("after an edit of another file, with %d refreshes:\n%s", e.timesTold(refresh), got)
	}
	e.replace(serverLobby, "const PORT", "func half(\nconst PORT")
	if got := e.hints(serverLobby, 100); !strings.HasPrefix(got, "func _ready() -> void: server") {
		t.Errorf("while the buffer does not parse:\n%s", got)
	}
}

func TestNoHintsWithoutMultiplayer(t *testing.T) {
	e := startWithHints(t)
	e.write("solo/project.godot", "config_version=5\n")
	e.write("solo/a.gd", "extends Node\nvar hp := 1\nfunc _ready() -> void:\n\thp += 1\n")
	e.open("solo/a.gd")
	if got := e.hints("solo/a.gd", 100) + e.hover("solo/a.gd", "_ready") + e.hover("solo/a.gd", "hp"); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestHoverSaysWho(t *testing.T) {
	e := startWithHints(t)
	for under, wants := range map[string][]string{
		"_ready":         {"**server**", "1. `server/lobby.gd:10`: Godot calls `_ready`"},
		"request_score":  {"**server**", "**RPC**"},
		"give_up":        {"Nothing in sight runs `give_up`"},
		"scores: ":       {"**Writers**", "server, in a lambda in `_ready`", "**Readers**", "Nothing carries it"},
		"scores[id] += ": {"`scores` is written by: server"},
	} {
		for _, want := range wants {
			if got := e.hover(serverLobby, under); !strings.Contains(got, want) {
				t.Errorf("hover on %s lacks %q:\n%s", under, want, got)
			}
		}
	}
}

func TestSentencesAreInert(t *testing.T) {
	for text, want := range map[string]string{
		"`[a](b)` is <b>*true*":   "`[a](b)` is \\<b>\\*true\\*",
		"`a`![x](y)`b` is\n# set": "`a`!\\[x](y)`b` is # set",
		"an open `<img>":          "an open `<img>`",
	} {
		if got := markdown.sentence(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

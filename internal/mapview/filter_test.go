package mapview

import (
	"io"
	"reflect"
	"strings"
	"testing"

	"gdnetlint/internal/netmap"
)

func TestFilteredText(t *testing.T) {
	const want = `Project Arena (role: server and client)

Crowd (scene, res://crowd.tscn)

  RPC                                             MODE       TRANSFER  CHANNEL  CALLED FROM
  Left:wave_17_to_everyone_in_the_room (2 nodes)  authority  reliable  0        greet, game/a-rather-long-name-for-a-crowd.gd:1217 (server -> clients)

Not checked: 1 C# script.
Hidden: 2 findings.
` + "Only the rows that contain `WAVE_17` are shown.\n"
	if got := written(t, Filter("WAVE_17").Text, crowdMap("")); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestFilteredMarkdown(t *testing.T) {
	note := written(t, Filter("WAVE_17").Markdown, crowdMap(""))
	_, rest, _ := strings.Cut(note, "```mermaid\n")
	const want = `flowchart LR
  n0["fan17.gd"]
  n1["Crowd"]
  n0 -->|"to all clients:<br>wave_17_to_everyone_in_the_room"| n1
` + "```" + `

## Arena

### Crowd (scene)

| RPC | Node | Mode | Transfer | Channel | Called by |
|---|---|---|---|---|---|
| wave_17_to_everyone_in_the_room | Left, Right | authority | reliable | 0 | greet: server → clients (game/a-rather-long-name-for-a-crowd.gd:1217) |
`
	if rest != want || !strings.Contains(note, "Only the rows that contain `WAVE_17`") || !strings.Contains(note, "> Not checked") {
		t.Errorf("got:\n%s", note)
	}
}

func TestWhatAFilterSearches(t *testing.T) {
	for _, c := range []struct {
		filter     Filter
		has, lacks string
	}{
		{"transfer", "Nothing in the map contains `transfer`.", "Arena"},
		{"spawned by", "Nothing in the map", "Arena"},
		{"peers", "Nothing in the map", "Arena"},
		{"hero", "jump_high", "wave_"},
		{"sync", "position", "jump_high"},
		{"position", "Sync", "jump_high"},
		{"object-decoding", "is wrong", "odd"},
	} {
		for _, write := range []func(io.Writer, *netmap.Map) error{c.filter.Text, c.filter.Markdown} {
			if got := written(t, write, crowdMap("")); !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
				t.Errorf("filter %q: want %q and no %q in:\n%s", c.filter, c.has, c.lacks, got)
			}
		}
	}
}

func TestControlCharactersStayVisible(t *testing.T) {
	m := arenaMap(controls)
	for _, write := range []func(io.Writer, *netmap.Map) error{Filter("").Text, Filter("").Markdown, HTML, Filter("\u202e").Text} {
		if got := written(t, write, m); strings.ContainsAny(got, "\u202e\x1b") || !strings.Contains(got, "202E") || !strings.Contains(got, "jump_high") {
			t.Errorf("got:\n%s", got)
		}
	}
	if !reflect.DeepEqual(m, arenaMap(controls)) {
		t.Error("writing the map changed it")
	}
}

package mapview

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"gdnetlint/internal/netmap"
)

const awkwardName = "</script><img src=x onerror=\"document.title='ran'\"> | `a` *b* [c](d) ``` \"] --> x %%{init}%% #35; direction TB"

const controls = "\n\u202e\x1b"

// arenaMap is a small game in which every name that a user chooses ends in suffix.
func arenaMap(suffix string) *netmap.Map {
	at := netmap.Place{Path: "game.gd" + suffix, Line: 3}
	named := func(name string) netmap.Named { return netmap.Named{Name: name + suffix, At: at} }
	project, player, chat := "Arena"+suffix, "res://player.tscn"+suffix, "res://chat.gd"+suffix
	owner := netmap.Authority{Owner: "player", At: &at}
	rpc := func(name, caller string) []netmap.RPC {
		return []netmap.RPC{{Named: named(name), Node: "Body" + suffix, Mode: "any_peer", Transfer: "reliable", Callers: []netmap.Caller{
			{Named: named("send"), Project: project, Unit: caller, From: "client", To: "server"},
		}}}
	}
	share := func(players int, idle, moving float64) netmap.Share {
		return netmap.Share{Players: players, Idle: idle, Moving: moving, Units: map[string][2]float64{player: {idle, moving}}}
	}
	gaps := []netmap.Gap{{Message: "1 C# script" + suffix}, {Message: "2 findings" + suffix, Hidden: true}}
	return &netmap.Map{Players: 2, Summary: netmap.Summary{Gaps: gaps}, Projects: []netmap.Project{{
		Name: project, Role: "server and client", Partial: true, FPSBasis: "set by code" + suffix,
		Units: []netmap.Unit{{
			ID: player, Name: "Hero" + suffix, Kind: "scene", Authority: owner, Spawners: []netmap.Named{named("Spawner")},
			Instances: netmap.Instances{Basis: "per player", Count: new(2)}, RPCs: rpc("jump_high", player),
			Synchronizers: []netmap.Synchronizer{{Named: named("Sync"), Authority: owner, Properties: []netmap.Property{
				{Named: named("position"), Type: "Vector2" + suffix, Mode: "always", Interval: new(0.05), Bytes: new(12)},
				{Named: named("bag"), Type: netmap.Unknown, Mode: "on change"},
			}}},
			Traffic: netmap.Traffic{Moving: 512, LeftOut: []string{"bag" + suffix}},
		}, {
			ID: chat, Name: "Chat" + suffix, Kind: "autoload", Authority: netmap.Authority{Owner: "server"},
			Instances: netmap.Instances{Basis: "one"}, RPCs: rpc("shout", "res://hud.gd"+suffix),
		}},
		Requests: []netmap.Request{{
			Named: named("shout"), Unit: chat, Parameters: []string{"text" + suffix}, Verdict: netmap.NotChecked, Mode: "any_peer", ForClients: true,
			Nodes: []netmap.RequestNode{{Unit: "res://chat.gd", Node: "."}}, Effects: []netmap.Effect{{Does: "changes", Named: named("lines")}},
		}},
		Upload: &netmap.Upload{
			Traffic:   netmap.Traffic{Idle: 1024, Moving: 2048, LeftOut: []string{"Hero" + suffix + ": bag"}},
			ByPlayers: []netmap.Share{share(1, 256, 512), share(2, 1024, 2048), share(8, 4096, 16384)},
		},
	}}, Findings: []netmap.Finding{
		{Rule: "in-unit", Severity: "error", Message: "wrong" + suffix, Help: "mend" + suffix, At: at, Project: project, Unit: chat},
		{Rule: "in-none", Severity: "note", Message: "odd" + suffix, At: at},
	}}
}

func written(t *testing.T, write func(io.Writer, *netmap.Map) error, m *netmap.Map) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b, m); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestMarkdown(t *testing.T) {
	note := written(t, Filter("").Markdown, arenaMap(""))
	for _, want := range []string{
		"\n\n> Not checked: 1 C\\# script.\n\n> Hidden: 2 findings.\n\n",
		"game.gd:3 |\n\n" + mayBeMore + "\n\n",
		`n0["hud.gd"]`,
		`n0 -->|"to the server:<br>shout"| n1`,
		"\n\n- **Peers:** runs as the server and as a client; 2 RPCs in 2 networked scenes and scripts\n- **Findings:** 1 error, 1 note\n- **Requests:** ",
		"| shout(text) | chat.gd | any_peer | not checked | changes lines | no known caller | game.gd:3 |",
		"| jump_high | Body | any_peer | reliable | 0 | send: client → server (game.gd:3) |",
		"| position | Vector2 | always | 0.05 s | no | 12 |",
		"Findings:\n\n- **error** in-unit",
		"## Other findings\n\n- **note** in-none",
	} {
		if !strings.Contains(note, want) {
			t.Errorf("missing %q in:\n%s", want, note)
		}
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	// With escapes and words taken out, only the note's own markup may remain.
	text := regexp.MustCompile(`\\.|#\d+;|` + "`[^`|\n]+`")
	markup := regexp.MustCompile("[\n|`<\\[*#]")
	structure := func(m *netmap.Map) string {
		note := written(t, Filter("").Markdown, m)
		_, diagram, _ := strings.Cut(note, "```mermaid")
		diagram, _, _ = strings.Cut(diagram, "```")
		if strings.ContainsAny(diagram, `\%{'`) || strings.Contains(diagram, "direction TB") {
			t.Errorf("Mermaid syntax got into:\n%s", diagram)
		}
		return strings.Join(markup.FindAllString(text.ReplaceAllString(note, ""), -1), "") + strings.Repeat(`"`, strings.Count(diagram, `"`))
	}
	if got, want := structure(arenaMap(awkwardName+controls)), structure(arenaMap("")); got != want {
		t.Errorf("names changed the markup:\n%s", written(t, Filter("").Markdown, arenaMap(awkwardName+controls)))
	}
}

func TestMarkdownMarksCallsAndCode(t *testing.T) {
	note := written(t, Filter("").Markdown, crowdMap(""))
	for _, want := range []string{"room #40;call_local#41;", `-.->|"to all clients#44; perhaps this script:<br>wave_01`, ": `shout` is wrong"} {
		if !strings.Contains(note, want) {
			t.Errorf("missing %q in:\n%s", want, note)
		}
	}
}

func TestDocumentsOfAnEmptyMap(t *testing.T) {
	for _, text := range []string{written(t, Filter("").Markdown, &netmap.Map{}), written(t, HTML, &netmap.Map{})} {
		if !strings.Contains(text, "No multiplayer code was found.") {
			t.Errorf("no notice in:\n%s", text)
		}
	}
}

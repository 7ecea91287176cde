package report

import (
	"strings"
	"testing"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/record"
)

// playedReport has users' text wherever a session can.
func playedReport(text string) *Report {
	r := reportOf(
		finding.Finding{Rule: "play-leaver-stays", Severity: finding.Warning, Message: "it stays", At: locate("home/a.gd", "«a»")},
		finding.Finding{Rule: "play-node-missing", Severity: finding.Error, Message: "it lacks", Notes: []string{"seen" + text}, At: locate("home/b.gd", "«b»")},
	)
	r.Session = &record.Summary{
		Joined: 2, Seed: 1, Engine: "4.4" + text, Seconds: 14.2, WatcherDelay: new(131.4), OtherErrors: 3, Remarks: []string{"The game sent the late joiner away" + text + "."},
		Peers: []record.Peer{
			{Role: record.ListenServer, Up: 20.2}, {Role: record.Client, RoundTrip: 110, Down: 10}, {Role: record.Client, RoundTrip: 114, Down: 10.2}, {Role: record.LateJoiner},
		},
		Traffic:  []record.Source{{Name: "Player/Sync" + text, Rate: 6.1}, {Name: "fire", Rate: 0.4}, {Name: "chat", Rate: 0.04}, {Name: "ping", Rate: 0.04}},
		RPCs:     record.Coverage{Reached: []string{"fire"}, NotReached: []string{"open_chest" + text, "revive"}},
		Spawners: record.Coverage{Reached: []string{"Spawner"}},
	}
	return r
}

func TestSessionAsText(t *testing.T) {
	want := `host, 2 clients, 1 late joiner; round trip 112 ms; 14 s

error[play-node-missing]: it lacks
 --> b.gd:1:1
  |
1 | b
  | ^
note: seen

warning[play-leaver-stays]: it stays
 --> a.gd:1:1
  |
1 | a
  | ^

A watcher sees a character move 131 ms after its owner.
Each client receives 10.1 KiB/s: Player/Sync 6.1, fire 0.4, smaller sources 0.1, headers 3.5.
The host sends 20.2 KiB/s in all.
Exercised 1 of 3 RPCs and 1 of 1 spawner. Not reached: open_chest, revive.
The game sent the late joiner away.
Godot printed 3 more errors not about the network (--keep DIR saves the consoles).
Played in Godot 4.4 with seed 1: 1 error, 1 warning.
`
	if got := render(t, writeText, playedReport("")); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestEveryFormatGivesTheFiguresOnceAsInertText(t *testing.T) {
	r := playedReport("\x1b[2J\n::error::\u202e##[error]")
	for _, format := range Formats() {
		all := render(t, format.Write, r) + strings.Join(r.Aside(format), "\n")
		if strings.Count(all, "round trip 112 ms") != 1 || strings.Count(all, "Each client receives") != 1 {
			t.Errorf("%s does not give the figures once:\n%s", format.Name, all)
		}
		if strings.ContainsAny(all, "\x1b\u202e") || strings.Contains(all, "\n::error::") || strings.Contains(all, "##[") {
			t.Errorf("%s lets users' text through:\n%s", format.Name, all)
		}
	}
}

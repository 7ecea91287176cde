package mapview

import (
	_ "embed"
	"io"
	"strings"
	"testing"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmap"
	"gdnetlint/internal/project"
	"gdnetlint/internal/record"
	"gdnetlint/internal/report"
)

//go:embed testdata/drive_session.js
var driveSessionScript string

func TestSessionInChromium(t *testing.T) {
	at := (&project.File{Path: "main.gd", Text: "pass"}).Line(1)
	long := strings.Repeat("Node", 50) + awkwardName
	played := &report.Report{
		MinSeverity: finding.Warning, Display: func(path string) string { return path },
		Findings: []finding.Finding{
			{Rule: "play-hidden", Severity: finding.Note, At: at},
			{Rule: "play-leaver-stays", Severity: finding.Warning, At: at, Message: long},
			{Rule: "play-node-missing", Severity: finding.Error, At: at, Notes: []string{long}},
		},
		Session: &record.Summary{
			Peers:   []record.Peer{{Name: "host", Role: record.ListenServer}, {Name: "client1", Role: record.Client, Down: 2}},
			Traffic: []record.Source{{Name: long, Rate: 1}},
			Timeline: []record.Event{
				{Peer: "host", Kind: "step", Text: "host", End: 1000},
				{Peer: "host", Kind: "step", Text: "play: " + awkwardName, Start: 2000, End: 2500},
			},
		},
	}
	for i := range int64(mostEvents) {
		played.Session.Timeline = append(played.Session.Timeline, record.Event{Peer: "client1", Kind: "step", Text: "play", Start: 1000 + 100*i, End: 1100 + 100*i})
	}
	played.Session.Timeline = append(played.Session.Timeline,
		record.Event{Peer: "client1", Kind: "error", Text: long, Start: 150_000, End: 160_000},
		record.Event{Peer: "late", Kind: "fault", Text: "it lacks", Start: 100_000, End: 100_000})
	page := written(t, func(w io.Writer, m *netmap.Map) error { return Played(w, m, played) }, arenaMap(""))
	seen := drivePage(t, page, driveSessionScript)
	expectSeen(t, seen, map[string][]string{
		"lanes":    {"host 2", "client1 1997", "late 1"},
		"list":     {"As a list: 2000, and 4 more that only JSON has"},
		"elements": {"script", "script", "script"},
		"findings": {"play-node-missing", "play-leaver-stays"},
		"notes":    {"note: " + strings.Replace(long, "`a`", "a", 1)},
		"keys": {
			"2.0–2.5 s host, step: play: " + awkwardName, "2.0–2.1 s client1, step: play", "200.5–200.6 s client1, step: play", "1.0–1.1 s client1, step: play",
			"150.0–160.0 s client1, error: " + long, "100.0 s late, fault: it lacks",
		},
		"stops":    {"1", "1", "1"},
		"overflow": {"false", "false"},
		"zoomed":   {"8", "true"},
	})
}

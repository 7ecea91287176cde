package mapview

import (
	_ "embed"
	"strings"
	"testing"

	"gdnetlint/internal/netmap"
	"gdnetlint/internal/record"
)

//go:embed testdata/drive_cost.js
var driveCostScript string

// costMap is the arena with a range and a measurement.
func costMap(suffix string) *netmap.Map {
	m := arenaMap(suffix)
	hero, upload := &m.Projects[0].Units[0], m.Projects[0].Upload
	spans := func(players int) netmap.Spans {
		kib := float64(1024 * players)
		return netmap.Spans{Idle: [2]float64{kib, 2 * kib}, Moving: [2]float64{3 * kib, 4 * kib}}
	}
	hero.Traffic.Range = &netmap.Range{Spans: netmap.Spans{Idle: [2]float64{0, 300}, Moving: [2]float64{500, 500}}}
	hero.Synchronizers[0].MayBeHidden, hero.Synchronizers[0].Properties[1].LeastBytes = true, 1
	upload.Range = &netmap.Range{Spans: spans(2), Open: true, Assumptions: []string{"Sixty frames" + suffix}}
	upload.OutsideRange, upload.Compressed = []string{"an RPC" + suffix}, &netmap.Place{Path: "net.gd", Line: 7}
	upload.Measured = &netmap.Measured{
		Upload: 5120, Clients: 1, Seconds: 20, RoundTrip: 31, Engine: "4.7" + suffix, Seed: 3,
		Sources: []record.Source{{Kind: "rpc", Name: "shout" + suffix, Rate: 2}}, NotReached: []string{"kick" + suffix},
	}
	upload.ByPlayers = nil
	for _, players := range []int{1, 2, 8} {
		upload.ByPlayers = append(upload.ByPlayers, netmap.Share{Players: players, Range: spans(players), UnitRanges: map[string]netmap.Spans{hero.ID: spans(players)}})
	}
	return m
}

func TestCostInChromium(t *testing.T) {
	expectSeen(t, drivePage(t, written(t, HTML, costMap(awkwardName)), driveCostScript), map[string][]string{
		"traffic":     {"2.0 to 8.0 KiB/s", "2 clients", "2.0 to 4.0 KiB/s", "6.0 to 8.0 KiB/s", "2.0 to 8.0 KiB/s"},
		"moreTraffic": {"8.0 to 32.0 KiB/s", "8 clients", "8.0 to 16.0 KiB/s", "24.0 to 32.0 KiB/s", "8.0 to 32.0 KiB/s"},
		"bars":        {"100%", "25%"},
		"measured":    {"5.0 KiB/s"},
		"explained":   {canBeMore, idleMeans + ".", movingMeans + ".", neverCounts},
		"assumed":     {"Sixty frames"},
		"instance":    {"0 to 300 B/s idle, 500 B/s moving"},
	})
}

func TestNoSliderThatChangesNothingInChromium(t *testing.T) {
	m := costMap("")
	m.Projects[0].Upload.Range, m.Projects[0].Partial, m.Projects[0].Units = nil, false, m.Projects[0].Units[1:]
	expectSeen(t, drivePage(t, written(t, HTML, m), `report({sliders: texts("input[type=range]"), said: texts(".no-estimate")});`), map[string][]string{
		"sliders": {},
		"said":    {"Upload: the game has no synchronizer; RPCs are not estimated."},
	})
}

func TestPlayersMatterOnlyIfAFigureChanges(t *testing.T) {
	m := costMap("")
	upload := m.Projects[0].Upload
	for i := range upload.ByPlayers {
		upload.ByPlayers[i].Range = upload.Range.Spans
	}
	if strings.Contains(written(t, HTML, m), `type="range"`) {
		t.Error("the page has a slider, and the upload is the same for any number of clients")
	}
}

func TestCostInMarkdown(t *testing.T) {
	note := written(t, Filter("").Markdown, costMap(""))
	for _, want := range []string{
		"- Server upload, measured: 5.0 KiB/s with a playing host and 1 client, in a session of 20 s on Godot 4.7, at a round trip of up to 31 ms, with seed 3\n",
		"not in it: kick.\n  - Each client received 2.0 KiB/s of values from the RPC shout.\n",
		"- Server upload, estimated with 2 clients: 2.0 to 8.0 KiB/s\n  - Idle: 2.0 to 4.0 KiB/s, when",
		"compresses its packets (net.gd:7)",
		"  - Assumed: Sixty frames\n  - Not counted: an RPC\n",
		"; can be hidden from peers",
		"| bag | unknown | on change | unknown | no | 1 or more |",
	} {
		if !strings.Contains(note, want) {
			t.Errorf("missing %q in:\n%s", want, note)
		}
	}
}

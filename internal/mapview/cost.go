package mapview

import (
	"fmt"
	"slices"

	"gdnetlint/internal/netmap"
)

// costStep is what an upload's card shows at one number of clients.
type costStep struct {
	Players int `json:"players"`
	// Totals holds the overall, idle and moving spans, and Units a bar for each of the [senders].
	Totals [3]string `json:"totals"`
	Units  []costBar `json:"units"`
}

// costBar has its ends in percent of the longest bar.
type costBar struct {
	Text string  `json:"text"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// costData is data.cost in cost.js.
func (d *document) costData() any {
	steps := make([][]costStep, len(d.Projects))
	for i, p := range d.Projects {
		if p.Upload == nil || p.Upload.Range == nil {
			continue
		}
		units := senders(p.Units)
		for _, share := range p.Upload.ByPlayers {
			steps[i] = append(steps[i], costStepOf(share, units))
		}
	}
	return map[string]any{"players": d.Players, "steps": steps}
}

func costStepOf(share netmap.Share, units []netmap.Unit) costStep {
	step := costStep{Players: share.Players, Totals: [3]string{overall(share.Range), span(share.Range.Idle), span(share.Range.Moving)}}
	widest := 1.0
	for _, spans := range share.UnitRanges {
		widest = max(widest, spans.Moving[1])
	}
	for _, u := range units {
		bar := costBar{Text: "adds nothing"}
		if spans, adds := share.UnitRanges[u.ID]; adds {
			bar = costBar{overall(spans), 100 * spans.Idle[0] / widest, 100 * spans.Moving[1] / widest}
		}
		step.Units = append(step.Units, bar)
	}
	return step
}

// playersMatter reports whether the number of clients changes an upload's range.
func playersMatter(upload *netmap.Upload) bool {
	return slices.ContainsFunc(upload.ByPlayers, func(share netmap.Share) bool { return share.Range != upload.Range.Spans })
}

func (t terminal) cost(p netmap.Project, m *netmap.Map) {
	upload := p.Upload
	if measured := upload.Measured; measured != nil {
		t.row(fmt.Sprintf("Server upload, measured: %s %s", rate(measured.Upload), conditions(measured)))
		for _, note := range slices.Concat(measuredNotes(measured), sources(measured)) {
			t.row("  " + note)
		}
		t.row()
	}
	if p.ServerFPS != nil {
		t.row(fmt.Sprintf("Server frame rate: %g fps (%s)", *p.ServerFPS, p.FPSBasis))
	}
	if r := upload.Range; r == nil {
		t.row("Server upload: " + noEstimate(p))
	} else {
		t.row(fmt.Sprintf("Server upload at --players %d: %s", m.Players, overall(r.Spans)))
		t.row(fmt.Sprintf("  idle: %s, %s", span(r.Idle), idleMeans))
		t.row(fmt.Sprintf("  moving: %s, %s", span(r.Moving), movingMeans))
		if r.Open {
			t.row("  " + canBeMore)
		}
		if upload.Compressed != nil {
			t.row("  " + compression(upload.Compressed))
		}
		t.row("  " + neverCounts)
		for _, sentence := range r.Assumptions {
			t.row("  assumed: " + sentence)
		}
	}
	for _, what := range upload.OutsideRange {
		t.row("  not counted: " + what)
	}
}

func (t terminal) costFacts(u netmap.Unit) {
	instances := u.Instances.Basis
	if u.Instances.Count != nil && instances != "one" {
		instances = fmt.Sprintf("%d (%s)", *u.Instances.Count, instances)
	}
	t.row("  instances:", instances)
	if len(u.Synchronizers)+len(u.AddonSynchronizers) > 0 {
		t.row("  traffic:", instanceTraffic(u)+" (one instance to one peer)")
	}
}

func (t terminal) costUnit(u netmap.Unit) {
	for _, sync := range u.Synchronizers {
		t.synchronizer(sync)
	}
	for _, sync := range u.AddonSynchronizers {
		t.addonSynchronizer(sync)
	}
}

func (t terminal) addonSynchronizer(sync netmap.AddonSynchronizer) {
	t.row()
	t.row(fmt.Sprintf("  %s (%s)", sync.Name, describeAddonSynchronizer(sync)))
	if len(sync.Properties) > 0 {
		t.columns("    PROPERTY", "TYPE", "ROLE", "AUTHORITY")
	}
	for _, p := range sync.Properties {
		t.row("    "+p.Name, p.Type, p.Role, t.authority(p.Authority))
	}
}

func (t terminal) synchronizer(sync netmap.Synchronizer) {
	hidden := ""
	if sync.MayBeHidden {
		hidden = "; can be hidden from peers"
	}
	t.row()
	t.row(fmt.Sprintf("  %s (authority: %s%s)", sync.Name, t.authority(sync.Authority), hidden))
	if len(sync.Properties) > 0 {
		t.columns("    PROPERTY", "TYPE", "MODE", "INTERVAL", "ON SPAWN", "BYTES")
	}
	for _, p := range sync.Properties {
		spawn := "no"
		if p.Spawn {
			spawn = "yes"
		}
		t.row("    "+p.Name, p.Type, p.Mode, interval(p), spawn, size(p))
	}
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/mapview"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netmap"
	"gdnetlint/internal/play"
	"gdnetlint/internal/playrules"
	"gdnetlint/internal/record"
	"gdnetlint/internal/report"
)

// pageFormat is the one format that check lacks.
const pageFormat = "html"

// hintsShown is how many of check's findings are offered as the reason why no session started.
const hintsShown = 3

// startRules are the connection rules whose mistakes can keep a peer from hosting or joining.
var startRules = []string{"peer-assignment", "peer-argument", "auth-never-completed", "role-before-peer", "raw-peer-signal", "guessed-peer-id"}

// played reports whether there was a session. It may still have failed afterwards, as when its logs cannot be written.
func (a *attempt) played() bool {
	_, none := errors.AsType[*play.NoSession](a.failure)
	return a.failure == nil || !none && a.result != nil && a.result.Summary.Joined > 0
}

// conclude writes the report, and returns the reason why the run fails, if it does.
func (p *player) conclude(a *attempt, stdout, stderr io.Writer) error {
	outcome := p.outcome(a)
	outcome.Color = useColor(p.color.value, stdout)
	formats := append(report.Formats(), report.Format{Name: pageFormat, Write: a.writePage, HasGaps: true})
	format := formats[slices.Index(p.format.allowed, p.format.value)]
	// In any other format, a report with no findings would pass for a clean bill.
	if a.played() || format.Name == "json" {
		if err := format.Write(stdout, outcome); err != nil {
			return fmt.Errorf("cannot write the report: %w", err)
		}
	}
	if !a.played() {
		a.tellWhyNot(stderr, outcome.Gaps)
		return errTold
	}
	for _, line := range outcome.Aside(format) {
		tell(stderr, line)
	}
	for _, failure := range a.checked.Failures {
		tell(stderr, failure.Error())
	}
	if a.failure == nil && outcome.Fails() {
		return errFindings
	}
	return a.failure
}

// outcome leaves the baseline out, since it records what check finds.
func (p *player) outcome(a *attempt) *report.Report {
	result := cmp.Or(a.result, &play.Result{Summary: emptySummary(p.settings.Seed)})
	played := a.checked
	played.Findings, played.Gaps = a.checked.Review(result.Findings)
	// What check hides is no part of this report.
	played.Gaps = append(slices.DeleteFunc(slices.Clone(a.checked.Gaps), func(gap finding.Gap) bool { return gap.Hidden }), played.Gaps...)
	outcome := a.report(played)
	outcome.Session, outcome.Rules = &result.Summary, playrules.All()
	outcome.MinSeverity, outcome.FailOn = p.minSeverity.severity(), p.failOn.severity()
	if !a.played() {
		outcome.NoSession = a.failure.Error()
	}
	return outcome
}

func (a *attempt) writePage(w io.Writer, outcome *report.Report) error {
	games := slices.DeleteFunc(slices.Clone(a.checked.Games), func(game *model.Game) bool { return game != a.server && game != a.client })
	built, err := netmap.Build(games, outcome.Shown(), netmap.Options{
		Players: max(1, outcome.Session.Joined), ByPlayers: true, Display: a.volume.Display, Gaps: outcome.Gaps, GapsOf: a.checked.GapsOf,
	})
	if err != nil {
		return err
	}
	built.Summary.Gaps = built.Summary.Gaps[:len(outcome.Gaps)] // The map's own gap advises a flag that play lacks.
	return mapview.Played(w, built, outcome)
}

// emptySummary has no nil list, which JSON would spell as null.
func emptySummary(seed uint64) record.Summary {
	nothing := record.Coverage{Reached: []string{}, NotReached: []string{}}
	return record.Summary{Seed: seed, Peers: []record.Peer{}, Traffic: []record.Source{}, RPCs: nothing, Spawners: nothing, Remarks: []string{}, Timeline: []record.Event{}}
}

// tellWhyNot says how far the attempt got, and what may take it further.
func (a *attempt) tellWhyNot(stderr io.Writer, gaps []finding.Gap) {
	none, tried := errors.AsType[*play.NoSession](a.failure)
	if tried {
		tell(stderr, "no session: "+none.Reason)
		for _, line := range none.Details {
			tell(stderr, line)
		}
		tellScenario(stderr, none.Scenario)
		a.tellHints(stderr)
	} else {
		tell(stderr, "no session: "+a.failure.Error())
	}
	for _, line := range finding.GapLines(gaps) {
		tell(stderr, line)
	}
}

func tellScenario(stderr io.Writer, scenario string) {
	if scenario == "" {
		return
	}
	tell(stderr, "a scenario can show the way; save this as scenario.gd, adapt it, and add `--scenario scenario.gd`:")
	fmt.Fprintln(stderr)
	for line := range strings.SplitSeq(scenario, "\n") {
		code := strings.TrimLeft(line, "\t")
		fmt.Fprintln(stderr, line[:len(line)-len(code)]+report.Visible(code))
	}
}

func (a *attempt) tellHints(stderr io.Writer) {
	hints := slices.DeleteFunc(slices.Clone(a.checked.Findings), func(found finding.Finding) bool {
		return found.Severity < finding.Warning || !slices.Contains(startRules, found.Rule)
	})
	slices.SortStableFunc(hints, func(a, b finding.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	for _, found := range hints[:min(len(hints), hintsShown)] {
		tell(stderr, fmt.Sprintf("this may be why: check finds %s at %s: %s", found.Rule, a.place(found.At), found.Message))
	}
}

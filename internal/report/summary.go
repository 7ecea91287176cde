package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
)

const (
	safeFixFlags   = "--fix"
	unsafeFixFlags = "--fix --unsafe-fixes"
)

// Summary says in one line what was checked, what was found and what can be fixed. Further lines say what was left out.
// A session's figures come before them.
func (r *Report) Summary() string {
	lines := []string{r.Headline()}
	if r.Session != nil {
		lines = append(SessionFigures(r.Session), lines...)
	}
	return strings.Join(append(lines, r.gapLines()...), "\n")
}

func (r *Report) gapLines() []string {
	lines := finding.GapLines(r.Gaps)
	for i, line := range lines {
		lines[i] = Visible(line)
	}
	return lines
}

// Aside returns the lines of the summary that a format has no place for, and that the user must not miss.
func (r *Report) Aside(format Format) []string {
	var lines []string
	switch {
	case format.HasSummary:
	case r.Session != nil:
		lines = slices.Concat([]string{SessionHeading(r.Session)}, SessionFigures(r.Session), []string{r.Headline()})
	case r.FailsUnseen() || r.StaleBaseline > 0:
		lines = append(lines, r.Headline())
	}
	// A run that found no project has said why.
	if !format.HasGaps && r.Projects > 0 {
		lines = append(lines, r.gapLines()...)
	}
	return lines
}

// Headline says in one line what was run, and what was found.
func (r *Report) Headline() string {
	return r.findingsSummary() + r.comparedSummary() + r.baselineSummary() + r.fixSummary()
}

func (r *Report) comparedSummary() string {
	if r.Compared == nil {
		return ""
	}
	return fmt.Sprintf(" Compared %s and %s.", count(r.Compared.Nodes, "node"), count(r.Compared.RPCs, "RPC"))
}

func (r *Report) baselineSummary() string {
	var summary string
	if r.Baselined > 0 {
		summary = fmt.Sprintf(" The baseline hid %s.", count(r.Baselined, "finding"))
	}
	if r.StaleBaseline == 0 {
		return summary
	}
	entries := "entries are"
	if r.StaleBaseline == 1 {
		entries = "entry is"
	}
	return summary + fmt.Sprintf(" %d baseline %s no longer needed (update with --write-baseline).", r.StaleBaseline, entries)
}

func (r *Report) fixSummary() string {
	var safe, all int
	for _, f := range r.Shown() {
		if f.Fix == nil {
			continue
		}
		all++
		if f.Fix.Safe {
			safe++
		}
	}
	var summary string
	if safe > 0 {
		summary = fmt.Sprintf(" %s would mend %d.", safeFixFlags, safe)
	}
	if all > safe {
		summary += fmt.Sprintf(" %s would mend %d.", unsafeFixFlags, all)
	}
	return summary
}

func (r *Report) findingsSummary() string {
	summary := fmt.Sprintf("Checked %s (%s, %s): ", count(r.Projects, "project"), count(r.Scripts, "script"), count(r.Scenes, "scene"))
	if r.Session != nil {
		summary = fmt.Sprintf("Played in Godot %s with seed %d: ", Visible(r.Session.Engine), r.Session.Seed)
	}
	hidden := r.between(finding.Note, r.MinSeverity)
	if len(hidden) == 0 {
		return summary + cmp.Or(tally(r.Shown(), ""), "no findings") + "."
	}
	if shown := r.Shown(); len(shown) > 0 {
		summary += tally(shown, "") + ", "
	}
	mildest := finding.Error
	for _, f := range hidden {
		mildest = min(mildest, f.Severity)
	}
	summary += fmt.Sprintf("%s (show with --min-severity %s).", tally(hidden, "hidden "), mildest)
	if r.FailsUnseen() {
		summary += fmt.Sprintf(" Hidden findings count for --fail-on %s, so the run fails.", r.FailOn)
	}
	return summary
}

func tally(findings []finding.Finding, adjective string) string {
	counts := map[finding.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for severity := finding.Error; severity >= finding.Note; severity-- {
		if counts[severity] > 0 {
			parts = append(parts, count(counts[severity], adjective+severity.String()))
		}
	}
	return strings.Join(parts, ", ")
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

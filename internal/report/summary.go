package report

import (
	"cmp"
	"fmt"
	"strings"

	"gdnetlint/internal/finding"
)

// Summary says in one line what was checked, what was found and what is hidden.
func (r *Report) Summary() string {
	summary := fmt.Sprintf("Checked %s (%s, %s): ", count(r.Projects, "project"), count(r.Scripts, "script"), count(r.Scenes, "scene"))
	hidden := r.between(finding.Note, r.MinSeverity)
	if len(hidden) == 0 {
		return summary + cmp.Or(tally(r.shown(), ""), "no findings") + "."
	}
	if shown := r.shown(); len(shown) > 0 {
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

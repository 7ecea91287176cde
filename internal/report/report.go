// Package report writes findings in each output format.
package report

import (
	"cmp"
	"io"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/record"
	"gdnetlint/rules"
)

// Report is the outcome of a run, and how the user wants to see it.
type Report struct {
	// Findings is sorted, and includes those below MinSeverity.
	Findings                  []finding.Finding
	Projects, Scripts, Scenes int
	// Compared is nil unless the run compared two versions.
	Compared *Compared
	// Session is nil unless the run played the game.
	Session *record.Summary
	// NoSession says why a run that was to play the game could not.
	NoSession string
	// Baselined counts the findings that the baseline hid, and StaleBaseline its entries that hid none.
	Baselined, StaleBaseline int
	// Gaps says what the run left out.
	Gaps []finding.Gap
	// Rules are those that ran, and Version is gdnetlint's own.
	Rules   []*rules.Rule
	Version string

	MinSeverity, FailOn finding.Severity
	// Display turns a file's path into the one that users see.
	Display func(path string) string
	// InRepository turns a file's path into one from the repository's root, with forward slashes.
	// Display stands in when it is nil.
	InRepository func(path string) string
	Color        bool
}

// Compared counts the networked nodes and the RPCs that a comparison took in.
type Compared struct {
	Nodes int `json:"nodes"`
	RPCs  int `json:"rpcs"`
}

// Format is one way to write a report.
type Format struct {
	Name  string
	Write func(io.Writer, *Report) error
	// HasSummary is set when the output ends with [Report.Summary].
	HasSummary bool
	// HasGaps is set when the output says what the run left out.
	HasGaps bool
}

// Formats returns every format, the default first.
func Formats() []Format {
	return []Format{
		{Name: "text", Write: writeText, HasSummary: true, HasGaps: true},
		{Name: "short", Write: writeShort},
		{Name: "json", Write: writeJSON, HasGaps: true},
		{Name: "github", Write: writeGitHub, HasSummary: true, HasGaps: true},
		{Name: "sarif", Write: writeSARIF, HasGaps: true},
		{Name: "gitlab", Write: writeGitLab},
		{Name: "rdjson", Write: writeRDJSON},
	}
}

// Fails reports whether any finding, shown or not, fails the run.
func (r *Report) Fails() bool { return len(r.between(r.FailOn, finding.Never)) > 0 }

// FailsUnseen reports whether a finding that is not shown fails the run.
func (r *Report) FailsUnseen() bool { return len(r.between(r.FailOn, r.MinSeverity)) > 0 }

// Shown returns the findings to show. A session's errors come first, since what is milder often follows from them.
func (r *Report) Shown() []finding.Finding {
	shown := r.between(r.MinSeverity, finding.Never)
	if r.Session != nil {
		slices.SortStableFunc(shown, worseFirst)
	}
	return shown
}

func worseFirst(a, b finding.Finding) int { return cmp.Compare(b.Severity, a.Severity) }

func (r *Report) between(lowest, limit finding.Severity) []finding.Finding {
	var found []finding.Finding
	for _, f := range r.Findings {
		if lowest <= f.Severity && f.Severity < limit {
			found = append(found, f)
		}
	}
	return found
}

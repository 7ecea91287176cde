package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
)

type rdReport struct {
	Source      rdSource       `json:"source"`
	Diagnostics []rdDiagnostic `json:"diagnostics"`
}

type rdSource struct {
	Name string `json:"name"`
}

type rdDiagnostic struct {
	Message     string         `json:"message"`
	Location    rdLocation     `json:"location"`
	Severity    string         `json:"severity"`
	Code        rdCode         `json:"code"`
	Suggestions []rdSuggestion `json:"suggestions,omitempty"`
	Related     []rdRelated    `json:"related_locations,omitempty"`
}

type rdCode struct {
	Value string `json:"value"`
}

type rdSuggestion struct {
	Range rdRange `json:"range"`
	Text  string  `json:"text"`
}

type rdRelated struct {
	Message  string     `json:"message"`
	Location rdLocation `json:"location"`
}

type rdLocation struct {
	Path  string  `json:"path"`
	Range rdRange `json:"range"`
}

type rdRange struct {
	Start rdPosition `json:"start"`
	End   rdPosition `json:"end"`
}

type rdPosition struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func writeRDJSON(w io.Writer, r *Report) error {
	document := rdReport{rdSource{toolName}, []rdDiagnostic{}}
	for _, e := range r.entries() {
		diagnostic := rdDiagnostic{
			Message: e.advice(), Location: r.rdLocation(e.At), Code: rdCode{e.Rule},
			Severity: level(e.Severity, "INFO", "WARNING", "ERROR"), Suggestions: rdSuggestions(e.Finding),
		}
		for _, related := range e.Related {
			diagnostic.Related = append(diagnostic.Related, rdRelated{Visible(related.Message), r.rdLocation(related.At)})
		}
		document.Diagnostics = append(document.Diagnostics, diagnostic)
	}
	return EncodeASCII(w, document)
}

// rdSuggestions joins a fix's edits into one suggestion, so that a reviewer cannot accept half of it.
// A suggestion has no path, so a fix that touches another file gets none.
func rdSuggestions(f finding.Finding) []rdSuggestion {
	if f.Fix == nil || len(f.Fix.Edits) == 0 {
		return nil
	}
	edits := slices.SortedStableFunc(slices.Values(f.Fix.Edits), func(a, b finding.Edit) int {
		return cmp.Or(cmp.Compare(a.At.Start, b.At.Start), cmp.Compare(a.At.End, b.At.End))
	})
	whole := project.Location{File: f.At.File, Start: edits[0].At.Start, End: edits[0].At.Start}
	var text strings.Builder
	for _, edit := range edits {
		if edit.At.File.Path != whole.File.Path || edit.At.Start < whole.End {
			return nil
		}
		text.WriteString(whole.File.Text[whole.End:edit.At.Start])
		text.WriteString(edit.Text)
		whole.End = edit.At.End
	}
	return []rdSuggestion{{rdRangeOf(whole), text.String()}}
}

// rdLocation starts its path at the working directory, since reviewdog puts that in front of it.
func (r *Report) rdLocation(at project.Location) rdLocation {
	return rdLocation{r.Display(at.File.Path), rdRangeOf(at)}
}

// rdRangeOf counts columns in the file's bytes, those of a BOM included.
func rdRangeOf(at project.Location) rdRange {
	position := func(offset int) rdPosition {
		line, _ := at.File.Position(offset)
		return rdPosition{line, offset - strings.LastIndexByte(at.File.Text[:offset], '\n')}
	}
	return rdRange{position(at.Start), position(at.End)}
}

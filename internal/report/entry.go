package report

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
)

const toolName = "gdnetlint"

// entry is a finding with its fingerprint.
type entry struct {
	finding.Finding
	fingerprint string
}

// entries returns the findings to show. Hidden ones are numbered too, so that
// --min-severity changes no fingerprint.
func (r *Report) entries() []entry {
	var entries []entry
	for i, fingerprint := range finding.Fingerprints(r.Findings, r.repositoryPath) {
		if r.Findings[i].Severity >= r.MinSeverity {
			entries = append(entries, entry{r.Findings[i], fingerprint})
		}
	}
	return entries
}

// worstFirst is the order for services that keep only the start of a list.
func (r *Report) worstFirst() []entry {
	entries := r.entries()
	slices.SortStableFunc(entries, func(a, b entry) int { return worseFirst(a.Finding, b.Finding) })
	return entries
}

func (r *Report) repositoryPath(path string) string {
	if r.InRepository == nil {
		return r.Display(path)
	}
	return strings.TrimPrefix(r.InRepository(path), "./")
}

// advice returns the message, then a line for each note and one for the help.
func (e entry) advice() string {
	text := Visible(e.Message)
	for _, note := range e.Notes {
		text += "\nnote: " + Visible(note)
	}
	if e.Help != "" {
		text += "\nhelp: " + Visible(e.Help)
	}
	return text
}

// level picks a service's name for a severity.
func level(severity finding.Severity, forNote, forWarning, forError string) string {
	switch severity {
	case finding.Error:
		return forError
	case finding.Warning:
		return forWarning
	default:
		return forNote
	}
}

// shorten cuts text to at most limit bytes, which is within the limit however a service counts characters.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

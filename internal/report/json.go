package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/internal/record"
)

// jsonVersion changes only when a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version  int           `json:"version"`
	Findings []jsonFinding `json:"findings"`
	Summary  jsonSummary   `json:"summary"`
	Session  *jsonSession  `json:"session,omitempty"`
}

type jsonSession struct {
	*record.Summary
	Failure string `json:"failure,omitempty"`
}

type jsonFinding struct {
	Rule        string        `json:"rule"`
	Severity    string        `json:"severity"`
	Message     string        `json:"message"`
	Notes       []string      `json:"notes,omitempty"`
	Help        string        `json:"help"`
	Location    jsonLocation  `json:"location"`
	Node        string        `json:"node,omitempty"`
	Related     []jsonRelated `json:"related"`
	Fingerprint string        `json:"fingerprint"`
	Fix         *jsonFix      `json:"fix,omitempty"`
	Unused      *jsonUnused   `json:"unused,omitempty"`
}

type jsonUnused struct {
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Severity string `json:"severity"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Safe  bool       `json:"safe"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	Location jsonLocation `json:"location"`
	Text     string       `json:"text"`
}

type jsonRelated struct {
	Message  string       `json:"message"`
	Location jsonLocation `json:"location"`
}

type jsonLocation struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

type jsonSummary struct {
	Projects      int       `json:"projects"`
	Scripts       int       `json:"scripts"`
	Scenes        int       `json:"scenes"`
	Baselined     int       `json:"baselined"`
	StaleBaseline int       `json:"stale_baseline"`
	Gaps          []JSONGap `json:"gaps"`
	Compared      *Compared `json:"compared,omitempty"`
}

// JSONGap is a gap as every JSON output writes it.
type JSONGap struct {
	Kind    string   `json:"kind"`
	Count   int      `json:"count"`
	Message string   `json:"message"`
	Paths   []string `json:"paths"`
}

// JSONGaps converts gaps. No list in the result is nil.
func JSONGaps(gaps []finding.Gap, display func(path string) string) []JSONGap {
	converted := make([]JSONGap, len(gaps))
	for i, gap := range gaps {
		paths := make([]string, len(gap.Files))
		for j, name := range gap.Files {
			paths[j] = display(name)
		}
		converted[i] = JSONGap{gap.Kind, gap.Count, gap.Message, paths}
	}
	return converted
}

func writeJSON(w io.Writer, r *Report) error {
	document := jsonReport{jsonVersion, []jsonFinding{}, jsonSummary{r.Projects, r.Scripts, r.Scenes, r.Baselined, r.StaleBaseline, JSONGaps(r.Gaps, r.Display), r.Compared}, nil}
	entries := r.entries
	if r.Session != nil {
		document.Session, entries = &jsonSession{r.Session, r.NoSession}, r.worstFirst
	}
	for _, f := range entries() {
		related := make([]jsonRelated, len(f.Related))
		for i, evidence := range f.Related {
			related[i] = jsonRelated{evidence.Message, r.jsonLocation(evidence.At)}
		}
		document.Findings = append(document.Findings, jsonFinding{
			Rule: f.Rule, Severity: f.Severity.String(), Message: f.Message, Notes: f.Notes, Help: f.Help,
			Location: r.jsonLocation(f.At), Node: f.Node, Related: related,
			Fingerprint: f.fingerprint, Fix: r.jsonFix(f.Fix), Unused: jsonUnusedOf(f.Unused),
		})
	}
	return EncodeASCII(w, document)
}

func jsonUnusedOf(unused *finding.Unused) *jsonUnused {
	if unused == nil {
		return nil
	}
	return &jsonUnused{unused.Kind, unused.Name, unused.Severity.String()}
}

func (r *Report) jsonFix(fix *finding.Fix) *jsonFix {
	if fix == nil {
		return nil
	}
	edits := make([]jsonEdit, len(fix.Edits))
	for i, edit := range fix.Edits {
		edits[i] = jsonEdit{r.jsonLocation(edit.At), edit.Text}
	}
	return &jsonFix{fix.Title, fix.Safe, edits}
}

func (r *Report) jsonLocation(at project.Location) jsonLocation {
	location := jsonLocation{Path: r.Display(at.File.Path)}
	location.Line, location.Column = at.File.Position(at.Start)
	location.EndLine, location.EndColumn = at.File.Position(at.End)
	return location
}

// EncodeASCII writes JSON that survives any console's code page and cannot steer a terminal or a CI runner.
func EncodeASCII(w io.Writer, document any) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, char := range strings.ReplaceAll(encoded.String(), commandLead+"[", commandLead+`\u005b`) {
		if char < unicode.MaxASCII {
			_ = out.WriteByte(byte(char)) // Flush reports the error.
			continue
		}
		for _, unit := range utf16.AppendRune(nil, char) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	return out.Flush()
}

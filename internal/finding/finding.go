// Package finding holds what rules report and every output shows.
package finding

import (
	"cmp"
	"slices"

	"gdnetlint/internal/project"
)

// Severity orders findings from advice to certain harm.
type Severity uint8

// The severities, mildest first. Never is above them all, for thresholds.
const (
	Note Severity = iota + 1
	Warning
	Error
	Never
)

var severityNames = [...]string{Note: "note", Warning: "warning", Error: "error", Never: "never"}

func (s Severity) String() string { return severityNames[s] }

// ParseSeverity reads a severity's name.
func ParseSeverity(name string) (Severity, bool) {
	index := slices.Index(severityNames[:], name)
	return Severity(max(index, 0)), index > 0
}

// Finding is one mistake.
type Finding struct {
	Rule     string
	Severity Severity
	// Message names the user's own symbols and the consequence in the game.
	Message string
	// Notes say what was seen in a running game.
	Notes []string
	// Help says what to do.
	Help string
	At   project.Location
	// Node is the path of the node concerned from its scene's root, for a finding in a scene.
	Node    string
	Related []Related
	// Fix is nil when the rule offers none here.
	Fix *Fix
	// Competitive marks what only the profile of that name reports, though the rule runs under others too.
	Competitive bool
	// Unused is nil unless the finding was made a note because the game never runs its place.
	Unused *Unused
	// Symbol is the function, member or node that the finding lies in, and Digest a hash of
	// the code that it points at. Neither changes when lines move or code is reformatted.
	Symbol, Digest string
}

// Related is a piece of a finding's evidence.
type Related struct {
	At      project.Location
	Message string
}

// Compare orders findings by place, then by rule and message.
func Compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.At.File.Path, b.At.File.Path),
		cmp.Compare(a.At.Start, b.At.Start),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Message, b.Message),
	)
}

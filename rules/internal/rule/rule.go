// Package rule is what every rule is made of: its record, the pass that it reports to, and the edits of its fixes.
package rule

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"gdnetlint/internal/finding"
)

// Rule is an analyzer with the one record that feeds explain, the docs and every output.
type Rule struct {
	Name     string
	Topic    string
	Severity finding.Severity
	// Profiles says how the choice of profile bears on the rule.
	Profiles Profiles
	// Needs says what must happen to the place of a finding before it does harm.
	Needs Needs
	// Summary is one line, with no full stop.
	Summary string
	// Harm says, in Markdown, what goes wrong in the game and what to do.
	Harm string
	// Quiet says which similar code is not reported.
	Quiet string
	// Fix says what the rule's fix does and whether it is safe. It is "" if there is none.
	Fix string
	// CSharp says how the rule bears on C#. Its zero value is for a rule that is the same in both languages.
	CSharp CSharp
	// GodotPrints holds the engine's messages for the mistake. A word in capitals stands for a name or a number.
	GodotPrints []string
	// AlsoPrints holds the messages that no proof shows: those of older versions, and of rarer forms of the mistake.
	AlsoPrints []string
	Example    Example
	// Unproved says why an error or a warning has no proof against the engine. It is "" if it has one.
	Unproved string

	// Analyzer's result is the rule's findings.
	Analyzer *analysis.Analyzer
}

// CSharp says how a rule bears on C#. Its texts are whole sentences, in Markdown.
type CSharp struct {
	// Differs says what is different there.
	Differs string
	// Never says why the rule does not apply there.
	Never string
	// Only is set for a rule that does not apply to GDScript.
	Only bool
}

// Needs is what a fault needs in order to do harm. Where the game never does that, the finding is a note.
type Needs uint8

// The values of [Needs].
const (
	// NeedsRunning is for a line that must run, or a scene that must be used.
	NeedsRunning Needs = iota
	// NeedsLoading is for a declaration, or a line that may keep its whole script from compiling.
	NeedsLoading
	// NeedsNothing is for settings, presets and the run itself.
	NeedsNothing
)

// Messages returns all that Godot is known to print for the mistake.
func (r *Rule) Messages() []string { return slices.Concat(r.GodotPrints, r.AlsoPrints) }

// Proved reports whether the engine is shown to do the harm. Notes are advice, and have no proof.
func (r *Rule) Proved() bool { return r.Severity > finding.Note && r.Unproved == "" }

// Example is a small project in two versions. Each field holds files in the
// txtar format: a line "-- name --", then the file's text.
type Example struct {
	// Shared holds the files that both versions have.
	Shared    string
	Bad, Good string
}

// Compatibility is the topic of the records that name the findings of compat. They are not rules.
const Compatibility = "compatibility"

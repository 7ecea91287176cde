// Package baseline records the findings that a team has accepted for now, so that only new ones are reported.
package baseline

import (
	"path"
	"path/filepath"

	"gdnetlint/internal/finding"
)

// Baseline is a multiset of findings: two equal entries hide two equal findings, and not a third.
type Baseline struct {
	// Path is the file's path. Entries are relative to its folder.
	Path    string
	entries []entry
}

type entry struct{ path, rule, symbol, digest string }

// Scope is what a run could have reported. Entries outside it are neither stale nor dropped.
type Scope struct {
	// Covers reports whether the run looked for a rule's findings in a file. If nil, it looked for none.
	Covers func(file, rule string) bool
	// Withheld holds what it found there, but does not report: it is for another profile, or in a test.
	Withheld []finding.Finding
}

// New returns an empty baseline.
func New(name string) *Baseline { return &Baseline{Path: name} }

// Len counts the entries.
func (b *Baseline) Len() int { return len(b.entries) }

func (b *Baseline) entryOf(found finding.Finding) entry {
	// Both are relative to one root, so this cannot fail.
	relative, _ := filepath.Rel(filepath.FromSlash(path.Dir(b.Path)), filepath.FromSlash(found.At.File.Path))
	return entry{filepath.ToSlash(relative), found.Rule, found.Symbol, found.Digest}
}

func (b *Baseline) coverage(scope Scope) (covers func(entry) bool) {
	withheld := map[entry]bool{}
	for _, found := range scope.Withheld {
		withheld[b.entryOf(found)] = true
	}
	return func(e entry) bool {
		return scope.Covers != nil && !withheld[e] && scope.Covers(path.Join(path.Dir(b.Path), e.path), e.rule)
	}
}

// Split divides findings into new and known ones, and counts the entries in scope that match none.
// A nil baseline knows none.
func (b *Baseline) Split(findings []finding.Finding, scope Scope) (fresh, known []finding.Finding, stale int) {
	if b == nil {
		return findings, nil, 0
	}
	unused := map[entry]int{}
	for _, e := range b.entries {
		unused[e]++
	}
	for _, found := range findings {
		if e := b.entryOf(found); unused[e] > 0 {
			unused[e]--
			known = append(known, found)
		} else {
			fresh = append(fresh, found)
		}
	}
	covers := b.coverage(scope)
	for e, count := range unused {
		if covers(e) {
			stale += count
		}
	}
	return fresh, known, stale
}

// Record replaces the entries in scope with the findings that it knew and the new ones of at least a severity.
func (b *Baseline) Record(findings []finding.Finding, scope Scope, least finding.Severity) {
	fresh, known, _ := b.Split(findings, scope)
	covers := b.coverage(scope)
	var entries []entry
	for _, e := range b.entries {
		if !covers(e) {
			entries = append(entries, e)
		}
	}
	for _, found := range known {
		if e := b.entryOf(found); covers(e) {
			entries = append(entries, e)
		}
	}
	for _, found := range fresh {
		if found.Severity >= least {
			entries = append(entries, b.entryOf(found))
		}
	}
	b.entries = entries
}

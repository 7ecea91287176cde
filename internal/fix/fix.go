// Package fix applies the fixes that findings offer: first in memory, then to the disk.
package fix

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/overlay"
)

// maxRounds ends a run in which fixes keep undoing each other.
const maxRounds = 25

var (
	errOverlap = errors.New("it overlaps another fix; run the fixes again, or make it by hand")
	errSyntax  = errors.New("the result would not parse")
	errStale   = errors.New("the file changed since it was read")
	errRange   = errors.New("its edits overlap or lie outside the file")
	errRounds  = errors.New("the fixes do not settle; make it by hand")
)

// Options says what to fix.
type Options struct {
	FS fs.FS
	// Check returns the findings that may be fixed.
	Check  func(fs.FS) lint.Result
	Unsafe bool
	// Real follows symbolic links. It may be nil.
	Real func(name string) string
	// Permit returns the reason why a file, given by its real name, must not change. It may be nil.
	Permit func(name string) error
}

// Change is a file's text before and after all fixes.
type Change struct{ Name, Before, After string }

// Skip is a fix that was wanted and not made.
type Skip struct {
	Finding finding.Finding
	Reason  error
}

// Outcome is what the fixes would do. Nothing has been written.
type Outcome struct {
	// Changes is sorted by name.
	Changes []Change
	Applied int
	Skipped []Skip
	// Remaining is the result of checking the changed files.
	Remaining lint.Result
}

// Plan checks and fixes in rounds, until a round changes nothing.
func Plan(options Options) Outcome {
	if options.Real == nil {
		options.Real = func(name string) string { return name }
	}
	files := &overlay.FS{Base: options.FS, Real: options.Real}
	changes := map[string]Change{}
	var outcome Outcome
	for number := 0; ; number++ {
		outcome.Remaining, outcome.Skipped = options.Check(files), nil
		r := round{options: options, drafts: map[string]draft{}, last: number == maxRounds}
		for _, found := range outcome.Remaining.Findings {
			if found.Fix == nil || !found.Fix.Safe && !options.Unsafe {
				continue
			}
			if err := r.add(found.Fix); err != nil {
				outcome.Skipped = append(outcome.Skipped, Skip{found, err})
			} else {
				outcome.Applied++
			}
		}
		if len(r.drafts) == 0 {
			break
		}
		for name, d := range r.drafts {
			change, seen := changes[name]
			if !seen {
				change = Change{Name: name, Before: d.base}
			}
			change.After = d.text()
			changes[name] = change
			files.Set(name, change.After)
		}
	}
	outcome.Changes = slices.DeleteFunc(slices.Collect(maps.Values(changes)), func(c Change) bool { return c.Before == c.After })
	slices.SortFunc(outcome.Changes, func(a, b Change) int { return cmp.Compare(a.Name, b.Name) })
	return outcome
}

// round gathers the fixes of one check that can be made together.
type round struct {
	options Options
	drafts  map[string]draft
	// last is set for the round that only explains what is left.
	last bool
}

// add takes all of a fix's edits, or none.
func (r *round) add(fix *finding.Fix) error {
	own := map[string]draft{}
	for _, edit := range fix.Edits {
		name := r.options.Real(edit.At.File.Path)
		d, err := draft{edit.At.File.Text, own[name].splices}.with(splice{edit.At.Start, edit.At.End, edit.Text})
		if err != nil {
			return errRange
		}
		own[name] = d
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		merged, err := r.merge(name, own[name])
		if err != nil {
			return err
		}
		own[name] = merged
	}
	if r.last {
		return errRounds
	}
	maps.Copy(r.drafts, own)
	return nil
}

func (r *round) merge(name string, d draft) (draft, error) {
	if r.options.Permit != nil {
		if err := r.options.Permit(name); err != nil {
			return d, err
		}
	}
	earlier, seen := r.drafts[name]
	if seen && earlier.base != d.base {
		return d, errStale
	}
	d, err := d.with(earlier.splices...)
	if err == nil && syntaxErrors(name, d.text()) > syntaxErrors(name, d.base) {
		err = errSyntax
	}
	return d, err
}

package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"gdnetlint/internal/disk"
	"gdnetlint/internal/fix"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
)

// fixer holds the flags that repair files.
type fixer struct{ fix, unsafe, diff bool }

func (f *fixer) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&f.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&f.unsafe, "unsafe-fixes", false, "with --fix or --diff, include fixes that can change behaviour")
	flags.BoolVar(&f.diff, "diff", false, "print the fixes as a patch, and write nothing")
}

func (f *fixer) wanted() bool { return f.fix || f.unsafe || f.diff }

// run fixes what check finds under paths, which are names in the volume. done means that nothing is left to report.
func (f *fixer) run(volume *disk.Volume, paths []string, check func(fs.FS) lint.Result, stdout, stderr io.Writer) (done bool, err error) {
	if !f.fix && !f.diff {
		return true, errors.New("--unsafe-fixes needs --fix to apply them, or --diff to preview them")
	}
	outcome := fix.Plan(fix.Options{
		FS: volume.FS, Check: check, Unsafe: f.unsafe,
		Real:   func(name string) string { return realName(volume, name) },
		Permit: func(name string) error { return permitChange(volume, paths, name) },
	})
	if f.diff {
		tellUnfixed(outcome, f.unsafe, volume, stderr)
		return true, printDiff(outcome, volume, stdout)
	}
	if err := fix.Write(volume, outcome.Changes); err != nil {
		return true, err
	}
	if len(outcome.Changes) > 0 {
		tell(stderr, fmt.Sprintf("made %s in %s", countOf(outcome.Applied, "fix", "fixes"), countOf(len(outcome.Changes), "file", "files")))
	}
	tellUnfixed(outcome, f.unsafe, volume, stderr)
	return false, nil
}

func printDiff(outcome fix.Outcome, volume *disk.Volume, stdout io.Writer) error {
	for _, change := range outcome.Changes {
		if _, err := io.WriteString(stdout, change.Diff(volume.Display(change.Name))); err != nil {
			return fmt.Errorf("cannot write the diff: %w", err)
		}
	}
	if failures := outcome.Remaining.Failures; len(failures) > 0 {
		return fmt.Errorf("the check did not finish, so fixes may be missing: %w", failures[0])
	}
	if len(outcome.Changes) > 0 {
		return errFindings
	}
	return nil
}

func tellUnfixed(outcome fix.Outcome, unsafe bool, volume *disk.Volume, stderr io.Writer) {
	for _, skip := range outcome.Skipped {
		at := skip.Finding.At
		tell(stderr, fmt.Sprintf("%s:%d: did not fix %s: %v", volume.Display(at.File.Path), at.Line(), skip.Finding.Rule, skip.Reason))
	}
	held := 0
	for _, found := range outcome.Remaining.Findings {
		if !unsafe && found.Fix != nil && !found.Fix.Safe {
			held++
		}
	}
	if held > 0 {
		tell(stderr, countOf(held, "fix", "fixes")+" can change behaviour; preview with --diff --unsafe-fixes")
	}
}

func countOf(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// realName follows symbolic links. A name that leads nowhere, or to another volume, stays as it is.
func realName(volume *disk.Volume, name string) string {
	target, err := filepath.EvalSymlinks(volume.Path(name))
	if err == nil {
		target, err = filepath.Rel(volume.Path("."), target)
	}
	if err != nil {
		return name
	}
	return filepath.ToSlash(target)
}

func permitChange(volume *disk.Volume, paths []string, name string) error {
	target, err := filepath.EvalSymlinks(volume.Path(name))
	if err != nil {
		return err
	}
	inside := slices.ContainsFunc(paths, func(dir string) bool { return project.Within(name, realName(volume, dir)) })
	if !inside || target != volume.Path(name) {
		return fmt.Errorf("%s is outside the checked paths", quoted(volume.Display(name)))
	}
	info, err := fs.Stat(volume.FS, name)
	if err == nil && fix.ReadOnly(info) {
		return fmt.Errorf("%s is read-only", quoted(volume.Display(name)))
	}
	return err
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"gdnetlint/internal/baseline"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/fix"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

// baselineFlags chooses the baseline, and whether to write it.
type baselineFlags struct {
	file string
	// named is set when --baseline is given, even if empty.
	named, write bool
}

// openBaseline returns the run's baseline, or nil if it has none.
func (s *session) openBaseline(flags baselineFlags) (*baseline.Baseline, error) {
	name := cmp.Or(s.options.Config.Baseline, baseline.Find(s.volume.FS, s.folder()))
	switch {
	case flags.named && flags.file == "" && flags.write:
		return nil, errors.New("--write-baseline needs a file, and --baseline names none")
	case flags.named && flags.file == "":
		return nil, nil
	case flags.named:
		dir, err := s.volume.Name(filepath.Dir(flags.file))
		if err != nil {
			return nil, fmt.Errorf("the folder of the baseline %s does not exist", quoted(flags.file))
		}
		name = path.Join(dir, filepath.Base(flags.file))
	case name == "" && flags.write:
		name = path.Join(s.root(), baseline.DefaultName)
	case name == "":
		return nil, nil
	}
	known, err := baseline.Load(s.volume.FS, name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && flags.write:
		return baseline.New(name), nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the baseline %s does not exist; --write-baseline creates it", quoted(s.volume.Display(name)))
	case err != nil:
		return nil, fmt.Errorf("cannot read the baseline %s: %w", quoted(s.volume.Display(name)), err)
	}
	return known, nil
}

func (s *session) scope(result lint.Result) baseline.Scope {
	return baseline.Scope{Withheld: result.Withheld, Covers: func(file, rule string) bool {
		return slices.ContainsFunc(s.options.Paths, func(dir string) bool { return project.Within(file, dir) }) &&
			slices.ContainsFunc(s.options.Rules, func(ran *rules.Rule) bool { return ran.Name == rule }) &&
			(result.Skips == nil || !result.Skips(file, rule))
	}}
}

func (s *session) writeBaseline(result lint.Result, least finding.Severity, stderr io.Writer) error {
	s.baseline.Record(result.Findings, s.scope(result), least)
	shown := quoted(s.volume.Display(s.baseline.Path))
	// Fixes are written atomically too, but only to files that exist.
	file, err := os.OpenFile(s.volume.Path(s.baseline.Path), os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", shown, errors.Unwrap(err))
	}
	before, err := io.ReadAll(file)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = fix.Write(s.volume, []fix.Change{{Name: realName(s.volume, s.baseline.Path), Before: string(before), After: s.baseline.Text()}})
	}
	if err == nil {
		tell(stderr, fmt.Sprintf("recorded %s in %s", countOf(s.baseline.Len(), "finding", "findings"), shown))
	}
	return err
}

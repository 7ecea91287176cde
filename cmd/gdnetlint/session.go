package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/baseline"
	"gdnetlint/internal/disk"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/report"
	"gdnetlint/internal/suggest"
)

// session is what one command works on: the paths, and the settings that apply to them.
type session struct {
	volume   *disk.Volume
	options  lint.Options
	progress progress
	// baseline is nil when there is none.
	baseline *baseline.Baseline
	// compared is nil except after a comparison.
	compared *report.Compared
}

// openSession finds the paths, which default to the working directory, and their configuration.
func openSession(command *cobra.Command, paths []string, configFile string) (*session, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	workDir, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	volume, err := disk.Open(workDir, paths[0])
	if err != nil {
		return nil, err
	}
	volume.FS = disk.ListOnce(volume.FS)
	names := make([]string, len(paths))
	for i, typed := range paths {
		names[i], err = volume.Name(typed)
		if errors.Is(err, fs.ErrNotExist) {
			err = missingPath(command, typed)
		}
		if err != nil {
			return nil, err
		}
	}
	settings, err := loadConfig(volume, configFile, names)
	if err != nil {
		return nil, err
	}
	return &session{volume: volume, progress: newProgress(command.ErrOrStderr()), options: lint.Options{FS: volume.FS, WorkDir: volume.WorkDir(), Paths: names, Config: settings, Found: tuneHeapOnce()}}, nil
}

// missingPath looks among the subcommands, since a mistyped one arrives as a path.
func missingPath(command *cobra.Command, typed string) error {
	var names []string
	for _, subcommand := range command.Commands() {
		names = append(names, subcommand.Name())
	}
	if nearest := suggest.Nearest(typed, names); nearest != "" {
		return fmt.Errorf("%s does not exist; did you mean `gdnetlint %s`?", quoted(typed), nearest)
	}
	return fmt.Errorf("%s does not exist", quoted(typed))
}

func quoted(paths ...string) string { return "`" + strings.Join(paths, "`, `") + "`" }

// folder returns the nearest folder that holds all of the paths.
func (s *session) folder() string {
	dir := s.options.Paths[0]
	if info, err := fs.Stat(s.volume.FS, dir); err == nil && !info.IsDir() {
		dir = path.Dir(dir)
	}
	for _, name := range s.options.Paths {
		for !project.Within(name, dir) {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// root returns the root of the repository or, with none, the checked folder.
func (s *session) root() string {
	return cmp.Or(project.NewFinder(s.volume.FS).Repository(s.folder()), s.folder())
}

// inRepository returns a function that gives a file's path as CI services want it.
func (s *session) inRepository() func(string) string {
	finder := project.NewFinder(s.volume.FS)
	repository := finder.Repository(s.folder())
	if repository == "" {
		return s.volume.Display
	}
	// Run from outside a submodule, the job is its superproject's.
	for !project.Within(s.options.WorkDir, repository) {
		outer := finder.Superproject(repository)
		if outer == "" {
			break
		}
		repository = outer
	}
	return func(name string) string {
		relative, _ := filepath.Rel(s.volume.Path(repository), s.volume.Path(name)) // Both are on one volume.
		return filepath.ToSlash(relative)
	}
}

// load builds the models without running the rules.
func (s *session) load(options lint.Options) []*model.Game {
	defer s.progress.show(&options)()
	return lint.Load(options).Checked
}

// check runs the rules on a file system, which is the disk unless fixes are being tried.
func (s *session) check(fsys fs.FS) lint.Result {
	options := s.options
	options.FS = fsys
	defer s.progress.show(&options)()
	return lint.Run(options)
}

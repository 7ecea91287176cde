package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"gdnetlint/internal/compat"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/gitfs"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
	"gdnetlint/internal/report"
)

const compatHelp = `Compares the working tree with the git revision REF, and reports the changes that keep
a build of one from playing with a build of the other. PATH defaults to the working directory.

Exit status: 0 nothing failed, 1 findings failed the run, 2 the comparison could not run,
or something that it left out could hide a breaking change.`

// shortHash is how much of a commit's hash marks the paths of its files.
const shortHash = 7

func newCompatCommand() *cobra.Command {
	c := newChecker()
	command := &cobra.Command{
		Use:   "compat REF [PATH]",
		Short: "Find the changes since a git revision that break its players",
		Long:  compatHelp,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 {
				return fmt.Errorf("compat takes a git revision and at most one path, as in %s", quoted("gdnetlint compat v1.0"))
			}
			return nil
		},
		RunE: c.compare,
	}
	flags := command.Flags()
	flags.SortFlags = false
	c.addSharedFlags(flags)
	return command
}

func (c *checker) compare(command *cobra.Command, args []string) error {
	s, err := openSession(command, args[1:], c.config)
	if err != nil {
		return err
	}
	c.chooseFormat(command.Flags())
	s.options.Rules = compat.Kinds()
	// git knows a folder by its real name, not by a link to it.
	if resolved, err := filepath.EvalSymlinks(s.volume.Path(s.options.Paths[0])); err == nil {
		if s.options.Paths[0], err = s.volume.Name(resolved); err != nil {
			return err
		}
	}
	result, incomplete, err := s.compare(args[0])
	if err != nil {
		return err
	}
	stderr := command.ErrOrStderr()
	if result.Projects == 0 { // No format has a summary then.
		for _, line := range finding.GapLines(result.Gaps) {
			tell(stderr, line)
		}
	}
	if err := c.conclude(s, result, command.OutOrStdout(), stderr); err != nil {
		return err
	}
	// With --fail-on never, the user has seen an error and chosen to pass.
	if incomplete && !slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Severity == finding.Error }) {
		return errors.New("the comparison is incomplete: what was not checked could hide a breaking change")
	}
	return nil
}

// compare also reports whether one of the result's gaps could hide a breaking change.
func (s *session) compare(revision string) (result lint.Result, incomplete bool, err error) {
	target := s.options.Paths[0]
	repository := project.NewFinder(s.volume.FS).Repository(s.folder())
	if repository == "" {
		return result, false, fmt.Errorf("%s is not in a git repository", quoted(s.volume.Display(target)))
	}
	tree, err := gitfs.Open(s.volume.Path(repository), revision, repository)
	if err != nil {
		return result, false, err
	}
	past := s.options
	past.FS = tree
	if _, err := fs.Stat(tree, target); err != nil || len(project.NewFinder(tree).Find(s.folder())) == 0 {
		past.Paths = []string{repository} // The project may have moved.
	}
	games := s.load(s.options)
	findings, coverage := compat.Compare(compat.Revision{Games: s.load(past), Name: revision, ID: tree.Commit[:shortHash]}, games)
	result.Findings = slices.DeleteFunc(findings, func(found finding.Finding) bool { return !project.Within(found.At.File.Path, target) })
	result.Gaps, incomplete = coverage.Gaps(compat.Sources{Old: tree, Now: s.volume.FS, Submodules: tree.Submodules, Path: target, Folder: s.folder(), Display: s.volume.Display})
	if err := tree.Close(); err != nil {
		result.Failures = []error{err}
	}
	for _, game := range coverage.Games {
		result.Projects++
		result.Scripts += game.ScriptCount()
		result.Scenes += len(game.Scenes)
	}
	s.compared = &report.Compared{Nodes: coverage.Nodes, RPCs: coverage.RPCs}
	return result, incomplete, nil
}

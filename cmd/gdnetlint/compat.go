package main

import (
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
)

const compatHelp = `Compares the working tree with the git revision REF, and reports the changes that keep
a build of one from playing with a build of the other. PATH defaults to the working directory.

Exit status: 0 nothing failed, 1 findings failed the run, 2 the comparison could not run.`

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
	target, stderr := s.options.Paths[0], command.ErrOrStderr()
	repository := project.NewFinder(s.volume.FS).Repository(s.folder())
	if repository == "" {
		return fmt.Errorf("%s is not in a git repository", quoted(s.volume.Display(target)))
	}
	tree, err := gitfs.Open(s.volume.Path(repository), args[0], repository)
	if err != nil {
		return err
	}
	past := s.options
	past.FS = tree
	if _, err := fs.Stat(tree, target); err != nil || len(project.NewFinder(tree).Find(s.folder())) == 0 {
		past.Paths = []string{repository} // The project may have moved.
	}
	games := s.load(s.options)
	findings, unmatched := compat.Compare(compat.Revision{Games: s.load(past), Name: args[0], ID: tree.Commit[:shortHash]}, games)
	result := lint.Result{Findings: slices.DeleteFunc(findings, func(found finding.Finding) bool { return !project.Within(found.At.File.Path, target) })}
	if err := tree.Close(); err != nil {
		result.Failures = []error{err}
	}
	for _, game := range games {
		if slices.Contains(unmatched, game) {
			tell(stderr, fmt.Sprintf("skipped the project in %s, which is not in %s", quoted(s.volume.Display(game.Root)), quoted(args[0])))
			continue
		}
		result.Projects++
		result.Scripts += len(game.Scripts)
		result.Scenes += len(game.Scenes)
	}
	if len(games) == 0 {
		tell(stderr, "no Godot 4 project in "+quoted(s.volume.Display(target)))
	}
	return c.conclude(s, result, command.OutOrStdout(), stderr)
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/compat"
	"gdnetlint/internal/discover"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/manual"
	"gdnetlint/internal/project"
	"gdnetlint/internal/report"
	"gdnetlint/rules"
)

const explainHelp = `Given a rule's name, says what it finds and why, with examples.

Given an error from Godot's console, names the rules that cause it and, inside a
project, lists their findings there. "-" reads the error from standard input.`

func newExplainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "explain RULE|TEXT",
		Short:             "Describe a rule, or find the cause of an error that Godot printed",
		Long:              explainHelp,
		ValidArgsFunction: completeRule,
		RunE:              explain,
	}
	command.Flags().SetInterspersed(false) // Godot's messages hold dashes.
	return command
}

func explain(command *cobra.Command, args []string) error {
	text := strings.TrimSpace(strings.Join(args, " "))
	if text == "-" {
		pasted, err := io.ReadAll(command.InOrStdin())
		if err != nil {
			return fmt.Errorf("cannot read standard input: %w", err)
		}
		text = strings.TrimSpace(string(pasted))
	}
	if text == "" {
		return errors.New("explain takes the name of one rule, or an error that Godot printed; `gdnetlint rules` lists the rules")
	}
	if strings.ContainsAny(text, " \n") {
		return explainMessage(command, text)
	}
	for _, kind := range compat.Kinds() {
		if kind.Name == text {
			_, err := io.WriteString(command.OutOrStdout(), manual.ExplainChange(kind))
			return err
		}
	}
	named, err := findRules(rules.All(), []string{text})
	if err != nil {
		return err
	}
	_, err = io.WriteString(command.OutOrStdout(), manual.Explain(named[0]))
	return err
}

func explainMessage(command *cobra.Command, text string) error {
	causes := manual.Causes(rules.All(), text)
	if len(causes) == 0 {
		return errors.New("no rule is known to cause that message; `gdnetlint rules` lists them")
	}
	stdout := command.OutOrStdout()
	fmt.Fprint(stdout, "Godot prints that for:\n\n")
	for _, rule := range causes {
		fmt.Fprintf(stdout, "%s\n    %s\n", rule.Name, rule.Summary)
	}
	fmt.Fprint(stdout, "\n`gdnetlint explain RULE` says more.\n")
	s, err := openSession(command, nil, "")
	if err != nil || !s.enterProject() {
		return err
	}
	// Godot has printed the error, so a finding that is a note, or in the baseline, matters too.
	s.options.Rules, s.options.MinSeverity = causes, finding.Note
	result := s.check(s.volume.FS)
	if len(result.Findings) == 0 {
		if len(result.Failures) == 0 {
			tellNoFinding(stdout, result.Gaps)
		}
		return errors.Join(result.Failures...)
	}
	fmt.Fprintln(stdout)
	outcome := s.report(result)
	outcome.MinSeverity, outcome.FailOn, outcome.Color = finding.Note, finding.Never, useColor("auto", stdout)
	return errors.Join(append(result.Failures, report.Formats()[0].Write(stdout, outcome))...)
}

func tellNoFinding(stdout io.Writer, gaps []finding.Gap) {
	if len(gaps) == 0 {
		fmt.Fprintln(stdout, "None of these rules has a finding here.")
		return
	}
	fmt.Fprintln(stdout, "There is no finding to show, but the cause may lie in what was left out.")
	for _, line := range finding.GapLines(gaps) {
		fmt.Fprintln(stdout, report.Visible(line))
	}
}

// enterProject widens the session to the project around the working directory.
// It reports whether there is one, or a repository or folder that may hold some.
func (s *session) enterProject() bool {
	dir := cmp.Or(discover.Project(s.volume.FS, s.folder()), project.NewFinder(s.volume.FS).Repository(s.folder()))
	if dir != "" {
		s.options.Paths = []string{dir}
		return true
	}
	below, _ := filepath.Glob(filepath.Join("*", "project.godot")) // The pattern is valid.
	return len(below) > 0
}

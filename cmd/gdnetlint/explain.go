package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/blame"
	"gdnetlint/internal/compat"
	"gdnetlint/internal/console"
	"gdnetlint/internal/discover"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/manual"
	"gdnetlint/internal/playrules"
	"gdnetlint/internal/project"
	"gdnetlint/internal/report"
	"gdnetlint/rules"
)

const explainHelp = `Given a rule's name, says what it finds and why, with examples.

Given an error from Godot's console, names the rules that cause it and, inside a
project, shows the line that it leads to and lists their findings there.

Given saved consoles, or a folder of .log files, folds the repeats, puts each
cause before its echoes and, inside a project, shows the line most to blame.

"-" reads an error or a console from standard input.`

func newExplainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "explain RULE|TEXT|FILE...",
		Short:             "Describe a rule, or find the cause of the errors that Godot printed",
		Long:              explainHelp,
		ValidArgsFunction: completeRuleOrLog,
		RunE:              explain,
	}
	command.Flags().SetInterspersed(false) // Godot's messages hold dashes.
	return command
}

// completeRuleOrLog offers files once no rule fits.
func completeRuleOrLog(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	completions, directive := completeRule(command, args, typed)
	if len(completions) == 0 && !strings.Contains(typed, ",") && (len(args) == 0 || pathExists(args[0])) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completions, directive
}

func explain(command *cobra.Command, args []string) error {
	text := strings.TrimSpace(strings.Join(args, " "))
	switch {
	case text == standardInput:
		return explainPaste(command)
	case namesLogs(args) && !isDocumented(text):
		logs, err := readLogs(command, args)
		if err != nil {
			return err
		}
		return explainLogs(command, logs)
	}
	return explainText(command, text)
}

func isDocumented(name string) bool {
	return slices.Contains(ruleNames(slices.Concat(rules.All(), playrules.All(), compat.Kinds())), name)
}

func explainText(command *cobra.Command, text string) error {
	if text == "" {
		return errors.New("explain takes the name of one rule, an error that Godot printed, or log files; `gdnetlint rules` lists the rules")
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
	named, err := findRules(slices.Concat(rules.All(), playrules.All()), []string{text})
	if err != nil {
		return err
	}
	page := manual.Explain
	if named[0].Topic == playrules.Topic {
		page = manual.ExplainPlayed
	}
	_, err = io.WriteString(command.OutOrStdout(), page(named[0]))
	return err
}

func explainMessage(command *cobra.Command, text string) error {
	message := console.Pasted(text)
	guesses, _ := new(blame.Source).Explain(message, nil)
	causes := rulesBehind(text, guesses)
	if len(causes)+len(guesses) == 0 {
		return errors.New("no rule is known to cause that message; `gdnetlint rules` lists them")
	}
	stdout := command.OutOrStdout()
	s, err := openSession(command, nil, "")
	if err != nil || !s.enterProject() {
		if len(causes) == 0 {
			causesReport(withoutCounts(guesses), nil, stdout).WriteFindings(stdout)
		}
		tellRules(stdout, causes)
		return err
	}
	// Godot has printed the error, so a finding that is a note, or in the baseline, matters too.
	s.options.Rules, s.options.MinSeverity = causes, finding.Note
	result := s.check(s.volume.FS)
	leads, _ := sourceOf(result).Explain(message, nil)
	leads = lists.Filter(leads, func(lead blame.Cause) bool { return lead.Traced || len(causes) == 0 })
	causesReport(withoutCounts(leads), s, stdout).WriteFindings(stdout)
	tellRules(stdout, causes)
	if len(result.Findings) == 0 {
		if len(result.Failures) == 0 && len(causes) > 0 {
			tellNoFinding(stdout, result.Gaps)
		}
		return errors.Join(result.Failures...)
	}
	fmt.Fprintln(stdout)
	outcome := s.report(result)
	outcome.MinSeverity, outcome.FailOn, outcome.Color = finding.Note, finding.Never, useColor("auto", stdout)
	return errors.Join(append(result.Failures, report.Formats()[0].Write(stdout, outcome))...)
}

// rulesBehind returns the rules that can cause a message: the likeliest for its path first, then those whose records have it.
func rulesBehind(text string, guesses []blame.Cause) []*rules.Rule {
	var behind []*rules.Rule
	all := rules.All()
	for _, guess := range guesses {
		for _, name := range guess.Suspects {
			if index := slices.IndexFunc(all, func(rule *rules.Rule) bool { return rule.Name == name }); len(guess.Paths) > 0 {
				behind = lists.AppendNew(behind, all[index])
			}
		}
	}
	for _, rule := range manual.Causes(all, text) {
		behind = lists.AppendNew(behind, rule)
	}
	return behind
}

// withoutCounts drops the note of who printed a pasted message and how often, which says nothing.
func withoutCounts(causes []blame.Cause) []blame.Cause {
	for i := range causes {
		causes[i].Notes = causes[i].Notes[1:]
	}
	return causes
}

func tellRules(stdout io.Writer, causes []*rules.Rule) {
	if len(causes) == 0 {
		return
	}
	fmt.Fprint(stdout, "Godot prints that for:\n\n")
	for _, rule := range causes {
		fmt.Fprintf(stdout, "%s\n    %s\n", rule.Name, rule.Summary)
	}
	fmt.Fprint(stdout, "\n`gdnetlint explain RULE` says more.\n")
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

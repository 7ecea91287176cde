package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gdnetlint/internal/baseline"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/report"
)

// editingVariable names the files that an editor has open, one a line. It is no flag, since an older program would refuse that.
const editingVariable = "GDNETLINT_EDITING"

const checkHelp = `Checks the projects that hold each PATH, which defaults to the working directory.
A project is always analysed whole; PATH only chooses what is reported.

Exit status: 0 nothing failed, 1 findings failed the run, 2 the check could not run.`

// checker holds the flags of check.
type checker struct {
	format, minSeverity, failOn, color, profile choice

	only, disable []string
	addons        bool
	godot         godotVersion
	config        string
	baseline      baselineFlags
	fixer         fixer
}

func newChecker() *checker {
	var formats []string
	for _, format := range report.Formats() {
		formats = append(formats, format.Name)
	}
	return &checker{
		format:      choice{formats[0], formats},
		minSeverity: choice{"warning", []string{"error", "warning", "note"}},
		failOn:      choice{"warning", []string{"error", "warning", "note", "never"}},
		profile:     choice{"", []string{"coop", "standard", "competitive"}},
		color:       choice{"auto", []string{"auto", "always", "never"}},
	}
}

func newCheckCommand() *cobra.Command {
	c := newChecker()
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check projects, folders or files (the default)",
		Long:  checkHelp,
		Args:  cobra.ArbitraryArgs,
		RunE:  c.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	c.addSharedFlags(flags)
	flags.StringSliceVar(&c.only, "only", nil, "run only these rules: `RULE,...`")
	flags.StringSliceVar(&c.disable, "disable", nil, "do not run these rules: `RULE,...`")
	flags.Var(&c.profile, "profile", "how much cheating matters (default standard)")
	flags.BoolVar(&c.addons, "addons", false, "report findings under addons/ too")
	flags.Var(&c.godot, "godot", "check for this version of Godot, not the project's own")
	c.fixer.addFlags(flags)
	flags.StringVar(&c.baseline.file, "baseline", "", "hide the findings recorded in `FILE` (default "+baseline.DefaultName+", if there is one)")
	flags.BoolVar(&c.baseline.write, "write-baseline", false, "record today's findings, so that only new ones are reported")
	return command
}

// addSharedFlags adds the flags that check, compat and play share.
func (c *checker) addSharedFlags(flags *pflag.FlagSet) {
	flags.Var(&c.format, "format", "output format; github under GitHub Actions")
	flags.Var(&c.minSeverity, "min-severity", "mildest finding to show")
	flags.Var(&c.failOn, "fail-on", "mildest finding that fails the run, shown or not")
	flags.Var(&c.color, "color", "when to use colour")
	flags.StringVar(&c.config, "config", "", "read the settings from `FILE`, not the nearest gdnetlint.toml")
}

func (c *checker) chooseFormat(flags *pflag.FlagSet) {
	if !flags.Changed("format") && os.Getenv("GITHUB_ACTIONS") == "true" {
		c.format.value = "github"
	}
}

func (c *checker) run(command *cobra.Command, paths []string) error {
	s, err := c.open(command, paths)
	if err != nil {
		return err
	}
	stdout, stderr := command.OutOrStdout(), command.ErrOrStderr()
	if c.fixer.wanted() {
		// Only what the user would be shown is fixed.
		fixable := func(fsys fs.FS) lint.Result {
			result := s.check(fsys)
			result.Findings, _, _ = s.baseline.Split(result.Findings, s.scope(result))
			result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.Severity < c.minSeverity.severity() })
			return result
		}
		if done, err := c.fixer.run(s.volume, s.options.Paths, fixable, stdout, stderr); done || err != nil {
			return err
		}
	}
	result := s.check(s.volume.FS)
	if result.Projects == 0 && len(result.Failures) == 0 {
		s.tellNothingChecked(result, paths, stderr)
	}
	if c.baseline.write && len(result.Failures) == 0 {
		if err := s.writeBaseline(result, min(c.minSeverity.severity(), c.failOn.severity()), stderr); err != nil {
			return err
		}
	}
	return c.conclude(s, result, stdout, stderr)
}

// tellNothingChecked stands in for the summary of a run that found no project to check.
func (s *session) tellNothingChecked(result lint.Result, paths []string, stderr io.Writer) {
	for _, root := range result.Godot3 {
		tell(stderr, fmt.Sprintf("skipped the Godot 3 project in %s; gdnetlint --godot 4 lists what to port", quoted(s.volume.Display(root))))
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	if len(result.Godot3) == 0 {
		tell(stderr, "no Godot files in "+quoted(paths...))
	}
}

// open applies the flags to a new session.
func (c *checker) open(command *cobra.Command, paths []string) (*session, error) {
	selected, err := selectRules(c.only, c.disable)
	if err != nil {
		return nil, err
	}
	s, err := openSession(command, paths, c.config)
	if err != nil {
		return nil, err
	}
	s.options.Rules, s.options.Addons, s.options.Godot, s.options.Profile = selected, c.addons, c.godot.Version, c.profile.value
	s.options.MinSeverity = min(c.minSeverity.severity(), c.failOn.severity())
	for path := range strings.SplitSeq(os.Getenv(editingVariable), "\n") {
		// An editor may have a file open that is not saved yet, or is gone.
		if name, err := s.volume.Name(path); err == nil {
			s.options.Editing = append(s.options.Editing, name)
		}
	}
	for _, name := range c.only {
		s.options.Only = append(s.options.Only, strings.TrimSpace(name))
	}
	c.chooseFormat(command.Flags())
	c.baseline.named = command.Flags().Changed("baseline")
	s.baseline, err = s.openBaseline(c.baseline)
	return s, err
}

// report returns what every format needs of a result, less the findings in the baseline.
func (s *session) report(result lint.Result) *report.Report {
	fresh, known, stale := s.baseline.Split(result.Findings, s.scope(result))
	return &report.Report{
		Findings: fresh, Baselined: len(known), StaleBaseline: stale, Gaps: result.Gaps,
		Projects: result.Projects, Scripts: result.Scripts, Scenes: result.Scenes, Compared: s.compared,
		Rules: s.options.Rules, Version: buildVersion(),
		Display: s.volume.Display, InRepository: s.inRepository(),
	}
}

// conclude writes the report, and returns the reason why the run fails, if it does.
func (c *checker) conclude(s *session, result lint.Result, stdout, stderr io.Writer) error {
	outcome := s.report(result)
	outcome.MinSeverity, outcome.FailOn, outcome.Color = c.minSeverity.severity(), c.failOn.severity(), useColor(c.color.value, stdout)
	format := report.Formats()[slices.Index(c.format.allowed, c.format.value)]
	if err := format.Write(stdout, outcome); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	for _, line := range outcome.Aside(format) {
		tell(stderr, line)
	}
	for _, failure := range result.Failures {
		for line := range strings.Lines(failure.Error()) {
			tell(stderr, strings.TrimSpace(line))
		}
	}
	switch {
	case len(result.Failures) > 0:
		return errors.New("the check did not finish, so findings may be missing")
	case outcome.Fails():
		return errFindings
	}
	return nil
}

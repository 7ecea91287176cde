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

	"gdnetlint/internal/disk"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/report"
	"gdnetlint/internal/suggest"
)

const checkHelp = `Checks the projects that hold each PATH, which defaults to the working directory.
A project is always analysed whole; PATH only chooses what is reported.

Exit status: 0 nothing failed, 1 findings failed the run, 2 the check could not run.`

// checker holds the flags of check.
type checker struct {
	format, minSeverity, failOn, color choice

	only, disable []string
	addons        bool
	godot         godotVersion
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
	flags.Var(&c.format, "format", "output format")
	flags.Var(&c.minSeverity, "min-severity", "mildest finding to show")
	flags.Var(&c.failOn, "fail-on", "mildest finding that fails the run, shown or not")
	flags.StringSliceVar(&c.only, "only", nil, "run only these rules: `RULE,...`")
	flags.StringSliceVar(&c.disable, "disable", nil, "do not run these rules: `RULE,...`")
	flags.BoolVar(&c.addons, "addons", false, "report findings under addons/ too")
	flags.Var(&c.godot, "godot", "check for this version of Godot, not the project's own")
	flags.Var(&c.color, "color", "when to use colour")
	return command
}

func (c *checker) run(command *cobra.Command, paths []string) error {
	selected, err := selectRules(c.only, c.disable)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	volume, names, err := locate(command, paths)
	if err != nil {
		return err
	}
	result := lint.Run(lint.Options{
		FS: volume.FS, WorkDir: volume.WorkDir(), Paths: names,
		Rules: selected, Addons: c.addons, Godot: c.godot.Version,
	})
	stderr := command.ErrOrStderr()
	for _, root := range result.Godot3 {
		tell(stderr, fmt.Sprintf("skipped the Godot 3 project in %s; --godot 4 lists what to port", quoted(volume.Display(root))))
	}
	if result.Projects == 0 && len(result.Godot3) == 0 {
		tell(stderr, "no Godot files in "+quoted(paths...))
	}
	return c.conclude(result, volume.Display, command.OutOrStdout(), stderr)
}

func quoted(paths ...string) string { return "`" + strings.Join(paths, "`, `") + "`" }

// locate returns the volume that holds the paths, and their names in it.
func locate(command *cobra.Command, paths []string) (*disk.Volume, []string, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	volume, err := disk.Open(workDir, paths[0])
	if err != nil {
		return nil, nil, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i], err = volume.Name(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = missingPath(command, path)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return volume, names, nil
}

// missingPath looks among the subcommands, since a mistyped one arrives as a path.
func missingPath(command *cobra.Command, path string) error {
	var names []string
	for _, subcommand := range command.Commands() {
		names = append(names, subcommand.Name())
	}
	if nearest := suggest.Nearest(path, names); nearest != "" {
		return fmt.Errorf("%s does not exist; did you mean `gdnetlint %s`?", quoted(path), nearest)
	}
	return fmt.Errorf("%s does not exist", quoted(path))
}

// conclude writes the report, and returns the reason why the run fails, if it does.
func (c *checker) conclude(result lint.Result, display func(string) string, stdout, stderr io.Writer) error {
	outcome := &report.Report{
		Findings: result.Findings, Projects: result.Projects, Scripts: result.Scripts, Scenes: result.Scenes,
		MinSeverity: c.minSeverity.severity(), FailOn: c.failOn.severity(),
		Display: display, Color: useColor(c.color.value, stdout),
	}
	format := report.Formats()[slices.Index(c.format.allowed, c.format.value)]
	if err := format.Write(stdout, outcome); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	if outcome.FailsUnseen() && !format.HasSummary {
		tell(stderr, outcome.Summary())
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

package main

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"gdnetlint/internal/report"
)

const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// version is set for a release with -ldflags "-X main.version=v1.2.3".
var version string

// errFindings ends a run that worked, and has already printed why it fails.
var errFindings = errors.New("findings fail the run")

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	return exitStatus(root.Execute(), stderr)
}

func exitStatus(err error, stderr io.Writer) int {
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	}
	tell(stderr, err.Error())
	return exitTrouble
}

// tell writes one line about the run itself, as opposed to a finding.
func tell(stderr io.Writer, message string) {
	fmt.Fprintln(stderr, "gdnetlint:", report.Visible(message))
}

// newRootCommand returns check under the program's own name, since it is the default command.
func newRootCommand() *cobra.Command {
	root := newCheckCommand()
	root.Use = "gdnetlint [PATH...]"
	root.Long = "gdnetlint finds multiplayer mistakes in Godot projects. With no command, it runs check.\n\n" + root.Long
	root.Version = buildVersion()
	root.SetVersionTemplate("gdnetlint {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(newCheckCommand(), newMapCommand(), newRulesCommand(), newExplainCommand(), newInitCommand(), newLSPCommand(), newCompatCommand())
	addCompletions(root)
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

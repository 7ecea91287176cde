package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"syscall"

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

// errTold ends a run that could not be done, and has already printed why.
var errTold = errors.New("the run could not be done")

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			status = exitStatus(fmt.Errorf("stopped by a bug in gdnetlint: %v", cause), stderr)
		}
	}()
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
	case errors.Is(err, errTold), closedPipe(err):
		return exitTrouble
	}
	tell(stderr, err.Error())
	return exitTrouble
}

// closedPipe reports whether the reader of the output has gone. On Unix, SIGPIPE usually ends the program first.
func closedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = 109, 232
	code, _ := errors.AsType[syscall.Errno](err)
	return code == syscall.EPIPE || runtime.GOOS == "windows" && (code == windowsBrokenPipe || code == windowsNoData)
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
	root.AddCommand(newCheckCommand(), newPlayCommand(), newMapCommand(), newWhoCommand(), newRulesCommand(), newExplainCommand(), newInitCommand(), newLSPCommand(), newCompatCommand())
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

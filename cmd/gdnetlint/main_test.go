package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gdnetlint": main, "fake-godot": fakeGodot})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "write": write, "is-json": isJSON},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Geteuid() == 0, nil
		},
	})
}

// exits runs a program and checks its exact status: exits STATUS PROGRAM [ARG...].
func exits(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: exits STATUS PROGRAM [ARG...]")
	}
	status, err := 0, script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// write makes a file that an archive cannot hold, from text with Go's escapes: write FILE TEXT.
func write(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		script.Fatalf("usage: write FILE TEXT")
	}
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	script.Check(err)
	script.Check(os.WriteFile(script.MkAbs(args[0]), []byte(text), 0o644))
}

// isJSON checks that the last standard output is one JSON document.
func isJSON(script *testscript.TestScript, negated bool, _ []string) {
	if valid := json.Valid([]byte(script.ReadFile("stdout"))); valid == negated {
		script.Fatalf("standard output is valid JSON: %t", valid)
	}
}

func TestFailedRuleIsExit2AfterTheFindings(t *testing.T) {
	result := lint.Result{
		Projects: 1,
		Findings: []finding.Finding{{Rule: "sound-rule", Severity: finding.Error, At: project.Location{File: &project.File{Path: "a.gd"}}}},
		Failures: []error{errors.New("faulty-rule could not finish")},
	}
	var stdout, stderr strings.Builder
	s, err := openSession(newRootCommand(), []string{t.TempDir()}, "")
	if err != nil {
		t.Fatal(err)
	}
	err = newChecker().conclude(s, result, &stdout, &stderr)
	if status := exitStatus(err, &stderr); status != exitTrouble {
		t.Errorf("exit status %d, want %d", status, exitTrouble)
	}
	if !strings.Contains(stdout.String(), "error[sound-rule]") || !strings.Contains(stderr.String(), "faulty-rule could not finish") {
		t.Errorf("standard output:\n%s\nstandard error:\n%s", &stdout, &stderr)
	}
}

func TestReleaseVersionOverridesBuildInfo(t *testing.T) {
	version = "v1.2.3"
	t.Cleanup(func() { version = "" })
	var out strings.Builder
	if status := run([]string{"--version"}, nil, &out, &out); status != exitClean || out.String() != "gdnetlint v1.2.3\n" {
		t.Errorf("exit status %d with %q", status, &out)
	}
}

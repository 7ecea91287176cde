//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
)

const (
	unfixedScript = "extends Node\nremote func f():\n\tpass\n"
	fixedScript   = "extends Node\n@rpc(\"any_peer\")\nfunc f():\n\tpass\n"
)

// fixableProject writes a project whose scripts each need one fix.
func fixableProject(t *testing.T, scripts int) string {
	t.Helper()
	dir, files := t.TempDir(), fstest.MapFS{"project.godot": {Data: []byte("config_version=5\n")}}
	for i := range scripts {
		files[fmt.Sprintf("s%03d.gd", i)] = &fstest.MapFile{Data: []byte(unfixedScript)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

// tally counts a folder's files by their text.
func tally(t *testing.T, dir string) (counts map[string]int, total int) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	counts = map[string]int{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		counts[string(data)]++
	}
	return counts, len(entries)
}

func TestInterruptedFixChangesAllOrNothing(t *testing.T) {
	const scripts = 300
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		dir := fixableProject(t, scripts)
		var stderr strings.Builder
		command := exec.CommandContext(t.Context(), "gdnetlint", "--fix", dir)
		command.Stderr = &stderr
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- command.Wait() }()
		for len(ended) == 0 {
			if staged, _ := filepath.Glob(filepath.Join(dir, ".gdnetlint-*")); len(staged) > 0 {
				_ = command.Process.Signal(signal) // The program may have ended.
				break
			}
		}
		t.Logf("%v: %v: %s", signal, <-ended, &stderr)
		want := fixedScript
		if strings.Contains(stderr.String(), "interrupted; no file was changed") {
			want = unfixedScript
		}
		if counts, total := tally(t, dir); counts[want] != scripts || total != scripts+1 {
			t.Errorf("%v leaves %#v", signal, counts)
		}
	}
}

// A limit on file size stands in for a full disk: a write stops part way.
func TestFailedWriteChangesNothing(t *testing.T) {
	dir, large := fixableProject(t, 2), unfixedScript+strings.Repeat("# padding\n", 1000)
	if err := os.WriteFile(filepath.Join(dir, "z.gd"), []byte(large), 0o644); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 1 && exec gdnetlint --fix "$0"`, dir)
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != exitTrouble || !strings.Contains(string(output), "z.gd: file too large; no file was changed") {
		t.Errorf("%v with %s", command.ProcessState, output)
	}
	if counts, total := tally(t, dir); counts[unfixedScript] != 2 || counts[large] != 1 || total != 4 {
		t.Errorf("%d files are left, %d of them as they were", total, counts[unfixedScript]+counts[large])
	}
}

func TestClosedPipeIsQuiet(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	dir := fixableProject(t, 1)
	for _, args := range [][]string{{dir}, {"--diff", dir}, {"--format", "json", dir}} {
		var stderr strings.Builder
		command := exec.CommandContext(t.Context(), "gdnetlint", args...)
		command.Stdout, command.Stderr = writer, &stderr
		if err := command.Run(); err == nil || stderr.Len() > 0 {
			t.Errorf("%v ends with %v and %q", args, err, &stderr)
		}
		// Here the pipe is not the standard output, so the write returns an error, as on Windows.
		if status := run(args, nil, writer, &stderr); status != exitTrouble || stderr.Len() > 0 {
			t.Errorf("%v returns %d with %q", args, status, &stderr)
		}
	}
}

type panickyWriter struct{}

func (panickyWriter) Write([]byte) (int, error) { panic("out of order") }

func TestAPanicIsOneLineAndExit2(t *testing.T) {
	var stderr strings.Builder
	status := run([]string{"rules"}, nil, panickyWriter{}, &stderr)
	if status != exitTrouble || !strings.HasPrefix(stderr.String(), "gdnetlint: stopped by a bug") || strings.Count(stderr.String(), "\n") != 1 {
		t.Errorf("exit status %d with %q", status, &stderr)
	}
}

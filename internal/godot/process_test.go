package godot

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestArgumentsAndHome(t *testing.T) {
	project, home := t.TempDir(), filepath.Join(t.TempDir(), "new")
	for window, first := range map[bool]string{false: "--headless|", true: ""} {
		var got []string
		<-start(t, "arguments", Options{Project: project, Home: home, Window: window, Args: []string{"-v"}, UserArgs: []string{"a b"},
			Line: func(line string) { got = append(got, line) }}).Done()
		if want := []string{first + "--path|" + project + "|-v|--|a b", home}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if _, err := os.Stat(home); err != nil {
		t.Error(err)
	}
}

func TestLinesComeInOrderAndCut(t *testing.T) {
	var got, want []string
	code, crashed := start(t, "chatter", Options{Line: func(line string) { got = append(got, line) }}).Exit()
	for i := range 5000 {
		want = append(want, strconv.Itoa(i))
	}
	want = append(want, "x"+strings.Repeat("é", longestLine/2-1), "last")
	if code != 3 || crashed || !slices.Equal(got, want) {
		t.Errorf("code %d, crashed %v, %d lines of %d", code, crashed, len(got), len(want))
	}
}

func TestOutputEndsThoughThePipeStaysOpen(t *testing.T) {
	pipe, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	defer held.Close()
	fmt.Fprint(held, "one\ntwo")
	if err := pipe.SetReadDeadline(time.Now()); err != nil {
		t.Skip(err)
	}
	var got []string
	readLines(&drain{pipe: pipe}, func(line string) { got = append(got, line) })
	if !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q", got)
	}
}

func TestStdinAndStop(t *testing.T) {
	lines := make(chan string, 1)
	process := start(t, "echo", Options{Stdin: true, Line: func(line string) { lines <- line }})
	fmt.Fprintln(process.Stdin(), "hello")
	if got := <-lines; got != "got hello" {
		t.Errorf("got %q", got)
	}
	process.Stop()
	process.Stop()
	if _, crashed := process.Exit(); crashed {
		t.Error("Stop counts as a crash")
	}
}

func TestASignalIsACrash(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no signals")
	}
	process := start(t, "crash", Options{})
	<-process.Done()
	process.Stop()
	if _, crashed := process.Exit(); !crashed {
		t.Error("no crash")
	}
	wantError(t, fake(t, "crash").Import(t.Context(), t.TempDir(), t.TempDir(), nil), "crashed")
}

func TestImportFails(t *testing.T) {
	wantError(t, fake(t, "chatter").Import(t.Context(), t.TempDir(), t.TempDir(), nil), "exit status 3")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := fake(t, "hang").Import(ctx, t.TempDir(), t.TempDir(), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancel", err)
	}
}

// wantFamilyToDie begins an engine that has a child, and checks that the returned function ends both.
func wantFamilyToDie(t *testing.T, begin func() (end func())) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	t.Setenv("FAKE_WITNESS", listener.Addr().String())
	end := begin()
	var witnesses [2]net.Conn
	for i := range witnesses {
		if witnesses[i], err = listener.Accept(); err != nil {
			t.Fatal(err)
		}
		defer witnesses[i].Close()
	}
	end()
	for _, witness := range witnesses {
		_ = witness.SetReadDeadline(time.Now().Add(30 * time.Second))
		if _, err := witness.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Error("a process lives on")
		}
	}
}

func TestStopEndsTheGroup(t *testing.T) {
	wantFamilyToDie(t, func() func() { return start(t, "wrapper", Options{}).Stop })
}

func TestNothingOutlivesAKilledOwner(t *testing.T) {
	wantFamilyToDie(t, func() func() {
		owner := exec.Command(fake(t, "owner").Path)
		if err := owner.Start(); err != nil {
			t.Fatal(err)
		}
		return func() {
			_ = owner.Process.Kill()
			_ = owner.Wait()
		}
	})
}

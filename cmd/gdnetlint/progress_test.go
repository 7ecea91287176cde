package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gdnetlint/internal/lint"
)

// watch returns what a terminal shows during a stage, on a simulated clock.
func watch(t *testing.T, stage string, lasts time.Duration) string {
	t.Helper()
	var terminal strings.Builder
	synctest.Test(t, func(*testing.T) {
		var options lint.Options
		erase := progress{&terminal, time.Now()}.show(&options)
		options.Progress(stage)
		time.Sleep(lasts)
		erase()
	})
	return terminal.String()
}

func TestShortRunShowsNoProgress(t *testing.T) {
	if shown := watch(t, "reading game", 950*time.Millisecond); shown != "" {
		t.Errorf("shown: %q", shown)
	}
}

func TestLongRunShowsProgressAndErasesIt(t *testing.T) {
	shown := watch(t, "reading \x1b[2J\n"+strings.Repeat("game", 50), 2050*time.Millisecond)
	if !strings.HasPrefix(shown, "\r1 s: reading ") || !strings.Contains(shown, "\r2 s: ") || !strings.HasSuffix(shown, "\r"+strings.Repeat(" ", progressWidth)+"\r") {
		t.Errorf("shown: %q", shown)
	}
	for line := range strings.SplitSeq(shown, "\r") {
		if len(line) > progressWidth || strings.ContainsAny(line, "\x1b\n") {
			t.Errorf("a line cannot be erased: %q", line)
		}
	}
}

func TestProgressNeedsATerminal(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if newProgress(file).terminal != nil {
		t.Error("a file was taken for a terminal")
	}
}

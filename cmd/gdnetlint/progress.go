package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clipperhouse/displaywidth"
	"github.com/mattn/go-isatty"

	"gdnetlint/internal/lint"
	"gdnetlint/internal/report"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	// progressWidth keeps the line from wrapping, after which it could not be erased.
	progressWidth = 60
)

// progress is one line that tells how a long run is going.
type progress struct {
	// terminal is nil when nobody is watching.
	terminal io.Writer
	start    time.Time
}

func newProgress(stderr io.Writer) progress {
	if file, ok := stderr.(*os.File); ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd())) {
		return progress{file, time.Now()}
	}
	return progress{}
}

// show follows the run that uses options, until erase is called.
func (p progress) show(options *lint.Options) (erase func()) {
	options.Progress, erase = p.follow("looking for projects")
	return erase
}

// follow shows the first stage, and then each that begin is told of, until erase is called.
func (p progress) follow(first string) (begin func(stage string), erase func()) {
	if p.terminal == nil {
		return func(string) {}, func() {}
	}
	var stage atomic.Value
	stage.Store(first)
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for drawn := false; ; {
			select {
			case <-ticker.C:
				if elapsed := time.Since(p.start); elapsed >= progressDelay {
					p.draw(fmt.Sprintf("%d s: %s", elapsed/time.Second, stage.Load()))
					drawn = true
				}
			case <-done:
				if drawn {
					p.draw("")
				}
				return
			}
		}
	})
	return func(next string) { stage.Store(next) }, func() {
		close(done)
		drawing.Wait()
	}
}

// draw overwrites the line with spaces, since not every console obeys escape codes.
func (p progress) draw(line string) {
	line = displaywidth.TruncateString(report.Visible(line), progressWidth, "...")
	_, _ = io.WriteString(p.terminal, "\r"+line+strings.Repeat(" ", max(0, progressWidth-displaywidth.String(line)))+"\r") // The run goes on without it.
}

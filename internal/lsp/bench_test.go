package lsp

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// typist opens the project that GDNETLINT_BENCH_PROJECT names, and returns a function
// that edits its largest networked script and waits for the diagnostics. Nothing is saved.
func typist(b *testing.B) func() {
	e := start(b, must(filepath.Abs(cmp.Or(os.Getenv("GDNETLINT_BENCH_PROJECT"), demo))), utf16Units, ".")
	var name, content string
	for _, other := range e.sources() {
		if text := e.text(other); path.Ext(other) == ".gd" && len(text) > len(content) && strings.Contains(text, "@rpc") && parses(other, text) {
			name, content = other, text
		}
	}
	if name == "" {
		b.Fatal("the project has no script with an RPC")
	}
	return func() {
		e.splice(name, len(content), len(e.text(name)), fmt.Sprintf("\nvar typed_%d: int\n", e.serial))
		e.settle()
	}
}

func BenchmarkEditToDiagnostics(b *testing.B) {
	b.Run("typing", func(b *testing.B) { timeEdits(b, 80*time.Millisecond) })
	b.Run("no pause", func(b *testing.B) { timeEdits(b, 0) })
}

func timeEdits(b *testing.B, pause time.Duration) {
	edit := typist(b)
	var latencies []time.Duration
	for b.Loop() {
		time.Sleep(pause)
		began := time.Now()
		edit()
		latencies = append(latencies, time.Since(began))
	}
	slices.Sort(latencies)
	b.ReportMetric(latencies[len(latencies)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(latencies[len(latencies)*95/100].Seconds()*1000, "p95-ms")
}

// BenchmarkHeap makes 10,000 edits in each iteration, so run it with -benchtime 1x.
func BenchmarkHeap(b *testing.B) {
	edit := typist(b)
	for b.Loop() {
		for edits := 1; edits <= 10_000; edits++ {
			if edit(); edits == 1_000 || edits == 10_000 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				b.ReportMetric(float64(stats.HeapAlloc)/(1<<20), fmt.Sprintf("MiB-after-%d", edits))
			}
		}
	}
}

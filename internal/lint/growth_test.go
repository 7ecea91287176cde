//go:build unix

package lint_test

import (
	"io/fs"
	"runtime"
	"syscall"
	"testing"
	"time"

	"gdnetlint/internal/lint"
	"gdnetlint/rules"
)

// BenchmarkGrowth checks each shape at one size and at ten times that. Linear growth gives ratios near 10.
func BenchmarkGrowth(b *testing.B) {
	shapes := []struct {
		name  string
		size  int
		build func(size int) game
	}{
		{"script", 200, hugeScript},
		{"function", 200, hugeFunction},
		{"inheritance", 12, deepInheritance},
		{"past-max-bases", 120, deepInheritance},
		{"calls", 200, denseCalls},
		{"instancing", 20, nestedScenes},
		{"nodes", 500, manyNodes},
		{"mesh", 10, meshScene},
		{"project", 1, func(copies int) game { return copiesOf(b, benchProject(), copies) }},
	}
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			smallGame, largeGame := shape.build(shape.size).files(b), shape.build(10*shape.size).files(b)
			var small, large cost
			small.add(b, smallGame) // The first run also loads the engine's tables.
			small = cost{}
			for b.Loop() {
				small.add(b, smallGame)
				large.add(b, largeGame)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(large.cpu)/float64(small.cpu), "cpu-ratio")
			b.ReportMetric(float64(large.bytes)/float64(small.bytes), "bytes-ratio")
			b.ReportMetric(large.cpu.Seconds()*1000/float64(b.N), "large-cpu-ms")
			b.ReportMetric(float64(large.bytes)/1e6/float64(b.N), "large-MB")
		})
	}
}

// cost is processor time and allocated bytes, which vary less than the clock on a busy machine.
type cost struct {
	cpu   time.Duration
	bytes uint64
}

func (c *cost) add(b *testing.B, fsys fs.FS) {
	b.Helper()
	runtime.GC()
	before := spent(b)
	result := lint.Run(lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}, Rules: rules.All()})
	after := spent(b)
	c.cpu, c.bytes = c.cpu+after.cpu-before.cpu, c.bytes+after.bytes-before.bytes
	if len(result.Failures) > 0 || result.Scripts == 0 {
		b.Fatalf("checked %d scripts; failures: %v", result.Scripts, result.Failures)
	}
	for _, game := range result.Games {
		for _, problem := range game.Problems() {
			b.Fatalf("%s:%d: %s", problem.At.File.Path, problem.At.Line(), problem.Message)
		}
	}
}

func spent(b *testing.B) cost {
	b.Helper()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return cost{time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), memory.TotalAlloc}
}

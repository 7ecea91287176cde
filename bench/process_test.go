//go:build unix

package bench

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

// benchProject returns the project that GDNETLINT_BENCH_PROJECT names, or the demo.
func benchProject() string {
	return cmp.Or(os.Getenv("GDNETLINT_BENCH_PROJECT"), "../fixtures/demo/client")
}

// build compiles gdnetlint as a release is, and returns a command that runs every rule.
func build(b *testing.B) []string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "gdnetlint")
	b.Setenv("CGO_ENABLED", "0")
	if output, err := exec.Command("go", "build", "-o", binary, "../cmd/gdnetlint").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return []string{binary, "--fail-on", "never", "--profile", "competitive"}
}

// cost is what one run takes. Times are in milliseconds, and the peak of memory in MB.
type cost struct{ wall, cpu, memory float64 }

func milliseconds(duration time.Duration) float64 { return duration.Seconds() * 1000 }

func run(b *testing.B, dir string, args ...string) cost {
	b.Helper()
	command := exec.Command(args[0], args[1:]...)
	command.Dir = dir
	began := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", args[0], err, output)
	}
	wall, state := time.Since(began), command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{milliseconds(wall), milliseconds(state.UserTime() + state.SystemTime()), peak / 1e6}
}

// median takes each measure by itself.
func median(costs []cost) cost {
	of := func(measure func(cost) float64) float64 {
		return measure(slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(measure(a), measure(b)) })[len(costs)/2])
	}
	return cost{of(func(c cost) float64 { return c.wall }), of(func(c cost) float64 { return c.cpu }), of(func(c cost) float64 { return c.memory })}
}

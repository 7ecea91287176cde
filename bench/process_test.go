//go:build unix

package bench

import (
	"cmp"
	"fmt"
	"log"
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

// cost is what one run takes. The time is in milliseconds, and the peak of memory in MB.
type cost struct{ wall, memory float64 }

func milliseconds(duration time.Duration) float64 { return duration.Seconds() * 1000 }

// launching marks the copy of this program that starts a command. The system charges a command with the peak
// memory of the process that started it, and this one holds whole projects.
const launching = "GDNETLINT_BENCH_LAUNCH"

func TestMain(m *testing.M) {
	if os.Getenv(launching) == "" {
		os.Exit(m.Run())
	}
	spent, err := measure(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(spent.wall, spent.memory)
}

func measure(args []string) (cost, error) {
	command := exec.Command(args[0], args[1:]...)
	command.Stderr = os.Stderr
	began := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, err
	}
	wall, peak := time.Since(began), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{milliseconds(wall), peak / 1e6}, nil
}

func run(b *testing.B, dir string, args ...string) (spent cost) {
	b.Helper()
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	launcher := exec.Command(self, args...)
	launcher.Dir, launcher.Env, launcher.Stderr = dir, append(os.Environ(), launching+"=1"), os.Stderr
	output, err := launcher.Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &spent.wall, &spent.memory)
	}
	if err != nil {
		b.Fatalf("%s: %v", args[0], err)
	}
	return spent
}

// median takes each measure by itself.
func median(costs []cost) cost {
	of := func(part func(cost) float64) float64 {
		return part(slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(part(a), part(b)) })[len(costs)/2])
	}
	return cost{of(func(c cost) float64 { return c.wall }), of(func(c cost) float64 { return c.memory })}
}

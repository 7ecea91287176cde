//go:build unix

package bench

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"
)

// contender is one thing to time. run returns its peak memory in MB, or 0.
type contender struct {
	name string
	run  func() float64
}

// BenchmarkCold runs each contender once in every round, so that the ratios hold on a busy machine too.
func BenchmarkCold(b *testing.B) {
	project := cmp.Or(os.Getenv("GDNETLINT_BENCH_PROJECT"), "../fixtures/demo/client")
	binary := filepath.Join(b.TempDir(), "gdnetlint")
	b.Setenv("CGO_ENABLED", "0") // As a release is built.
	if output, err := exec.Command("go", "build", "-o", binary, "../cmd/gdnetlint").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	tiny := b.TempDir()
	for name, text := range map[string]string{"project.godot": "config_version=5\n", "net.gd": "extends Node\n\n@rpc\nfunc ping():\n\tping.rpc()\n"} {
		if err := os.WriteFile(filepath.Join(tiny, name), []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	check := []string{binary, "--fail-on", "never", "--profile", "competitive"}
	contenders := []contender{
		{"gdnetlint", process(b, project, check...)},
		{"one-script", process(b, tiny, check...)},
		{"read", func() float64 { return readAll(b, project) }},
	}
	if modules := os.Getenv("GDNETLINT_BENCH_PEER"); modules != "" {
		b.Setenv("NODE_PATH", modules)
		script, err := filepath.Abs("testdata/peer.cjs")
		if err != nil {
			b.Fatal(err)
		}
		contenders = append(contenders, contender{"peer", process(b, project, "node", script)})
	}
	times, memory := map[string][]float64{}, map[string]float64{}
	for b.Loop() {
		for _, c := range contenders {
			began := time.Now()
			memory[c.name] = max(memory[c.name], c.run())
			times[c.name] = append(times[c.name], time.Since(began).Seconds()*1000)
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, c := range contenders {
		b.ReportMetric(median(times[c.name]), c.name+"-ms")
	}
	b.ReportMetric(memory["gdnetlint"], "gdnetlint-MB")
	b.ReportMetric(median(times["gdnetlint"])/median(times["read"]), "gdnetlint/read")
	if len(times["peer"]) > 0 {
		b.ReportMetric(memory["peer"], "peer-MB")
		b.ReportMetric(median(times["peer"])/median(times["gdnetlint"]), "peer/gdnetlint")
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func process(b *testing.B, dir string, args ...string) func() float64 {
	return func() float64 {
		command := exec.Command(args[0], args[1:]...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", args[0], err, output)
		}
		peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		if runtime.GOOS != "darwin" {
			peak *= 1024
		}
		return peak / 1e6
	}
}

func readAll(b *testing.B, project string) float64 {
	fsys := os.DirFS(project)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".gd", ".tscn", ".tres"}, path.Ext(name)) {
			_, err = fs.ReadFile(fsys, name)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return 0
}

//go:build unix

package bench

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

type shape struct {
	name  string
	size  int
	build func(size int) game
}

func shapes(b *testing.B) []shape {
	return []shape{
		{"project", 1, func(copies int) game { return copiesOf(b, os.DirFS(benchProject()), copies) }},
		{"script", 500, hugeScript},
		{"function", 500, hugeFunction},
		{"guards", 500, manyGuards},
		{"inheritance", 12, deepInheritance},
		{"inheritance-past-bound", 120, deepInheritance},
		{"subclasses", 200, manySubclasses},
		{"calls", 200, denseCalls},
		{"signal-bus", 200, signalBus("\tshown = value\nfunc _input(_event):\n\ttell.rpc(1)\n")},
		{"signal-bus-echo", 200, signalBus("\ttell.rpc(value)\n")},
		{"instancing", 20, nestedScenes},
		{"nodes", 500, manyNodes},
		{"mesh", 10, meshScene},
	}
}

// BenchmarkGrowth checks each shape at one size and at ten times that. Linear growth gives ratios near 10.
// What a one-script project costs is taken off both sides, since it would make the ratios look smaller.
func BenchmarkGrowth(b *testing.B) {
	check, tiny := build(b), oneScript().write(b)
	for _, shape := range shapes(b) {
		b.Run(shape.name, func(b *testing.B) {
			smallGame, largeGame := shape.build(shape.size).write(b), shape.build(10*shape.size).write(b)
			mustParse(b, check[0], largeGame)
			var bases, smalls, larges []cost
			for b.Loop() {
				bases = append(bases, run(b, tiny, check...))
				smalls = append(smalls, run(b, smallGame, check...))
				larges = append(larges, run(b, largeGame, check...))
			}
			base, small, large := median(bases), median(smalls), median(larges)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric((large.wall-base.wall)/(small.wall-base.wall), "time-ratio")
			b.ReportMetric((large.memory-base.memory)/(small.memory-base.memory), "memory-ratio")
			b.ReportMetric(large.wall, "large-ms")
			b.ReportMetric(large.memory, "large-MB")
		})
	}
}

// mustParse keeps a shape from being quick because its files are rejected.
func mustParse(b *testing.B, binary, dir string) {
	b.Helper()
	output, err := exec.Command(binary, "--only", "syntax-error", dir).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "Checked 1 project") {
		b.Fatalf("%v\n%s", err, output)
	}
}

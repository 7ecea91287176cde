//go:build unix

package bench

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

type contender struct {
	name string
	run  func() cost
}

// BenchmarkCold runs each contender in every round, so that the ratios hold on a busy machine too. Each runs twice in
// a row, and both are reported: the first run of a round also pays for the memory that a virtual machine has given back.
func BenchmarkCold(b *testing.B) {
	project, check, tiny := benchProject(), build(b), oneScript().write(b)
	contenders := []contender{
		{"gdnetlint", func() cost { return run(b, project, check...) }},
		{"one-script", func() cost { return run(b, tiny, check...) }},
		{"read", func() cost { return readAll(b, project) }},
	}
	if modules := os.Getenv("GDNETLINT_BENCH_PEER"); modules != "" {
		b.Setenv("NODE_PATH", modules)
		script, err := filepath.Abs("testdata/peer.cjs")
		if err != nil {
			b.Fatal(err)
		}
		contenders = append(contenders, contender{"peer", func() cost { return run(b, project, "node", script) }})
	}
	first, second := map[string][]cost{}, map[string][]cost{}
	for b.Loop() {
		for _, c := range contenders {
			first[c.name] = append(first[c.name], c.run())
			second[c.name] = append(second[c.name], c.run())
		}
	}
	b.ReportMetric(0, "ns/op")
	for prefix, costs := range map[string]map[string][]cost{"1st:": first, "2nd:": second} {
		own := median(costs["gdnetlint"])
		for _, c := range contenders {
			b.ReportMetric(median(costs[c.name]).wall, prefix+c.name+"-ms")
		}
		b.ReportMetric(own.memory, prefix+"gdnetlint-MB")
		b.ReportMetric(own.wall/median(costs["read"]).wall, prefix+"gdnetlint/read")
		if peer := costs["peer"]; len(peer) > 0 {
			b.ReportMetric(median(peer).memory, prefix+"peer-MB")
			b.ReportMetric(median(peer).wall/own.wall, prefix+"peer/gdnetlint")
		}
	}
}

func readAll(b *testing.B, project string) cost {
	fsys, began := os.DirFS(project), time.Now()
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".gd", ".tscn", ".tres"}, path.Ext(name)) {
			_, err = fs.ReadFile(fsys, name)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return cost{wall: milliseconds(time.Since(began))}
}

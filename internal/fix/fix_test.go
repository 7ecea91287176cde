package fix

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/disk"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
)

// replacing plans a fix for each pair of an old text and a new one, for as long as the old one is there.
func replacing(source string, pairs ...[2]string) Outcome {
	return Plan(Options{FS: fstest.MapFS{"a.gd": {Data: []byte(source)}}, Check: func(fsys fs.FS) (result lint.Result) {
		data, _ := fs.ReadFile(fsys, "a.gd")
		file := &project.File{Path: "a.gd", Text: string(data)}
		for _, pair := range pairs {
			if start := strings.Index(file.Text, pair[0]); start >= 0 {
				at := project.Location{File: file, Start: start, End: start + len(pair[0])}
				result.Findings = append(result.Findings, finding.Finding{At: at, Fix: &finding.Fix{Safe: true, Edits: []finding.Edit{{At: at, Text: pair[1]}}}})
			}
		}
		return result
	}})
}

func TestIdenticalEditsMergeAndOverlappingOnesWait(t *testing.T) {
	got := replacing("var x = a + b", [2]string{"a + b", "c + b"}, [2]string{"a + b", "c + b"}, [2]string{"b", "d"})
	if len(got.Changes) != 1 || got.Changes[0] != (Change{"a.gd", "var x = a + b", "var x = c + d"}) || got.Applied != 3 || len(got.Skipped) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestBadFixesAreSkipped(t *testing.T) {
	for text, want := range map[string]error{"(": errSyntax, "11": errRounds} {
		if got := replacing("var x = 1", [2]string{"1", text}); len(got.Skipped) != 1 || !errors.Is(got.Skipped[0].Reason, want) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestAChangedFileStopsEveryWrite(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a": {Data: []byte("old")}, "b": {Data: []byte("edited")}}); err != nil {
		t.Fatal(err)
	}
	volume, err := disk.Open(dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	err = Write(volume, []Change{{volume.WorkDir() + "/a", "old", "new"}, {volume.WorkDir() + "/b", "old", "new"}})
	a, _ := os.ReadFile(filepath.Join(dir, "a"))
	b, _ := os.ReadFile(filepath.Join(dir, "b"))
	if entries, _ := os.ReadDir(dir); !errors.Is(err, errStale) || string(a) != "old" || string(b) != "edited" || len(entries) != 2 {
		t.Errorf("%v leaves %q and %q in %v", err, a, b, entries)
	}
}

func TestANameCannotForgeAPatchLine(t *testing.T) {
	if got := (Change{Before: "a\n", After: "b\n"}).Diff("x\n+y"); !strings.HasPrefix(got, `--- "a/x\012+y"`+"\n") {
		t.Errorf("got %q", got)
	}
}

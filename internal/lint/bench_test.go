package lint_test

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

// benchProject returns the project that GDNETLINT_BENCH_PROJECT names, or the demo.
func benchProject() fs.FS {
	if dir := os.Getenv("GDNETLINT_BENCH_PROJECT"); dir != "" {
		return os.DirFS(dir)
	}
	return os.DirFS("../../fixtures/demo")
}

// BenchmarkProject times a whole run beside merely reading the same files.
func BenchmarkProject(b *testing.B) {
	fsys := benchProject()
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
				if extension := path.Ext(name); err == nil && !entry.IsDir() && (extension == ".gd" || extension == ".tscn" || extension == ".tres") {
					_, err = fs.ReadFile(fsys, name)
				}
				return err
			})
			if err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("recheck", func(b *testing.B) {
		b.ReportAllocs()
		options := lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}, Rules: rules.All(), Cache: project.NewCache()}
		lint.Run(options)
		for b.Loop() {
			lint.Run(options)
		}
	})
	b.Run("check", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if result := lint.Run(lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}, Rules: rules.All()}); result.Scripts == 0 {
				b.Fatal("no script was checked")
			}
		}
	})
}

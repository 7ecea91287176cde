package lint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gdnetlint/internal/lint"
	"gdnetlint/rules"
)

func TestPastALimitThereIsOneFinding(t *testing.T) {
	const scene = "[gd_scene format=3]\n[node name=\"Root\" type=\"Node\"]\n"
	nodeAt := func(depth int) string {
		return scene + "[node name=\"Leaf\" type=\"Node\" parent=\"" + strings.Repeat("A/", depth-2) + "A\"]\n"
	}
	tests := []struct {
		name, file, text string
		size             int64
		want             string
	}{
		{"script size", "a.gd", "", 16<<20 + 1, "larger than the limit of 16 MiB"},
		{"scene size", "a.tscn", "", 256<<20 + 1, "larger than the limit of 256 MiB"},
		{"nesting", "a.gd", "var a = " + strings.Repeat("[", 501) + strings.Repeat("]", 501), 0, "500 levels of nesting"},
		{"chain", "a.gd", "var a = 1" + strings.Repeat(" + 1", 5001), 0, "5000 chained operations"},
		{"branches", "a.gd", "func f(a):\n\tif a: pass\n" + strings.Repeat("\telif a: pass\n", 5001), 0, `5000 "elif" branches`},
		{"values", "a.tscn", scene + "a = " + strings.Repeat("[", 1025), 0, "values are nested more than 1024 deep"},
		{"nodes", "a.tscn", nodeAt(257), 0, "nodes are nested more than 256 deep"},
		{"nodes at the limit", "a.tscn", nodeAt(256), 0, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{"project.godot": "config_version=5\n", test.file: test.text} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if err := os.Truncate(filepath.Join(dir, test.file), max(test.size, int64(len(test.text)))); err != nil {
				t.Fatal(err)
			}
			result := lint.Run(lint.Options{FS: os.DirFS(dir), WorkDir: ".", Paths: []string{"."}, Rules: rules.All()})
			var messages []string
			for _, found := range result.Findings {
				messages = append(messages, found.Message)
			}
			if len(result.Failures) > 0 || len(messages) != min(1, len(test.want)) || !strings.Contains(strings.Join(messages, ""), test.want) {
				t.Errorf("got %q and the failures %v, want %q", messages, result.Failures, test.want)
			}
		})
	}
}

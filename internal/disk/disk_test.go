package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func tree(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, fstest.MapFS{"repo/game/né t.gd": {}, "repo/server/main.gd": {}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func checkDisplay(t *testing.T, workDir string, cases map[string]string) {
	t.Helper()
	volume, err := Open(workDir, ".")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range cases {
		name, err := volume.Name(path)
		if got := volume.Display(name); err != nil || got != want {
			t.Errorf("%s is shown as %q (%v), want %q", path, got, err, want)
		}
	}
	if got := volume.Display(volume.WorkDir()); got != "." {
		t.Errorf("the working directory is shown as %q", got)
	}
}

func TestPathsAreShownFromTheWorkingDirectory(t *testing.T) {
	game := filepath.Join(tree(t), "repo", "game")
	checkDisplay(t, game, map[string]string{
		"./":                           ".",
		"né t.gd":                      "né t.gd",
		"../server/main.gd":            "../server/main.gd",
		filepath.Join(game, "né t.gd"): "né t.gd",
	})
}

func TestLinkedWorkingDirectory(t *testing.T) {
	dir := tree(t)
	link := filepath.Join(dir, "link")
	if err := os.Symlink(filepath.Join(dir, "repo", "game"), link); err != nil {
		t.Skip(err)
	}
	checkDisplay(t, link, map[string]string{"../server": "../server", filepath.Join(link, "né t.gd"): "né t.gd"})
}

func TestBadPaths(t *testing.T) {
	volume, err := Open(tree(t), ".")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := volume.Name("absent"); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "absent: ") {
		t.Errorf("a missing path gives %v", err)
	}
	for _, path := range []string{"", "\xff"} {
		if name, err := volume.Name(path); err == nil {
			t.Errorf("%q is accepted as %q", path, name)
		}
	}
}

func TestFilesReadAsOnAnyFileSystem(t *testing.T) {
	dir := tree(t)
	const text = "extends Node\n"
	if err := os.WriteFile(filepath.Join(dir, "repo", "server", "main.gd"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	volume, err := Open(dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	below, err := fs.Sub(volume.FS, volume.WorkDir())
	if err == nil {
		err = fstest.TestFS(below, "repo/server/main.gd", "repo/game/né t.gd")
	}
	if err != nil {
		t.Fatal(err)
	}
}

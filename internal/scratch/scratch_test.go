package scratch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

type tree = map[string]string

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, files tree) {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
	}
}

func cacheIn(t *testing.T, dir string) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

func newProject(t *testing.T, files tree) string {
	t.Helper()
	cacheIn(t, t.TempDir())
	dir := t.TempDir()
	write(t, dir, files)
	return dir
}

func opened(t *testing.T, project, engine string) *Copy {
	t.Helper()
	c, err := Open(t.Context(), project, engine)
	must(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func wantSync(t *testing.T, c *Copy, replace map[string][]byte, wantImport bool, want tree) {
	t.Helper()
	needsImport, err := c.Sync(replace)
	must(t, err)
	got := tree{}
	must(t, fs.WalkDir(os.DirFS(c.Dir()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == importMark {
			return err
		}
		if !entry.Type().IsRegular() {
			t.Fatalf("%s is %v", name, entry.Type())
		}
		text, err := os.ReadFile(c.path(name))
		got[name] = string(text)
		return err
	}))
	if needsImport != wantImport || !maps.Equal(got, want) {
		t.Fatalf("got %v, %.40q\nwant %v, %.40q", needsImport, got, wantImport, want)
	}
}

func TestSyncFollowsTheProject(t *testing.T) {
	project := newProject(t, tree{"a.gd": "a", "b/c": "c", "d": "d", ".git/HEAD": "x", ".env": "e"})
	c := opened(t, project, "")
	replace := map[string][]byte{"a.gd": []byte("A"), "new/deep/p.gd": nil}
	want := tree{"a.gd": "A", "b/c": "c", "d": "d", ".env": "e", "new/deep/p.gd": ""}
	wantSync(t, c, replace, true, want)
	wantSync(t, c, replace, true, want)
	must(t, c.Imported())
	wantSync(t, c, replace, false, want)

	must(t, os.RemoveAll(filepath.Join(project, "b")), os.Remove(filepath.Join(project, "d")))
	write(t, project, tree{"b": "file", "d/e": "folder"})
	wantSync(t, c, nil, true, tree{"a.gd": "a", "b": "file", "d/e": "folder", ".env": "e"})
	must(t, c.Imported(), os.Remove(filepath.Join(project, "b")))
	wantSync(t, c, nil, true, tree{"a.gd": "a", "d/e": "folder", ".env": "e"})
}

func TestOnlyContentCounts(t *testing.T) {
	files := tree{"small": "1", "large": strings.Repeat("x", largeFile)}
	project := newProject(t, files)
	small, large, old := filepath.Join(project, "small"), filepath.Join(project, "large"), time.Unix(1e9, 0)
	c := opened(t, project, "")
	wantSync(t, c, nil, true, files)
	must(t, os.Chtimes(c.path("large"), old, old), c.Imported(), os.Chtimes(small, old, old), os.Chtimes(large, old, old), c.Close())
	c = opened(t, project, "")
	wantSync(t, c, nil, false, files)
	if info, err := os.Stat(c.path("large")); err != nil || !info.ModTime().Equal(old) {
		t.Errorf("an unchanged file was written: %v", err)
	}
	files = tree{"small": "2", "large": strings.Repeat("y", largeFile)}
	write(t, project, files)
	must(t, os.Chtimes(small, old, old))
	wantSync(t, c, nil, true, files)
}

func TestKeepsTheImportAndUndoesTheGame(t *testing.T) {
	want := tree{"a.png": "a", "a.png.import": "old", "s.gd": "s", "t.csv": "t"}
	project := newProject(t, want)
	c := opened(t, project, "")
	wantSync(t, c, nil, true, want)
	imported := tree{"a.png.import": "new", "s.gd.uid": "u", "t.en.translation": "en", "made/mesh.res": "m", ".godot/imported/a": "i"}
	write(t, c.Dir(), imported)
	must(t, c.Imported())
	maps.Copy(want, imported)

	write(t, c.Dir(), tree{"save.dat": "x", "logs/1": "x", "made/x": "x"})
	wantSync(t, c, nil, false, want)
	write(t, c.Dir(), tree{"s.gd": "S"})
	wantSync(t, c, nil, true, want)

	must(t, c.Imported(), os.Remove(filepath.Join(project, "s.gd")), os.Remove(filepath.Join(project, "t.csv")))
	write(t, project, tree{"a.png.import": "edited"})
	wantSync(t, c, nil, true, tree{"a.png": "a", "a.png.import": "edited", "made/mesh.res": "m", ".godot/imported/a": "i"})
}

func TestSeedsImportsOnce(t *testing.T) {
	want := tree{".godot/imported/a": "1", ".godot/editor/filesystem_cache10": "c"}
	project := newProject(t, want)
	write(t, project, tree{".godot/export_credentials.cfg": "x", ".godot/editor/editor_layout.cfg": "x", importMark: ""})
	c := opened(t, project, "")
	wantSync(t, c, nil, true, want)
	write(t, project, tree{".godot/imported/a": "2"})
	wantSync(t, c, nil, true, want)
}

func TestADamagedManifestCopiesAgain(t *testing.T) {
	c := opened(t, newProject(t, tree{"a": "a"}), "")
	wantSync(t, c, nil, true, tree{"a": "a"})
	must(t, c.Imported())
	write(t, c.slot, tree{"manifest": "junk"})
	wantSync(t, c, nil, true, tree{"a": "a"})
}

func TestLinksAndSpecialFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	project, outside := newProject(t, tree{"dir/a": "a"}), t.TempDir()
	write(t, outside, tree{"o": "o"})
	t.Chdir(project)
	socket, err := net.Listen("unix", "socket")
	must(t, err, os.Chmod("dir/a", 0o555), os.Symlink("dir/a", "file"), os.Symlink(outside, "shared"),
		os.Symlink("..", "dir/up"), os.Symlink("..", "above"), os.Symlink("gone", "dangling"), os.Symlink("self", "self"))
	defer socket.Close()
	c := opened(t, project, "")
	want := tree{"dir/a": "a", "file": "a", "shared/o": "o"}
	wantSync(t, c, nil, true, want)
	if info, err := os.Stat(c.path("dir/a")); err != nil || info.Mode()&0o700 != 0o700 {
		t.Errorf("got %v, %v; want a writable program", info, err)
	}

	must(t, os.RemoveAll(c.path("shared")), os.Symlink(outside, c.path("shared")))
	want["shared/o"] = "replaced"
	wantSync(t, c, map[string][]byte{"shared/o": []byte("replaced")}, true, want)
	if text, _ := os.ReadFile(filepath.Join(outside, "o")); string(text) != "o" {
		t.Errorf("wrote %q through a link", text)
	}
}

func TestCacheWithinTheProject(t *testing.T) {
	project := newProject(t, tree{"a": "a"})
	cacheIn(t, filepath.Join(project, "cache"))
	wantSync(t, opened(t, project, ""), nil, true, tree{"a": "a"})
}

func TestBadInput(t *testing.T) {
	project := newProject(t, tree{"dir/a": "a"})
	c := opened(t, project, "")
	for _, name := range []string{"", ".", "../x", "/x", "dir", "dir/a/b", "dir/../../x"} {
		if _, err := c.Sync(map[string][]byte{name: nil}); err == nil {
			t.Errorf("replaced %q", name)
		}
	}
	if _, err := Open(t.Context(), filepath.Join(project, "gone"), ""); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a missing project", err)
	}
	if _, err := opened(t, filepath.Join(project, "dir/a"), "").Sync(nil); err == nil {
		t.Error("took a file for a project")
	}
}

func TestSlots(t *testing.T) {
	project := newProject(t, nil)
	first, second := opened(t, project, "4.4"), opened(t, project, "4.4")
	must(t, first.Close())
	other, again := opened(t, project, "4.5"), opened(t, project, "4.4")
	if first.Dir() == second.Dir() || first.Dir() == other.Dir() || first.Dir() != again.Dir() {
		t.Errorf("first %s, second %s, other engine %s, again %s", first.Dir(), second.Dir(), other.Dir(), again.Dir())
	}
	busy, err := tryLock(filepath.Dir(first.slot))
	must(t, err)
	defer busy.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, project, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancel", err)
	}
}

func TestPrunesOldCopiesThatAreFree(t *testing.T) {
	project := newProject(t, nil)
	var copies []*Copy
	for i := range keptCopies + 3 {
		c := opened(t, project, strconv.Itoa(i))
		must(t, os.Chtimes(c.slot, time.Time{}, time.Unix(1e9+int64(i), 0)))
		if copies = append(copies, c); i > 0 {
			must(t, c.Close())
		}
	}
	for i, c := range copies {
		if want := i == 0 || i >= 3; isDir(c.slot) != want {
			t.Errorf("copy %d: kept is %v", i, !want)
		}
	}
}

package godot

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestFindReadsTheVersion(t *testing.T) {
	for version, minor := range map[string]int{"4.3.stable.official.77dcf97d8": 3, "4.4.1.stable.mono.arch_linux": 4, "4.10.dev2.custom_build": 10} {
		t.Setenv("FAKE_VERSION", "a wrapper's warning\n"+version)
		path := fake(t, "editor").Path
		t.Setenv("GODOT", path)
		engine, err := Find(t.Context(), "")
		if err != nil || *engine != (Engine{path, version, minor}) {
			t.Errorf("%s: got %v, %v", version, engine, err)
		}
	}
}

func TestFindRefusesOtherPrograms(t *testing.T) {
	for _, c := range []struct{ act, version, want string }{
		{"editor", "4.2.2.stable.official", "4.3 or a later 4.x"},
		{"editor", "3.6.stable.official", "is Godot 3.6"},
		{"editor", "5.4.stable.official", "is Godot 5.4"},
		{"editor", "4.5.1", `is not Godot, or cannot run here: --version printed "4.5.1"`},
		{"template", "4.4.stable.official", "export template"},
	} {
		t.Setenv("FAKE_VERSION", c.version)
		_, err := Find(t.Context(), fake(t, c.act).Path)
		wantError(t, err, c.want)
	}
}

func TestFindGivesUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Find(ctx, fake(t, "hang").Path); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancel", err)
	}
	defer func(limit time.Duration) { answerLimit = limit }(answerLimit)
	answerLimit = time.Millisecond
	_, err := Find(t.Context(), fake(t, "hang").Path)
	wantError(t, err, "did not answer --version")
}

func TestFindExplainsBadNames(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", t.TempDir())
	t.Setenv("GODOT", "")
	if err := errors.Join(os.WriteFile("plain", nil, 0o644), os.Mkdir("Godot.app", 0o755), os.WriteFile("junk.exe", []byte("junk"), 0o755)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"": "on PATH", "gone": "does not exist", "plain": "not executable", ".": "is a folder", "Godot.app": "MacOS", "junk.exe": "cannot start"} {
		_, err := Find(t.Context(), name)
		wantError(t, err, want)
	}
}

func TestFindLooksInOrder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	self, dir := fake(t, "editor").Path, t.TempDir()
	t.Setenv("FAKE_VERSION", "4.4.stable.official")
	t.Setenv("PATH", dir)
	for _, c := range []struct{ link, variable, named string }{{"godot4", "", ""}, {"godot", "", ""}, {"set", "set", ""}, {"named", "set", "named"}} {
		want := filepath.Join(dir, c.link)
		if err := os.Symlink(self, want); err != nil {
			t.Fatal(err)
		}
		t.Setenv("GODOT", c.variable)
		if engine, err := Find(t.Context(), c.named); err != nil || engine.Path != want {
			t.Errorf("got %v, %v; want %s", engine, err, want)
		}
	}
}

package proofs

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/godot"
	"gdnetlint/internal/scratch"
)

const importedScript = `extends SceneTree
func _init() -> void:
	print("width ", Hero.FACE.get_width(), " of ", Knight.new().title)
	FileAccess.open("res://save.dat", FileAccess.WRITE).store_8(1)
	FileAccess.open("user://save.dat", FileAccess.WRITE).store_8(1)
	print("saved in ", OS.get_user_data_dir())
	quit()
`

func TestAFreshCopyRunsAfterOneImport(t *testing.T) {
	editor := os.Getenv("GODOT_EDITOR")
	if editor == "" {
		t.Skip("set GODOT_EDITOR to the path of a Godot 4 editor to run this")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*timeLimit)
	defer cancel()
	engine, err := godot.Find(ctx, editor)
	must(err)
	var face bytes.Buffer
	must(png.Encode(&face, image.NewRGBA(image.Rect(0, 0, 7, 7))))
	project, home := t.TempDir(), t.TempDir()
	must(os.CopyFS(project, fstest.MapFS{
		"project.godot": {Data: []byte("config_version=5\n")},
		"face.png":      {Data: face.Bytes()},
		"hero.gd":       {Data: []byte("class_name Hero\nconst FACE: Texture2D = preload(\"res://face.png\")\n")},
		"knight.gd":     {Data: []byte("class_name Knight\nextends Hero\nvar title: String = \"a knight\"\n")},
		"main.gd":       {Data: []byte(importedScript)},
	}))
	for _, cache := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(cache, t.TempDir())
	}
	played, err := scratch.Open(ctx, project, engine.Version)
	must(err)
	defer played.Close()
	for _, first := range []bool{true, false} {
		needsImport, err := played.Sync(nil)
		must(err)
		if needsImport != first {
			t.Fatalf("first run: %t, but needs an import: %t", first, needsImport)
		}
		if needsImport {
			must(engine.Import(ctx, played.Dir(), home, func(line string) { t.Log(line) }))
			must(played.Imported())
		}
		var printed string
		game, err := engine.Start(godot.Options{Project: played.Dir(), Home: home, Args: []string{"--script", "res://main.gd"},
			Line: func(line string) { printed += line + "\n" }})
		must(err)
		context.AfterFunc(ctx, game.Stop)
		code, _ := game.Exit()
		if code != 0 || !strings.Contains(printed, "width 7 of a knight") || !strings.Contains(printed, "saved in "+filepath.ToSlash(home)) {
			t.Fatalf("exit status %d:\n%s", code, printed)
		}
	}
}

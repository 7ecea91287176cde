package proofs

import (
	"context"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gdnetlint/internal/godot"
)

// invalid marks a fixture file that is not valid Godot on purpose: by a finding that says so, or by a comment that gives the reason.
var invalid = regexp.MustCompile(`(?m)[#;] (want(-next)? (syntax-error|rpc-annotation|godot3-name)|does not load: \w)`)

// needsOtherBuild reports whether a file is C#, or uses the native classes of Steam.
func needsOtherBuild(name, text string) bool {
	return path.Ext(name) == ".cs" || path.Ext(name) == ".gd" && steamClass.MatchString(text)
}

var steamClass = regexp.MustCompile(`\bSteam\.\w|\bSteamMultiplayerPeer\b`)

// TestFixturesLoad keeps the fixtures real Godot, and not only what our parser accepts.
func TestFixturesLoad(t *testing.T) {
	engine := engineFor(t, false)
	err := fs.WalkDir(os.DirFS("../fixtures"), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == "project.godot" {
			t.Run(path.Dir(name), func(t *testing.T) {
				t.Parallel()
				loadAll(t, engine, readProject(t, filepath.Join("../fixtures", path.Dir(name))))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEditorPluginLoads(t *testing.T) {
	editor := os.Getenv("GODOT_EDITOR")
	if editor == "" {
		t.Skip("set GODOT_EDITOR to the path of a Godot 4 editor to run this")
	}
	project := files{"project.godot": "config_version=5\n"}
	for name, text := range readProject(t, "../editors/godot/addons") {
		project["addons/"+name] = text
	}
	loadAll(t, editor, project)
}

func readProject(t *testing.T, dir string) files {
	t.Helper()
	project := files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			if _, nested := os.Stat(filepath.Join(dir, name, "project.godot")); nested == nil && name != "." {
				return fs.SkipDir
			}
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		project[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func loadAll(t *testing.T, engine string, project files) {
	t.Helper()
	if !strings.Contains(project["project.godot"], "config_version=5") {
		t.Skip("a Godot 3 project")
	}
	root := t.TempDir()
	install(t, root, project)
	if err := os.WriteFile(filepath.Join(root, ".godot/uid_cache.bin"), uidCache(project), 0o644); err != nil {
		t.Fatal(err)
	}
	loader, err := filepath.Abs("testdata/harness/proof_loader.gd")
	if err != nil {
		t.Fatal(err)
	}
	var resources []string
	excused := unloadable(project)
	for _, name := range slices.Sorted(maps.Keys(project)) {
		if slices.Contains([]string{".gd", ".tscn", ".tres"}, path.Ext(name)) && !slices.Contains(excused, name) {
			resources = append(resources, "res://"+name)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()
	var printed strings.Builder
	process, err := (&godot.Engine{Path: engine}).Start(godot.Options{
		Project: root, Home: t.TempDir(), Args: []string{"--script", loader}, UserArgs: resources,
		Line: func(line string) { printed.WriteString(line + "\n") },
	})
	if err != nil {
		t.Fatal(err)
	}
	context.AfterFunc(ctx, process.Stop)
	<-process.Done() // The output says what went wrong.
	loading, _, finished := strings.Cut(printed.String(), "@done")
	if len(excused) > 0 {
		_, loading, _ = strings.Cut(loading, "@loading") // An autoload may be among them.
	}
	if !finished || loadFault.MatchString(loading) {
		t.Errorf("it does not load:\n%s", loading)
	}
}

// loadFault leaves out what an autoload's own code prints as it is constructed, which can be the very mistake on show.
var loadFault = regexp.MustCompile(`Parse Error|Compile Error|Failed (to load|loading)|did not load|not found|Cannot get class`)

// unloadable returns the files that are invalid on purpose or need another build of the engine, and those that refer to one.
func unloadable(project files) []string {
	var names []string
	for grown := true; grown; {
		grown = false
		for name, text := range project {
			refers := func(other string) bool { return strings.Contains(text, "res://"+other) }
			if !slices.Contains(names, name) && (invalid.MatchString(text) || needsOtherBuild(name, text) || slices.ContainsFunc(names, refers)) {
				names, grown = append(names, name), true
			}
		}
	}
	return names
}

var ownUID = regexp.MustCompile(`^(?:\[gd_\w+ [^\n]*?uid=")?uid://([a-y0-8]+)`)

// uidCache is the table of uids that the editor would have written.
func uidCache(project files) []byte {
	var entries []byte
	var count uint32
	for name, text := range project {
		if uid := ownUID.FindStringSubmatch(text); uid != nil {
			const digits = "abcdefghijklmnopqrstuvwxy012345678"
			var id uint64
			for _, digit := range uid[1] {
				id = id*uint64(len(digits)) + uint64(strings.IndexRune(digits, digit))
			}
			res := "res://" + strings.TrimSuffix(name, ".uid")
			entries = binary.LittleEndian.AppendUint64(entries, id&(1<<63-1))
			entries = append(binary.LittleEndian.AppendUint32(entries, uint32(len(res))), res...)
			count++
		}
	}
	return append(binary.LittleEndian.AppendUint32(nil, count), entries...)
}

package parser

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const sample = "@tool\nclass_name Lobby extends Node\n\n" + sampleMembers

const sampleMembers = `signal joined(id: int)
enum Team {RED, BLUE = 0x2}
const HELP = """Two
lines\u00e9"""

@export var scores: Dictionary[int, float] = {1: .5}:
	set(value):
		scores = value # Replicated.
	get: return scores

class Seat extends RefCounted:
	static var taken := false

@rpc("any_peer", "call_local")
func join(nick: String, team := Team.RED) -> void:
	var sender: int = multiplayer.get_remote_sender_id()
	if not sender in scores and \
			nick != "":
		$Players/%List.add_item(nick if nick else &"guest")
	elif sender is not int: return
	for id: int in scores.keys().filter(func(key):
		return scores[key] > -1
	):
		await join.rpc_id(id, nick as String); scores[id] += 1

func route(message):
	match message:
		[1, var rest, ..] when rest: pass
		{"kind": _}, null:
			while true: break
`

func BenchmarkParse(b *testing.B) {
	source := sample + strings.Repeat(sampleMembers, 10)
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		if errors := Parse(source).Errors; len(errors) > 0 {
			b.Fatal(errors)
		}
	}
}

func TestGodotFeatureScripts(t *testing.T) {
	root := os.Getenv("GODOT_SOURCE")
	if root == "" {
		t.Skip("set GODOT_SOURCE to a Godot source tree to parse its GDScript feature tests")
	}
	scripts := os.DirFS(filepath.Join(root, "modules", "gdscript", "tests", "scripts"))
	count := 0
	err := fs.WalkDir(scripts, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.Contains(path, "/features/") || !strings.HasSuffix(path, ".gd") {
			return err
		}
		source, err := fs.ReadFile(scripts, path)
		if file := parseAny(t, string(source)); len(file.Errors)+len(file.Legacy) > 0 {
			t.Errorf("%s: errors %v, legacy %v", path, file.Errors, file.Legacy)
		}
		count++
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("read %d scripts under %s: %v", count, root, err)
	}
}

func TestABatchParsesEachScriptAsIfAlone(t *testing.T) {
	var batch Batch
	var trees []*File
	for end := range len(sample) {
		trees = append(trees, batch.Parse(sample[:end]))
	}
	for end, tree := range trees {
		if !reflect.DeepEqual(tree, Parse(sample[:end])) {
			t.Fatalf("the first %d bytes give another tree in a batch", end)
		}
	}
}

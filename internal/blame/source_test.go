package blame

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

func load(t *testing.T) *Source {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/game.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	result := lint.Run(lint.Options{FS: fsys, WorkDir: ".", Paths: []string{"."}, Rules: rules.All()})
	return &Source{Games: result.Games, Static: result.Findings}
}

// mark returns the comment on a place's line, or else the line.
func mark(at project.Location) string {
	line := at.File.Line(at.Line()).Text()
	return strings.TrimSpace(line[strings.LastIndexAny(line, "#;")+1:])
}

const arena = "/root/Main/Level/Arena"

func TestPathsLeadToTheirLines(t *testing.T) {
	source := load(t)
	for _, c := range []struct {
		Node
		added, declared string
	}{
		{Node{Path: arena + "/Players/77/Sync"}, "add player", "sync"},
		{Node{Path: "/root/.../Players/1/Sync"}, "add player", "sync"},
		{Node{Path: "/root/Other/7/Sprite", Scene: "res://player.tscn", Within: "Sprite"}, "add player", "sprite"},
		{Node{Path: arena + "/Shells/@Node2D@2"}, "add shell", `[node name="Shell" type="Node2D"]`},
		{Node{Path: arena + "/Crates/Shell3"}, "spawn crate", `[node name="Shell" type="Node2D"]`},
		{Node{Path: arena + "/Players"}, "add arena", `[node name="Players" type="Node" parent="."]`},
		{Node{Path: "/root/Main/@CanvasLayer@4"}, "add layer", "add layer"},
		{Node{Path: "/root/Lobby"}, "lobby", "lobby"},
		{Node{Path: "/root/Nothing/Known"}, "config_version=5", "config_version=5"},
		{Node{}, "config_version=5", "config_version=5"},
	} {
		if added, declared := mark(source.Added(c.Node)), mark(source.Declared(c.Node)); added != c.added || declared != c.declared {
			t.Errorf("%s is added at %q and declared at %q, want %q and %q", c.Path, added, declared, c.added, c.declared)
		}
	}
}

func TestWritten(t *testing.T) {
	source := load(t)
	const player = arena + "/Players/1"
	for _, c := range [][3]string{
		{player, "position", "move"},
		{player, "global_position:x", "move"},
		{player + "/Sprite", "animation", "play"},
		{player + "/Sprite", "modulate", "fade"},
		{player + "/Sprite", "visible", "hide"},
		{player + "/Sprite", "position", "sprite"},
		{"/root/Lobby", "names", "write names"},
		{"/root/Lobby", "order", "write order"},
	} {
		if got := mark(source.Written(Node{Path: c[0]}, c[1])); got != c[2] {
			t.Errorf("%s of %s is written at %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestCiteTakesOnlyTheNodesOwnFinding(t *testing.T) {
	source := load(t)
	var f finding.Finding
	if source.Cite(&f, Node{Path: "/root/Lobby"}, "auto-node-name") || source.Cite(&f, Node{Path: arena + "/Shells/@Node2D@2"}, "spawn-limit") {
		t.Fatalf("cited %+v", f.Related)
	}
	if !source.Cite(&f, Node{Path: arena + "/Shells/@Node2D@2"}, "auto-node-name") || mark(f.Related[0].At) != "add shell" || f.Help == "" {
		t.Errorf("got %+v", f)
	}
}

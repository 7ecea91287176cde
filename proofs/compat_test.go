package proofs

import (
	"slices"
	"strings"
	"testing"

	"gdnetlint/internal/compat"
	"gdnetlint/internal/lint"
)

const releasedGame = `
-- project.godot --
config_version=5
[application]
run/main_scene="res://main.tscn"
-- main.tscn --
[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[sub_resource type="SceneReplicationConfig" id="c"]
properties/0/path = NodePath(".:health")
properties/1/path = NodePath(".:ammo")
[node name="Main" type="Node"]
script = ExtResource("1")
[node name="Box" type="Node" parent="."]
[node name="Spawner" type="MultiplayerSpawner" parent="."]
_spawnable_scenes = PackedStringArray("res://coin.tscn", "res://bomb.tscn")
spawn_path = NodePath("../Box")
[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("c")
-- main.gd --
extends Node
var health := 0
var ammo := 0
func order():
	buy.rpc_id(1, 3)
@rpc("any_peer")
func buy(count: int):
	print("bought ", count)
-- coin.tscn --
[gd_scene format=3]
[node name="Coin" type="Node2D"]
-- bomb.tscn --
[gd_scene format=3]
[node name="Bomb" type="Node3D"]
`

// edited replaces text in the released game, file names included.
func edited(replacements ...string) files {
	project := files{}
	project.add(strings.NewReplacer(replacements...).Replace(releasedGame))
	return project
}

func TestCompat(t *testing.T) {
	const bought, spawned, synced = "bought 3", "spawned Node2D", "health 90 ammo 5"
	steps := []step{
		{"server", `host()`},
		{"client", `await join()`},
		{"server", `node("Main").health = 90 ;; node("Main").ammo = 5 ;; node("Main/Box").add_child(load("res://coin.tscn").instantiate(), true) ;; await frames(10)`},
		{"client", `node("Main").order() ;; await frames(10)`},
		{"client", `print("health ", node("Main").health, " ammo ", node("Main").ammo) ;; for child in node("Main/Box").get_children(): print("spawned ", child.get_class())`},
	}
	for _, test := range []struct {
		name, reported string
		now            files
		// lost is the one effect that the change takes away, and harm what is printed instead.
		lost, harm string
	}{
		{"added RPC", "compat-rpc-list", edited("func order", "@rpc(\"any_peer\")\nfunc ban(id):\n\tprint(\"banned \", id)\nfunc order"), bought, "banned 3"},
		{"added parameter", "compat-rpc-signature", edited("count: int", "count: int, item: int", "(1, 3)", "(1, 3, 4)"), bought, "expected 2 argument"},
		{"permission", "compat-rpc-mode", edited("any_peer", "authority"), bought, "is not allowed"},
		{"renamed spawner", "compat-node-path", edited(`name="Spawner"`, `name="Maker"`), spawned, "Main/Maker"},
		{"spawn order", "compat-spawn-list", edited(`coin.tscn", "res://bomb`, `bomb.tscn", "res://coin`), spawned, "spawned Node3D"},
		{"property order", "compat-replication", edited(".:health", ".:ammo", ".:ammo", ".:health"), synced, "health 5 ammo 90"},
		{"invisible", "", edited("main.gd", "shop.gd", "bomb.tscn", "mine.tscn", `"Coin"`, `"Gold"`, "count: int", "amount: int, gift := false", ", count", ", amount", `"any_peer"`, `"any_peer", "unreliable"`), "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			load := func(project files) *lint.Workspace {
				return lint.Load(lint.Options{FS: project.fs(), WorkDir: ".", Paths: []string{"."}})
			}
			findings, _ := compat.Compare(compat.Revision{Games: load(edited()).Checked}, load(test.now).Checked)
			var reported []string
			for _, found := range findings {
				reported = append(reported, found.Rule)
			}
			if !slices.Equal(reported, strings.Fields(test.reported)) {
				t.Fatalf("compat reports %q, want %q", reported, test.reported)
			}
			mixed := files{}
			for side, project := range map[string]files{"client/": edited(), "server/": test.now} {
				for name, text := range project {
					mixed[side+name] = text
				}
			}
			printed := transcript(play(t, engineFor(t, false), mixed, steps))
			for _, effect := range []string{bought, spawned, synced} {
				if want := effect != test.lost; strings.Contains(printed, effect) != want {
					t.Errorf("want %q printed: %t\n%s", effect, want, printed)
				}
			}
			if !strings.Contains(printed, test.harm) || test.harm == "" && strings.Contains(printed, "ERROR") {
				t.Errorf("want the harm %q:\n%s", test.harm, printed)
			}
		})
	}
}

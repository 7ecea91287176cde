package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

const game = `
-- project.godot --
config_version=5
[autoload]
Net="*uid://net"
-- net.gd.uid --
uid://net
-- net.gd --
extends Node
const PORT = 7000 + 1
enum Role { GUEST, ADMIN = 5, OWNER }
-- unit.gd --
class_name Unit
extends Node2D
-- unit.tscn --
[gd_scene format=3 uid="uid://unit"]
[ext_resource type="Script" path="res://unit.gd" id="1"]
[node name="Unit" type="CharacterBody2D"]
script = ExtResource("1")
[node name="Gun" type="Sprite2D" parent="."]
-- main.tscn --
[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="PackedScene" path="res://unit.tscn" id="2"]
[node name="Main" type="Node"]
script = ExtResource("1")
scene = ExtResource("2")
[node name="Boss" parent="." instance=ExtResource("2")]
[node name="Clock" type="Timer" parent="Boss/Gun"]
unique_name_in_owner = true
-- main.gd --
extends Node
@export var scene: PackedScene
var changes = 1
var held
func bump():
	changes += 1
	held = Timer.new()
func make():
	return scene.instantiate()
func loop(x):
	return loop(x)
func ask(given):
	var reused = 1
	reused = "text"
	probe(%s)
func caller():
	ask($Boss)
`

func describe(value *resolve.Value) string {
	parts := []string{value.String()}
	if value.Const != nil {
		parts = append(parts, fmt.Sprint(value.Const))
	}
	for _, node := range value.Nodes {
		parts = append(parts, node.Label())
	}
	for _, scene := range value.Scenes {
		parts = append(parts, scene.Res)
	}
	if value.Member != nil {
		parts = append(parts, fmt.Sprintf("%s/%d", value.Member.Name, len(value.Member.Bound)))
	}
	return strings.Join(parts, " ")
}

func load(t *testing.T, expr string) *resolve.Program {
	t.Helper()
	fsys, err := txtar.FS(txtar.Parse([]byte(strings.Replace(game, "%s", expr, 1))))
	if err != nil {
		t.Fatal(err)
	}
	found := project.NewFinder(fsys).Find(".")[0]
	return resolve.New(found)
}

func TestEval(t *testing.T) {
	for expr, want := range map[string]string{
		`Net.PORT`:                        "int 7001",
		`Net.Role.OWNER`:                  "int 6",
		`$Boss`:                           "Unit Main/Boss",
		`get_node("Boss/Gun")`:            "Sprite2D Main/Boss/Gun",
		`%Clock.get_parent()`:             "Sprite2D Main/Boss/Gun",
		`$Missing`:                        "Node",
		`get_node("/root/Net")`:           "Node Net",
		`preload("uid://unit")`:           "PackedScene res://unit.tscn",
		`make()`:                          "Unit Unit",
		`given`:                           "Unit Main/Boss",
		`held`:                            "Timer",
		`changes`:                         "Variant",
		`reused`:                          "String text",
		`loop(1)`:                         "Variant",
		`bump.bind(1, 2)`:                 "Callable bump/2",
		`Callable(self, "bump")`:          "Callable bump/0",
		`$Boss.get_path()`:                "NodePath",
		`loop(1)["position"].duplicate()`: "Variant",
	} {
		if got := describe(load(t, expr).Calls("probe")[0].Arg(0)); got != want {
			t.Errorf("%s is %q, want %q", expr, got, want)
		}
	}
}

func TestCallsHaveOneNormalForm(t *testing.T) {
	for expr, deferred := range map[string]bool{
		`$Boss.add_child(held, true)`:                    false,
		`$Boss.call("add_child", held, true)`:            false,
		`$Boss.call_deferred("add_child", held, true)`:   true,
		`$Boss.add_child.call_deferred(held, true)`:      true,
		`$Boss.add_child.bind(true).call_deferred(held)`: true,
	} {
		calls := load(t, expr).Calls("add_child")
		if len(calls) != 1 {
			t.Fatalf("%s: %d calls", expr, len(calls))
		}
		call := calls[0]
		if describe(call.On()) != "Unit Main/Boss" || call.Arg(0).Name != "Timer" || call.Arg(1).Const != true || call.Deferred != deferred {
			t.Errorf("%s: got %+v", expr, call)
		}
	}
}

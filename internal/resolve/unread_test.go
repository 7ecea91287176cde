package resolve

import (
	"slices"
	"testing"
	"testing/fstest"

	"gdnetlint/internal/project"
)

func unreadOf(texts map[string]string) (unread project.Unread, dangling []string) {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	unread = New(project.NewFinder(files).Find(".")[0]).Unread()
	for _, reference := range unread.Dangling {
		dangling = append(dangling, reference.Target)
	}
	return unread, dangling
}

func TestEachMissingScriptOrSceneIsListedOnce(t *testing.T) {
	unread, dangling := unreadOf(map[string]string{
		"project.godot": "[application]\nrun/main_scene=\"uid://main\"\n[autoload]\nNet=\"*res://net.gd\"\n",
		"a.tscn": `[gd_scene]
[ext_resource type="Script" path="res://net.gd" id="1"]
[ext_resource type="SceneReplicationConfig" path="sync.tres" id="2"]
[ext_resource type="SceneReplicationConfig" path="res://packed.res" id="3"]
[node name="A" type="MultiplayerSpawner"]
_spawnable_scenes = PackedStringArray("res://unit.tscn")
`,
		"packed.res": "RSRC",
		"a.gd": `extends "base.gd"
const LEVEL = "res://level.tscn"
const SHOT = preload("uid://shot")
func f():
	get_tree().change_scene_to_file(LEVEL)
	SHOT.instantiate()
	ResourceLoader.load("res://b.gd")
`,
	})
	want := []string{"uid://main", "res://net.gd", "res://sync.tres", "res://unit.tscn", "res://base.gd", "res://level.tscn", "uid://shot", "res://b.gd"}
	if !slices.Equal(dangling, want) {
		t.Errorf("got %q, want %q", dangling, want)
	}
	if !slices.Equal(unread.BinaryScenes, []string{"res://packed.res"}) {
		t.Errorf("got %q", unread.BinaryScenes)
	}
}

func TestAWholeGameHasNothingUnread(t *testing.T) {
	unread, dangling := unreadOf(map[string]string{
		"project.godot": "[application]\nrun/main_scene=\"uid://main\"\n[autoload]\nNet=\"*res://A.gd\"\n",
		"a.tscn": `[gd_scene uid="uid://main"]
[ext_resource type="Script" uid="uid://a" path="res://moved.gd" id="1"]
[ext_resource type="Texture2D" path="res://icon.png" id="2"]
[ext_resource type="PackedScene" path="res://tree.glb" id="3"]
[ext_resource type="ArrayMesh" path="res://mesh.res" id="4"]
[ext_resource type="Script" uid="uid://sharp" path="res://Moved.cs" id="5"]
[node name="A" type="Node"]
`,
		"obj/B.cs": "", "obj/B.cs.uid": "uid://sharp", "addons/tool/update.gd": `var next = load("res://addons/.update/next.tscn")`,
		"a.gd.uid": "uid://a", "mesh.res": "RSRC", "rock.glb.import": `uid="uid://rock"`,
		"a.gd": `extends Node
const ICON = preload("uid://icon")
const ROCK: PackedScene = preload("uid://rock")
func f(config, name):
	load("user://saved.tscn")
	load("res://levels/%s.tscn" % name)
	config.load("res://settings.gd")
`,
	})
	if len(dangling)+len(unread.BinaryScenes)+len(unread.Broken) > 0 {
		t.Errorf("got %q in %v", dangling, unread)
	}
}

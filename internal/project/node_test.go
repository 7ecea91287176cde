package project

import (
	"fmt"
	"strings"
	"testing"
)

func treeOf(texts map[string]string) *Node {
	return loaded(filesOf(texts), nil).Scene("res://main.tscn").Root()
}

func sceneUsing(other, nodes string) string {
	return "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://" + other + "\" id=\"1\"]\n[node name=\"Root\" type=\"Node\"]\n" + nodes
}

const instance = "[node name=\"A\" parent=\".\" instance=ExtResource(\"1\")]\n"

func TestAnInstanceBelowAnotherOfTheSameSceneIsKnown(t *testing.T) {
	root := treeOf(map[string]string{
		"main.tscn": sceneUsing("box.tscn", instance+"[node name=\"B\" parent=\"A\" instance=ExtResource(\"1\")]\n"),
		"box.tscn":  "[gd_scene format=3]\n[node name=\"Box\" type=\"Node2D\"]\n[node name=\"Lid\" type=\"Sprite2D\" parent=\".\"]\n",
	})
	if root.Find("A/B").Opaque() || root.Find("A/B/Lid") == nil {
		t.Error("the inner instance is not expanded")
	}
}

func TestScenesThatInstanceEachOtherEnd(t *testing.T) {
	root := treeOf(map[string]string{"main.tscn": sceneUsing("box.tscn", instance), "box.tscn": sceneUsing("main.tscn", instance)})
	if again := root.Find("A/A"); root.Find("A").Opaque() || !again.Opaque() || len(again.Children()) > 0 {
		t.Error("the tree does not end where the scene comes again")
	}
}

func TestAUniqueNodeBelowItsOwnNameIsFound(t *testing.T) {
	root := treeOf(map[string]string{"main.tscn": sceneUsing("", "[node name=\"A\" type=\"Node\" parent=\"%A\"]\nunique_name_in_owner = true\n")})
	if node := root.Find("%A"); node == nil || node.Class() != "Node" {
		t.Errorf("got %v", node)
	}
}

func TestLayersStayFewWhereScenesInheritAndInstanceAnother(t *testing.T) {
	const depth = 24
	texts := map[string]string{"0.tscn": sceneUsing("", "")}
	for n := range depth {
		scene := strings.Replace(sceneUsing(fmt.Sprint(n, ".tscn"), instance), `type="Node"`, `instance=ExtResource("1")`, 1)
		texts[fmt.Sprint(n+1, ".tscn")], texts["main.tscn"] = scene, scene
	}
	if node := treeOf(texts).Find("A/A/A"); len(node.Layers) > maxLayers || !node.Opaque() {
		t.Errorf("%d layers", len(node.Layers))
	}
}

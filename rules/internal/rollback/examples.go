package rollback

// playerScene returns a scene whose RollbackSynchronizer has the given entries for state and for input.
func playerScene(state, input string) string {
	return `-- player.tscn --
[gd_scene format=3]

[ext_resource type="Script" path="res://player.gd" id="1"]
[ext_resource type="Script" path="res://pad.gd" id="2"]
[ext_resource type="Script" path="res://addons/netfox/rollback/rollback-synchronizer.gd" id="3"]

[node name="Player" type="CharacterBody2D"]
script = ExtResource("1")

[node name="Pad" type="Node" parent="."]
script = ExtResource("2")

[node name="Rollback" type="Node" parent="." node_paths=PackedStringArray("root")]
script = ExtResource("3")
root = NodePath("..")
state_properties = Array[String]([` + state + `])
input_properties = Array[String]([` + input + `])
`
}

// playerScript returns that scene's script, with the given declarations and the body of its tick.
func playerScript(declarations, tick string) string {
	return `-- player.gd --
extends CharacterBody2D
` + declarations + `
func _rollback_tick(delta: float, _tick: int, _is_fresh: bool) -> void:
	` + tick + "\n"
}

const (
	listsPosition = `":position"`
	listsPush     = `"Pad:push"`
	padScript     = `-- pad.gd --
extends Node

var push := 0.0

func _process(_delta: float) -> void:
	if is_multiplayer_authority():
		push = Input.get_axis("ui_left", "ui_right")
`
	givesPad = `
func _enter_tree() -> void:
	$Pad.set_multiplayer_authority(name.to_int())
`
	walks = "position.x += $Pad.push * 30.0 * delta"
)

package api

import (
	"slices"

	"gdnetlint/internal/resolve"
)

// Places reports whether a property of a node says where it is, or how it moves.
func Places(property string) bool {
	return slices.Contains([]string{"position", "global_position", "transform", "global_transform", "velocity", "linear_velocity"}, property)
}

// Moves reports whether a method moves a node.
func Moves(method string) bool {
	return slices.Contains([]string{
		"move_and_slide", "move_and_collide", "translate", "global_translate", "apply_impulse", "apply_central_impulse",
	}, method)
}

// IsEffect reports whether a node is particles or a sound.
func IsEffect(node resolve.Type) bool {
	return slices.ContainsFunc([]string{
		"GPUParticles2D", "CPUParticles2D", "GPUParticles3D", "CPUParticles3D", "AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D",
	}, node.Is)
}

// IsPresentation reports whether a node is there to be seen or heard, or only serves its own peer.
func IsPresentation(node resolve.Type) bool {
	return IsEffect(node) || slices.ContainsFunc([]string{
		"Control", "CanvasLayer", "Window", "Timer", "HTTPRequest", "AnimationMixer", "VisualInstance3D", "Sprite2D", "AnimatedSprite2D",
		"Line2D", "Polygon2D", "Light2D", "Camera2D", "Camera3D", "RayCast2D", "RayCast3D", "SpringArm3D",
	}, node.Is)
}

// IsGrouping reports whether a class does nothing but hold other nodes.
func IsGrouping(class string) bool {
	return slices.Contains([]string{"Node", "Node2D", "Node3D", "Marker2D", "Marker3D"}, class)
}

// ShowsText reports whether a property or a method of a control puts its value on the screen.
func ShowsText(member string) bool {
	return slices.Contains([]string{"text", "set_text", "append_text", "add_text", "add_item"}, member)
}

package api

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
)

// Look is one thing that can be seen of a node. Several properties and methods change the same one.
type Look string

// The looks that need more than a row.
const (
	Position Look = "position"
	Rotation Look = "rotation"
	Scale    Look = "scale"
	// Transform is the three above at once.
	Transform Look = "transform"
	Visible   Look = "visible"
	Playing   Look = "animation"
	Flipped   Look = "flip_h"
	Text      Look = "text"
	Value     Look = "value"
)

// LookRow says which members of which classes change a look.
type LookRow struct {
	Look                         Look
	classes, properties, methods []string
}

var lookRows = func() (rows []*LookRow) {
	for _, row := range [][4]string{
		{"position", "Node2D Node3D", "position global_position", "move_and_slide move_and_collide translate global_translate"},
		{
			"rotation", "Node2D Node3D", "rotation global_rotation rotation_degrees global_rotation_degrees basis global_basis quaternion",
			"look_at rotate rotate_x rotate_y rotate_z rotate_object_local",
		},
		{"scale", "Node2D Node3D", "scale global_scale", ""},
		{"transform", "Node2D Node3D", "transform global_transform", ""},
		{"visible", "CanvasItem Node3D", "visible", "show hide"},
		{"modulate", "CanvasItem SpriteBase3D Label3D", "modulate self_modulate", ""},
		{"flip_h", "Sprite2D AnimatedSprite2D SpriteBase3D", "flip_h", ""},
		{"flip_v", "Sprite2D AnimatedSprite2D SpriteBase3D", "flip_v", ""},
		{
			"animation", "AnimatedSprite2D AnimatedSprite3D AnimationMixer",
			"animation current_animation assigned_animation", "play play_backwards travel",
		},
		{"frame", "Sprite2D Sprite3D", "frame frame_coords", ""},
		{"texture", "Sprite2D Sprite3D TextureRect", "texture", ""},
		{"emitting", "GPUParticles2D CPUParticles2D GPUParticles3D CPUParticles3D", "emitting", "restart"},
		{"text", "Label RichTextLabel Label3D", "text", ""},
		{"value", "ProgressBar TextureProgressBar", "value", ""},
	} {
		rows = append(rows, &LookRow{Look(row[0]), strings.Fields(row[1]), strings.Fields(row[2]), strings.Fields(row[3])})
	}
	return rows
}()

// Looks returns every look.
func Looks() (looks []Look) {
	for _, row := range lookRows {
		looks = append(looks, row.Look)
	}
	return looks
}

var lookOfProperty, lookOfMethod = func() (properties, methods map[string]*LookRow) {
	properties, methods = map[string]*LookRow{}, map[string]*LookRow{}
	for _, row := range lookRows {
		for _, name := range row.properties {
			properties[name] = row
		}
		for _, name := range row.methods {
			methods[name] = row
		}
	}
	return properties, methods
}()

// LookOfProperty returns the row of a property, or of an AnimationTree's parameter; nil if it is nothing that is seen.
func LookOfProperty(name string) *LookRow {
	if strings.HasPrefix(name, "parameters/") {
		name = string(Playing)
	}
	return lookOfProperty[name]
}

// LookOfMethod returns the row of a method, or nil.
func LookOfMethod(name string) *LookRow { return lookOfMethod[name] }

// Fits reports whether a node is known to have the look.
func (r *LookRow) Fits(node resolve.Type) bool { return slices.ContainsFunc(r.classes, node.Is) }

// MayFit reports whether nothing rules out that a value has the look.
func (r *LookRow) MayFit(node *resolve.Value) bool { return slices.ContainsFunc(r.classes, node.MayBe) }

// Overlapping returns the look and those that hold it, or that it holds.
func (l Look) Overlapping() []Look {
	switch l {
	case Position, Rotation, Scale:
		return []Look{l, Transform}
	case Transform:
		return []Look{l, Position, Rotation, Scale}
	}
	return []Look{l}
}

// Places reports whether a look is part of where a node is.
func (l Look) Places() bool { return len(l.Overlapping()) > 1 }

// FindsNodes reports whether a method gives whatever nodes there are in a group, under a parent, or in the way.
func FindsNodes(method string) bool {
	return slices.Contains([]string{"get_nodes_in_group", "get_children", "get_collider", "get_overlapping_bodies", "intersect_ray"}, method)
}

package engine

import "slices"

// unlisted holds the classes that have each property which the class table lacks: one that an object makes at
// run time, or one of an earlier Godot 4.
var unlisted = map[string][]string{
	"agent_height_offset":             {"NavigationAgent3D"},
	"animate_physical_bones":          {"Skeleton3D"},
	"arrange_nodes_button_hidden":     {"GraphEdit"},
	"auto_calculate_length_and_angle": {"Bone2D"},
	"avoidance_layers":                {"NavigationRegion2D"},
	"baked_meshes":                    {"GridMap"},
	"blend_times":                     {"AnimationPlayer"},
	"bone_angle":                      {"Bone2D"},
	"bone_name":                       {"PhysicalBone3D"},
	"cell_quadrant_size":              {"TileMap"},
	"comment":                         {"GraphNode"},
	"constrain_avoidance":             {"NavigationRegion2D"},
	"current":                         {"AudioListener2D", "AudioListener3D"},
	"data":                            {"GridMap"},
	"default_length":                  {"Bone2D"},
	"end_location":                    {"NavigationLink2D", "NavigationLink3D"},
	"estimate_radius":                 {"NavigationObstacle2D", "NavigationObstacle3D"},
	"extents": {
		"Decal", "FogVolume", "GPUParticlesAttractorBox3D", "GPUParticlesAttractorVectorField3D", "GPUParticlesCollisionBox3D",
		"GPUParticlesCollisionHeightField3D", "GPUParticlesCollisionSDF3D", "ReflectionProbe", "VoxelGI",
	},
	"format":                {"TileMap"},
	"language":              {"GraphNode"},
	"length":                {"Bone2D"},
	"method_call_mode":      {"AnimationPlayer"},
	"modification_stack":    {"Skeleton2D"},
	"navmesh":               {"NavigationRegion3D"},
	"navpoly":               {"NavigationRegion2D"},
	"overlay":               {"GraphNode"},
	"pinned_points":         {"SoftBody3D"},
	"playback_active":       {"AnimationPlayer"},
	"playback_process_mode": {"AnimationPlayer"},
	"process_callback":      {"AnimationTree"},
	"show_close":            {"GraphNode"},
	"snap_distance":         {"GraphEdit"},
	"start_location":        {"NavigationLink2D", "NavigationLink3D"},
	"target_location":       {"NavigationAgent2D", "NavigationAgent3D"},
	"text_direction":        {"GraphNode"},
	"time_horizon":          {"NavigationAgent2D", "NavigationAgent3D"},
	"use_snap":              {"GraphEdit"},
}

// Has reports whether an object of the class has a member of that name in some Godot 4, even one that [Lookup] does not know.
func Has(class, name string) bool {
	_, listed := Lookup(class, name)
	return listed || slices.ContainsFunc(unlisted[name], func(owner string) bool { return Inherits(class, owner) })
}

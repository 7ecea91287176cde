package api

import "slices"

// godotMovement is what a player's scene does with input, its body and its camera.
func godotMovement() []Row {
	const polls = `is_action_pressed is_action_just_pressed is_action_just_released is_key_pressed is_physical_key_pressed
		is_key_label_pressed is_mouse_button_pressed is_joy_button_pressed is_anything_pressed get_action_strength get_action_raw_strength
		get_axis get_vector get_joy_axis get_last_mouse_velocity get_last_mouse_screen_velocity get_mouse_button_mask
		get_accelerometer get_gravity get_gyroscope`
	const moves = `move_and_collide translate global_translate translate_object_local move_local_x move_local_y
		rotate rotate_x rotate_y rotate_z global_rotate rotate_object_local look_at look_at_from_position
		apply_force apply_impulse apply_central_force apply_central_impulse apply_torque apply_torque_impulse set_axis_velocity`
	const places = `position rotation rotation_degrees transform basis quaternion
		global_position global_rotation global_rotation_degrees global_transform global_basis
		linear_velocity angular_velocity constant_force constant_torque engine_force steering`
	return slices.Concat(
		rows(Method, "Input", polls, Row{Does: PollsInput}),
		rows(Method, "", "get_global_mouse_position get_local_mouse_position get_mouse_position", Row{Does: PollsInput}),
		rows(Method, "", moves, Row{Does: MovesNode}),
		rows(Property, "", places, Row{Does: MovesNode}),
		rows(Property, "", "velocity", Row{Does: SetsVelocity}),
		rows(Method, "", "move_and_slide", Row{Does: Slides}),
		rows(Method, "", "make_current", Row{Does: MakesCurrent}),
		rows(Method, "", "clear_current", Row{Does: ClearsCurrent}),
	)
}

package api

import "slices"

// godotLocal is what each peer has for itself: chance, the clock, and its screen.
func godotLocal() []Row {
	return slices.Concat(
		rows(Method, "", "randi randf randi_range randf_range randfn rand_weighted pick_random shuffle", Row{Does: Rolls}),
		rows(Method, "Time", "get_ticks_msec get_ticks_usec get_unix_time_from_system", Row{Does: ReadsClock}),
		rows(Method, "", "get_selected_id get_selected get_selected_metadata get_selected_items", Row{Does: ReadsChoice}),
		rows(Property, "", "selected button_pressed", Row{Does: ReadsChoice}),
		rows(Method, "Window", "popup popup_centered popup_centered_ratio popup_centered_clamped", Row{Does: OpensWindow}),
		rows(Method, "RichTextLabel", "append_text parse_bbcode", Row{Does: ParsesMarkup}),
	)
}

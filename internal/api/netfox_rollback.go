package api

import "slices"

func netfoxRollback() []Row {
	return slices.Concat(
		rows(Property, "", "physics_factor", Row{Rollback: ScalesToTick}),
		rows(Method, "", "process_settings process_authority", Row{Rollback: RereadsAuthority}),
	)
}

var netfoxSimulation = Rollback{
	Synchronizers: []*SynchronizerKind{
		{Class: "RollbackSynchronizer", File: "rollback-synchronizer.gd", Root: "root", Lists: []*PropertyList{
			{Name: "state_properties", Role: SendsState | Rewinds, Adder: "add_state", Hook: "_get_rollback_state_properties"},
			{Name: "input_properties", Role: SendsInput, Adder: "add_input", Hook: "_get_rollback_input_properties"},
		}},
		{Class: "PredictiveSynchronizer", File: "predictive-synchronizer.gd", Root: "root", Lists: []*PropertyList{
			{Name: "state_properties", Role: Rewinds, Adder: "add_state", Hook: "_get_rollback_state_properties"},
		}},
		{Class: "StateSynchronizer", File: "state-synchronizer.gd", Root: "root", Lists: []*PropertyList{
			{Name: "properties", Role: SendsState, Adder: "add_state", Hook: "_get_synchronized_state_properties"},
		}},
		{Class: "TickInterpolator", File: "tick-interpolator.gd", Root: "root", Lists: []*PropertyList{
			{Name: "properties", Role: Interpolates, Adder: "add_property", Hook: "_get_interpolated_properties"},
		}},
	},
	Replays: []*Replay{
		{Method: "_rollback_tick", Fresh: 2},
		{Base: "RewindableState", Method: "tick", Fresh: 2},
	},
	GatherSignal: "before_tick_loop", GatherBase: "BaseNetInput", GatherMethod: "_gather",
	PhysicsSetting: [2]string{"netfox", "time/sync_to_physics"},
	Clock:          "NetworkTime",
	Dice:           "RewindableRandomNumberGenerator",
	DefersSetup:    Release{1, 8},
	Wholes:         map[string][]string{"physics_state": {"transform", "linear_velocity", "angular_velocity", "sleeping"}},
}

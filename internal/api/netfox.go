package api

import "slices"

var netfox = &Library{
	Name:    "netfox",
	Folders: []string{"netfox", "netfox.*", "netfox_sharp*"},
	Signs:   []string{"NetworkTime", "NetworkRollback", "NetworkEvents", "RollbackSynchronizer", "_rollback_tick"},
	Rows:    func() []Row { return slices.Concat(netfoxReplays(), netfoxRollback(), netfoxEvents(), netfoxTicks()) },
}

// netfoxEvents has the signals of NetworkEvents.
func netfoxEvents() []Row {
	const setting = "netfox/events/enabled"
	return slices.Concat(
		rows(Signal, "", "on_peer_join", Row{Trigger: Join, Like: "peer_connected", Setting: setting}),
		rows(Signal, "", "on_peer_leave", Row{Trigger: Leave, Like: "peer_disconnected", Setting: setting}),
		rows(Signal, "", "on_client_start", Row{Trigger: Connected, Like: "connected_to_server", Setting: setting}),
		rows(Signal, "", "on_client_stop", Row{Trigger: Disconnected, Like: "server_disconnected", Setting: setting}),
		// Godot has no such event: the addon polls for it.
		rows(Signal, "", "on_server_start on_server_stop", Row{Trigger: Unknown, On: ServerAlone, Setting: setting}),
	)
}

// netfoxTicks has the signals of NetworkTime and NetworkRollback. They come at a fixed rate, as physics frames do.
func netfoxTicks() []Row {
	return slices.Concat(
		rows(Signal, "", "before_tick_loop before_tick on_tick after_tick after_tick_loop", Row{Trigger: Physics}),
		rows(Signal, "", "before_loop on_prepare_tick after_prepare_tick on_process_tick after_process_tick on_record_tick after_loop", Row{Trigger: Physics}),
		rows(Callback, "BaseNetInput", "_gather", Row{Trigger: Physics, On: AuthorityAlone}),
	)
}

// netfoxReplays has the methods that a rewind runs again.
func netfoxReplays() (replays []Row) {
	for _, replay := range netfoxSimulation.Replays {
		replays = append(replays, Row{Kind: Callback, Class: replay.Base, Name: replay.Method, Trigger: Physics, On: Simulators})
	}
	return replays
}

var netfoxProtocol = Protocol{
	Rate: [2]string{"netfox", "time/tickrate"}, DefaultRate: 30,
	OnMismatch: [2]string{"netfox", "time/tickrate_mismatch_action"}, Adjusts: 2, Delegates: 3,
	// In 1.28 the lists changed over one by one.
	Packings: []PackingFrom{{ByName, Release{0}}, {UnknownPacking, Release{1, 28}}, {ByList, Release{1, 29}}, {ByNode, Release{1, 40}}},
}

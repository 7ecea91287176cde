package api

import "slices"

var netfox = &Library{
	Name:    "netfox",
	Folders: []string{"netfox", "netfox.*", "netfox_sharp*"},
	Signs:   []string{"NetworkTime", "NetworkRollback", "NetworkEvents", "RollbackSynchronizer", "_rollback_tick"},
	Rows: func() []Row {
		return slices.Concat(
			netfoxRollback(),
			rows(Signal, "", "on_peer_join", Row{Trigger: Join}),
			rows(Signal, "", "on_peer_leave", Row{Trigger: Leave}),
		)
	},
}

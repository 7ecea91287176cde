package netops

// Feature is something that came after Godot 4.0. Its value is the first minor version that has it.
type Feature int

// The features that a rule's findings, advice or fix depend on.
const (
	// ThreadGuards refuse multiplayer calls off the main thread.
	ThreadGuards Feature = 1
	// DeltaSync is sending a property when it changes, and delta_interval.
	DeltaSync Feature = 1
	// ReplicationModes gave a property one mode, in place of the switches Sync and Watch.
	ReplicationModes Feature = 2
	// SubProperties are replicated paths such as ".:position:y".
	SubProperties Feature = 2
	// BuiltInCallables are methods of built-in types used as values, as in f.rpc.call_deferred().
	BuiltInCallables Feature = 3
	// SentArrayTypes is an array keeping its element type on the way to another peer.
	SentArrayTypes Feature = 3
	// PathConfirmation is today's protocol for confirming node paths.
	PathConfirmation Feature = 3
	// TypedDictionaries are types such as Dictionary[String, int].
	TypedDictionaries Feature = 4
	// RPCConfigGetter is Node.get_rpc_config.
	RPCConfigGetter Feature = 4
	// NodeRPCConfigGetter is Node.get_node_rpc_config, which replaced it.
	NodeRPCConfigGetter Feature = 5
)

// Supports reports whether the project's Godot is known to have a feature. Advice and fixes may use only those.
func (c *Code) Supports(feature Feature) bool { return c.Version.Minor >= int(feature) }

// Predates reports whether the project's Godot is known to lack a feature. Findings may rest only on that.
func (c *Code) Predates(feature Feature) bool { return c.Version.Minor >= 0 && !c.Supports(feature) }

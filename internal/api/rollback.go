package api

// RollbackUse is a member's part in a simulation that is rewound and run again.
type RollbackUse uint8

// The uses.
const (
	_ RollbackUse = iota
	// ScalesToTick is the factor that turns a velocity into one that covers a network tick in one slide.
	ScalesToTick
	// RereadsAuthority makes a synchronizer look again at who owns its properties.
	RereadsAuthority
)

// Rollback describes an addon's own synchronizers, and the code that it runs again after a rewind.
type Rollback struct {
	Addon         *Addon
	Synchronizers []*SynchronizerKind
	Replays       []*Replay
	// GatherSignal is emitted only on the frames that have a tick, and GatherMethod of a GatherBase is run by it.
	GatherSignal, GatherBase, GatherMethod string
	// PhysicsSetting is the section and the key of the project setting that ties ticks to physics frames.
	PhysicsSetting [2]string
	// Clock is the autoload that has the member which is [ScalesToTick].
	Clock string
	// Dice is the class of the random numbers that are the same on a replay.
	Dice string
	// DefersSetup is the first release that may read a synchronizer's authority only after `_ready`.
	DefersSetup Release
	// Wholes maps a property of the addon's own to the engine's properties that it holds.
	Wholes map[string][]string
}

// SynchronizerKind is a script that keeps the properties which it lists.
type SynchronizerKind struct {
	// Class is the script's global name, and File its name within the addon.
	Class, File string
	// Root is the property that holds the node at which paths start.
	Root  string
	Lists []*PropertyList
}

// List returns the kind's list that has a role, or nil.
func (k *SynchronizerKind) List(role ListRole) *PropertyList {
	for _, list := range k.Lists {
		if list.Role&role != 0 {
			return list
		}
	}
	return nil
}

// PropertyList is a synchronizer's array of paths, each a node path, a colon and a property.
type PropertyList struct {
	Name string
	Role ListRole
	// Adder is the method that takes a node and a property's name, and adds them.
	Adder string
	// Hook is the method by which the root, or a node below it, asks for more entries.
	Hook string
}

// ListRole is a set of the things that a synchronizer does with a list.
type ListRole uint8

// The roles.
const (
	// SendsState goes from each node's authority to the other peers on every tick.
	SendsState ListRole = 1 << iota
	// Rewinds is set back to an earlier tick before a replay.
	Rewinds
	// SendsInput goes from each node's authority to whoever simulates.
	SendsInput
	// Interpolates is only smoothed between ticks, on each peer by itself.
	Interpolates

	// Sends is whatever crosses the wire.
	Sends = SendsState | SendsInput
)

// Replay is a method that can run several times for one tick.
type Replay struct {
	// Base is the class that a script must extend; "" for any node.
	Base, Method string
	// Fresh is the index of the parameter that is true only on a tick's first run.
	Fresh int
}

// LastsOneFrame reports whether a poll of Input is true only on the frame of the press or the release.
func LastsOneFrame(poll string) bool {
	return poll == "is_action_just_pressed" || poll == "is_action_just_released"
}

// GivesFrameLength reports whether a member tells the step that a slide covers, so that code can scale to a tick by itself.
func GivesFrameLength(name string) bool {
	return name == "get_physics_process_delta_time" || name == "get_process_delta_time" || name == "physics_ticks_per_second"
}

// Rollback returns the description of the addon with synchronizers of its own that the project uses, or nil.
func (t *Table) Rollback() *Rollback {
	for i, addon := range t.Addons {
		if addon.Library == netfox {
			described := netfoxSimulation
			described.Addon = &t.Addons[i]
			return &described
		}
	}
	return nil
}

// Named returns the name of the first member of a kind that has a use; "" if there is none.
func (r *Rollback) Named(kind Kind, use RollbackUse) string {
	for _, row := range r.Addon.Rows() {
		if row.Kind == kind && row.Rollback == use {
			return row.Name
		}
	}
	return ""
}

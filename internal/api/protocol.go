package api

import "gdnetlint/internal/project"

// Packing is how a packet tells which value is for which property of a list.
type Packing uint8

// The packings.
const (
	UnknownPacking Packing = iota
	ByName
	// ByList goes by the order of the whole list. Several ticks of input follow each other with nothing in between.
	ByList
	// ByNode goes by the order of each node's properties, and names the node.
	ByNode
)

// Protocol is what two builds with an addon's synchronizers must agree on.
type Protocol struct {
	// Rate and OnMismatch are the section and the key of the settings for the ticks in a second, and for what a peer with another rate does.
	Rate, OnMismatch [2]string
	DefaultRate      int64
	// Adjusts is the value of OnMismatch by which a client takes the server's rate, and Delegates the one that leaves it to the game.
	Adjusts, Delegates int64
	// Packings holds each packing with its first release, oldest first.
	Packings []PackingFrom
}

// PackingFrom is a packing and the release that brought it.
type PackingFrom struct {
	Packing Packing
	From    Release
}

// Packing returns that of the project's release of the addon.
func (r *Rollback) Packing() (packing Packing) {
	for _, era := range netfoxProtocol.Packings {
		if r.Addon.Release.From(era.From) {
			packing = era.Packing
		}
	}
	return packing
}

// TickRate is how many ticks a build runs in a second.
type TickRate struct {
	PerSecond int64
	// At is the setting, or the start of project.godot for a default.
	At project.Location
	// Yields is set if a client may take the server's rate instead.
	Yields bool
}

// TickRate reads the rate from a project's settings.
func (r *Rollback) TickRate(settings *project.Settings) TickRate {
	protocol := netfoxProtocol
	name, rate := protocol.Rate, TickRate{PerSecond: protocol.DefaultRate}
	action, _ := settings.Section(protocol.OnMismatch[0]).Get(protocol.OnMismatch[1]).Int()
	rate.Yields = action == protocol.Adjusts || action == protocol.Delegates
	if settings.Section(r.PhysicsSetting[0]).Get(r.PhysicsSetting[1]).IsTrue() {
		name, rate = [2]string{"physics", "common/physics_ticks_per_second"}, TickRate{PerSecond: 60, Yields: action == protocol.Delegates}
	}
	value := settings.Section(name[0]).Get(name[1])
	if stored, ok := value.Int(); ok {
		rate.PerSecond = stored
	}
	rate.At = settings.Locate(value.Span)
	return rate
}

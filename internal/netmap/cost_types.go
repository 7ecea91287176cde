package netmap

import "gdnetlint/internal/record"

// Instances says how many of a unit exist at once.
type Instances struct {
	// Basis is "one", "per player", "given" or unknown.
	Basis string `json:"basis"`
	Count *int   `json:"count"`
}

// Synchronizer is a MultiplayerSynchronizer and what it sends.
type Synchronizer struct {
	Named
	Authority  Authority  `json:"authority"`
	Properties []Property `json:"properties"`
	// MayBeHidden is set if its visibility can keep it from some peers.
	MayBeHidden bool `json:"may_be_hidden"`
}

// Property is one replicated property.
type Property struct {
	Named
	Type string `json:"type"`
	// Mode is "always", "on change" or "never".
	Mode  string `json:"mode"`
	Spawn bool   `json:"spawn"`
	// Interval is in seconds; 0 means every frame.
	Interval *float64 `json:"interval"`
	// Bytes is nil unless the value always has one size. MostBytes is nil if nothing limits it.
	Bytes      *int `json:"bytes"`
	LeastBytes int  `json:"least_bytes"`
	MostBytes  *int `json:"most_bytes"`
}

// AddonSynchronizer is a node of an addon that sends state or input on each tick.
type AddonSynchronizer struct {
	Named
	Addon    string `json:"addon"`
	Class    string `json:"class"`
	TickRate int64  `json:"tick_rate"`
	// Partial is set if code may add properties that are not listed.
	Partial    bool           `json:"partial"`
	Properties []TickProperty `json:"properties"`
}

// TickProperty is one property of an [AddonSynchronizer]. The authority of its own node sends it.
type TickProperty struct {
	Named
	Type string `json:"type"`
	// Role is "state" or "input".
	Role      string    `json:"role"`
	Authority Authority `json:"authority"`
}

// Traffic is in bytes a second. Moving is with every on-change property changing all the time.
type Traffic struct {
	// Idle and Moving count only what needs no assumption of the Range. A budget is held against them.
	Idle   float64 `json:"idle"`
	Moving float64 `json:"moving"`
	// LeftOut says what could not be counted. If it is not empty, the figures are lower bounds.
	LeftOut []string `json:"left_out"`
	// Range is nil if no MultiplayerSynchronizer is known to send anything after a spawn.
	Range *Range `json:"range"`
	// OutsideRange is the part of LeftOut that the Range leaves out too.
	OutsideRange []string `json:"outside_range"`
}

// Range is the traffic with each unknown at its lowest and at its highest.
type Range struct {
	Spans
	// Open is set if the traffic has no true upper end, so that it can be above the high figures.
	Open bool `json:"open"`
	// Assumptions holds a sentence for each thing that the figures take for granted.
	Assumptions []string `json:"assumptions"`
}

// Spans holds a low and a high figure for each state, in bytes a second.
type Spans struct {
	Idle   [2]float64 `json:"idle"`
	Moving [2]float64 `json:"moving"`
}

// Measured is what a run of play found. Its rates are in bytes a second, but for those of Sources.
type Measured struct {
	Upload    float64 `json:"upload"`
	Clients   int     `json:"clients"`
	Dedicated bool    `json:"dedicated"`
	Seconds   float64 `json:"seconds"`
	RoundTrip float64 `json:"rtt_ms"`
	Engine    string  `json:"engine"`
	Seed      uint64  `json:"seed"`
	// Sources is what one client received, as play reports it.
	Sources []record.Source `json:"sources"`
	// NotReached names the RPCs and spawners that the run did not use, and Gone those of its names that the game no longer has.
	NotReached []string `json:"not_reached"`
	Gone       []string `json:"gone"`
	Remarks    []string `json:"remarks"`
}

// Upload is the server's traffic at the map's number of players.
type Upload struct {
	Traffic
	// ByPlayers holds the figures for 1, 2, 3 and more players, so that a page need not repeat the formula.
	ByPlayers []Share `json:"by_players"`
	// Compressed is where the game turns on ENet's compression, or nil. Every estimate is of the bytes before it.
	Compressed *Place `json:"compressed"`
	// Measured is nil unless a report of play was given.
	Measured *Measured `json:"measured"`
}

// Share is the server's upload at one number of players, in all and by unit ID.
type Share struct {
	Players int                   `json:"players"`
	Idle    float64               `json:"idle"`
	Moving  float64               `json:"moving"`
	Units   map[string][2]float64 `json:"units"` // idle, moving
	// Range and UnitRanges are the same figures under the upload's assumptions.
	Range      Spans            `json:"range"`
	UnitRanges map[string]Spans `json:"unit_ranges"`
}

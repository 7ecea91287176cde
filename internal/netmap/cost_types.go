package netmap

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
	Bytes    *int     `json:"bytes"`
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
	Idle   float64 `json:"idle"`
	Moving float64 `json:"moving"`
	// LeftOut says what could not be counted. If it is not empty, the figures are lower bounds.
	LeftOut []string `json:"left_out"`
}

// Upload is the server's traffic at the map's number of players.
type Upload struct {
	Traffic
	// ByPlayers holds the figures for 1, 2, 3 and more players, so that a page need not repeat the formula.
	ByPlayers []Share `json:"by_players"`
}

// Share is the server's upload at one number of players, in all and by unit ID.
type Share struct {
	Players int                   `json:"players"`
	Idle    float64               `json:"idle"`
	Moving  float64               `json:"moving"`
	Units   map[string][2]float64 `json:"units"` // idle, moving
}

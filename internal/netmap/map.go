// Package netmap describes a game's network design: who owns, sends and replicates what, and at what cost.
package netmap

// Map is the whole description, and the JSON format. A nil number, or the text [Unknown], is something that cannot be known.
type Map struct {
	Version int `json:"version"`
	// Players counts the connected clients.
	Players  int       `json:"players"`
	Projects []Project `json:"projects"`
	Findings []Finding `json:"findings"`
	Summary  Summary   `json:"summary"`
}

// Summary says what the map leaves out.
type Summary struct {
	Gaps []Gap `json:"gaps"`
}

// Gap is something that was not read, or is not shown.
type Gap struct {
	Kind    string `json:"kind"`
	Count   int    `json:"count"`
	Message string `json:"message"`
	// Hidden is set for what was read and is not shown.
	Hidden bool `json:"-"`
}

// Unknown stands for a text that cannot be known.
const Unknown = "unknown"

// Place is a line of a file, whose path is relative to the working directory.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Project is one Godot project with multiplayer code.
type Project struct {
	Name string `json:"name"`
	// Role is "server", "client", "server and client" or unknown.
	Role string `json:"role"`
	// ServerFPS is the server's frame rate, and FPSBasis says where it comes from.
	ServerFPS *float64 `json:"server_fps"`
	FPSBasis  string   `json:"fps_basis"`
	Units     []Unit   `json:"units"`
	// Partial is set if some of the project was not read or is hidden, so that it may have more than is listed.
	Partial bool `json:"partial"`
	// Requests is what a client can ask the server to do.
	Requests []Request `json:"requests"`
	// Upload is the server's, over all clients. It is nil for a project that does not serve.
	Upload *Upload `json:"upload"`
}

// Unit is a networked scene, an autoload, or a script that code puts in the tree.
type Unit struct {
	// ID is the res:// path, unique in the project.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Kind is "scene", "autoload" or "script".
	Kind      string    `json:"kind"`
	At        Place     `json:"at"`
	Authority Authority `json:"authority"`
	// Spawners is empty if none makes it.
	Spawners      []Named        `json:"spawners"`
	Instances     Instances      `json:"instances"`
	RPCs          []RPC          `json:"rpcs"`
	Synchronizers []Synchronizer `json:"synchronizers"`
	// AddonSynchronizers is left out if there are none.
	AddonSynchronizers []AddonSynchronizer `json:"addon_synchronizers,omitempty"`
	// Traffic is for one instance and one receiving peer.
	Traffic Traffic `json:"traffic"`
}

// Named is a node or a function, and its place.
type Named struct {
	Name string `json:"name"`
	At   Place  `json:"at"`
}

// Authority says who owns a node: "server", "player" or unknown. At is the line that decides it, or nil for the default.
type Authority struct {
	Owner string `json:"owner"`
	At    *Place `json:"at"`
}

// Instances says how many of a unit exist at once.
type Instances struct {
	// Basis is "one", "per player", "given" or unknown.
	Basis string `json:"basis"`
	Count *int   `json:"count"`
}

// RPC is a method that other peers can call.
type RPC struct {
	Named
	// Node is the path of its node within the unit.
	Node      string   `json:"node"`
	Mode      string   `json:"mode"`
	CallLocal bool     `json:"call_local"`
	Transfer  string   `json:"transfer"`
	Channel   int      `json:"channel"`
	Callers   []Caller `json:"callers"`
	// PossibleCallers send this name to an unknown node, and several scripts have such an RPC.
	PossibleCallers []Caller `json:"possible_callers"`
}

// Caller is a place that sends an RPC. Its name is the function's.
type Caller struct {
	Named
	// Project and Unit say where the caller's script is. Unit is an ID, or the script's res:// path if it is in no unit.
	Project string `json:"project"`
	Unit    string `json:"unit"`
	// From is "server", "client", "authority", "any peer" or unknown. To is "server", "clients", "all others", "one peer" or unknown.
	From string `json:"from"`
	To   string `json:"to"`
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

// Request is an RPC that the server accepts from clients.
type Request struct {
	Named
	Unit       string   `json:"unit"`
	Parameters []string `json:"parameters"`
	// Sender is "checked", "not checked", "owner only" or unknown.
	Sender string `json:"sender"`
}

// Finding is a finding of check, placed in the map.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Help     string `json:"help"`
	At       Place  `json:"at"`
	// Project and Unit are "" for a finding in no unit.
	Project string `json:"project"`
	Unit    string `json:"unit"`
}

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
	// Endpoints holds the calls that start its peers.
	Endpoints []Endpoint `json:"endpoints"`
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

// Endpoint is a call that starts a server or a client.
type Endpoint struct {
	// Starts is "server" or "client".
	Starts string `json:"starts"`
	// Transport is "ENet", "WebSocket", "WebRTC", the name of a lobby service, or unknown.
	Transport string `json:"transport"`
	At        Place  `json:"at"`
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
	// State is the values that bear on what other peers see.
	State []State `json:"state"`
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

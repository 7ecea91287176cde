package record

// Summary is a session's figures, and the "session" of the JSON output. Traffic is payload, in KiB a second, while the players play.
type Summary struct {
	// Joined counts the clients that connected before the late joiner.
	Joined  int     `json:"joined"`
	Seed    uint64  `json:"seed"`
	Engine  string  `json:"engine"`
	Seconds float64 `json:"seconds"`
	// Peers has the server first.
	Peers []Peer `json:"peers"`
	// WatcherDelay is how long after its owner a watcher sees a character start to move. It is nil if none moved.
	WatcherDelay *float64 `json:"watcher_delay_ms"`
	// Traffic is what one client receives, the largest first.
	Traffic  []Source `json:"traffic"`
	RPCs     Coverage `json:"rpcs"`
	Spawners Coverage `json:"spawners"`
	// OtherErrors counts the errors that have nothing to do with the network.
	OtherErrors int `json:"other_errors"`
	// Remarks holds a sentence for each thing that the session left out.
	Remarks  []string `json:"remarks"`
	Timeline []Event  `json:"timeline"`
}

// The roles of a [Peer].
const (
	ListenServer    = "host"
	DedicatedServer = "server"
	Client          = "client"
	LateJoiner      = "late joiner"
)

// Peer is one process that took part.
type Peer struct {
	Name string `json:"name"`
	Role string `json:"role"`
	// RoundTrip is the median through the game's own connection, in milliseconds. It is 0 for the server.
	RoundTrip float64 `json:"rtt_ms"`
	Down      float64 `json:"down_kib_s"`
	Up        float64 `json:"up_kib_s"`
}

// Source is a synchronizer or an RPC, and the size of the values that it delivers.
type Source struct {
	// Kind is "synchronizer" or "rpc".
	Kind string  `json:"kind"`
	Name string  `json:"name"`
	Rate float64 `json:"kib_s"`
}

// Coverage names what a session did and did not exercise.
type Coverage struct {
	Reached    []string `json:"reached"`
	NotReached []string `json:"not_reached"`
}

// Event is something that a peer did or printed.
type Event struct {
	Peer string `json:"peer"`
	// Kind is "step", "error" for what Godot printed, or "fault" for what comparing the peers showed.
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Start and End are milliseconds since the session began.
	Start int64 `json:"start_ms"`
	End   int64 `json:"end_ms"`
}

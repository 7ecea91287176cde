package netmap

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
	// StubFor is set for an empty method that is only declared to be sent. It holds the other side's methods, which have the callers.
	StubFor []Place `json:"stub_for,omitempty"`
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

// Request is an RPC that the server accepts from clients. A method is one request, however many nodes have it.
type Request struct {
	Named
	// Unit is the ID of the first of Nodes.
	Unit       string   `json:"unit"`
	Parameters []string `json:"parameters"`
	// Sender is "checked", "not checked", "owner only" or unknown. Verdict says more.
	Sender string `json:"sender"`
	// Verdict is one of the constants below, or unknown. VerdictAt is the line that shows it, or nil.
	Verdict   string `json:"verdict"`
	VerdictAt *Place `json:"verdict_at"`
	// Mode is "any_peer", "authority" or unknown.
	Mode  string        `json:"mode"`
	Nodes []RequestNode `json:"nodes"`
	// ForClients is false if only the server is seen to send it, or if it refuses every client.
	ForClients bool `json:"for_clients"`
	// Callers holds the possible ones too.
	Callers []Caller `json:"callers"`
	// Effects is what it is known to do on the server, nearest first.
	Effects []Effect `json:"effects"`
}

// The verdicts on a request's sender.
const (
	NotChecked     = "not checked"
	ChangesNothing = "changes nothing"
	ForSender      = "for the sender"
	Checked        = "checked"
	OwnerOnly      = "owner only"
	ServerOnly     = "server only"
)

// RequestNode is a node that takes a request: a unit's ID, and the path within it.
type RequestNode struct {
	Unit string `json:"unit"`
	Node string `json:"node"`
}

// Effect is one thing that a request does.
type Effect struct {
	// Does is "changes" or "sends", which have a Name, or "spawns a node", "frees a node", "moves a node",
	// "hands a node over" or "changes the scene".
	Does string `json:"does"`
	Named
}

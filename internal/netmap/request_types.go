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

// Request is an RPC that the server accepts from clients.
type Request struct {
	Named
	Unit       string   `json:"unit"`
	Parameters []string `json:"parameters"`
	// Sender is "checked", "not checked", "owner only" or unknown.
	Sender string `json:"sender"`
}

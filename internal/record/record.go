// Package record holds what the peers of a played game report, in the form in which a session is stored.
package record

import (
	"path"
	"strings"
)

// The steps of a session. One in which a player acts is [Play], a colon, and what is done.
const (
	Host       = "host"
	Join       = "join"
	Start      = "start"
	Play       = "play"
	LateJoin   = "late join"
	Forge      = "forge"
	Leave      = "leave"
	HostLeaves = "host leaves"
)

// Moment is a look at every peer that is in the session. A round trip through the game's connection comes before each.
type Moment struct {
	Step   string  `json:"step"`
	Millis int64   `json:"ms"`
	Sights []Sight `json:"peers"`
	// Forged is set in the moments before and after a forged request is sent.
	Forged *Forgery `json:"forged,omitempty"`
}

// Phase returns the step without what is done in it.
func Phase(step string) string {
	phase, _, _ := strings.Cut(step, ":")
	return phase
}

// Forgery is a request that one client makes in another's name.
type Forgery struct {
	Script string `json:"script"`
	Method string `json:"method"`
	Sender string `json:"sender"`
	Victim string `json:"victim"`
	Sent   bool   `json:"sent"`
}

// Sight is what one peer sees, as a change from its last sight.
type Sight struct {
	Peer string `json:"peer"`
	// ID is 0 for a peer that is no longer in the session.
	ID        int64 `json:"id"`
	Dedicated bool  `json:"dedicated,omitempty"`
	Late      bool  `json:"late,omitempty"`
	// Sees holds the ids of the peers that this one is connected to.
	Sees []int64 `json:"sees"`
	// Holding is the input that the player holds down.
	Holding string           `json:"holding,omitempty"`
	Camera  string           `json:"camera,omitempty"`
	Changed map[string]*Node `json:"changed,omitempty"`
	Gone    []string         `json:"gone,omitempty"`
	// Spawned holds the nodes that a spawner has made here, even if they are gone again.
	Spawned []string `json:"spawned,omitempty"`
	// Cut is set when the tree is so large that some plain nodes are left out.
	Cut bool `json:"cut,omitempty"`
}

// The prefixes of the keys of [Node.Values]. A key with neither is a property that shows.
const (
	Member     = "var "
	Replicated = "sync "
)

// Node is one node on one peer.
type Node struct {
	Class  string `json:"class"`
	Script string `json:"script,omitempty"`
	// Scene is set for the root of an instance.
	Scene     string `json:"scene,omitempty"`
	Authority int64  `json:"authority"`
	RPCs      bool   `json:"rpcs,omitempty"`
	Control   bool   `json:"control,omitempty"`
	Hidden    bool   `json:"hidden,omitempty"`
	// Personal is set for a camera, what carries it, a canvas layer or a viewport, and all below it.
	Personal bool           `json:"personal,omitempty"`
	Values   map[string]any `json:"values,omitempty"`

	// Syncs is a synchronizer's root, and Interval the longer of its intervals, in seconds.
	Syncs    string  `json:"syncs,omitempty"`
	Interval float64 `json:"interval,omitempty"`
	// Limited is set for a synchronizer that may be hidden from some peers.
	Limited bool `json:"limited,omitempty"`

	// SpawnsUnder is the node that a spawner watches, and Spawns its list of scenes.
	SpawnsUnder string   `json:"spawns_under,omitempty"`
	Spawns      []string `json:"spawns,omitempty"`
}

// Target returns the node and the property that a synchronizer's key stands for.
func (n *Node) Target(key string) (node, property string) {
	node, property, _ = strings.Cut(strings.TrimPrefix(key, Replicated), ":")
	return path.Join(n.Syncs, node), property
}

package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Peers is a set of the kinds of peer that can run a line. Each kind comes
// twice: as the authority of the node that the code runs on, and as another peer.
type Peers uint8

// The sets of peers.
const (
	// Dedicated is a server with no player of its own.
	Dedicated Peers = 0b11 << (2 * iota)
	// Host is a server that also plays.
	Host
	Client

	Server    = Dedicated | Host
	Players   = Host | Client
	Anyone    = Server | Client
	Authority = Anyone & 0b010101
	Others    = Anyone &^ Authority
)

// AnyAuthority forgets who has authority, as is right for code that runs on another node.
func (p Peers) AnyAuthority() Peers { return p | (p&Authority)<<1 | (p&Others)>>1 }

// roles holds the answers to "who runs this line?".
type roles struct {
	entries *flow.Solver[*resolve.Func, Peers]
	guards  map[*resolve.Func][]Peers
	asking  map[any]bool
}

func (r *roles) init(g *Game) {
	r.entries = flow.NewSolver(g.peersOnEntry)
	r.guards = map[*resolve.Func][]Peers{}
	r.asking = map[any]bool{}
}

// PeersAt returns the peers that nothing rules out at a node of a function.
func (g *Game) PeersAt(fn *resolve.Func, node parser.Node) Peers {
	passing := g.passing(fn, node)
	if passing == 0 {
		return 0
	}
	return passing & g.roles.entries.Get(fn)
}

// passing returns the peers that the function's own guards let through to a node.
func (g *Game) passing(fn *resolve.Func, node parser.Node) Peers {
	graph := g.Flow.Graph(fn)
	peers, known := g.roles.guards[fn]
	if !known {
		peers = make([]Peers, len(graph.Steps))
		peers[graph.Entry.Index] = Anyone
		// Steps are in source order, and a loop's next pass lets no one through that its first did not.
		for _, step := range graph.Steps {
			for _, before := range step.Prev {
				peers[step.Index] |= peers[before.Index]
			}
			if test := step.Test; test != nil && test.Case == nil && peers[step.Index] != 0 {
				peers[step.Index] &= g.split(fn, test.Cond).side(test.Holds)
			}
		}
		g.roles.guards[fn] = peers
	}
	return peers[graph.At(node).Index]
}

func (g *Game) peersOnEntry(fn *resolve.Func) Peers {
	entries := g.Flow.Entries(fn)
	switch {
	case takesInput(fn):
		return Players
	case len(entries) == 0 || fn.EngineCallback() || g.RPCOf(fn) != nil:
		return Anyone
	}
	var peers Peers
	for _, entry := range entries {
		through := Anyone
		if entry.From != nil {
			if through = g.PeersAt(entry.From, entry.Site); !entry.Same {
				through = through.AnyAuthority()
			}
		}
		if entry.Kind == flow.Connected {
			through &= g.hearers(entry.Connection.Signal)
		}
		peers |= through
	}
	return peers
}

// hearers returns the peers on which a signal can be emitted.
func (g *Game) hearers(signal flow.Signal) Peers {
	switch name := APISignal(signal); {
	case name == "connected_to_server" || name == "connection_failed":
		return Client
	case userAction(signal):
		return Players
	}
	emissions, complete := g.Flow.Emissions(signal)
	if !complete {
		return Anyone
	}
	var peers Peers
	for _, emission := range emissions {
		peers |= g.PeersAt(emission.Call.Func, emission.Call.Syntax).AnyAuthority()
	}
	return peers
}

// APISignal returns the name of a signal of the MultiplayerAPI, or "" for any other signal.
func APISignal(signal flow.Signal) string {
	if signal.Engine("MultiplayerAPI") {
		return signal.Name
	}
	return ""
}

// userAction reports whether a signal comes from someone using a control.
func userAction(signal flow.Signal) bool {
	names := []string{"pressed", "button_down", "button_up", "toggled", "text_submitted", "item_selected", "item_activated", "id_pressed", "gui_input", "value_changed"}
	return slices.Contains(names, signal.Name) && signal.On.MayBe("Control") && signal.On.Class.Signal(signal.Name) == nil
}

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

// bothWays returns the kinds of peer that are in the set both as the authority and as another peer.
func (p Peers) bothWays() Peers { return (p & (p >> 1) & Authority).AnyAuthority() }

// serverOwned is who there is at a node whose authority is the server.
const serverOwned = Server&Authority | Client&Others

// Reach says who gets to a place.
type Reach struct {
	// May holds the peers that nothing rules out.
	May Peers
	// Sure holds the peers that are known to get there.
	Sure Peers
	// Vague holds the kinds of peer that are known to get there, with or without authority.
	Vague Peers
}

func surely(peers Peers) Reach { return Reach{May: peers, Sure: peers} }

// Surely reports whether one of the peers is known to get there.
func (r Reach) Surely(peers Peers) bool { return r.Sure&peers != 0 || r.Vague&peers.bothWays() != 0 }

func (r Reach) or(other Reach) Reach {
	return Reach{r.May | other.May, r.Sure | other.Sure, r.Vague | other.Vague}
}

func (r Reach) only(peers Peers) Reach {
	return Reach{r.May & peers, r.Sure & peers, r.Vague & peers.bothWays()}
}

// and keeps the peers that both let through, where other is about another node.
func (r Reach) and(other Reach) Reach {
	other = other.elsewhere()
	return Reach{r.May & other.May, r.Sure & other.Vague, r.Vague & other.Vague}
}

// elsewhere is the reach as it is for code on another node.
func (r Reach) elsewhere() Reach {
	return Reach{May: r.May.AnyAuthority(), Vague: r.Sure.AnyAuthority() | r.Vague}
}

func (r Reach) blurred() Reach { return Reach{May: r.May} }

// roles holds the answers to "who runs this line?".
type roles struct {
	entries   *flow.Solver[any, Reach] // of a function, or of a scene's instances
	guards    map[*resolve.Func][]Peers
	clarities map[any]clarity
	flags     map[*resolve.Var]split
	owners    map[*resolve.Class]Owner
	kinds     map[*resolve.Class]Reach
	asking    map[any]bool
	starters  cached[map[*resolve.Func]Peers]
	hostPlays cached[bool]
}

func (r *roles) init(g *Game) {
	r.entries = flow.NewSolver(g.reachOnEntry)
	r.guards = map[*resolve.Func][]Peers{}
	r.clarities = map[any]clarity{}
	r.flags = map[*resolve.Var]split{}
	r.owners = map[*resolve.Class]Owner{}
	r.kinds = map[*resolve.Class]Reach{}
	r.asking = map[any]bool{}
}

// PeersAt returns the peers that nothing rules out at a node of a function.
func (g *Game) PeersAt(fn *resolve.Func, node parser.Node) Peers { return g.ReachAt(fn, node).May }

// SurelyAt reports whether one of the peers is known to get to a node. It is cheaper than asking ReachAt.
func (g *Game) SurelyAt(fn *resolve.Func, node parser.Node, peers Peers) bool {
	return g.kindsAt(fn.Class).Sure&peers != 0 && g.Passing(fn, node)&peers != 0 && g.clarityAt(fn, node) != murky && g.ReachAt(fn, node).Surely(peers)
}

// ReachAt returns who gets to a node of a function.
func (g *Game) ReachAt(fn *resolve.Func, node parser.Node) Reach {
	if g.Passing(fn, node) == 0 {
		return Reach{}
	}
	return g.guarded(g.roles.entries.Get(fn), fn, node)
}

// guarded narrows those who enter a function to those who get to one of its nodes.
func (g *Game) guarded(reach Reach, fn *resolve.Func, node parser.Node) Reach {
	passing := g.Passing(fn, node)
	if reach = reach.only(passing); reach.Sure|reach.Vague == 0 {
		return reach
	}
	switch g.clarityAt(fn, node) {
	case murky:
		return reach.blurred()
	case ownPlayer:
		return Reach{May: reach.May, Vague: reach.elsewhere().Vague & Players & passing.bothWays()}
	}
	return reach
}

// Passing returns the peers that the function's own guards let through to a node.
func (g *Game) Passing(fn *resolve.Func, node parser.Node) Peers {
	return g.passingSteps(fn)[g.Flow.Graph(fn).At(node).Index]
}

func (g *Game) passingSteps(fn *resolve.Func) []Peers {
	if peers, known := g.roles.guards[fn]; known {
		return peers
	}
	graph := g.Flow.Graph(fn)
	peers := slices.Repeat([]Peers{Anyone}, len(graph.Steps))
	g.roles.guards[fn] = peers // A guard can depend on this very function, through a flag.
	// Steps are in source order, and a loop's next pass lets no one through that its first did not.
	for _, step := range graph.Steps[1:] {
		var passing Peers
		for _, before := range step.Prev {
			if before.Index < step.Index {
				passing |= peers[before.Index] & g.sideAfter(graph.Call(before))
			}
		}
		if step.Test != nil && passing != 0 {
			passing &= g.splitTest(fn, step.Test).side(step.Test.Holds)
		}
		peers[step.Index] = passing
	}
	return peers
}

// apiSignal returns the name of a signal of the MultiplayerAPI, or "" for any other signal.
func apiSignal(signal flow.Signal) string {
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

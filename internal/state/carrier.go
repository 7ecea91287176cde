package state

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
)

// Carrier is what takes a piece of state from one peer to the others.
type Carrier uint8

// The carriers. A piece that has several goes by the first.
const (
	// Nothing leaves each peer with its own value.
	Nothing Carrier = iota
	Synchronizer
	RPC
	// Setter is code that the arrival of a replicated value runs.
	Setter
	// SpawnData is sent once: as a synchronizer's spawn state, or to a spawn_function.
	SpawnData
	// Animation is a track of an animation, where a synchronizer or an RPC carries what is playing.
	Animation
	// Derived is worked out by every peer from a value that is carried.
	Derived
	Unknown
)

func (c Carrier) String() string {
	return [...]string{"nothing", "synchronizer", "rpc", "setter", "spawn-data", "animation", "derived", "unknown"}[c]
}

// Carriage is a carrier with what shows it.
type Carriage struct {
	Carrier Carrier
	// Evidence is nil for Nothing. For Unknown it says why.
	Evidence *flow.Evidence
	// Entry is set if a synchronizer lists the piece, and Sync if that is one of Godot's.
	Entry *netops.Replicated
	Sync  *netops.Synchronizer
}

func carriage(carrier Carrier, at project.Location, says string) Carriage {
	return Carriage{Carrier: carrier, Evidence: &flow.Evidence{At: at, Says: says}}
}

// Carriage returns what carries the piece.
func (p *Piece) Carriage() Carriage {
	return p.carried.Get(func() Carriage {
		if sent := p.sent(); sent.Carrier != Nothing {
			return sent
		}
		if animated := p.animated(); animated.Carrier != Nothing {
			return animated
		}
		g := p.game
		for _, change := range p.Writers() {
			if g.SideOf(change.Place) != Shared {
				continue
			}
			if from, found := g.derived.On(change.Func, change.Site, change.Values...); found {
				return carriage(Derived, change.At(), "each peer works it out from `"+flow.LastName(from.Syntax)+"`")
			}
		}
		if suspects := p.Suspects(); len(suspects) > 0 {
			return carriage(Unknown, suspects[0].At(), "this may change it, on an object that is not known")
		}
		return p.Doubt()
	})
}

// sent is [Piece.Carriage] less the carriers that depend on other pieces.
func (p *Piece) sent() Carriage {
	return p.straight.Get(func() Carriage {
		g, listed := p.game, p.Listing()
		if listed.Carrier == Synchronizer {
			return listed
		}
		for _, change := range p.Writers() {
			switch {
			case g.SideOf(change.Place) == Nobody:
			case g.FollowsRPC(change.Place) && g.SideOf(change.Place) != ServerOnly:
				return carriage(RPC, change.At(), "an RPC changes it")
			case g.byArrival.Reach(change.Func, change.Site) && g.SideOf(change.Place) == Shared:
				listed = carriage(Setter, change.At(), "it changes when a replicated value arrives")
			case listed.Carrier == Nothing && g.Ops.InSpawnFunction(change.Func):
				listed = carriage(SpawnData, change.At(), "a `spawn_function` sets it")
			}
		}
		return listed
	})
}

// Listing returns the synchronizer's entry for the piece: one that keeps it up to date, or else one for the spawn. It reads no code.
func (p *Piece) Listing() Carriage {
	all := p.game.allEntries()
	if p.Member != nil {
		return all.byKey[pieceKey{member: p.Member}]
	}
	var best Carriage
	for _, look := range p.Look.Overlapping() {
		if found := all.byKey[pieceKey{decl: declOf(p.Node), look: look}]; found.Carrier != Nothing && best.Carrier != Synchronizer {
			best = found
		}
	}
	return best
}

func (p *Piece) animated() Carriage {
	for _, track := range p.Tracks() {
		if playing := p.game.Look(track.Mixer, api.Playing); playing != nil && playing.sent().Carrier != Nothing {
			return carriage(Animation, track.At, "an animation of `"+track.Mixer.Name+"` drives it")
		}
	}
	return Carriage{}
}

// Suspects returns the untraced changes that something from the network sets off on any client.
func (p *Piece) Suspects() []*Change {
	g := p.game
	return lists.Filter(p.Untraced(), func(change *Change) bool {
		return (g.FollowsRPC(change.Place) || g.byArrival.Reach(change.Func, change.Site)) && g.SideOf(change.Place) == Shared
	})
}

// Doubt returns Unknown if a list or a script that the model cannot read may carry the piece, and otherwise Nothing.
func (p *Piece) Doubt() Carriage { return p.doubted.Get(p.findDoubt) }

func (p *Piece) findDoubt() Carriage {
	g := p.game
	all := g.allEntries()
	for _, name := range p.names() {
		if at, has := all.untraced[name]; has {
			return carriage(Unknown, at, "this entry may be for it")
		}
	}
	if all.computed != nil {
		return carriage(Unknown, all.computed.At(), "code chooses what is replicated")
	}
	for _, node := range p.Nodes() {
		if netops.UnderForeignScript(node) {
			return carriage(Unknown, node.At(), "a script that is not read may send it")
		}
		for _, scene := range netops.ScenesWith([]*project.Node{node}) {
			if at, has := all.open[scene]; has {
				return carriage(Unknown, at, "code may add it to this synchronizer's list")
			}
			for _, name := range p.names() {
				if at, has := g.listingsOf(scene).byAddon[name]; has {
					return carriage(Unknown, at, "another kind of synchronizer lists it")
				}
			}
		}
	}
	if p.Member != nil {
		for _, mention := range g.Mentions(p.Member.Name) {
			if flow.LastName(mention.Syntax) == "" && !slices.ContainsFunc(p.Writers(), func(c *Change) bool { return c.Site == mention.Func.Parent(mention.Syntax) }) {
				return carriage(Unknown, mention.At(), "code names it in a string")
			}
		}
	}
	return Carriage{}
}

// names returns how lists of properties can name the piece, as [stateName] gives it.
func (p *Piece) names() (names []string) {
	if p.Member != nil {
		return []string{stateName(p.Member.Name)}
	}
	for _, look := range p.Look.Overlapping() {
		names = append(names, string(look))
	}
	return names
}

// Nodes returns the nodes that have the piece.
func (p *Piece) Nodes() []*project.Node {
	if p.Member != nil {
		return p.Member.Func.Class.Self().Nodes
	}
	return []*project.Node{p.Node}
}

package netmap

import (
	"cmp"
	"slices"

	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/spelling"
	"gdnetlint/internal/state"
)

// State is a script's variable, or something that is seen of a node, such as its position.
type State struct {
	Named
	// Node is the path of the first node within the unit that has it.
	Node string `json:"node"`
	// Writers holds the changes that are made after the node's start.
	Writers []Writer `json:"writers"`
	// Carrier is "synchronizer", "rpc", "setter", "spawn-data", "animation", "derived", "nothing" or unknown.
	// CarrierAt is the line that shows it, or nil.
	Carrier   string `json:"carrier"`
	CarrierAt *Place `json:"carrier_at"`
	// LateJoiner says whether a peer that joins after a change gets the value: "yes", "no" or unknown.
	LateJoiner string `json:"late_joiner"`
}

// Writer is a place that changes a [State]. Its name is the function's.
type Writer struct {
	Named
	// By is "server", "owner", "client", "any peer", "receivers" for the peers that an RPC arrives at, or unknown.
	By string `json:"by"`
}

type stateView struct {
	*state.View
	game *model.Game
}

// addState fills in the state of a game's units.
func (b *builder) addState(g *model.Game) {
	view := stateView{g.State.View(func(rpc *resolve.Func) bool {
		callers := slices.Concat(b.callers[rpc], b.possibleCallers[rpc])
		return slices.ContainsFunc(callers, func(c Caller) bool { return c.To != "server" }) || len(callers) == 0 && !g.Ops.Serves()
	}), g}
	for _, u := range b.units[g] {
		b.addUnitState(view, u)
	}
}

func (b *builder) addUnitState(view stateView, u *unit) {
	u.State = []State{}
	g, seen := view.game, map[*state.Piece]bool{}
	add := func(pieces []*state.Piece, node *project.Node) {
		for _, piece := range pieces {
			if !seen[piece] {
				seen[piece], u.State = true, append(u.State, b.state(view, u, piece, node))
			}
		}
	}
	classes := map[*resolve.Class]bool{nil: true}
	for _, node := range b.ownNodes(g, u) {
		if class := g.ClassAt(node); !classes[class] {
			classes[class] = true
			add(view.NotableMembers(class), node)
		}
		add(view.NotableLooks(node), node)
	}
	if u.root == nil {
		for _, script := range u.scripts {
			add(view.NotableMembers(script.class), nil)
		}
	}
	slices.SortStableFunc(u.State, func(a, b State) int { return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Name, b.Name)) })
}

// ownNodes returns a unit's nodes, less the branches that are units themselves. It enters each instanced scene once.
func (b *builder) ownNodes(g *model.Game, u *unit) []*project.Node {
	if u.root == nil {
		return nil
	}
	nodes, entered := []*project.Node{u.root}, map[*project.Scene]bool{}
	for i := 0; i < len(nodes); i++ {
		for _, child := range nodes[i].Children() {
			scene := child.Instanced()
			if scene == nil || !entered[scene] && !slices.ContainsFunc(b.units[g], func(other *unit) bool { return other.ID == scene.Res }) {
				nodes = append(nodes, child)
			}
			entered[scene] = true
		}
	}
	return nodes
}

func (b *builder) state(view stateView, u *unit, piece *state.Piece, node *project.Node) State {
	carriage, late := piece.Carriage(), piece.ReachesLateJoiner()
	if carriage.Carrier == state.RPC {
		carriage = view.ByRPC(piece)
	}
	inUnit := func(placed placedSync) bool {
		return placed.Synchronizer == carriage.Sync || slices.Contains(piece.Synchronizers(), placed.Synchronizer)
	}
	// Scenes share a script's variables, and another scene's synchronizer says nothing of this one.
	if carriage.Sync != nil && carriage.Sync.Node != nil && !slices.ContainsFunc(u.syncs, inUnit) {
		carriage = state.Carriage{Carrier: state.Unknown}
	}
	if carriage.Carrier == state.Unknown {
		late = state.Unsure
	}
	entry := State{Node: u.pathOf(node), Writers: []Writer{}, Carrier: carriage.Carrier.String(), LateJoiner: late.String()}
	if member := piece.Member; member != nil {
		entry.Named = Named{member.Name, b.place(member.Func.Locate(member.Ident))}
	} else {
		entry.Named = Named{spelling.At(view.game.Program, node.At()).Code(string(piece.Look)), b.place(node.At())}
	}
	if carriage.Evidence != nil {
		entry.CarrierAt = new(b.place(carriage.Evidence.At))
	}
	for _, change := range piece.LaterWriters() {
		entry.Writers = append(entry.Writers, Writer{Named{funcName(change.Func), b.place(change.At())}, view.writerOf(change.Place)})
	}
	entry.Writers = slices.Compact(entry.Writers)
	return entry
}

func (view stateView) writerOf(place state.Place) string {
	g := view.game
	side := g.State.SideAfterStart(place)
	if side != state.Shared {
		return side.String()
	}
	switch runner := runnerOf(g, place.Func, place.Site); {
	case runner == "authority":
		return state.OwnerOnly.String()
	case view.OnlyByRPC(place):
		return "receivers"
	default:
		return runner
	}
}

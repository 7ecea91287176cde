package state

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// View picks the state that a reader should know of. A rule keeps quiet if an RPC may carry a piece, but a reader is told so only if one does.
type View struct {
	game *Game
	// delivered are the paths from an RPC's arrival at a client, and onItsNode those that stay on one object.
	delivered, onItsNode, otherwise *flow.Paths
	arguments                       *taint.Source
}

// View returns a view for which some RPCs arrive at clients.
func (g *Game) View(atClients func(*resolve.Func) bool) *View {
	from := func(avoid flow.Trait) *flow.Paths {
		return g.CallGraph.Paths(flow.Search{
			From: api.RPC, Avoid: avoid | flow.Remote | flow.Unsure,
			Starts:  func(edge *flow.Edge) bool { return atClients(edge.To.Func) },
			Through: func(fn *resolve.Func, site parser.Node) bool { return g.Runs.PeersAt(fn, site)&role.Client != 0 },
		})
	}
	return &View{
		game: g, delivered: from(0), onItsNode: from(flow.OtherObject),
		otherwise: g.CallGraph.Paths(flow.Search{From: api.AnyTrigger &^ (api.Start | api.SpawnFunction | api.RPC), Avoid: flow.Remote}),
		arguments: g.Taint.Source(taint.Kept|taint.Sent, func(origin taint.Origin) bool { return origin.Edge != nil && origin.Edge.Trigger == api.RPC }),
	}
}

// ByRPC returns RPC if one changes a piece on clients: on its own node, or to a value that it brings. Otherwise it returns Unknown.
func (v *View) ByRPC(p *Piece) Carriage {
	for _, change := range p.Writers() {
		brought := func(value parser.Expr) bool { return v.arguments.May(resolve.Expr{Func: change.Func, Syntax: value}) }
		if v.onItsNode.Reach(change.Func, change.Site) || v.delivered.Reach(change.Func, change.Site) && slices.ContainsFunc(change.Values, brought) {
			return carriage(RPC, change.At(), "an RPC changes it")
		}
	}
	return Carriage{Carrier: Unknown}
}

// OnlyByRPC reports whether, after the node's start, nothing but the arrival of an RPC leads a client to a place.
func (v *View) OnlyByRPC(place Place) bool {
	return v.delivered.Reach(place.Func, place.Site) && !v.otherwise.Reach(place.Func, place.Site)
}

// NotableMembers returns the members of a class, inherited ones too, that bear on what other peers see.
func (v *View) NotableMembers(class *resolve.Class) (pieces []*Piece) {
	for base := range class.Lineage() {
		for _, member := range base.Vars {
			piece := v.game.Member(member)
			if piece.Listing().Carrier != Nothing || !member.Syntax.Const && v.game.Ops.IsGameCode(member.Func) && v.notable(piece) {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}

// NotableLooks is [View.NotableMembers] for the looks of a node. A control, a camera or an effect counts only if a synchronizer lists it.
func (v *View) NotableLooks(node *project.Node) (pieces []*Piece) {
	g, class := v.game, resolve.Type{Name: node.Class()}
	private := slices.ContainsFunc([]string{"Control", "CanvasLayer", "Camera2D", "Camera3D"}, class.Is) || api.IsEffect(class)
	// An instance that code makes is not the one that a scene holds.
	mayBeOfIt := func(change *Change) bool {
		return node.Parent == nil || node.Instanced() == nil || change.On().Self || len(change.On().Origins) == 0
	}
	for _, look := range api.Looks() {
		piece := g.Look(node, look)
		if piece == nil {
			continue
		}
		// A listed transform has the row for a position that changes too.
		_, listed := g.allEntries().byKey[piece.key()]
		if listed || !private && piece.Listing().Carrier == Nothing && slices.ContainsFunc(g.changesOf(look).byNode[declOf(node)], mayBeOfIt) && v.notable(piece) {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// LaterWriters returns the changes that some peer makes after the node's start.
func (p *Piece) LaterWriters() []*Change {
	return lists.Filter(p.Writers(), func(change *Change) bool { return p.game.SideAfterStart(change.Place) != Nobody })
}

// notable reports whether a piece is sent, or is changed by one side only while the others use their own copy.
func (v *View) notable(p *Piece) bool {
	g := v.game
	// An object is not sent, so a member that holds one is only wiring.
	if p.Member != nil && (len(p.Writers()) == 0 || len(p.Readers()) == 0 || p.Member.Value().IsObject()) {
		return false
	}
	if sent := p.sent().Carrier; sent != Nothing && (sent != RPC || v.ByRPC(p).Carrier == RPC) {
		return true
	}
	writers := p.LaterWriters()
	if len(writers) == 0 || slices.ContainsFunc(writers, func(change *Change) bool { return g.SideAfterStart(change.Place) == Shared }) {
		return false
	}
	return p.Member == nil || slices.ContainsFunc(p.Readers(), func(read Place) bool { return g.SideAfterStart(read) == Shared })
}

package state

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Answer is yes, no, or neither.
type Answer uint8

// The answers.
const (
	Unsure Answer = iota
	Yes
	No
)

func (a Answer) String() string { return [...]string{"unknown", "yes", "no"}[a] }

// ReachesLateJoiner says whether a peer that joins after the piece has changed gets its value.
func (p *Piece) ReachesLateJoiner() Answer {
	switch found := p.Carriage(); found.Carrier {
	case Synchronizer, Setter:
		return Yes
	case Nothing:
		return No
	case SpawnData:
		// Spawn state is read anew for each newcomer, but a spawn_function gets the data that it had at first.
		if found.Entry != nil || !slices.ContainsFunc(p.Writers(), func(change *Change) bool { return !p.game.OnlyAtStart(change.Place) }) {
			return Yes
		}
		return No
	case RPC:
		if p.Listing().Carrier == SpawnData {
			return Yes
		}
		return p.sentToNewcomers()
	}
	return Unsure
}

func (p *Piece) sentToNewcomers() Answer {
	g, answer := p.game, No
	var writers []*resolve.Func
	for _, change := range p.Writers() {
		writers = append(writers, change.Func)
	}
	leaders := g.CallGraph.Above(flow.Remote, writers...)
	for _, rpc := range g.Ops.RPCs() {
		if !leaders.Has(rpc.Func) {
			continue
		}
		sends := g.Ops.SendsOf(rpc.Func.Class, rpc.Name)
		if slices.ContainsFunc(sends, func(send *netops.Send) bool {
			return !send.ToServer() && (g.Runs.TriggersOf(send.Func)&(api.Join|api.Connected) != 0 || g.Runs.EveryFrame(send.Func, send.Syntax) != nil)
		}) {
			return Yes
		}
		if len(sends) == 0 || slices.ContainsFunc(sends, func(send *netops.Send) bool { return send.Targeted && !send.ToServer() || g.Runs.Streams(send) }) {
			answer = Unsure
		}
	}
	return answer
}

// GoesWithPeer says whether a peer's leaving takes the piece away: with the peer's own node, or as an entry that is erased.
func (p *Piece) GoesWithPeer() Answer {
	g := p.game
	if slices.ContainsFunc(p.Writers(), func(change *Change) bool {
		call := flow.CallAt(change.Func, change.Site)
		return api.Values(call).Transfer == api.Removes && g.onLeave.Reach(change.Func, change.Site)
	}) {
		return Yes
	}
	nodes := p.Nodes()
	perPlayer := slices.ContainsFunc(netops.ScenesWith(nodes), func(scene *project.Scene) bool { return scene != nil && g.Runs.PerPlayer(scene) != nil })
	switch {
	case perPlayer && g.freesOnLeave():
		return Yes
	case perPlayer || len(nodes) > 0 && !slices.ContainsFunc(nodes, func(node *project.Node) bool { return !g.Tree.IsPermanent(node) }):
		return No
	}
	return Unsure
}

func (g *Game) freesOnLeave() bool {
	return g.leaverFree.Get(func() bool {
		return slices.ContainsFunc(g.API.Calls(g.Program, api.FreesNode, api.RemovesChild), func(call *resolve.Call) bool {
			return g.onLeave.Reach(call.Func, call.Syntax)
		})
	})
}

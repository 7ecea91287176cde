package spawning

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/state"
)

// takenSynchronizer is a synchronizer of the server's state that goes to a client along with a node above it.
type takenSynchronizer struct {
	sync     *netops.Synchronizer
	handover *netops.SetAuthority
	// names holds the properties that only the server changes, and changes one place for each.
	names   []string
	changes []*flow.Evidence
}

// checkTakenSynchronizers reports those that no spawn value has led to.
func checkTakenSynchronizers(p *pass, reported map[project.Location]bool) {
	for _, handover := range p.Ops.AuthorityCalls() {
		if handover.ToServer || !handover.Recursive || p.Ops.IsOwnID(handover.ID()) {
			continue
		}
		for _, sync := range p.Ops.Synchronizers() {
			if sync.Node == nil || !handover.Affects(sync.Node) || !sync.Spawned() {
				continue
			}
			if taken := p.takenFromServer(sync.Node, handover); taken != nil {
				taken.report(p, handover.At(), reported)
			}
		}
	}
}

// takenFromServer returns nil unless a handover reaches a synchronizer only as a descendant, and the server alone changes what that lists.
func (p *pass) takenFromServer(node *project.Node, handover *netops.SetAuthority) *takenSynchronizer {
	if !p.Tree.PeerOwned(node) || handover.Target.Is("MultiplayerSynchronizer") || len(handover.Target.Nodes) == 0 {
		return nil
	}
	index := slices.IndexFunc(p.Ops.Synchronizers(), func(sync *netops.Synchronizer) bool { return slices.Contains(sync.Appearances(), node) })
	if index < 0 {
		return nil
	}
	taken := &takenSynchronizer{sync: p.Ops.Synchronizers()[index], handover: handover}
	for _, entry := range taken.sync.Properties() {
		if entry.Mode == netops.Never {
			continue
		}
		piece := p.pieceOf(entry)
		if piece == nil || p.changedByClient(piece.Untraced()) || p.changedByClient(piece.Writers()) {
			return nil
		}
		changes := lists.Filter(piece.Writers(), func(change *state.Change) bool {
			return p.State.SideOf(change.Place) == state.ServerOnly && !p.State.OnlyAtStart(change.Place) && !p.isFirstValue(change, node)
		})
		if name := "`" + entry.Name + "`"; len(changes) > 0 && !slices.Contains(taken.names, name) {
			taken.names = append(taken.names, name)
			taken.changes = append(taken.changes, &flow.Evidence{At: changes[0].At(), Says: "only the server changes " + name})
		}
	}
	if len(taken.names) == 0 {
		return nil
	}
	return taken
}

// isFirstValue reports whether a change only sets a new node up, which says nothing of who is meant to change it later.
func (p *pass) isFirstValue(change *state.Change, sync *project.Node) bool {
	scenes := netops.ScenesWith([]*project.Node{sync})
	return slices.ContainsFunc(p.Ops.Spawns(), func(spawn *netops.Spawn) bool {
		return slices.ContainsFunc(spawn.Scenes, func(scene *project.Scene) bool { return slices.Contains(scenes, scene) }) &&
			slices.ContainsFunc(p.firstValues(spawn), func(value firstValue) bool { return value.Syntax == change.Site })
	})
}

func (p *pass) changedByClient(changes []*state.Change) bool {
	return slices.ContainsFunc(changes, func(change *state.Change) bool {
		side := p.State.SideOf(change.Place)
		return side == state.OwnerOnly || side == state.Shared && !p.State.OnlyAtStart(change.Place)
	})
}

// pieceOf returns the state that an entry replicates, or nil if the model does not follow it.
func (p *pass) pieceOf(entry *netops.Replicated) *state.Piece {
	if entry.Var != nil {
		return p.State.Member(entry.Var)
	}
	name, _, _ := strings.Cut(entry.Name, ":")
	if row := api.LookOfProperty(name); row != nil && entry.Node != nil {
		return p.State.Look(entry.Node, row.Look)
	}
	return nil
}

// maxShownChanges keeps the evidence readable.
const maxShownChanges = 3

// report makes one finding for the synchronizer, however many values are lost.
func (t *takenSynchronizer) report(p *pass, at project.Location, reported map[project.Location]bool) {
	if reported[t.sync.At()] {
		return
	}
	reported[t.sync.At()] = true
	p.Report(at, "authority over the whole `%s` takes `%s` with it, so the server's changes of %s are never sent",
		t.handover.Target.Nodes[0].Name, t.sync.Node.Name, strings.Join(t.names, ", ")).
		Related(t.handover.At(), "this gives all children to the client too").
		Related(t.sync.At(), "only its authority sends what it lists").
		Because(t.changes[:min(len(t.changes), maxShownChanges)]...).
		Help("give the client only the node that it drives, or take `%s` back afterwards with `set_multiplayer_authority(1)`", t.sync.Node.Name)
}

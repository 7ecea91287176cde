package state

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
)

// Taken is a spawned synchronizer of the server's state that goes to a client along with a node above it.
type Taken struct {
	Handover *netops.SetAuthority
	// Names holds the properties that the server changes as the game goes on, and Changes one place for each.
	Names   []string
	Changes []*Change
}

// TakenFromServer returns nil unless a handover reaches a synchronizer only as a descendant, no client changes what
// it lists, and the server changes several of those. One property may just be in the wrong synchronizer.
func (g *Game) TakenFromServer(sync *netops.Synchronizer) *Taken {
	return g.taken.Get(sync, func() *Taken {
		index := slices.IndexFunc(g.Ops.AuthorityCalls(), func(h *netops.SetAuthority) bool {
			return sync.Node != nil && !h.ToServer && h.Recursive && h.Affects(sync.Node) && !g.Ops.IsOwnID(h.ID()) &&
				len(h.Target.Nodes) > 0 && !h.Target.Is("MultiplayerSynchronizer")
		})
		if index < 0 || len(sync.Properties()) < 2 || !g.Tree.PeerOwned(sync.Node) || !sync.Spawned() {
			return nil
		}
		taken := &Taken{Handover: g.Ops.AuthorityCalls()[index]}
		for _, entry := range sync.Properties() {
			if entry.Mode == netops.Never {
				continue
			}
			piece := g.pieceOf(entry)
			if piece == nil || slices.ContainsFunc(piece.Writers(), g.byClient) || slices.ContainsFunc(piece.Untraced(), g.byClient) {
				return nil
			}
			if i := slices.IndexFunc(piece.Writers(), g.byServerInPlay); i >= 0 && !slices.Contains(taken.Names, entry.Name) {
				taken.Names, taken.Changes = append(taken.Names, entry.Name), append(taken.Changes, piece.Writers()[i])
			}
		}
		if len(taken.Names) < 2 {
			return nil
		}
		return taken
	})
}

func (g *Game) byClient(change *Change) bool {
	side := g.SideOf(change.Place)
	return side == OwnerOnly || side == Shared && !g.OnlyAtStart(change.Place)
}

// byServerInPlay leaves out what only sets a new node up, which says nothing of who is meant to change it later.
func (g *Game) byServerInPlay(change *Change) bool {
	return g.SideOf(change.Place) == ServerOnly && !g.OnlyAtStart(change.Place) && !slices.ContainsFunc(g.Ops.Spawns(), func(spawn *netops.Spawn) bool {
		return spawn.Func == change.Func || slices.ContainsFunc(spawn.Func.Calls, func(call *resolve.Call) bool { return call.Name == change.Func.Name })
	})
}

// pieceOf returns the state that an entry replicates, or nil if the model does not follow it.
func (g *Game) pieceOf(entry *netops.Replicated) *Piece {
	if entry.Var != nil {
		return g.Member(entry.Var)
	}
	name, _, _ := strings.Cut(entry.Name, ":")
	if row := api.LookOfProperty(name); row != nil && entry.Node != nil {
		return g.Look(entry.Node, row.Look)
	}
	return nil
}

package state

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// entries is what the synchronizers list.
type entries struct {
	byKey map[pieceKey]Carriage
	// kept holds the pieces that are kept up to date, and syncs by whom.
	kept  []*Piece
	syncs map[*Piece][]*netops.Synchronizer
	// untraced holds, by [stateName], the entries whose node is not known.
	untraced map[string]project.Location
	// computed is a call that adds an entry whose path is not known, or nil.
	computed *resolve.Call
	// understood holds the nodes that are an addon's synchronizers, and open the scenes in which code may add to the list of one.
	understood map[*project.Decl]bool
	open       map[*project.Scene]project.Location
}

func (g *Game) allEntries() *entries {
	return g.entries.Get(func() *entries {
		all := &entries{
			byKey: map[pieceKey]Carriage{}, syncs: map[*Piece][]*netops.Synchronizer{}, untraced: map[string]project.Location{},
			understood: map[*project.Decl]bool{}, open: map[*project.Scene]project.Location{},
		}
		for _, sync := range g.Ops.Synchronizers() {
			for _, config := range sync.Configs() {
				for _, entry := range config.Properties {
					all.add(sync, entry)
					if entry.Mode != netops.Never && entry.Node != nil {
						all.keep(g.pieceAt(entry.Node, propertyIn(entry.Path)), sync)
					}
				}
			}
		}
		g.addAddonEntries(all)
		for _, call := range g.Calls("add_property") {
			if path, known := call.Arg(0).Text(); known {
				all.untraced[stateName(propertyIn(path))] = call.At()
			} else if call.On().MayBe("SceneReplicationConfig") && g.Ops.IsGameCode(call.Func) {
				all.computed = call
			}
		}
		return all
	})
}

func (e *entries) keep(piece *Piece, sync *netops.Synchronizer) {
	if piece == nil || e.byKey[piece.key()].Carrier != Synchronizer {
		return
	}
	if len(e.syncs[piece]) == 0 {
		e.kept = append(e.kept, piece)
	}
	e.syncs[piece] = lists.AppendNew(e.syncs[piece], sync)
}

// Synchronized returns the pieces that synchronizers keep up to date.
func (g *Game) Synchronized() []*Piece { return g.allEntries().kept }

// Synchronizers returns those that keep the piece up to date.
func (p *Piece) Synchronizers() []*netops.Synchronizer { return p.game.allEntries().syncs[p] }

func (e *entries) add(sync *netops.Synchronizer, entry *netops.Replicated) {
	name := stateName(propertyIn(entry.Path))
	key := pieceKey{member: entry.Var}
	switch {
	case entry.Var != nil:
	case entry.Node != nil && entry.Gap == nil:
		key = pieceKey{decl: declOf(entry.Node), look: api.Look(name)}
	default:
		// A broken entry is another rule's concern.
		e.untraced[name] = entry.At
		return
	}
	found := carriage(Synchronizer, entry.At, "a synchronizer replicates it")
	if entry.Mode == netops.Never {
		found = carriage(SpawnData, entry.At, "it is sent only with the spawn")
	}
	if found.Entry, found.Sync = entry, sync; e.byKey[key].Carrier != Synchronizer && (entry.Mode != netops.Never || entry.Spawn) {
		e.byKey[key] = found
	}
}

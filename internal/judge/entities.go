package judge

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// entity is a node that takes part in the network, with all below it.
type entity struct {
	path, scene, script string
	// holders holds the peers that have the node, and answer for it: they own its spawner, or a synchronizer of it.
	holders []*peer
	// replicated is set for a spawned node and for a synchronizer's root. Any other entity only has RPCs.
	replicated, spawned bool
	limited             bool
	// player is the peer whose character it is, or 0.
	player int64
	// inCharacter is set for an entity that lies inside a character.
	inCharacter bool
}

// label is what all copies of one thing have in common.
func (e *entity) label() string { return cmp.Or(e.scene, e.script, unnumbered(e.path)) }

func (w *world) findEntities() {
	w.entities, w.interval = map[string]*entity{}, 0
	for _, p := range w.present {
		spawners := map[string][]*node{}
		for at, n := range p.nodes {
			if n.SpawnsUnder != "" {
				spawners[n.SpawnsUnder] = append(spawners[n.SpawnsUnder], n)
			}
			if n.RPCs {
				w.entity(p, at)
			}
			if n.Syncs != "" && p.nodes[n.Syncs] != nil {
				e := w.entity(p, n.Syncs)
				e.replicated, e.limited, w.interval = true, e.limited || n.Limited, max(w.interval, int64(n.Interval*1000))
				e.hold(p, n)
			}
		}
		for at, n := range p.nodes {
			for _, spawner := range spawners[path.Dir(at)] {
				if w.spawned[at] || n.Scene != "" && slices.Contains(spawner.Spawns, n.Scene) {
					e := w.entity(p, at)
					e.replicated, e.spawned = true, true
					e.hold(p, spawner)
				}
			}
		}
	}
	maps.DeleteFunc(w.spawned, func(at string, _ bool) bool { return w.entities[at] == nil })
	w.findPlayers()
	for at, e := range w.entities {
		_, player := w.around(path.Dir(at))
		e.inCharacter = player != 0
	}
}

func (w *world) entity(p *peer, at string) *entity {
	if w.entities[at] == nil {
		w.entities[at] = &entity{path: at, scene: p.nodes[at].Scene, script: p.nodes[at].Script}
	}
	return w.entities[at]
}

func (e *entity) hold(p *peer, through *node) {
	if through.Authority == p.ID && !slices.Contains(e.holders, p) {
		e.holders = append(e.holders, p)
	}
}

// findPlayers gives each client the instances that are named after it or that it owns a part of, and the host their one sibling that is nobody's.
func (w *world) findPlayers() {
	ids := slices.Sorted(maps.Keys(w.left))
	for _, p := range w.present {
		ids = append(ids, p.ID)
	}
	var characters []*entity
	for _, p := range w.present {
		for at, n := range inOrder(p.nodes) {
			if !n.RPCs && n.Syncs == "" && !w.spawned[at] {
				continue
			}
			if root, id := characterAround(p, at, ids); id != 0 {
				e := w.entity(p, root)
				if e.player == 0 {
					characters = append(characters, e)
				}
				// An id in the name is surer than who a peer thinks the owner is.
				if e.player == 0 || namedAfter(root, id) {
					e.player = id
				}
			}
		}
	}
	if w.server == nil || w.server.Dedicated {
		return
	}
	for _, character := range characters {
		var spare []*entity
		for at, e := range w.entities {
			if e.player <= serverID && e.scene == character.scene && e.scene != "" && path.Dir(at) == path.Dir(character.path) {
				spare = append(spare, e)
			}
		}
		if len(spare) == 1 {
			spare[0].player = serverID
		}
	}
}

func characterAround(p *peer, at string, ids []int64) (root string, id int64) {
	for above := range lineage(at) {
		if index := slices.IndexFunc(ids, func(id int64) bool { return namedAfter(above, id) }); index >= 0 && p.nodes[above] != nil {
			return above, ids[index]
		}
	}
	owner := p.nodes[at].Authority
	if owner == serverID || !slices.Contains(ids, owner) {
		return "", 0
	}
	root = at
	for above := range lineage(at) {
		// A scene that the whole game stands in is nobody's, though a peer may own something in it.
		if n := p.nodes[above]; n != nil && (n.Authority == owner || root == at && p.nodes[at].Scene == "" && n.Scene != "" && strings.Count(above, "/") > 2) {
			root = above
		}
	}
	return root, owner
}

// around returns the nearest entity at or above a path, and the player whose character holds it.
// The entity is nil if there is none, or if peers need not agree there: it is hidden from some, or has a generated name.
func (w *world) around(at string) (nearest *entity, player int64) {
	if strings.Contains(at, "@") {
		return nil, 0
	}
	for above := range lineage(at) {
		if e := w.entities[above]; e != nil {
			if e.limited {
				return nil, 0
			}
			nearest, player = cmp.Or(nearest, e), cmp.Or(player, e.player)
		}
	}
	return nearest, player
}

// characterOf returns the oldest character of a peer that it has itself, or nil.
func (w *world) characterOf(p *peer) *entity {
	var oldest *entity
	for at, e := range w.entities {
		n := p.nodes[at]
		if e.player != p.ID || n == nil || n.Control {
			continue
		}
		if oldest == nil || cmp.Or(cmp.Compare(n.born, p.nodes[oldest.path].born), cmp.Compare(at, oldest.path)) < 0 {
			oldest = e
		}
	}
	return oldest
}

// StillCharacter returns the path of a peer's character, or "" if it has none or that is on the move.
func (j *Judge) StillCharacter(peer string) string {
	if p := j.peers[peer]; p != nil && p.ID != 0 {
		if e := j.characterOf(p); e != nil && j.rests(p.nodes[e.path], "position") {
			return e.path
		}
	}
	return ""
}

// seatedAlike reports whether every player has its own character in one place, as each has the near side of a card table.
func (w *world) seatedAlike() bool {
	var seats []any
	for _, p := range w.present {
		if n := p.nodes[p.character]; n != nil {
			seats = append(seats, n.Values["position"])
		}
	}
	return len(seats) > 1 && !slices.ContainsFunc(seats, func(seat any) bool { return !same(seat, seats[0]) })
}

// crowded reports whether a character stands close to another. Bodies that overlap shove each other, differently on each peer.
func (w *world) crowded(p *peer, character *entity) bool {
	const bodyWidths = 6
	own := p.nodes[character.path]
	for at, other := range w.entities {
		if n := p.nodes[at]; own != nil && n != nil && other != character && other.player != 0 && strings.Contains(n.Class, "Body") {
			if place := own.Values["position"]; within(place, n.Values["position"], func(float64) float64 { return bodyWidths * reachOf(place) }) {
				return true
			}
		}
	}
	return false
}

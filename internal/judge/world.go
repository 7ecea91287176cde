package judge

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gdnetlint/internal/record"
)

// serverID is the id that Godot gives the server.
const serverID = 1

// world is every peer's tree as of the last moment.
type world struct {
	step  string
	now   int64
	round int
	peers map[string]*peer
	// present holds the peers that are in the session, and server the first of them, unless it has gone.
	present []*peer
	server  *peer
	// left holds the peers that were in the session, by id, as they last were there.
	left map[int64]*peer
	// spawned holds the paths at which a spawner has made a node on some peer.
	spawned map[string]bool
	// entities holds the networked nodes of all peers.
	entities map[string]*entity
	// interval is the longest that any synchronizer waits, in milliseconds.
	interval int64
}

type peer struct {
	record.Sight
	nodes map[string]*node
	// character is the path of the last one that the peer had, or "".
	character string
	// seen is the last round in which the peer was looked at, and cameraSince the first in which it had its camera.
	seen, cameraSince int
}

type node struct {
	*record.Node
	born   int
	bornAt int64
	// handedOver is the last round in which its authority changed.
	handedOver int
	// changed holds the last round in which each value changed, and first the first such change during play.
	changed map[string]int
	first   map[string]stamp
}

type stamp struct {
	round int
	at    int64
}

func (p *peer) title() string {
	switch {
	case p.Late:
		return "the late joiner"
	case p.ID == serverID:
		return "the " + p.Peer
	}
	return p.Peer
}

func (w *world) phase() string { return record.Phase(w.step) }

func (w *world) advance(moment record.Moment) {
	w.step, w.now, w.round = moment.Step, moment.Millis, w.round+1
	for _, p := range w.present {
		w.left[p.ID] = new(*p)
	}
	w.present, w.server = nil, nil
	for _, sight := range moment.Sights {
		p := w.peers[sight.Peer]
		if p == nil {
			p = &peer{nodes: map[string]*node{}}
			w.peers[sight.Peer] = p
		}
		w.update(p, sight)
		if sight.ID == 0 {
			continue
		}
		delete(w.left, sight.ID)
		if w.present = append(w.present, p); sight.ID == serverID {
			w.server = p
		}
	}
	w.findEntities()
	for _, p := range w.present {
		if e := w.characterOf(p); e != nil {
			p.character = e.path
		}
	}
}

func (w *world) update(p *peer, sight record.Sight) {
	for _, gone := range sight.Gone {
		delete(p.nodes, gone)
	}
	for _, made := range sight.Spawned {
		w.spawned[made] = true
	}
	for at, now := range sight.Changed {
		old := p.nodes[at]
		if old == nil {
			p.nodes[at] = &node{Node: now, born: w.round, bornAt: w.now}
			continue
		}
		for key, value := range now.Values {
			if !same(value, old.Values[key]) {
				old.noteChange(key, w)
			}
		}
		if now.Authority != old.Authority {
			old.handedOver = w.round
		}
		old.Node = now
	}
	if sight.Camera != p.Camera {
		p.cameraSince = w.round
	}
	sight.Changed, sight.Gone, sight.Spawned = nil, nil, nil
	p.Sight, p.seen = sight, w.round
}

func (n *node) noteChange(key string, w *world) {
	if n.changed == nil {
		n.changed, n.first = map[string]int{}, map[string]stamp{}
	}
	n.changed[key] = w.round
	// A node that has just come is still being set up, which differs between its owner and the others.
	settingUp := key != "position" && w.round-n.born <= patienceRounds
	if _, known := n.first[key]; !known && w.phase() != record.Join && !settingUp {
		n.first[key] = stamp{w.round, w.now}
	}
}

// rests reports whether a node, which may be nil, has had a value since the moment before.
func (w *world) rests(n *node, key string) bool {
	if n == nil {
		return false
	}
	_, has := n.Values[key]
	return has && n.born < w.round && n.changed[key] < w.round
}

func (w *world) byID(id int64) *peer {
	if index := slices.IndexFunc(w.present, func(p *peer) bool { return p.ID == id }); index >= 0 {
		return w.present[index]
	}
	return nil
}

// inOrder is for the loops in which the first to come wins.
func inOrder[V any](byName map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			if !yield(name, byName[name]) {
				return
			}
		}
	}
}

// unnumbered makes one name of those that a game numbers, such as Bullet7 and Bullet8.
func unnumbered(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
}

// lineage yields a path and those above it, up to a child of /root.
func lineage(at string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for strings.Count(at, "/") > 1 && yield(at) {
			at = at[:strings.LastIndexByte(at, '/')]
		}
	}
}

func below(at, root string) bool { return at == root || strings.HasPrefix(at, root+"/") }

// namedAfter reports whether a node's name holds a client's id, which is too long a number to be there by chance.
func namedAfter(at string, id int64) bool {
	return id > serverID && strings.Contains(path.Base(at), strconv.FormatInt(id, 10))
}

func (p *peer) describe(at string) Node {
	described := Node{Path: at}
	if n := p.nodes[at]; n != nil {
		described.Script = n.Script
	}
	for above := range lineage(at) {
		if n := p.nodes[above]; n != nil && n.Scene != "" {
			described.Scene, described.Within = n.Scene, path.Clean("."+strings.TrimPrefix(at, above))
			break
		}
	}
	return described
}

// Describe says where a node comes from, if any peer has it.
func (j *Judge) Describe(at string) (Node, bool) {
	for _, p := range inOrder(j.peers) {
		if p.nodes[at] != nil {
			return p.describe(at), true
		}
	}
	return Node{}, false
}

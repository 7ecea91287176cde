package judge

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/record"
)

// leaverGraceMillis is added to the patience, since games let a leaver's character fade.
const leaverGraceMillis = 1500

var missingRules = strings.Fields("scene-not-spawnable empty-spawn-path unresolved-spawn-path auto-node-name spawn-before-load spawn-on-client one-sided-scene-change spawned-node-moved " +
	"spawn-function spawn-limit role-before-peer")

func (j *Judge) findMissing() {
	for about, s := range j.suspicions {
		if p := j.peers[about.peer]; s.fault.Blame == Adding && about.key == "" && p != nil && p.nodes[about.path] != nil {
			j.acquit(about, nil)
		}
	}
	for at, e := range inOrder(j.entities) {
		if len(e.holders) == 0 || j.hiddenAround(at) {
			continue
		}
		holder := e.holders[0]
		for _, p := range j.present {
			if leftOut := p.Cut && e.scene == "" && e.script == ""; p.nodes[at] == nil && !leftOut {
				j.suspectMissing(p, holder, topmostMissing(p, holder, at))
			}
		}
	}
}

func (j *Judge) hiddenAround(at string) bool {
	for above := range lineage(at) {
		if e := j.entities[above]; e != nil && e.limited {
			return true
		}
	}
	return false
}

func topmostMissing(p, holder *peer, at string) string {
	for above := range lineage(at) {
		if n := holder.nodes[above]; n != nil && p.nodes[above] == nil && (!p.Cut || n.Scene != "") {
			at = above
		}
	}
	return at
}

func (j *Judge) suspectMissing(p, holder *peer, at string) {
	have := slices.DeleteFunc(slices.Clone(j.present), func(other *peer) bool { return other.nodes[at] == nil })
	lack := slices.DeleteFunc(slices.Clone(j.present), func(other *peer) bool { return other.nodes[at] != nil })
	rule, severity, help := NodeMissing, finding.Error, "let a MultiplayerSpawner that lists its scene watch its parent, or make it on every peer under the same name"
	if len(lack) == 1 && p.Late {
		rule, severity, help = LateJoiner, finding.Warning, "spawn it with a MultiplayerSpawner, which catches late joiners up, or refuse them once the game has started"
	}
	j.suspect(subject{rule, p.Peer, at, ""}, nil, 0, func() Fault {
		lacking := "not on " + names(lack...)
		if holder == j.server && len(have) == 1 {
			lacking = "on no client"
		}
		node := holder.describe(at)
		if rule == LateJoiner && inOtherRoom(p, holder, at) {
			severity = finding.Note
		}
		return Fault{
			Severity: severity, Message: fmt.Sprintf("%s exists on %s and %s", code(at), names(have...), lacking), Help: help,
			Node: node, Blame: Adding, Explains: missingRules, entity: node.Scene,
		}
	})
}

// inOtherRoom reports whether a peer has a viewport of its own in place of a missing one. That is how a server keeps its matches apart.
func inOtherRoom(p, holder *peer, missing string) bool {
	room := holder.nodes[missing]
	for at, n := range p.nodes {
		if (room.Class == "SubViewport" || room.Class == "Window") && n.Class == room.Class && path.Dir(at) == path.Dir(missing) {
			return true
		}
	}
	return false
}

// compareAuthority looks at synchronizers and spawners, whose packets are refused unless both ends agree.
func (j *Judge) compareAuthority() {
	for at, n := range j.server.nodes {
		e, _ := j.around(at)
		if e == nil || n.Syncs == "" && n.SpawnsUnder == "" {
			continue
		}
		for _, p := range j.present {
			other, about := p.nodes[at], subject{AuthorityDiffers, p.Peer, at, "authority"}
			switch {
			case other == nil:
			case other.Authority == n.Authority:
				j.acquit(about, n.Authority)
			default:
				j.suspect(about, n.Authority, 0, func() Fault {
					return Fault{
						Severity: finding.Error, Node: j.server.describe(at), Blame: Handover, entity: e.label(),
						Message: fmt.Sprintf("%s says that %s owns %s, and %s says that %s does",
							j.server.title(), j.titleOf(n.Authority), code(at), p.title(), j.titleOf(other.Authority)),
						Help:     "authority is not replicated: set it on every peer, in the node's `_enter_tree`",
						Explains: []string{"authority-one-sided", "authority-in-ready", "authority-from-own-id", "authority-from-synced-property", "authority-name-not-id"},
					}
				})
			}
		}
	}
}

func (w *world) titleOf(id int64) string {
	if p := w.byID(id); p != nil {
		return p.title()
	}
	return "peer " + strconv.FormatInt(id, 10)
}

// findLeftovers looks for the characters of peers that have left, and for their entries in the server's rosters.
func (j *Judge) findLeftovers() {
	for about := range j.suspicions {
		if about.rule == LeaverStays && !j.stays(about) {
			delete(j.suspicions, about)
		}
	}
	if j.phase() == record.HostLeaves {
		return
	}
	for id, leaver := range j.left {
		if slices.Contains(j.server.Sees, id) {
			continue
		}
		for _, e := range j.entities {
			if e.player == id && j.goesWith(e, leaver) {
				j.suspectCharacter(e, leaver.title())
			}
		}
		for at, n := range j.server.nodes {
			for key, value := range n.Values {
				if roster, isMap := value.(map[string]any); isMap && strings.HasPrefix(key, record.Member) {
					j.suspectEntry(at, key, roster, id)
				}
			}
		}
	}
}

// goesWith leaves out what a leaver has built, and a character that the server has taken over.
func (j *Judge) goesWith(e *entity, leaver *peer) bool {
	if n := j.server.nodes[e.path]; n != nil && n.handedOver > leaver.seen {
		return false
	}
	rest := strings.Replace(path.Base(e.path), strconv.FormatInt(leaver.ID, 10), "", 1)
	if namedAfter(e.path, leaver.ID) {
		return e.path == leaver.character || rest == unnumbered(rest)
	}
	return e.path == leaver.character && e.spawned
}

// stays reports whether a leftover is still there, as far as its peer can still tell.
func (j *Judge) stays(about subject) bool {
	p := j.peers[about.peer]
	key, id, isEntry := strings.Cut(about.key, "/")
	switch n := p.nodes[about.path]; {
	case j.phase() == record.HostLeaves || p.ID == 0:
		return true
	case n == nil || !isEntry:
		return n != nil && !n.Hidden
	default:
		roster, _ := n.Values[key].(map[string]any)
		_, has := roster[id]
		return has
	}
}

func (j *Judge) suspectCharacter(e *entity, leaver string) {
	have := slices.DeleteFunc(slices.Clone(j.present), func(p *peer) bool { return p.nodes[e.path] == nil || p.nodes[e.path].Hidden })
	if len(have) == 0 {
		return
	}
	j.suspect(subject{LeaverStays, have[0].Peer, e.path, "character"}, nil, leaverGraceMillis, func() Fault {
		return Fault{
			Severity: finding.Warning, Node: have[0].describe(e.path), Blame: Adding, entity: e.label(),
			Message:  fmt.Sprintf("%s has left, and its %s is still there on %s", leaver, code(e.path), names(have...)),
			Help:     "free it in a handler of `multiplayer.peer_disconnected`",
			Explains: []string{"missing-disconnect-handler", "leaver-not-removed"},
		}
	})
}

func (j *Judge) suspectEntry(at, key string, roster map[string]any, id int64) {
	entry, listed := roster[strconv.FormatInt(id, 10)]
	if !listed {
		return
	}
	j.suspect(subject{LeaverStays, j.server.Peer, at, key + "/" + strconv.FormatInt(id, 10)}, nil, leaverGraceMillis, func() Fault {
		// Numbers by peer are scores and cooldowns, which do no harm by staying. A roster describes everyone who is there.
		// One that has changed since may have the leaver marked as away.
		revised := j.server.nodes[at].changed[key] > j.left[id].seen
		ofAll := !slices.ContainsFunc(j.server.Sees, func(other int64) bool {
			return !slices.Contains(slices.Collect(maps.Keys(roster)), strconv.FormatInt(other, 10))
		})
		severity := finding.Note
		if ofAll && !revised && !onlyNumbers(entry) {
			severity = finding.Warning
		}
		name := strings.TrimPrefix(key, record.Member)
		return Fault{
			Severity: severity, Node: j.server.describe(at), Blame: Writing, Name: name, entity: cmp.Or(j.server.nodes[at].Script, at),
			Message:  fmt.Sprintf("%s has left, and `%s` of %s still has its entry on %s", j.left[id].title(), name, code(at), j.server.title()),
			Help:     "erase it in a handler of `multiplayer.peer_disconnected`",
			Explains: []string{"missing-disconnect-handler"},
		}
	})
}

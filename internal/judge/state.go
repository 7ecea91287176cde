package judge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/record"
)

var stateRules = strings.Fields("sync-object-property sync-path-unresolved sync-root-path spawn-state-lost rpc-missing-call-local sync-config-missing diverging-random applied-twice " +
	"unreplicated-change one-sided-signal non-authority-write")

// compareReplicated holds each synchronizer's values against those of its authority.
func (j *Judge) compareReplicated() {
	for _, owner := range j.present {
		for at, sync := range owner.nodes {
			if sync.Syncs == "" || sync.Authority != owner.ID {
				continue
			}
			if e, _ := j.around(sync.Syncs); e != nil {
				for key := range sync.Values {
					if strings.HasPrefix(key, record.Replicated) && j.rests(sync, key) {
						j.compareCopies(e, owner, at, key)
					}
				}
			}
		}
	}
}

func (j *Judge) compareCopies(e *entity, owner *peer, at, key string) {
	sync := owner.nodes[at]
	target, property := sync.Target(key)
	for _, p := range j.present {
		other, about := p.nodes[at], subject{StateDiffers, p.Peer, at, key}
		switch wanted := sync.Values[key]; {
		case other == nil || other.Authority != owner.ID:
		case near(property, wanted, other.Values[key]):
			j.acquit(about, wanted)
		case j.rests(other, key) && (!isPlace(property) || !j.crowded(p, e)):
			j.suspect(about, wanted, j.interval, func() Fault {
				name, _, _ := strings.Cut(property, ":")
				return Fault{
					Severity: finding.Warning, Node: owner.describe(target), Blame: Writing, Name: name, Explains: stateRules, entity: e.label(),
					Message: fmt.Sprintf("`%s` of %s is replicated, but rests at %s on its owner, %s, and at %s on %s",
						property, code(target), show(wanted), owner.title(), show(other.Values[key]), p.title()),
					Help: "change it only on the synchronizer's authority, and replicate a plain value, not an object",
				}
			})
		}
	}
}

// compareShown looks at what players see of the shared world, where no good reason makes peers differ.
func (j *Judge) compareShown() {
	for at, n := range j.server.nodes {
		e, player := j.around(at)
		if e == nil || n.Personal {
			continue
		}
		for key := range n.Values {
			if strings.HasPrefix(key, record.Replicated) || !j.rests(n, key) {
				continue
			}
			if key == "position" && e.placedBy(at, n) {
				j.comparePlaces(e)
			}
			if e.spawned && slices.Contains([]string{"modulate", "texture", "text"}, key) {
				j.findOwnChoice(e, player, at, key)
			}
			if !n.Control || e.spawned && player != 0 || key == "value" {
				j.compareLateJoiner(e, at, key)
			}
		}
	}
}

func (j *Judge) comparePlaces(e *entity) {
	const key = "position"
	owner := j.byID(j.server.nodes[e.path].Authority)
	// A dedicated server may only pass a character's moves on.
	if owner != nil && owner.Dedicated && !j.changedFor(serverID, e.path, key) && j.changedFor(e.player, e.path, key) {
		owner = j.byID(e.player)
	}
	if owner == nil || !j.rests(owner.nodes[e.path], key) || e.player != 0 && j.seatedAlike() {
		return
	}
	wanted := owner.nodes[e.path].Values[key]
	for _, p := range j.present {
		switch other, about := p.nodes[e.path], (subject{StateDiffers, p.Peer, e.path, key}); {
		case other == nil || other.Hidden || p.Late || p.Dedicated:
		case near(key, wanted, other.Values[key]):
			j.acquit(about, wanted)
		case j.rests(other, key) && !j.crowded(p, e):
			j.suspect(about, wanted, j.interval, func() Fault {
				return Fault{
					Severity: finding.Warning, Node: owner.describe(e.path), Blame: Writing, Name: key, Explains: stateRules, entity: e.label(),
					Message: fmt.Sprintf("%s stands at %s on %s, and at %s on %s", code(e.path), show(wanted), owner.title(), show(other.Values[key]), p.title()),
					Help:    "add `position` to a synchronizer of this node, and set it only on that synchronizer's authority",
				}
			})
		}
	}
}

// findOwnChoice finds a look that every peer has chosen for itself, as `randi()` does. Any two may differ for a reason, such as their teams,
// and so may a character's own player and a server that shows nothing.
func (j *Judge) findOwnChoice(e *entity, player int64, at, key string) {
	const fewestPeers = 3
	var values []any
	var shown []string
	about := subject{StateDiffers, j.server.Peer, at, key}
	for _, p := range j.present {
		switch n := p.nodes[at]; {
		case p.Dedicated || p.ID == player:
		case n == nil || n.Hidden:
			return
		case key == "text" && n.changed[key] > 0, slices.ContainsFunc(values, func(other any) bool { return same(other, n.Values[key]) }):
			delete(j.suspicions, about) // It depends on who looks, as a distance or a side does.
			return
		case n.changed[key] > 0:
			return
		default:
			values, shown = append(values, n.Values[key]), append(shown, show(n.Values[key])+" on "+p.title())
		}
	}
	if len(values) >= fewestPeers {
		j.suspect(about, values[0], j.interval, func() Fault {
			return Fault{
				Severity: finding.Warning, Node: j.server.describe(at), Blame: Writing, Name: key, entity: e.label(),
				Message: fmt.Sprintf("`%s` of %s is different on every peer: %s", key, code(at), strings.Join(shown, ", ")),
				Help:    "choose it on the server, and send it in the spawn data or with a synchronizer",
			}
		})
	}
}

// compareLateJoiner wants of a late joiner what all who were there agree on.
func (j *Judge) compareLateJoiner(e *entity, at, key string) {
	index := slices.IndexFunc(j.present, func(p *peer) bool { return p.Late })
	wanted := j.server.nodes[at].Values[key]
	if index < 0 || len(j.present) <= 2 || j.present[index].nodes[at] == nil {
		return
	}
	late := j.present[index]
	n, about := late.nodes[at], subject{LateJoiner, late.Peer, at, key}
	if near(key, wanted, n.Values[key]) {
		j.acquit(about, wanted)
		return
	}
	severity := lateSeverity(key, wanted)
	if key == "position" && (at != e.path || e.inCharacter && !e.placedBy(at, n)) && !isSolid(n) {
		severity = finding.Note // Backdrops and trails move by themselves.
	}
	_, player := j.around(at)
	disagrees := func(p *peer) bool {
		return p != late && (!j.rests(p.nodes[at], key) || !near(key, wanted, p.nodes[at].Values[key]))
	}
	unseen := n.Hidden && j.server.nodes[at].Hidden
	if severity == 0 || player == late.ID || unseen || !j.rests(n, key) || slices.ContainsFunc(j.present, disagrees) {
		return
	}
	j.suspect(about, wanted, j.interval, func() Fault {
		name := strings.TrimPrefix(key, record.Member)
		return Fault{
			Severity: severity, Node: j.server.describe(at), Blame: Writing, Name: name, Explains: []string{"late-joiner-state"}, entity: e.label(),
			Message: fmt.Sprintf("`%s` of %s is %s for the late joiner, and %s for all who were there", name, code(at), show(n.Values[key]), show(wanted)),
			Help:    "replicate the state with a synchronizer, or send it to each peer that connects",
		}
	})
}

// placedBy reports whether a node says where the entity is. A part of a character that has a synchronizer of its own, such as a trail, need not.
func (e *entity) placedBy(at string, n *node) bool {
	return at == e.path && (e.spawned || e.player != 0 || e.replicated && (!e.inCharacter || isSolid(n)))
}

func isSolid(n *node) bool {
	return slices.ContainsFunc([]string{"Body", "Area", "Mesh", "CSG"}, func(part string) bool { return strings.Contains(n.Class, part) })
}

// lateSeverity is 0 for what a late joiner need not have, such as a count of shots or a chat's history.
func lateSeverity(key string, value any) finding.Severity {
	_, isSwitch := value.(bool)
	switch {
	case slices.Contains([]string{"visible", "position", "text", "value", "modulate", "texture", "disabled"}, key):
		return finding.Warning
	case !strings.HasPrefix(key, record.Member) || isSwitch:
		return finding.Note
	}
	return 0
}

// kind is one property of all copies of a node.
type kind struct{ scene, within, key string }

func kindOf(node Node, key string) kind {
	return kind{node.Scene, unnumbered(cmp.Or(node.Within, node.Path)), key}
}

// unsentChanges finds what changes for its owner and never for those who watch. Looking only at rest would miss an animation.
type unsentChanges struct {
	misses map[kind]*miss
	// carried holds what has changed for a watcher too.
	carried map[kind]bool
}

type miss struct {
	fault             Fault
	rounds, lastRound int
}

func (u unsentChanges) faults() []Fault {
	var faults []Fault
	for what, m := range u.misses {
		if m.rounds >= patienceRounds && !u.carried[what] {
			faults = append(faults, m.fault)
		}
	}
	return faults
}

func (j *Judge) findUnsent() {
	maps.DeleteFunc(j.unsent.misses, func(what kind, m *miss) bool {
		n := j.peers[m.fault.Peer].nodes[m.fault.Node.Path]
		return n != nil && n.changed[what.key] > 0 // It has caught up.
	})
	for _, p := range j.present {
		for at, n := range inOrder(p.nodes) {
			if len(n.changed) == 0 || n.Personal {
				continue
			}
			e, player := j.around(at)
			if e == nil {
				continue
			}
			watches := func(p *peer) bool { return p.ID != serverID && p.ID != player && p.ID != n.Authority }
			for key := range n.changed {
				switch since, played := n.first[key]; {
				case !othersShouldSee(e, player, at, n, key):
				case watches(p) || p.ID == serverID && player > serverID && n.Authority == player && j.changedFor(player, at, key):
					j.unsent.carried[kindOf(p.describe(at), key)] = true
				case played && since.round < j.round && j.now-since.at >= j.interval:
					j.countMisses(e, p, at, key)
				}
			}
		}
	}
}

func (j *Judge) changedFor(id int64, at, key string) bool {
	p := j.byID(id)
	return p != nil && p.nodes[at] != nil && p.nodes[at].changed[key] > 0
}

// othersShouldSee leaves out what is often for its owner alone, such as a crosshair, a turning head or a first-person body.
func othersShouldSee(e *entity, player int64, at string, n *node, key string) bool {
	switch key {
	case "position", "rotation":
		return e.placedBy(at, n)
	case "animation", "assigned_animation", "flip_h", "frame":
		return e.replicated || player != 0
	case "value":
		return e.replicated
	case "text":
		return e.spawned && player != 0
	case "visible", "modulate", "texture":
		return e.replicated && player == 0 && at == e.path && !n.Control
	}
	return false
}

func (j *Judge) countMisses(e *entity, changer *peer, at, key string) {
	value := changer.nodes[at].Values[key]
	for _, p := range j.present {
		n := p.nodes[at]
		if n == nil || p.Dedicated || p.Late || j.unseen(p, at) || n.changed[key] > 0 || n.born >= j.round || near(key, value, n.Values[key]) {
			continue
		}
		node := changer.describe(at)
		m := j.unsent.misses[kindOf(node, key)]
		if m == nil {
			m = &miss{fault: j.stamped(Fault{
				Severity: finding.Warning,
				Node:     node, Blame: Writing, Name: key, Explains: stateRules, entity: e.label(),
				Message: fmt.Sprintf("`%s` of %s changes on %s, to %s, and stays %s on %s", key, code(at), changer.title(), show(value), show(n.Values[key]), p.title()),
				Help:    "replicate it, or set it on every peer from a value that is replicated",
			}, StateDiffers, p.Peer)}
			j.unsent.misses[kindOf(node, key)] = m
		}
		if m.lastRound < j.round {
			m.rounds, m.lastRound = m.rounds+1, j.round
		}
	}
}

// unseen reports whether a node is hidden, or lies in one that is, as an AnimationPlayer can.
func (j *Judge) unseen(p *peer, at string) bool {
	for above := range lineage(at) {
		if n := p.nodes[above]; n != nil && n.Hidden {
			return true
		}
	}
	return false
}

// Switches returns the on-or-off states of the server's shared world, so that a caller can tell when a press has undone an earlier one.
func (j *Judge) Switches() map[string]bool {
	switches := map[string]bool{}
	if j.server == nil {
		return switches
	}
	for at, n := range j.server.nodes {
		if e, player := j.around(at); e != nil && player == 0 && !n.Control && !n.Personal {
			for key, value := range n.Values {
				if on, isSwitch := value.(bool); isSwitch {
					switches[at+":"+key] = on
				}
			}
		}
	}
	return switches
}

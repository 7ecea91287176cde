package judge

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/record"
)

// cameraMillis is how long after a character's arrival a peer's view counts. Later, it may be a dead player's who watches on.
const cameraMillis = 4000

func isCamera(n *node) bool { return n.Class == "Camera2D" || n.Class == "Camera3D" }

func (j *Judge) compareCameras() {
	if !slices.Contains([]string{record.Join, record.Start, record.Play}, j.phase()) {
		return
	}
	for _, p := range j.present {
		own := j.characterOf(p)
		if own == nil || p.nodes[own.path].Hidden {
			continue
		}
		about := subject{ForeignControl, p.Peer, own.path, "camera"}
		camera, problem := j.wrongCamera(p, own)
		switch {
		case problem == "":
			j.acquit(about, nil)
		case j.justArrived(p, own):
			j.suspect(about, nil, 0, func() Fault {
				return Fault{
					Severity: finding.Error, Message: p.title() + problem, Node: p.describe(camera), Blame: Writing, Name: cameraSwitch(p.nodes[camera]),
					Help:     "switch a character's camera on only on its own player's peer",
					Explains: []string{"unguarded-camera", "constant-role-test"}, entity: own.label() + " camera",
				}
			})
		}
	}
}

func cameraSwitch(camera *node) string {
	if camera != nil && camera.Class == "Camera2D" {
		return "enabled"
	}
	return "current"
}

// justArrived leaves out another's arrival that has not changed the peer's view.
func (j *Judge) justArrived(p *peer, own *entity) bool {
	for at, e := range j.entities {
		if n := p.nodes[at]; n != nil && e.scene == own.scene && j.now-n.bornAt < cameraMillis && (e == own || p.cameraSince >= n.born) {
			return true
		}
	}
	return false
}

// wrongCamera returns the camera to blame and the rest of a sentence, if a peer's own character has a camera that it does not look through.
func (j *Judge) wrongCamera(p *peer, own *entity) (camera, problem string) {
	for _, other := range j.present {
		theirs := j.characterOf(other)
		switch {
		case theirs == nil || other == p:
		case below(p.Camera, theirs.path):
			return p.Camera, fmt.Sprintf(" looks through %s, the camera of %s", code(p.Camera), other.title())
		case p.Camera == "" && below(other.Camera, theirs.path):
			unused := own.path + strings.TrimPrefix(other.Camera, theirs.path)
			if n := p.nodes[unused]; n != nil && isCamera(n) {
				return unused, fmt.Sprintf(" looks through no camera, while %s looks through its character's", other.title())
			}
		}
	}
	return "", ""
}

// foreignInput finds another player's character that does on this peer what this peer's own does, while an input is held.
type foreignInput struct {
	// calm and calmer are the characters' nodes on each peer, in the last two moments in which nothing was held.
	calm, calmer map[subject]*record.Node
	heldRounds   int
	// followed holds the inputs that each kind of property has followed.
	followed map[kind][]string
}

func (j *Judge) findForeignInput() {
	c := &j.control
	holders := slices.DeleteFunc(slices.Clone(j.present), func(p *peer) bool { return p.Holding == "" })
	if len(holders) == 0 {
		c.calmer, c.calm, c.heldRounds = c.calm, map[subject]*record.Node{}, 0
		for _, p := range j.present {
			for at, n := range p.nodes {
				if _, player := j.around(at); player != 0 {
					c.calm[subject{peer: p.Peer, path: at}] = n.Node
				}
			}
		}
		return
	}
	// By the second moment, whatever the input sent has reached every peer.
	if c.heldRounds++; c.heldRounds != 2 || len(holders) > 1 {
		return
	}
	actor := holders[0]
	own := j.characterOf(actor)
	for _, other := range j.present {
		theirs := j.characterOf(other)
		if own == nil || theirs == nil || other == actor {
			continue
		}
		for at, n := range inOrder(actor.nodes) {
			// A key may well show every character's name or health.
			if below(at, own.path) && !n.Personal && !n.Control && n.Class != "Label3D" {
				j.compareResponses(actor, other, at, theirs.path+strings.TrimPrefix(at, own.path), theirs)
			}
		}
	}
}

// response returns a value before the input, and whether it rested then and has changed since.
func (j *Judge) response(p *peer, at, key string) (before any, responded bool) {
	where := subject{peer: p.Peer, path: at}
	calm, calmer, now := j.control.calm[where], j.control.calmer[where], p.nodes[at]
	if calm == nil || calmer == nil || now == nil {
		return nil, false
	}
	return calm.Values[key], same(calm.Values[key], calmer.Values[key]) && !same(calm.Values[key], now.Values[key])
}

func (j *Judge) compareResponses(actor, other *peer, mine, theirs string, character *entity) {
	for key, value := range actor.nodes[mine].Values {
		myStart, moved := j.response(actor, mine, key)
		theirStart, followed := j.response(actor, theirs, key)
		if !moved || !followed || strings.HasPrefix(key, record.Replicated) {
			continue
		}
		theirValue := actor.nodes[theirs].Values[key]
		_, forThemToo := j.response(other, theirs, key)
		// Something else can move a character once, but hardly in two directions.
		inputsNeeded := 1
		if key == "position" {
			followed, inputsNeeded = sameHeading(heading(myStart, value), heading(theirStart, theirValue)) && (theirs != character.path || !j.crowded(actor, character)), 2
		} else {
			followed = same(value, theirValue) && !forThemToo && !actor.nodes[theirs].Hidden
		}
		node := actor.describe(theirs)
		inputs := j.control.followed[kindOf(node, key)]
		if !followed || slices.Contains(inputs, actor.Holding) {
			continue
		}
		j.control.followed[kindOf(node, key)] = append(inputs, actor.Holding)
		if len(inputs)+1 != inputsNeeded {
			continue
		}
		name, severity := strings.TrimPrefix(key, record.Member), finding.Warning
		if !slices.Contains([]string{"position", "rotation", "scale", "flip_h", "visible"}, key) {
			// Counters and animations run in step by themselves, and many games read the input in every copy but act on it only in their own.
			severity = finding.Note
		}
		j.proven = append(j.proven, j.stamped(Fault{
			Severity: severity, Node: node, Blame: Writing, Name: name,
			Message:  fmt.Sprintf("when %s holds `%s`, it also changes `%s` of %s, which belongs to %s", actor.title(), actor.Holding, name, code(theirs), other.title()),
			Help:     "read the input only `if is_multiplayer_authority()`",
			Explains: []string{"unguarded-input"}, entity: character.label(),
		}, ForeignControl, actor.Peer))
	}
}

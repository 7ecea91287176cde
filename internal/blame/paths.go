package blame

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
)

// maxReadings bounds the readings of a path that are followed to its next name.
const maxReadings = 8

// What a name adds to a reading's score.
const (
	inScene     = 7
	underParent = 3
	// likeParent is for a parent that is known only by its name.
	likeParent  = 2
	unexplained = -2
	// elsewhere is for a parent that nothing is known of, so that only a telling name, or the next one, makes up for it.
	elsewhere      = -5
	makesSeenScene = 3
	seenInGame     = 20
)

// spot is one reading of a run-time path: what the model knows of the node there.
type spot struct {
	// game is nil when there is no project.
	game *model.Game
	path string
	// node is nil unless a scene declares it, and above is the nearest such node at or above it.
	node, above *project.Node
	// holder is the nearest declared node above the innermost one that came at run time.
	holder *project.Node
	class  *resolve.Class
	// made holds what made each run-time node on the path, the outermost first.
	made []*maker
	// instance is the path of the innermost node that came at run time, or "" if all of it is there from the start.
	instance string
	score    int
}

// follow finds the likeliest reading of a node's path, in the projects that a peer may run.
func (s *Source) follow(n Node, peer string) spot {
	best := spot{path: n.Path}
	for _, game := range s.gamesOf(peer) {
		if found := s.followIn(game, n); best.game == nil || found.score > best.score {
			best = found
		}
	}
	if best.game == nil {
		best.instance = lastNumbered(n.Path)
	}
	return best
}

// lastNumbered cuts a path after the last name that is generated or ends in a digit. It returns "" if there is none.
func lastNumbered(path string) string {
	names := strings.Split(path, "/")
	for i, name := range slices.Backward(names) {
		if generated(name) || strings.TrimRight(name, "0123456789") != name {
			return strings.Join(names[:i+1], "/")
		}
	}
	return ""
}

func (s *Source) followIn(game *model.Game, n Node) spot {
	names := strings.FieldsFunc(strings.TrimPrefix(n.Path+"/", tree.TreeRoot+"/"), func(r rune) bool { return r == '/' })
	sceneRoot := len(names) - 1
	if n.Within != "." {
		sceneRoot -= strings.Count(n.Within, "/") + 1
	}
	scene := game.Scene(n.Scene)
	readings := []spot{{game: game, path: tree.TreeRoot, node: game.TreeRoot()}}
	for i, name := range names {
		var seen *project.Scene
		if i == sceneRoot && scene != nil && scene.Root() != nil {
			seen = scene
		}
		var next []spot
		for _, reading := range readings {
			next = append(next, s.children(reading, name, seen)...)
		}
		slices.SortStableFunc(next, func(a, b spot) int { return cmp.Compare(b.score, a.score) })
		readings = next[:min(len(next), maxReadings)]
	}
	class := game.ClassOf(game.Script(n.Script))
	if class == nil {
		return readings[0]
	}
	best := readings[max(0, slices.IndexFunc(readings, func(reading spot) bool { return reading.class == class }))]
	best.class, best.score = class, best.score+seenInGame
	return best
}

// children returns the readings of one more name; at least one. seen, if not nil, is the scene that the child is known to be.
func (s *Source) children(parent spot, name string, seen *project.Scene) []spot {
	game, path := parent.game, parent.path+"/"+name
	child := func(node *project.Node, score int) spot {
		next := spot{game: game, path: path, node: node, above: cmp.Or(node, parent.above), holder: parent.above, made: parent.made, instance: path, score: parent.score + score}
		if node != nil {
			next.class = game.ClassAt(node)
			if seen != nil && node.Overlaps(seen.Root()) && (node.Parent != nil || node.Scene == seen) {
				next.score += seenInGame
			}
		}
		return next
	}
	var found []spot
	if parent.node != nil && parent.node.Child(name) != nil {
		found = append(found, child(parent.node.Child(name), inScene))
		found[0].holder, found[0].instance = parent.holder, parent.instance
	}
	for _, way := range s.makersOf(game) {
		under, possible := parent.isParentOf(way)
		if !possible {
			continue
		}
		fit, scene := way.fitsName(game, name), way.scene
		switch {
		case scene == nil && way.class(game) == nil && fit > 0 && (way.add == nil || way.add.Child.Partial):
			scene, fit = seen, fit-1 // The maker's own scene is not known.
		case seen != nil && scene == seen:
			fit += makesSeenScene
		case fit == 0:
			continue
		}
		var root *project.Node
		if scene != nil {
			root = scene.Root()
		}
		next := child(root, under+fit)
		next.made, next.class = append(slices.Clip(parent.made), way), cmp.Or(next.class, way.class(game))
		if way.atStart {
			next.instance = parent.instance
		}
		if under > 0 || fit > 0 || root != nil {
			found = append(found, next)
		}
	}
	unknown := child(nil, unexplained)
	if seen != nil {
		unknown = child(seen.Root(), unexplained)
	}
	unknown.made = append(slices.Clip(parent.made), &maker{parent: resolve.Unknown()})
	return append(found, unknown)
}

// isParentOf reports whether a maker can put its node right under the spot, and what that adds to the score.
func (p spot) isParentOf(way *maker) (score int, possible bool) {
	parent := way.parent
	switch {
	case p.node != nil && slices.ContainsFunc(parent.Nodes, p.node.Overlaps),
		parent.Self && p.class != nil && p.class.Derives(parent.Class),
		p.node == nil && p.maker().add != nil && p.maker().add.Child.SharesOrigin(parent):
		return underParent, true
	case p.node == nil && slices.ContainsFunc(parent.Nodes, func(node *project.Node) bool { return strings.HasSuffix(p.path, "/"+node.Name) }):
		return likeParent, true
	case !parent.Self && len(parent.Nodes)+len(parent.Origins) == 0:
		return 0, true
	}
	return elsewhere, p.node == nil && p.maker().call == nil
}

// maker returns what made the innermost run-time node at or above the spot. It is empty if that is not known.
func (p spot) maker() *maker {
	if len(p.made) == 0 {
		return &maker{}
	}
	return p.made[len(p.made)-1]
}

func (p spot) declared() project.Location {
	switch {
	case p.node != nil && len(p.node.Layers) > 0:
		return p.node.At()
	case p.class != nil:
		return p.class.At()
	case p.node == nil && p.maker().call != nil:
		return p.maker().call.At()
	case p.above != nil:
		return p.above.At()
	}
	return settingsOf(p.game)
}

func (p spot) added() project.Location {
	switch way := p.maker(); {
	case way.call != nil:
		return way.call.At()
	case way.spawner != nil:
		return way.spawner.At()
	}
	return p.declared()
}

// is reports whether a value is known to be able to be the spot's node.
func (p spot) is(value *resolve.Value) bool {
	switch {
	case value.Self:
		return p.class != nil && p.class.Derives(value.Class)
	case p.node != nil && slices.ContainsFunc(value.Nodes, p.node.Overlaps):
		return true
	case p.node == nil && p.maker().add != nil && p.maker().add.Child.SharesOrigin(value):
		return true
	}
	return len(value.Nodes) == 0 && p.class != nil && value.Class != nil && p.class.Derives(value.Class)
}

// spawner returns the spawner that the spot is, or nil.
func (p spot) spawner() *netops.Spawner {
	if p.game == nil {
		return nil
	}
	for _, spawner := range p.game.Ops.Spawners() {
		if p.is(spawner.Value) {
			return spawner
		}
	}
	return nil
}

package spawning

import (
	"strings"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
)

// carried is a property of a node in a scene that one of the scene's synchronizers replicates.
type carried struct {
	*netops.Replicated
	// Name is the property of Holder, with its sub-properties.
	Name         string
	Holder, Sync *project.Node
}

// carriedBy returns the properties that a scene's synchronizers replicate.
func (p *pass) carriedBy(scene *project.Scene) []carried {
	var found []carried
	for _, sync := range p.Ops.Synchronizers() {
		for _, node := range sync.Appearances() {
			if node.Scene != scene {
				continue
			}
			root := node.Parent
			if setting, ok := node.Property("root_path"); ok {
				root = node.Find(setting.Value.Arg())
			}
			for _, property := range p.Ops.ConfigOf(node) {
				if path, name, _ := strings.Cut(property.Path, ":"); root != nil && root.Find(path) != nil {
					found = append(found, carried{property, name, root.Find(path), node})
				}
			}
		}
	}
	return found
}

// stateOf names the piece of state in a property, so that `position:x` and `global_transform:origin` are both "position".
func stateOf(property string) string {
	name, part, _ := strings.Cut(strings.TrimPrefix(property, "global_"), ":")
	switch {
	case name == "transform" && part != "" && !strings.HasPrefix(part, "origin"), name == "basis", name == "quaternion", name == "rotation_degrees":
		return "rotation"
	case name == "transform" && part != "":
		return "position"
	}
	return name
}

// sameState reports whether two properties hold one piece of state, as position and global_transform do.
func sameState(a, b string) bool {
	a, b = stateOf(a), stateOf(b)
	placing := func(name string) bool { return name == "position" || name == "rotation" }
	return a == b || a == "transform" && placing(b) || b == "transform" && placing(a)
}

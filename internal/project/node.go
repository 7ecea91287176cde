package project

import (
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/lazy"
	"gdnetlint/tscn"
)

// Node is a node of a scene's tree after instancing, inheritance and overrides.
// Children are expanded on demand, since a whole tree can be exponential in size.
type Node struct {
	Name   string
	Parent *Node
	// Scene is the scene whose own tree this is; nil under /root.
	Scene *Scene
	// Layers is every declaration of the node. The first overrides the rest, and the last makes it.
	Layers []*Decl

	project *Project
	class   string
	script  *Script
	opaque  bool
	// expansion fills children and byName. /root has no layers, so its autoloads stay.
	expansion sync.Once
	children  []*Node
	byName    map[string]*Node
	// firstLayers spares most nodes an allocation for Layers.
	firstLayers [2]*Decl
	// appearances is longer than maxAppearances if there are too many.
	appearances lazy.Value[[]*Node]
	lifted      lazy.Value[[]*Node]
}

// Setting is a property as a scene file stores it.
type Setting struct {
	Scene *Scene
	*tscn.Property
}

// At returns the property's place in its file.
func (s Setting) At() Location { return s.Scene.Locate(s.Span) }

// maxLayers bounds a node's declarations, which a scene that both inherits and instances another can make exponential.
const maxLayers = 512

const tooManyLayers = "declarations of one node"

func (n *Node) addLayer(decl *Decl) {
	for decl != nil {
		if len(n.Layers) == maxLayers {
			n.project.NoteBound(decl.Scene.File, tooManyLayers)
			n.opaque = true
			return
		}
		n.Layers = append(n.Layers, decl)
		next := decl.Instance
		if decl.unreadable || next != nil && (next.root == nil || next.cyclic && n.expands(next)) {
			n.opaque = true
			return
		}
		if next == nil {
			return
		}
		n.opaque = n.opaque || next.Sections.Err != nil
		decl = next.root
	}
}

// expands reports whether the node already lies in an instance of scene.
func (n *Node) expands(scene *Scene) bool {
	for ; n != nil; n = n.Parent {
		if slices.Contains(n.Layers, scene.root) {
			return true
		}
	}
	return false
}

// Opaque reports whether part of the node comes from a file that cannot be read,
// so that it may have any class, property or child.
func (n *Node) Opaque() bool {
	return n.opaque || n.script == nil && n.Class() == "" || len(n.Layers) > 0 && n.Layers[0].Scene.Sections.Err != nil
}

// Children returns the child nodes in tree order.
func (n *Node) Children() []*Node {
	n.expansion.Do(n.expand)
	return n.children
}

func (n *Node) expand() {
	for _, layer := range slices.Backward(n.Layers) {
		for _, decl := range layer.children {
			if n.child(decl.Name) == nil {
				child := &Node{Name: decl.Name, Parent: n, Scene: n.Scene, project: n.project}
				child.Layers = child.firstLayers[:0]
				n.addChild(child)
			}
		}
	}
	for _, layer := range n.Layers {
		for _, decl := range layer.children {
			n.child(decl.Name).addLayer(decl)
		}
	}
}

// fewChildren is how many children are quicker to search than to index.
const fewChildren = 16

func (n *Node) addChild(child *Node) {
	n.children = append(n.children, child)
	if n.byName == nil && len(n.children) > fewChildren {
		n.byName = map[string]*Node{}
	}
	if n.byName != nil {
		for _, unindexed := range n.children[len(n.byName):] {
			n.byName[unindexed.Name] = unindexed
		}
	}
}

// Child returns the child of that name, or nil.
func (n *Node) Child(name string) *Node {
	n.Children()
	return n.child(name)
}

func (n *Node) child(name string) *Node {
	if n.byName != nil {
		return n.byName[name]
	}
	for _, child := range n.children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Find follows a relative path within the node's own tree. It returns nil if there is no such node.
func (n *Node) Find(path string) *Node {
	if node, rest := n.Follow(path); rest == "" {
		return node
	}
	return nil
}

// Follow goes along a relative path as far as it can, and returns the rest of the path.
func (n *Node) Follow(path string) (last *Node, rest string) {
	for path != "" {
		name, after, _ := strings.Cut(path, "/")
		next := n
		switch {
		case name == "..":
			next = n.Parent
		case strings.HasPrefix(name, "%"):
			next = n.unique(name[1:])
		case name != "." && name != "":
			next = n.Child(name)
		}
		if next == nil {
			break
		}
		n, path = next, after
	}
	return n, path
}

// unique finds %name among the nodes that this one owns, then among those of its owners.
func (n *Node) unique(name string) *Node {
	for owner := n; owner != nil; owner = owner.Parent {
		for _, layer := range owner.Layers {
			if layer != layer.Scene.root {
				continue
			}
			if decl := layer.Scene.uniqueDecl(name); decl != nil {
				return owner.descendant(decl.Path)
			}
		}
	}
	return nil
}

// descendant follows a declaration's path, in which no name has a special meaning. It returns nil if there is no such node.
func (n *Node) descendant(path string) *Node {
	if path == "." {
		return n
	}
	for name := range strings.SplitSeq(path, "/") {
		if n = n.Child(name); n == nil {
			break
		}
	}
	return n
}

// Path returns the path from the root of the node's tree: "." for a scene's root, and absolute under /root.
func (n *Node) Path() string {
	switch {
	case n.Parent == nil && n.Scene == nil:
		return "/root"
	case n.Parent == nil:
		return "."
	case n.Parent.Parent == nil && n.Scene != nil:
		return n.Name
	}
	return n.Parent.Path() + "/" + n.Name
}

// Label names the node as the editor's scene dock shows it, from the scene's root down.
func (n *Node) Label() string {
	if n.Parent == nil || n.Scene == nil && n.Parent.Parent == nil {
		return n.Name
	}
	return n.Parent.Label() + "/" + n.Name
}

// Class returns the node's engine or native class, or "" if no scene names it.
func (n *Node) Class() string {
	for _, layer := range n.Layers {
		if layer.Class != "" {
			return layer.Class
		}
	}
	return n.class
}

// Property returns the value that the scenes give a property.
func (n *Node) Property(key string) (Setting, bool) {
	for _, layer := range n.Layers {
		if property := layer.Section.Property(key); property != nil {
			return Setting{layer.Scene, property}, true
		}
	}
	return Setting{}, false
}

// Script returns the node's script, or nil. It is not readable if it is missing or broken.
func (n *Node) Script() (script *Script, readable bool) {
	for _, layer := range n.Layers {
		if layer.scriptSetting == nil {
			continue
		}
		if layer.scriptSetting.Value.Kind == tscn.Null {
			break
		}
		script = layer.script()
		return script, script != nil
	}
	return n.script, !n.Opaque()
}

// At returns the node's header in the outermost scene that mentions it, or its line in project.godot.
func (n *Node) At() Location {
	for _, layer := range n.Layers {
		if layer.Section != nil {
			return layer.Scene.Locate(layer.Section.Span)
		}
	}
	for _, autoload := range n.project.Autoloads {
		if autoload.Node == n {
			return autoload.At
		}
	}
	return n.Parent.At()
}

// Overlaps reports whether two nodes can be one at run time: one is the other, seen from a scene further out.
func (n *Node) Overlaps(other *Node) bool {
	if len(n.Layers) == 0 || len(other.Layers) == 0 {
		return n == other
	}
	return slices.Contains(n.Layers, other.Layers[0]) || slices.Contains(other.Layers, n.Layers[0])
}

// Instanced returns the scene that the node is an instance of, or whose root it is. It may be nil.
func (n *Node) Instanced() *Scene {
	for _, layer := range n.Layers {
		if layer == layer.Scene.root {
			return layer.Scene
		}
	}
	return nil
}

// Owner returns the root of the innermost instance that holds the node, or nil for a root.
func (n *Node) Owner() *Node {
	for _, layer := range slices.Backward(n.Layers) {
		if layer == layer.Scene.root {
			continue
		}
		for owner := n.Parent; owner != nil; owner = owner.Parent {
			if slices.Contains(owner.Layers, layer.Scene.root) {
				return owner
			}
		}
	}
	return nil
}

// Lifted returns the node as it appears one step further out: in each scene
// that instances or inherits its scene, and in each autoload of it.
func (n *Node) Lifted() []*Node {
	if n.Scene == nil {
		return nil
	}
	return n.lifted.Get(n.lift)
}

func (n *Node) lift() []*Node {
	var holders, lifted []*Node
	for _, decl := range n.Scene.Instances {
		holders = append(holders, decl.Node())
	}
	for _, autoload := range n.project.Autoloads {
		if len(autoload.Node.Layers) > 0 && autoload.Node.Layers[0] == n.Scene.root {
			holders = append(holders, autoload.Node)
		}
	}
	path := n.Path()
	for _, holder := range holders {
		if holder == nil || !slices.Contains(holder.Layers, n.Scene.root) || holder.Scene == n.Scene {
			continue
		}
		if node := holder.Find(path); node != nil {
			lifted = append(lifted, node)
		}
	}
	return slices.Clip(lifted)
}

// maxAppearances bounds Appearances, which nested instancing can make exponential.
const maxAppearances = 256

// Appearances returns the node and all its lifted forms. It is not complete if there are too many.
func (n *Node) Appearances() (nodes []*Node, complete bool) {
	all := n.appearances.Get(func() []*Node {
		all := []*Node{n}
		for i := 0; i < len(all) && len(all) <= maxAppearances; i++ {
			all = append(all, all[i].Lifted()...)
		}
		return all
	})
	if len(all) > maxAppearances && n.Scene != nil {
		n.project.NoteBound(n.Scene.File, "instances")
	}
	count := min(len(all), maxAppearances)
	return all[:count:count], count == len(all)
}

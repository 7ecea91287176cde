package resolve

import (
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
)

// attach records, for each class, the nodes that scenes and autoloads give its script.
func (p *Program) attach() {
	add := func(node *project.Node) {
		if class := p.ClassAt(node); class != nil {
			class.nodes = append(class.nodes, node)
		}
	}
	for _, scene := range p.Scenes {
		for _, decl := range scene.Decls {
			// The root of an inherited scene has its base's script, and a tree of its own.
			if decl.SetsScript() || decl.Path == "." {
				if node := decl.Node(); node != nil {
					add(node)
				}
			}
		}
	}
	for _, autoload := range p.Autoloads {
		if len(autoload.Node.Layers) == 0 {
			add(autoload.Node)
		}
	}
}

// ClassAt returns the class of a node's script, or nil.
func (p *Program) ClassAt(node *project.Node) *Class {
	script, _ := node.Script()
	return p.ClassOf(script)
}

// Nodes returns the nodes that have exactly this script, each in the scene that attaches it.
func (c *Class) Nodes() []*project.Node { return c.nodes }

// Self returns what self is in the class: any node that has its script or a subclass's.
func (c *Class) Self() *Value {
	return c.self.Get(func() *Value {
		self := &Value{Type: c.Instance(), Self: true, Classes: c.alone[:], Exact: len(c.Subclasses) == 0}
		for _, class := range c.Family() {
			self.Nodes = union(self.Nodes, class.Nodes(), &self.Partial)
		}
		self.Partial = self.Partial || len(self.Nodes) == 0
		return self
	})
}

// NodeValue returns the value of exactly one node.
func (p *Program) NodeValue(node *project.Node) *Value {
	script, readable := node.Script()
	class := p.ClassOf(script)
	value := &Value{Type: class.Instance(), Nodes: []*project.Node{node}, Classes: appendKnown(nil, class), Exact: readable}
	switch {
	case engine.IsClass(node.Class()):
		value.Name = node.Class()
	case !value.Is("Node"):
		value.Name, value.Exact = "Node", false
	case len(node.Layers) > 0:
		value.Exact = false // A native class, whose members are unknown.
	}
	return value
}

// NodeAt returns what from.get_node(path) is.
func (p *Program) NodeAt(from *Value, path string) *Value {
	found := ofName("Node")
	var nodes []*project.Node
	complete := !from.Partial && len(from.Nodes) > 0
	if strings.HasPrefix(path, "/") {
		nodes, complete = p.Follow(p.TreeRoot(), path)
	} else {
		for _, node := range from.Nodes {
			reached, all := p.Follow(node, path)
			nodes, complete = append(nodes, reached...), complete && all
		}
	}
	if complete && len(nodes) > 0 {
		found = nil
	}
	for _, node := range nodes {
		found = join(found, p.NodeValue(node))
	}
	return found
}

// Follow returns the static nodes that a path names, going out through the scenes that
// instance the node's own. It is not complete if the path can also name a node made at run time.
func (p *Program) Follow(from *project.Node, path string) (nodes []*project.Node, complete bool) {
	budget := 4 * maxAlternatives
	if strings.HasPrefix(path, "/") {
		rest, ok := strings.CutPrefix(path+"/", "/root/")
		if !ok {
			return nil, false
		}
		from, path = p.TreeRoot(), rest
	}
	complete = p.follow(from, path, &budget, &nodes)
	return nodes, complete
}

func (p *Program) follow(from *project.Node, path string, budget *int, nodes *[]*project.Node) (complete bool) {
	if *budget--; *budget < 0 {
		return false
	}
	last, rest := from.Follow(path)
	if rest == "" {
		*nodes = appendKnown(*nodes, last)
		return true
	}
	name, after, _ := strings.Cut(rest, "/")
	if last == p.TreeRoot() {
		// Any scene can become the current one, or be added to /root.
		for _, scene := range p.Scenes {
			if root := scene.Root(); root != nil && root.Name == name {
				complete = p.follow(root, after, budget, nodes) || complete
			}
		}
		return complete
	}
	if name == ".." && slices.Contains(p.MainScenes(), last.Scene) {
		return p.follow(p.TreeRoot(), after, budget, nodes)
	}
	lifted := last.Lifted()
	complete = len(lifted) > 0
	for _, outer := range lifted {
		complete = p.follow(outer, rest, budget, nodes) && complete
	}
	return complete
}

func (p *Program) ownerOf(of *Value) *Value {
	var found *Value
	for _, node := range of.Nodes {
		candidates := []*project.Node{node}
		if node.Parent == nil {
			candidates = node.Lifted()
		}
		if len(candidates) == 0 {
			found = join(found, ofName("Node"))
		}
		for _, candidate := range candidates {
			if owner := candidate.Owner(); owner != nil {
				found = join(found, p.NodeValue(owner))
			}
		}
	}
	if found == nil || of.Partial {
		return join(found, ofName("Node"))
	}
	return found
}

// descendantNamed is find_child with a plain name, among the nodes that the receiver's own scenes declare.
func (p *Program) descendantNamed(of *Value, name string) *Value {
	var found *Value
	for _, node := range of.Nodes {
		match := ofName("Node")
		if scene := node.Instanced(); scene != nil {
			named := func(decl *project.Decl) bool { return decl.Name == name && decl.Path != "." }
			if index := slices.IndexFunc(scene.Decls, named); index >= 0 {
				match = p.NodeAt(p.NodeValue(node), scene.Decls[index].Path)
			}
		}
		found = join(found, match)
	}
	if found == nil || of.Partial {
		return join(found, ofName("Node"))
	}
	return found
}

// EngineCallback reports whether the engine itself calls the method, as it does _ready.
func (f *Func) EngineCallback() bool {
	if f.Kind != Method || !strings.HasPrefix(f.Name, "_") {
		return false
	}
	member, _ := engine.Lookup(f.Class.native(), f.Name)
	if f.Class.Native == "" && !member.Virtual {
		member, _ = engine.Lookup("Control", f.Name)
	}
	unlisted := []string{"_init", "_static_init", "_notification", "_get", "_set", "_to_string"}
	return member.Virtual || slices.Contains(unlisted, f.Name)
}

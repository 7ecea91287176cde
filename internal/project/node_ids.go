package project

import (
	"path"
	"strings"

	"gdnetlint/tscn"
)

// followIDs finds the nodes that were renamed or moved in an instanced or inherited scene since this one was saved.
// From 4.6, Godot falls back on unique_id and parent_id_path when a name is gone.
func (s *Scene) followIDs() {
	if s.idsFollowed {
		return
	}
	s.idsFollowed = true
	var named []*Decl
	for _, decl := range s.Decls {
		if decl.Instance != nil {
			decl.Instance.followIDs()
		}
		if decl != s.root && (decl.Section.Attr("parent_id_path").Kind != tscn.None || !decl.makesNode() && decl.id() != "") {
			named = append(named, decl)
		}
	}
	if len(named) == 0 || s.leadsToCycle() {
		return
	}
	// The scene's own tree must not be built before its declarations are final.
	tree := &Node{Scene: s, project: s.project}
	tree.addLayer(s.root)
	moved := map[string]string{}
	for _, decl := range named {
		if now := decl.pathByIDs(tree); now != decl.Path {
			moved[decl.Path] = now
		}
	}
	if len(moved) > 0 {
		s.root, s.Decls, s.makers = nil, nil, nil
		s.declareNodes(moved)
		s.linkInstances()
	}
}

func (d *Decl) id() string { return d.Section.Attr("unique_id").Text }

func (d *Decl) makesNode() bool { return d.Class != "" || d.Instance != nil || d.unreadable }

// pathByIDs returns where Godot puts the declared node.
func (d *Decl) pathByIDs(tree *Node) string {
	parent := path.Dir(d.Path)
	if ids := d.Section.Attr("parent_id_path"); ids.Kind == tscn.Call && tree.lacks(parent) {
		if found := d.Scene.pathOf(d.Scene.Locate(ids.Span).Text()[len(ids.Text):]); found != "" {
			parent = found
		}
	}
	byName := path.Join(parent, d.Name)
	if d.makesNode() || !tree.lacks(byName) {
		return byName
	}
	for holder := tree.descendant(parent); holder != nil; holder = holder.Parent {
		for _, layer := range holder.Layers {
			if found := layer.Instance.maker(d.id()); found != nil {
				return path.Join(holder.Path(), found.Path)
			}
		}
	}
	return byName
}

// lacks reports whether it is certain that no scene makes a node at a path.
func (n *Node) lacks(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if n.opaque || name == "." {
			return false
		}
		if n = n.Child(name); n == nil {
			return true
		}
	}
	return !n.opaque && n.Class() == ""
}

// pathOf follows a list such as "(3, 7)", in which each id names a node of the scene that the last one instances. It returns "" if one is gone.
func (s *Scene) pathOf(ids string) (found string) {
	for id := range strings.SplitSeq(strings.Trim(ids, "( )"), ",") {
		decl := s.maker(strings.TrimSpace(id))
		if decl == nil {
			return ""
		}
		found, s = path.Join(found, decl.Path), decl.Instance
	}
	return found
}

// maker returns the declaration that makes the node with an id, in the scene or one that it inherits, or nil.
func (s *Scene) maker(id string) *Decl {
	for ; s != nil && s.root != nil && id != ""; s = s.root.Instance {
		if s.makers == nil {
			s.makers = map[string]*Decl{}
			for _, decl := range s.Decls {
				if decl.makesNode() {
					s.makers[decl.id()] = decl
				}
			}
		}
		if decl := s.makers[id]; decl != nil {
			return decl
		}
	}
	return nil
}

// movedPath returns a path after the move of its node, or of the nearest one above it.
func movedPath(old string, moved map[string]string) string {
	for end := len(old); end > 0 && len(moved) > 0; end = strings.LastIndexByte(old[:end], '/') {
		if now, ok := moved[old[:end]]; ok {
			return path.Join(now, old[end:])
		}
	}
	return old
}

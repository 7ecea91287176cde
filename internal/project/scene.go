package project

import (
	"slices"
	"strings"
	"sync/atomic"

	"gdnetlint/internal/lazy"
	"gdnetlint/tscn"
)

// Scene is a .tscn file or, with no nodes, a .tres file.
type Scene struct {
	Res      string
	File     *File
	Sections *tscn.File
	// Decls holds the [node] sections in file order.
	Decls []*Decl
	// BuiltIns holds the scripts that are saved in a .tscn file.
	BuiltIns []*Script
	// Instances holds the nodes of other scenes that instance or inherit this one.
	Instances []*Decl

	project *Project
	root    *Decl
	tree    lazy.Value[*Node]
	byID    map[resourceID]*tscn.Section
	unique  lazy.Value[map[string]*Decl]
	// cyclic is set while it is being worked out, so that a way back to the scene finds it so.
	cyclic, cycleSought bool
	// makers holds the declarations that make nodes, by their unique_id.
	makers      map[string]*Decl
	idsFollowed bool
}

type resourceID struct {
	external bool
	id       string
}

// Decl is what one scene file says about a node: it makes it, instances it or overrides it.
type Decl struct {
	Scene *Scene
	// Section is nil for a node of an instanced scene that is only named on the way to another.
	Section *tscn.Section
	Name    string
	// Class is "" unless the section makes the node.
	Class string
	// Path is relative to the scene's root, which is ".".
	Path     string
	Instance *Scene

	children []*Decl
	// unreadable marks an instance of a scene that is missing, binary or a placeholder.
	unreadable bool
	// scriptSetting is nil unless the section sets or clears the script.
	scriptSetting *tscn.Property
	attached      atomic.Pointer[Script]
}

// Locate returns where a span lies in the scene's file.
func (s *Scene) Locate(span tscn.Span) Location { return Location{s.File, span.Start, span.End} }

// Root returns the root of the scene's own tree, or nil if the file has no nodes.
func (s *Scene) Root() *Node {
	return s.tree.Get(func() *Node {
		if s.root == nil {
			return nil
		}
		tree := &Node{Name: s.root.Name, Scene: s, project: s.project}
		tree.addLayer(s.root)
		return tree
	})
}

// Node returns the declared node in its scene's own tree, or nil if Godot would drop it.
func (d *Decl) Node() *Node { return d.Scene.Root().Find(d.Path) }

// SetsScript reports whether the section gives the node a script, or takes it away.
func (d *Decl) SetsScript() bool { return d.scriptSetting != nil }

func (d *Decl) script() *Script {
	script := d.attached.Load()
	if script == nil {
		script = d.Scene.project.Script(d.Scene.Reference(d.scriptSetting.Value))
		d.attached.Store(script)
	}
	return script
}

// uniqueDecl returns the first node that the file makes %name, or nil.
func (s *Scene) uniqueDecl(name string) *Decl {
	return s.unique.Get(func() map[string]*Decl {
		unique := map[string]*Decl{}
		for _, decl := range s.Decls {
			if unique[decl.Name] == nil && decl.Section.Get("unique_name_in_owner").IsTrue() {
				unique[decl.Name] = decl
			}
		}
		return unique
	})[name]
}

func (s *Scene) indexDefinitions() {
	s.byID = map[resourceID]*tscn.Section{}
	for _, section := range s.Sections.Sections {
		if section.Name == "ext_resource" || section.Name == "sub_resource" {
			s.byID[resourceID{section.Name == "ext_resource", section.Attr("id").Text}] = section
		}
	}
}

// declareNodes reads the [node] sections. moved gives the present paths of the nodes whose paths in the file are stale.
func (s *Scene) declareNodes(moved map[string]string) {
	s.indexDefinitions()
	byPath := map[string]*Decl{}
	var declare func(path string) *Decl
	declare = func(path string) *Decl {
		if decl := byPath[path]; decl != nil {
			return decl
		}
		parent, name := ".", path
		if slash := strings.LastIndexByte(path, '/'); slash >= 0 {
			parent, name = path[:slash], path[slash+1:]
		}
		decl, holder := &Decl{Scene: s, Name: name, Path: path}, declare(parent)
		holder.children = append(holder.children, decl)
		byPath[path] = decl
		return decl
	}
	for _, section := range s.Sections.Sections {
		if section.Name != "node" {
			continue
		}
		name, parent := section.Attr("name").Text, strings.TrimPrefix(section.Attr("parent").Text, "./")
		var decl *Decl
		switch {
		case s.root == nil:
			s.root = &Decl{Scene: s, Name: name, Path: "."}
			decl, byPath["."] = s.root, s.root
		case parent == "." || parent == "":
			decl = declare(movedPath(name, moved))
		default:
			decl = declare(movedPath(parent+"/"+name, moved))
		}
		if decl.Section == nil {
			decl.Section, decl.Class = section, section.Attr("type").Text
			decl.scriptSetting = section.Property("script")
			s.Decls = append(s.Decls, decl)
		}
	}
}

func (s *Scene) linkInstances() {
	for _, decl := range s.Decls {
		s.linkInstance(decl)
	}
}

func (s *Scene) linkInstance(decl *Decl) {
	instance := decl.Section.Attr("instance")
	if instance.Kind == tscn.None {
		decl.unreadable = decl.Section.Attr("instance_placeholder").Kind != tscn.None
		return
	}
	decl.Instance = s.project.resources[s.Reference(instance)]
	decl.unreadable = decl.Instance == nil
}

// leadsToCycle reports whether the scene, or one that it instances, instances itself. Godot loads no such scene.
func (s *Scene) leadsToCycle() bool {
	if !s.cycleSought {
		s.cyclic, s.cycleSought = true, true
		s.cyclic = slices.ContainsFunc(s.Decls, func(decl *Decl) bool { return decl.Instance != nil && decl.Instance.leadsToCycle() })
	}
	return s.cyclic
}

// Definition returns the [ext_resource] or [sub_resource] that a value refers to, or nil.
func (s *Scene) Definition(value tscn.Value) *tscn.Section {
	if value.Kind != tscn.Call || value.Text != "ExtResource" && value.Text != "SubResource" {
		return nil
	}
	return s.byID[resourceID{value.Text == "ExtResource", value.Arg()}]
}

// Reference returns the resolved path of the resource that a value refers to, or "".
func (s *Scene) Reference(value tscn.Value) string {
	section := s.Definition(value)
	if section == nil {
		return ""
	}
	if section.Name == "sub_resource" {
		return s.Res + "::" + value.Arg()
	}
	return s.external(section)
}

// external returns the resolved path of an [ext_resource].
func (s *Scene) external(section *tscn.Section) string {
	res := s.project.Resolve(section.Attr("path").Text, s.Res)
	if uid := section.Attr("uid").Text; uid != "" && isSource(res) && s.project.scripts[res] == nil && !s.project.Exists(res) {
		if moved := s.project.resolveUID(uid, allStages); moved != "" {
			return moved
		}
	}
	return res
}

// Resource returns the properties of the resource that a value refers to, and the
// file that holds them: this one or a .tres. The section is nil if they cannot be read.
func (s *Scene) Resource(value tscn.Value) (*Scene, *tscn.Section) {
	if section := s.Definition(value); section != nil && section.Name == "sub_resource" {
		return s, section
	}
	if file := s.project.Resource(s.Reference(value)); file != nil {
		return file, file.Sections.Section("resource")
	}
	return nil, nil
}

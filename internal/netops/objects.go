package netops

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Object is a spawner or a synchronizer, whether a scene declares it or code makes it.
type Object struct {
	// Node is the object in the scene that makes it. It is nil for one made in code.
	Node *project.Node
	// Made is the call of new, for one made in code.
	Made  *resolve.Call
	Value *resolve.Value

	game *Game
	kind string
}

// objects returns the objects of an engine class, subclasses included.
func (g *Game) objects(kind string) []Object {
	var objects []Object
	for _, scene := range g.Scenes {
		for _, decl := range scene.Decls {
			if decl.Class == kind {
				if node := decl.Node(); node != nil {
					objects = append(objects, Object{Node: node, Value: g.NodeValue(node), game: g, kind: kind})
				}
			}
		}
	}
	if len(g.Mentions(kind)) == 0 && !slices.ContainsFunc(g.Classes, func(class *resolve.Class) bool { return class.Native == kind }) {
		return objects
	}
	for _, call := range g.Calls("new") {
		if call.MakesEngineObject && flow.LastName(call.Receiver) != kind {
			continue
		}
		if on := call.On(); on.Static && on.Is(kind) && !flow.IsTestOrEditorCode(call.Func) {
			objects = append(objects, Object{Made: call, Value: call.Func.Eval(call.Syntax), game: g, kind: kind})
		}
	}
	return objects
}

// At returns the object's header in its scene, or the call that makes it.
func (o *Object) At() project.Location {
	if o.Node != nil {
		return o.Node.At()
	}
	return o.Made.At()
}

// Label names the object for a message.
func (o *Object) Label() string {
	if o.Node != nil {
		return "`" + o.Node.Label() + "`"
	}
	return "this " + o.kind
}

// Is reports whether a value is known to be able to be the object.
func (o *Object) Is(value *resolve.Value) bool {
	return o.Node != nil && value.Holds(o.Node) || value.SharesOrigin(o.Value) || value.Self && o.Value.Class.Derives(value.Class)
}

// MayBe reports whether nothing rules out that a value is the object.
func (o *Object) MayBe(value *resolve.Value) bool {
	return o.Is(value) || value.Partial && value.MayBe(o.kind) && (value.Class == nil || o.Value.Class.Derives(value.Class))
}

// Appearances returns the object in its own scene and in each that instances or inherits it.
func (o *Object) Appearances() []*project.Node {
	if o.Node == nil {
		return nil
	}
	nodes, _ := o.Node.Appearances()
	return nodes
}

// Writes returns the code that may set a property of the object.
func (o *Object) Writes(property string) []*resolve.Write {
	return lists.Filter(o.game.Writes(property), func(write *resolve.Write) bool { return o.MayBe(write.On()) })
}

// Calls returns the calls of a method that may be made on the object.
func (o *Object) Calls(method string) []*resolve.Call {
	return lists.Filter(o.game.Calls(method), func(call *resolve.Call) bool { return o.MayBe(call.On()) })
}

// Hidden reports whether something that the model cannot read may configure the
// object: a missing script or scene on it or above it, or a parent of a native class.
func (o *Object) Hidden() bool {
	if o.Node == nil {
		return o.Value.Class != nil && !o.Value.Class.Complete() || o.Made.Func.Syntax.Broken
	}
	nodes, complete := o.Node.Appearances()
	return !complete || slices.ContainsFunc(nodes, func(node *project.Node) bool {
		for above := node; above != nil; above = above.Parent {
			value := o.game.NodeValue(above)
			if _, readable := above.Script(); !readable || !value.Exact && above == node.Parent || value.Class != nil && !value.Class.Complete() {
				return true
			}
		}
		return false
	})
}

// Unused reports whether the object is the root of a scene, or is made by a call, that nothing is known to put in a tree.
func (o *Object) Unused() bool {
	if o.Node == nil {
		return !slices.ContainsFunc(o.game.Adds(), func(add *Add) bool { return o.Is(add.Child) })
	}
	return o.Node.Parent == nil && len(o.Appearances()) == 1 && len(o.game.AddsOf(o.Node.Scene)) == 0
}

// Set reports whether a scene gives a property a value other than an empty path or null, or code may.
func (o *Object) Set(property string) bool {
	return len(o.Writes(property)) > 0 || slices.ContainsFunc(o.Appearances(), func(node *project.Node) bool {
		setting, ok := node.Property(property)
		return ok && (setting.Value.Arg() != "" || len(setting.Value.Items) == 0 && setting.Value.Text != "null" && setting.Value.Text != "")
	})
}

// Target returns the nodes that a NodePath property names. fallback is the property's default.
func (o *Object) Target(property, fallback string) *resolve.Value {
	var values []*resolve.Value
	for _, node := range o.Appearances() {
		path := fallback
		if setting, ok := node.Property(property); ok {
			path = setting.Value.Arg()
		}
		if path != "" {
			values = append(values, o.game.NodeAt(o.game.NodeValue(node), path))
		}
	}
	for _, write := range o.Writes(property) {
		value := resolve.Unknown()
		if path, known := write.Assigned().Text(); known && o.Is(write.On()) {
			value = o.game.NodeAt(o.Value, path)
		} else if call := flow.CallIn(write.Func, write.Value); call != nil && call.Name == "get_path" {
			value = call.On()
		} else if call != nil && call.Name == "get_path_to" {
			value = call.Arg(0)
		}
		values = append(values, value)
	}
	return resolve.Join(values)
}

package resolve

import (
	"slices"
	"strconv"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

func (f *Func) evalCall(syntax *parser.Call) *Value {
	call := f.CallAt(syntax)
	switch {
	case call == nil:
		return unknown
	case call.Deferred:
		return null
	case call.Receiver == nil && engine.IsVariantType(call.Name):
		return call.construct()
	case call.Global():
		return call.globalResult()
	}
	if call.Name == "new" && call.On().Static {
		on := call.On()
		return &Value{Type: on.Type, Exact: true, Classes: on.Classes, Partial: on.Partial, Origins: []Expr{{f, syntax}}}
	}
	funcs, sure := call.Callees()
	if len(funcs) > 0 && sure {
		var result *Value
		for _, fn := range funcs {
			result = join(result, fn.Result())
		}
		return result.seenFrom(call.On)
	}
	on := call.On()
	if result := call.specialResult(on); result != nil {
		return result
	}
	if member, ok := engine.Lookup(on.Name, call.Name); ok && member.Kind == engine.Method {
		return ofType(engineType(member.Type))
	}
	if typ, ok := engine.VariantMember(on.Name, call.Name); ok {
		return ofType(engineType(typ))
	}
	// A method that only nodes have shows the receiver to be one. Arrays have duplicate too.
	if member, ok := engine.Lookup("Node", call.Name); ok && on.MayBe("Node") && member.Class == "Node" && len(funcs) == 0 && call.Name != "duplicate" {
		return ofType(engineType(member.Type))
	}
	return unknown
}

// seenFrom drops the claim to be self from a value that was read on another object.
func (v *Value) seenFrom(on func() *Value) *Value {
	if !v.Self || on().Self {
		return v
	}
	return v.with(func(v *Value) { v.Self = false })
}

// computed reports whether an expression is a call or a lookup, which a conversion is not worth following into.
func computed(expr parser.Expr) bool {
	switch expr.(type) {
	case *parser.Call, *parser.Index:
		return true
	}
	return false
}

func (c *Call) construct() *Value {
	if plainData(Type{Name: c.Name}) || len(c.Args) > 0 && computed(c.Args[0]) && c.Name != "Callable" && c.Name != "Signal" {
		return ofName(c.Name)
	}
	first := c.Arg(0)
	switch c.Name {
	case "String", "StringName", "NodePath":
		if text, ok := first.Text(); ok || len(c.Args) == 0 {
			return constant(c.Name, text)
		}
	case "int":
		if number, ok := first.Number(); ok {
			return constant("int", int64(number))
		}
	case "Callable", "Signal":
		if name, ok := c.Arg(1).Text(); ok {
			return c.Func.Program().memberOf(first, c.Name, name)
		}
		if len(c.Args) == 1 && first.Name == c.Name {
			return first
		}
	}
	return ofName(c.Name)
}

func (c *Call) globalResult() *Value {
	switch c.Name {
	case "preload", "load":
		return c.loaded()
	case "range":
		return &Value{Type: Type{Name: "Array"}, Exact: true, Partial: true}
	case "str":
		if len(c.Args) != 1 || computed(c.Args[0]) {
			break
		}
		switch known := c.Arg(0).Const.(type) {
		case string:
			return constant("String", known)
		case int64:
			return constant("String", strconv.FormatInt(known, 10))
		}
	}
	typ, _ := engine.GlobalResult(c.Name)
	return ofType(engineType(typ))
}

func (c *Call) loaded() *Value { return c.Func.Load(c.Arg(0)) }

// Load returns the resource that a path names, as load does in the function.
func (f *Func) Load(reference *Value) *Value {
	p := f.Program()
	var resource *Value
	for _, text := range reference.Texts {
		resource = join(resource, p.ResourceAt(p.Resolve(text, f.Class.Script.Res)))
	}
	if resource == nil || reference.Partial {
		return join(resource, ofName("Resource"))
	}
	return resource
}

// ResourceAt returns the resource at a resolved path.
func (p *Program) ResourceAt(res string) *Value {
	if class := p.ClassOf(p.Script(res)); class != nil {
		return class.static()
	}
	if scene := p.Scene(res); scene != nil {
		return &Value{Type: Type{Name: "PackedScene"}, Exact: true, Scenes: appendKnown(nil, scene)}
	}
	switch project.Ext(res) {
	case ".tscn", ".scn":
		return ofName("PackedScene")
	case ".gd", ".cs", "":
		return unknown // It may be a class.
	}
	return ofName("Resource")
}

// specialResult knows the engine's methods whose result depends on the receiver or the arguments.
func (c *Call) specialResult(on *Value) *Value {
	p := c.Func.Program()
	switch on.Name {
	case "Callable":
		return c.rebound(on)
	case "Array", "Dictionary":
		return c.containerResult(on)
	case "ResourceLoader":
		if c.Name == "load" || c.Name == "load_threaded_get" {
			return c.loaded()
		}
	}
	switch c.Name {
	case "instantiate":
		if on.MayBe("PackedScene") {
			return c.instantiated(on)
		}
	case "duplicate":
		if on.IsObject() {
			return on.with(func(v *Value) { v.Self, v.Origins = false, []Expr{{c.Func, c.Syntax}} })
		}
	case "get_node", "get_node_or_null":
		if target, ok := c.Arg(0).Text(); ok {
			return p.NodeAt(on, target)
		}
	case "get_parent":
		return p.NodeAt(on, "..")
	case "get_owner":
		return p.ownerOf(on)
	case "find_child":
		if name, ok := c.Arg(0).Text(); ok {
			return p.descendantNamed(on, name)
		}
	case "get_root":
		if on.Is("SceneTree") {
			return p.NodeValue(p.TreeRoot())
		}
	}
	return nil
}

func (c *Call) instantiated(packed *Value) *Value {
	var root *Value
	for _, scene := range packed.Scenes {
		root = join(root, c.Func.Program().NodeValue(scene.Root()))
	}
	if root == nil || packed.Partial {
		root = join(root, ofName("Node"))
	}
	return root.with(func(v *Value) { v.Origins = []Expr{{c.Func, c.Syntax}} })
}

func (c *Call) rebound(callable *Value) *Value {
	if c.Name != "bind" && c.Name != "bindv" && c.Name != "unbind" {
		return nil
	}
	if callable.Member == nil {
		return callable
	}
	member := *callable.Member
	if c.Name == "bind" {
		var bound []Expr
		for _, arg := range c.Args {
			bound = append(bound, Expr{c.Func, arg})
		}
		member.Bound = slices.Concat(bound, member.Bound)
	} else {
		member.Reshaped = true
	}
	return callable.with(func(v *Value) { v.Member = &member })
}

func (c *Call) containerResult(on *Value) *Value {
	switch c.Name {
	case "pick_random", "front", "back", "pop_front", "pop_back", "pop_at":
		return on.element(unknown)
	case "get":
		if len(on.Origins)+len(on.Args) == 0 {
			return unknown
		}
		if len(c.Args) == 2 {
			return join(on.element(c.Arg(0)), c.Arg(1))
		}
		return on.element(c.Arg(0))
	case "duplicate":
		return &Value{Type: on.Type, Exact: on.Exact, Partial: true}
	case "keys", "values":
		// Only a typed dictionary gives typed arrays.
		return &Value{Type: Type{Name: "Array"}, Exact: on.Exact && len(on.Args) == 0, Partial: true}
	case "map":
		return &Value{Type: Type{Name: "Array"}, Exact: true, Partial: true}
	}
	return nil
}

package resolve

import (
	"slices"
	"strconv"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

func (e *evaluator) call(f *Func, syntax *parser.Call) *Value {
	call := f.CallAt(syntax)
	switch {
	case call == nil:
		return unknown
	case call.Deferred:
		return null
	case call.Receiver == nil && engine.IsVariantType(call.Name):
		return e.construct(call)
	case call.Global():
		return e.globalResult(call)
	}
	if call.Name == "new" && e.on(call).Static {
		on := e.on(call)
		return &Value{Type: on.Type, Exact: true, Classes: on.Classes, Partial: on.Partial, Origins: []Expr{{f, syntax}}}
	}
	callees := e.callees(call)
	if len(callees.funcs) > 0 && callees.sure {
		var result *Value
		for _, fn := range callees.funcs {
			result = join(result, e.result(fn))
		}
		return e.seenFrom(Expr{f, call.Receiver}, result)
	}
	on := e.on(call)
	if result := e.specialResult(call, on); result != nil {
		return result
	}
	if member, ok := engine.Lookup(on.Name, call.Name); ok && member.Kind == engine.Method {
		return ofType(engineType(member.Type))
	}
	if typ, ok := engine.VariantMember(on.Name, call.Name); ok {
		return ofType(engineType(typ))
	}
	if len(callees.funcs) > 0 || !on.MayBe("Node") {
		return unknown
	}
	// A method that only nodes have shows the receiver to be one. Arrays have duplicate too.
	if member, _ := engine.Lookup("Node", call.Name); member.Class == "Node" && call.Name != "duplicate" {
		return ofType(engineType(member.Type))
	}
	return unknown
}

// seenFrom drops the claim to be self from a value that was read on another object.
func (e *evaluator) seenFrom(receiver Expr, v *Value) *Value {
	if !v.Self || e.receiver(receiver.Func, receiver.Syntax).Self {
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

func (e *evaluator) construct(c *Call) *Value {
	converts := computed(c.argument(0)) && c.Name != "Callable" && c.Name != "Signal"
	if converts || plainData(Type{Name: c.Name}) {
		return ofName(c.Name)
	}
	first := e.arg(c, 0)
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
		if name, ok := e.arg(c, 1).Text(); ok {
			return c.Func.Program().memberOf(first, c.Name, name)
		}
		if len(c.Args) == 1 && first.Name == c.Name {
			return first
		}
	}
	return ofName(c.Name)
}

func (e *evaluator) globalResult(c *Call) *Value {
	switch c.Name {
	case "preload", "load":
		return e.loaded(c)
	case "range":
		return &Value{Type: Type{Name: "Array"}, Exact: true, Partial: true}
	case "str":
		if len(c.Args) != 1 || computed(c.Args[0]) {
			break
		}
		switch known := e.arg(c, 0).Const.(type) {
		case string:
			return constant("String", known)
		case int64:
			return constant("String", strconv.FormatInt(known, 10))
		}
	}
	typ, _ := engine.GlobalResult(c.Name)
	return ofType(engineType(typ))
}

func (e *evaluator) loaded(c *Call) *Value { return c.Func.Load(e.arg(c, 0)) }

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
func (e *evaluator) specialResult(c *Call, on *Value) *Value {
	p := c.Func.Program()
	switch on.Name {
	case "Callable":
		return c.rebound(on)
	case "Array", "Dictionary":
		return e.containerResult(c, on)
	case "ResourceLoader":
		if c.Name == "load" || c.Name == "load_threaded_get" {
			return e.loaded(c)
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
		if target, ok := e.arg(c, 0).Text(); ok {
			return p.NodeAt(on, target)
		}
	case "get_parent":
		return p.NodeAt(on, "..")
	case "get_spawn_path":
		if on.Is("MultiplayerSpawner") {
			return p.storedPath(on, "spawn_path")
		}
	case "get_owner":
		return p.ownerOf(on)
	case "find_child":
		if name, ok := e.arg(c, 0).Text(); ok {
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

func (e *evaluator) containerResult(c *Call, on *Value) *Value {
	switch c.Name {
	case "pick_random", "front", "back", "pop_front", "pop_back", "pop_at":
		return e.element(on, unknown)
	case "get":
		if len(on.Origins)+len(on.Args) == 0 {
			return unknown
		}
		if len(c.Args) == 2 {
			return join(e.element(on, e.arg(c, 0)), e.arg(c, 1))
		}
		return e.element(on, e.arg(c, 0))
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

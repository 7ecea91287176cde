package resolve

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

func (e *evaluator) name(f *Func, name *parser.Ident) *Value {
	p := f.Program()
	switch name.Name {
	case "self":
		return f.Class.Self()
	case "super":
		return f.Class.super()
	case "OK":
		return constant("int", int64(0))
	}
	if local := f.Local(name); local != nil {
		return e.valueAt(local, name.Span)
	}
	if member := f.Class.visible(name.Name); member != nil {
		return e.scriptMember(p, f.Class.Self(), member, name.Name)
	}
	if class := p.globals[name.Name]; class != nil {
		return class.static()
	}
	if autoload := p.autoloads[name.Name]; autoload != nil && !f.Class.IsCSharp() {
		return p.NodeValue(autoload.Node)
	}
	if value := engineName(name.Name); value != nil {
		return value
	}
	return p.engineMember(f.Class.Self(), name.Name)
}

// engineNames holds the values that [engineName] has given out.
var engineNames sync.Map

// engineName returns the singleton, the class or the built-in type of that name, or nil.
func engineName(name string) *Value {
	if !engine.IsClass(name) && !engine.IsVariantType(name) {
		return nil
	}
	value, known := engineNames.Load(name)
	if !known {
		name, singleton := strings.Clone(name), engine.IsSingleton(name)
		value, _ = engineNames.LoadOrStore(name, &Value{Type: Type{Name: name}, Exact: singleton, Static: !singleton})
	}
	return value.(*Value)
}

func (c *Class) static() *Value {
	return c.asValue.Get(func() *Value { return &Value{Type: c.Instance(), Static: true, Classes: c.alone[:]} })
}

func (c *Class) super() *Value {
	return c.Self().with(func(v *Value) {
		v.Class, v.Classes, v.Exact, v.Partial = c.Base, appendKnown(nil, c.Base), true, false
	})
}

// Property returns what on.name is: a variable, a constant, a method, a signal or an inner class.
func (p *Program) Property(on *Value, name string) *Value {
	return ask(func(e *evaluator) *Value { return e.property(p, on, name) })
}

func (e *evaluator) property(p *Program, on *Value, name string) *Value {
	if on.enum != nil {
		named := func(value *parser.EnumValue) bool { return value.Name.Name == name }
		if index := slices.IndexFunc(on.enum.Syntax.Values, named); index >= 0 {
			return e.enumerated(enumValue{on.enum, index})
		}
		return unknown
	}
	if on.Name == "Dictionary" {
		return e.element(on, constant("String", name))
	}
	if member := on.Class.member(name); member != nil {
		return e.scriptMember(p, on, member, name)
	}
	if value := p.engineMember(on, name); value != unknown {
		return value
	}
	var found *Value
	for _, class := range on.Classes {
		if member := class.member(name); member != nil {
			found = join(found, e.scriptMember(p, on, member, name))
		}
	}
	switch {
	case found != nil && !on.Partial:
		return found
	case on.isBuiltIn():
		return unknown
	case p.vars.has(name):
		return join(found, unknown)
	case p.methods.has(name) && !p.signals.has(name):
		return p.memberOf(on, "Callable", name).guessed(on)
	case p.signals.has(name) && !p.methods.has(name):
		return p.memberOf(on, "Signal", name).guessed(on)
	}
	return unknown
}

// guessed marks a member that is known only by its name, which may as well be a dictionary's key.
func (v *Value) guessed(on *Value) *Value {
	v.Partial = !on.IsObject() || !on.Is("Node")
	return v
}

func (p *Program) memberOf(on *Value, typ, name string) *Value {
	return &Value{Type: Type{Name: typ}, Member: &Member{On: on, Name: name, program: p}}
}

func (e *evaluator) scriptMember(p *Program, on *Value, member any, name string) *Value {
	switch member := member.(type) {
	case *Var:
		return e.value(member)
	case *Func:
		return p.memberOf(on, "Callable", name)
	case *Signal:
		return p.memberOf(on, "Signal", name)
	case *Class:
		return member.static()
	case *Enum:
		return &Value{Type: Type{Name: "Dictionary"}, enum: member}
	case enumValue:
		return e.enumerated(member)
	}
	return unknown
}

func (p *Program) engineMember(on *Value, name string) *Value {
	if on.isBuiltIn() {
		sends := on.Name == "Callable" && (name == "rpc" || name == "rpc_id")
		emits := on.Name == "Signal" && name == "emit"
		if sends || emits {
			return p.memberOf(on, "Callable", name)
		}
		if typ, ok := engine.VariantMember(on.Name, name); ok {
			return ofType(engineType(typ))
		}
		return unknown
	}
	member, ok := engine.Lookup(on.Name, name)
	if !ok {
		baseKnown := on.Class != nil && on.Class.Native != ""
		if name != "multiplayer" || on.Name == "SceneTree" || baseKnown || p.Declares(name) {
			return unknown
		}
		return ofName("MultiplayerAPI") // Whatever has this property is a node.
	}
	switch {
	case member.Kind == engine.Method:
		return p.memberOf(on, "Callable", name)
	case member.Kind == engine.Signal:
		return p.memberOf(on, "Signal", name)
	case name == "TARGET_PEER_SERVER":
		return constant("int", int64(1))
	case name == "TARGET_PEER_BROADCAST":
		return constant("int", int64(0))
	case member.Kind == engine.Constant:
		return ofName("int")
	case member.Class == "SceneTree" && name == "root":
		return p.NodeValue(p.TreeRoot())
	case member.Class == "Node" && name == "owner":
		return p.ownerOf(on)
	case member.Type == "NodePath":
		return p.storedPath(on, name)
	}
	return ofType(engineType(member.Type))
}

// storedPath returns an engine property such as spawn_path. It is a constant if all scenes give it one value and no code sets it.
func (p *Program) storedPath(on *Value, name string) *Value {
	var path *Value
	if on.Partial || len(on.Nodes) == 0 || len(p.Writes(name)) > 0 {
		return ofName("NodePath")
	}
	for _, node := range on.Nodes {
		appearances, complete := node.Appearances()
		for _, appearance := range appearances {
			setting, ok := appearance.Property(name)
			if !ok || !complete {
				return ofName("NodePath")
			}
			path = join(path, constant("NodePath", setting.Value.Arg()))
		}
	}
	return cmp.Or(path, ofName("NodePath"))
}

func (e *evaluator) enumerated(v enumValue) *Value {
	for i := v.index; i >= 0; i-- {
		if explicit := v.Syntax.Values[i].Value; explicit != nil {
			if number, ok := e.follow(v.Class.Init, explicit).Int(); ok {
				return constant("int", number+int64(v.index-i))
			}
			return ofName("int")
		}
	}
	return constant("int", int64(v.index))
}

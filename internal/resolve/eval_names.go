package resolve

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

func (f *Func) evalName(name *parser.Ident) *Value {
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
		return local.valueAt(name.Span)
	}
	if member := f.Class.visible(name.Name); member != nil {
		return p.scriptMember(f.Class.Self(), member, name.Name)
	}
	if class := p.globals[name.Name]; class != nil {
		return class.static()
	}
	if autoload := p.autoloads[name.Name]; autoload != nil {
		return p.NodeValue(autoload.Node)
	}
	if value := p.engineName(name.Name); value != nil {
		return value
	}
	return p.engineMember(f.Class.Self(), name.Name)
}

// engineName returns the singleton, the class or the built-in type of that name, or nil.
func (p *Program) engineName(name string) *Value {
	value := p.engineNames[name]
	if value == nil && (engine.IsClass(name) || engine.IsVariantType(name)) {
		singleton := engine.IsSingleton(name)
		value = &Value{Type: Type{Name: name}, Exact: singleton, Static: !singleton}
		p.engineNames[name] = value
	}
	return value
}

func (c *Class) static() *Value {
	if c.asValue == nil {
		c.asValue = &Value{Type: c.Instance(), Static: true, Classes: c.alone[:]}
	}
	return c.asValue
}

func (c *Class) super() *Value {
	return c.Self().with(func(v *Value) {
		v.Class, v.Classes, v.Exact, v.Partial = c.Base, appendKnown(nil, c.Base), true, false
	})
}

// Property returns what on.name is: a variable, a constant, a method, a signal or an inner class.
func (p *Program) Property(on *Value, name string) *Value {
	if on.enum != nil {
		named := func(value *parser.EnumValue) bool { return value.Name.Name == name }
		if index := slices.IndexFunc(on.enum.Syntax.Values, named); index >= 0 {
			return enumValue{on.enum, index}.value()
		}
		return unknown
	}
	if on.Name == "Dictionary" {
		return on.element(constant("String", name))
	}
	if member := on.Class.member(name); member != nil {
		return p.scriptMember(on, member, name)
	}
	if value := p.engineMember(on, name); value != unknown {
		return value
	}
	var found *Value
	for _, class := range on.Classes {
		if member := class.member(name); member != nil {
			found = join(found, p.scriptMember(on, member, name))
		}
	}
	switch {
	case found != nil && !on.Partial:
		return found
	case on.Name != "" && !on.IsObject():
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

func (p *Program) scriptMember(on *Value, member any, name string) *Value {
	switch member := member.(type) {
	case *Var:
		return member.Value()
	case *Func:
		return p.memberOf(on, "Callable", name)
	case *Signal:
		return p.memberOf(on, "Signal", name)
	case *Class:
		return member.static()
	case *Enum:
		return &Value{Type: Type{Name: "Dictionary"}, enum: member}
	case enumValue:
		return member.value()
	}
	return unknown
}

func (p *Program) engineMember(on *Value, name string) *Value {
	if on.Name != "" && !on.IsObject() {
		if on.Name == "Callable" && (name == "rpc" || name == "rpc_id") || on.Name == "Signal" && name == "emit" {
			return p.memberOf(on, "Callable", name)
		}
		if typ, ok := engine.VariantMember(on.Name, name); ok {
			return ofType(engineType(typ))
		}
		return unknown
	}
	member, ok := engine.Lookup(on.Name, name)
	if !ok {
		if name != "multiplayer" || on.Name == "SceneTree" || p.Declares(name) || on.Class != nil && on.Class.Native != "" {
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
	}
	return ofType(engineType(member.Type))
}

func (e enumValue) value() *Value {
	for i := e.index; i >= 0; i-- {
		if explicit := e.Syntax.Values[i].Value; explicit != nil {
			if number, ok := e.Class.Init.Eval(explicit).Int(); ok {
				return constant("int", number+int64(e.index-i))
			}
			return ofName("int")
		}
	}
	return constant("int", int64(e.index))
}

package resolve

import (
	"cmp"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// Type is a static type. The zero Type is unknown, or Variant.
type Type struct {
	// Name is a built-in type such as "int", "Nil", or an engine class. Enums are "int".
	Name string
	// Class is the script class, if there is one.
	Class *Class
	// Args holds the element types of a typed array or dictionary.
	Args []Type
}

// IsObject reports whether the type is certainly an Object.
func (t Type) IsObject() bool { return t.Class != nil || (t.Name != "" && engine.IsClass(t.Name)) }

// isBuiltIn reports whether the type is certainly no Object.
func (t Type) isBuiltIn() bool { return t.Name != "" && !t.IsObject() }

// Is reports whether the type is, or inherits from, a built-in type or an engine class.
func (t Type) Is(name string) bool {
	return t.Name == name || (t.Name != "" && engine.Inherits(t.Name, name))
}

// mayBeOfClass reports whether nothing rules out that the type is of an engine class.
func (t Type) mayBeOfClass(class string) bool {
	return t.Name == "" || class == "" || t.Is(class) || engine.Inherits(class, t.Name)
}

func (t Type) String() string {
	name := cmp.Or(t.Name, "Variant")
	if t.Class != nil && t.Class.Syntax.Name != nil {
		name = t.Class.Name()
	}
	if len(t.Args) == 0 {
		return name
	}
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.String()
	}
	return name + "[" + strings.Join(args, ", ") + "]"
}

// native is the engine class whose members the class is known to have.
func (c *Class) native() string { return cmp.Or(c.Native, "Object") }

// Instance returns the type of the class's objects; the zero Type for a nil class.
func (c *Class) Instance() Type {
	if c == nil {
		return Type{}
	}
	return Type{Name: c.native(), Class: c}
}

// Type resolves a type as written in the class.
func (c *Class) Type(syntax *parser.Type) Type {
	if syntax == nil {
		return Type{}
	}
	typ := c.typeNamed(syntax.Names)
	for _, arg := range syntax.Args {
		typ.Args = append(typ.Args, c.Type(arg))
	}
	return typ
}

// Declared returns the variable's type as written, or the zero Type.
func (v *Var) Declared() Type {
	if v.typeName != "" {
		return v.Func.Class.typeCalled(v.typeName, nil)
	}
	return v.Func.Class.Type(v.typ)
}

// soleName returns the name of a type that has no other parts, or "".
// A common one shares no memory with the source, which may be far from the cache.
func soleName(syntax *parser.Type) string {
	if syntax == nil || len(syntax.Names) > 1 || len(syntax.Args) > 0 {
		return ""
	}
	for _, name := range [...]string{"int", "float", "bool", "String", "Dictionary", "Array", "StringName", "Vector2", "Vector3"} {
		if syntax.Names[0].Name == name {
			return name
		}
	}
	return syntax.Names[0].Name
}

func (c *Class) typeNamed(names []*parser.Ident) Type {
	if len(names) == 0 {
		return Type{}
	}
	return c.typeCalled(names[0].Name, names[1:])
}

func (c *Class) typeCalled(name string, rest []*parser.Ident) Type {
	switch name {
	case "int", "float", "bool", "String", "void":
		return engineType(name)
	}
	if engine.IsVariantType(name) || engine.IsClass(name) {
		if len(rest) > 0 {
			return Type{Name: "int"}
		}
		return Type{Name: name}
	}
	if member := c.visible(name); member != nil {
		return memberType(member, rest)
	}
	if class := c.Program.globals[name]; class != nil {
		return class.descend(rest)
	}
	if autoload := c.Program.autoloads[name]; autoload != nil {
		script, _ := autoload.Node.Script()
		return c.Program.ClassOf(script).descend(rest)
	}
	if name == "Error" {
		return Type{Name: "int"}
	}
	return Type{}
}

func (c *Class) descend(names []*parser.Ident) Type {
	if c == nil || len(names) == 0 {
		return c.Instance()
	}
	c.link()
	return memberType(c.member(names[0].Name), names[1:])
}

// memberType follows an inner class, an enum, or a constant that preloads a script.
func memberType(member any, rest []*parser.Ident) Type {
	switch member := member.(type) {
	case *Class:
		return member.descend(rest)
	case *Enum:
		return Type{Name: "int"}
	case *Var:
		call, ok := member.Syntax.Value.(*parser.Call)
		if !ok || !member.Syntax.Const {
			break
		}
		if path := firstString(call.Args); path != nil {
			return member.Func.Class.scriptAt(path.Value).descend(rest)
		}
	}
	return Type{}
}

func (c *Class) scriptAt(reference string) *Class {
	p := c.Program
	return p.ClassOf(p.Script(p.Resolve(reference, c.Script.Res)))
}

// engineType reads a type of the class table.
func engineType(name string) Type {
	switch name {
	case "Variant":
		return Type{}
	case "void":
		return Type{Name: "Nil"}
	}
	if element, ok := strings.CutPrefix(name, "Array["); ok {
		return Type{Name: "Array", Args: []Type{{Name: strings.TrimSuffix(element, "]")}}}
	}
	return Type{Name: name}
}

// commonType returns the nearest type that covers both.
func commonType(a, b Type) Type {
	var common Type
	if a.Name == b.Name {
		common.Name = a.Name
		if len(a.Args) > 0 && a.String() == b.String() {
			common.Args = a.Args
		}
	} else {
		for name := a.Name; name != "" && common.Name == ""; name = engine.Parent(name) {
			if b.Is(name) {
				common.Name = name
			}
		}
	}
	for class := range a.Class.Lineage() {
		if b.Class.Derives(class) {
			common.Class = class
			break
		}
	}
	return common
}

package csharp

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// named is what a name stands for. For a method, the value's type is that of its result.
type named struct {
	value
	isMethod bool
	// own is set for a member of the project, and native for one of the engine.
	own    *member
	native engine.Member
}

// asValue is for a name that is not called, so that a method is a callable.
func (n named) asValue() value {
	if n.isMethod {
		return value{expr: n.expr, typ: typ{name: "Callable"}}
	}
	return n.value
}

func (t *translator) name(node *cssyntax.Node, count int) value {
	return t.lookUp(node, count).asValue()
}

// lookUp translates a bare name that is given that many arguments.
func (t *translator) lookUp(node *cssyntax.Node, count int) named {
	span, name, class := t.at(node), node.Text, t.scope.class
	if x, ok := t.keyword(span, name); ok {
		return named{value: x}
	}
	if found := t.locals[name]; found != nil {
		return named{value: value{expr: t.ident(span, localName(name)), typ: found.typ, entryOf: found.entryOf}, isMethod: found.isFunction}
	}
	if name == "field" && t.backed != "" && class.find(name, anyCount) == nil {
		name = t.backed
	}
	if m := class.find(name, count); m != nil {
		return t.ownMember(span, t.selfIfHidden(span, m.name), span, m)
	}
	if found, ok := engineMember(class.engineBase(), name); ok {
		receiver := t.selfIfHidden(span, found.Name)
		if class.find(found.Name, anyCount) != nil {
			receiver = t.ident(startOf(span), "super") // The class has a `velocity` of its own beside `Velocity`.
		}
		return t.nativeMember(span, receiver, span, found)
	}
	if m := t.staticMember(name, count); m != nil {
		return t.ownMember(span, t.ident(startOf(span), m.owner.res), span, m)
	}
	x := t.typeValue(span, &cssyntax.Type{Span: node.Span, Name: name, Args: node.Types})
	if x.expr == nil {
		x.expr = t.ident(span, name)
	}
	return named{value: x}
}

func (t *translator) keyword(span parser.Span, name string) (x value, ok bool) {
	switch class := t.scope.class; name {
	case "true", "false":
		return boolean(&parser.Bool{Span: span, Value: name == "true"}), true
	case "null":
		return value{expr: &parser.Null{Span: span}}, true
	case "default":
		return value{expr: t.opaque(span)}, true
	case "this":
		return value{expr: t.ident(span, "self"), typ: class.instance()}, true
	case "base":
		return value{expr: t.ident(span, "super"), typ: typ{name: class.engineBase(), class: class.base}}, true
	}
	return x, false
}

// selfIfHidden returns the receiver that a member needs where a local has its name, and otherwise nil.
func (t *translator) selfIfHidden(span parser.Span, name string) parser.Expr {
	if _, hidden := t.locals[name]; hidden {
		return t.ident(startOf(span), "self")
	}
	return nil
}

// staticMember finds a name in the classes around this one, and in those of `using static`.
func (t *translator) staticMember(name string, count int) (found *member) {
	for outer := t.scope.class.outer; outer != nil; outer = outer.outer {
		if m := outer.find(name, count); m != nil {
			return m
		}
	}
	t.scope.using(func(using *cssyntax.Using) bool {
		if using.Static {
			found = t.scope.resolve(using.Target).class.find(name, count)
		}
		return found != nil
	})
	return found
}

// typeValue returns a type as a value. Its expr is nil if the model has no such type.
func (t *translator) typeValue(span parser.Span, written *cssyntax.Type) value {
	x := value{typ: t.scope.resolve(written), static: written}
	if known := t.modelType(span, x.typ); known != nil && x.foreign == "" {
		x.expr = known.Names[0]
	}
	return x
}

func (t *translator) ownMember(span parser.Span, receiver parser.Expr, nameSpan parser.Span, m *member) named {
	found := named{value: value{typ: m.typ}, own: m, isMethod: m.Kind == cssyntax.Method}
	switch {
	case m.number != nil:
		found.expr = &parser.Int{Span: span, Value: *m.number}
	case m.owner.kind == cssyntax.Enum:
		found.expr = t.opaque(span)
	default:
		found.expr = t.selector(span, receiver, t.ident(nameSpan, m.name))
	}
	return found
}

// engineMember finds a member of an engine class or a built-in type by its name in C#.
func engineMember(class, name string) (engine.Member, bool) {
	if class == "" || !isPascalCase(name) {
		return engine.Member{}, false
	}
	snake := engine.SnakeCase(name)
	for _, spelling := range [...]string{snake, strings.ToUpper(snake), strings.TrimSuffix(snake, "_or_null")} {
		if found, ok := engine.Lookup(class, spelling); ok {
			return found, true
		}
		if result, ok := engine.VariantMember(class, spelling); ok {
			return engine.Member{Name: spelling, Type: result}, true
		}
	}
	return engine.Member{}, false
}

func isPascalCase(name string) bool {
	name = strings.TrimPrefix(name, "_")
	return name != "" && 'A' <= name[0] && name[0] <= 'Z'
}

func (t *translator) nativeMember(span parser.Span, receiver parser.Expr, nameSpan parser.Span, m engine.Member) named {
	x := value{expr: t.selector(span, receiver, t.ident(nameSpan, m.Name)), typ: engineType(m.Type)}
	return named{value: x, native: m, isMethod: m.Kind == engine.Method}
}

// property translates on.name where it is not called.
func (t *translator) property(span parser.Span, on value, name *cssyntax.Node) value {
	if on.class.find(name.Text, anyCount) == nil {
		if x, ok := t.libraryProperty(span, on, name); ok {
			return x
		}
	}
	return t.selected(span, on, name, anyCount).asValue()
}

// selected translates on.name, which is given that many arguments.
func (t *translator) selected(span parser.Span, on value, name *cssyntax.Node, count int) named {
	nameSpan := t.at(name)
	if m := on.class.find(name.Text, count); m != nil {
		found := t.ownMember(span, on.expr, nameSpan, m)
		if given := t.typeArgument(on, m); !given.unknown() && !found.isMethod {
			found.value = t.convert(span, found.value, given)
		}
		return found
	}
	if name.Text == "MethodName" || name.Text == "SignalName" || name.Text == "PropertyName" {
		// What stands before it is a class, even if a property has that name too.
		return named{value: value{expr: t.opaque(span), static: &cssyntax.Type{Name: name.Text}, owner: &on.typ}}
	}
	class := on.name
	if on.class != nil {
		class = on.class.engineBase()
	}
	found, isNative := engineMember(class, name.Text)
	if isNative && (on.foreign == "" || on.static == nil) && on.class.find(found.Name, anyCount) == nil {
		return t.nativeMember(span, on.expr, nameSpan, found)
	}
	if on.static != nil {
		if x := t.nested(span, on, name); count == anyCount {
			return named{value: x}
		}
	}
	spelling := name.Text
	if t.isLibrarys(on) {
		return t.libraryMember(span, on, name)
	}
	// An object of no known type has the engine's member, unless the project has one of that name.
	if isPascalCase(spelling) && on.foreign == "" && on.class == nil && (on.name != "" && on.name != "Variant" || !t.hasMember[spelling]) {
		if found, isNative = engineMember("Node", spelling); isNative && on.name == "" {
			return t.nativeMember(span, on.expr, nameSpan, found)
		}
		spelling = engine.SnakeCase(spelling)
	}
	return named{value: value{expr: t.selector(span, on.expr, t.ident(nameSpan, spelling))}}
}

// typeArgument returns the type of a member that is declared as its class's `T`, as in `Lobby : Singleton<Lobby>`. It is unknown for any other.
func (t *translator) typeArgument(on value, m *member) typ {
	if m.Type == nil {
		return typ{}
	}
	index := slices.Index(m.owner.parts[0].TypeParams, m.Type.Name)
	if index >= 0 && on.class == m.owner && on.static != nil && index < len(on.static.Args) {
		return t.scope.resolve(on.static.Args[index])
	}
	for heir := range on.class.lineage() {
		for _, p := range heir.parts {
			if index >= 0 && heir.base == m.owner && p.extends && index < len(p.Bases[0].Args) {
				return t.scopeOf(heir, p).resolve(p.Bases[0].Args[index])
			}
		}
	}
	return typ{}
}

// isLibrarys reports whether a value or a class is a library's, so that it has neither the engine's members nor the project's.
// The project may implement a library's interface, and what seems a class may be a member of an unknown base.
func (t *translator) isLibrarys(on value) bool {
	return on.foreign != "" && on.name == "" && on.class == nil && !namesInterface(on.foreign) && (on.static == nil || !t.scope.class.baseUnknown)
}

// libraryMember gives a member a name that none of the project has. Its value is the library's too, unless a type argument may decide that.
func (t *translator) libraryMember(span parser.Span, on value, name *cssyntax.Node) named {
	spelling, result := name.Text, typ{}
	if t.hasMember[spelling] {
		spelling = on.foreign + "." + spelling
	}
	if len(on.args)+len(name.Types) == 0 && on.static == nil && on.foreign != "ValueTuple" {
		result.foreign = name.Text
	}
	return named{value: value{expr: t.selector(span, on.expr, t.ident(t.at(name), spelling)), typ: result}}
}

// nested translates a name after a type or a namespace that has no such member: another type, or a value of one of the engine's enums.
func (t *translator) nested(span parser.Span, on value, name *cssyntax.Node) value {
	owner := t.scope.class.instance()
	if on.owner != nil {
		owner = *on.owner
	}
	switch on.static.Name {
	case "MethodName", "SignalName", "PropertyName":
		return text(span, t.wireName(owner, name.Text))
	case "Error":
		if on.name != "int" {
			break
		}
		if name.Text == "Ok" {
			return value{expr: t.ident(span, "OK"), typ: on.typ}
		}
		return value{expr: t.ident(span, "ERR_"+strings.ToUpper(engine.SnakeCase(name.Text))), typ: on.typ}
	}
	if constant := engine.ConstantInCSharp(owner.name, on.static.Name, name.Text); constant != "" && on.class == nil {
		return value{expr: t.selector(span, t.ident(startOf(span), owner.name), t.ident(t.at(name), constant)), typ: builtIn("int")}
	}
	x := t.typeValue(span, &cssyntax.Type{Qualifier: on.static, Name: name.Text, Args: name.Types})
	if x.expr == nil {
		x.expr = t.selector(span, on.expr, t.ident(t.at(name), name.Text))
	}
	if on.foreign == "" {
		x.owner = &on.typ
	} else if on.name == "int" || on.static.Qualifier != nil && on.static.Qualifier.Qualifier != nil && !strings.HasPrefix(on.static.Dotted(), "System.") {
		x.static, x.typ = nil, typ{foreign: name.Text} // It is a value by now.
	}
	return x
}

// wireName returns what `MethodName.X` and the like stand for: the engine's name for one of its own, and any other as it is.
func (t *translator) wireName(owner typ, name string) string {
	if m := owner.class.find(name, anyCount); m != nil {
		return m.name
	}
	class := owner.name
	if owner.class != nil {
		class = owner.class.engineBase()
	}
	found, _ := engineMember(class, name)
	return cmp.Or(found.Name, name)
}

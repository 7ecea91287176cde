package resolve

import (
	"slices"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// Value is what is known of an expression, over every way that it can be reached.
// It leaves null out, unless it is nothing else. Values are never changed once made.
type Value struct {
	Type
	// Exact is set when the value is of no subclass of its Classes, and a container is typed just as Args says.
	Exact bool
	// Static is set for a class itself, as opposed to one of its objects.
	Static bool
	// Self is set for the object that the code runs on.
	Self bool
	// Const is an int64, a float64, a bool or a string when the value is always that.
	Const any
	// Member is the method of a Callable, or the signal of a Signal.
	Member *Member

	// Classes, Nodes, Scenes, Texts and Origins list what the value can be.
	Classes []*Class
	Nodes   []*project.Node
	// Scenes is for a PackedScene.
	Scenes []*project.Scene
	// Texts is for a string.
	Texts []string
	// Origins holds the expressions that make the value: new(), instantiate(), a literal or a lambda.
	Origins []Expr
	// Partial is set when the value can also be something that those lists lack.
	Partial bool

	enum *Enum
	// frozen is set for a constant container, whose literal is all that it ever holds.
	frozen bool
	// items holds the elements of an array that a scene stores.
	items *Value
}

// Member is a method or a signal of an object.
type Member struct {
	On   *Value
	Name string
	// Bound holds the arguments given to bind, in the order that the method gets them.
	Bound []Expr
	// Reshaped is set after unbind or bindv, when the arguments can no longer be counted.
	Reshaped bool

	program *Program
}

var (
	unknown = &Value{Partial: true}
	null    = &Value{Type: Type{Name: "Nil"}}
)

// commonValues spares making anew the values of which only a common type is known.
var commonValues = func() map[string]*Value {
	values := map[string]*Value{}
	for _, name := range []string{"bool", "int", "float", "String", "StringName", "Array", "Dictionary", "Node"} {
		values[name] = &Value{Type: Type{Name: name}, Partial: true}
	}
	return values
}()

// maxAlternatives bounds each list of a value, so that joins stay cheap.
const maxAlternatives = 64

func ofType(typ Type) *Value {
	if typ.Name == "" {
		return unknown
	}
	if shared := commonValues[typ.Name]; shared != nil && typ.Class == nil && len(typ.Args) == 0 {
		return shared
	}
	value := &Value{Type: typ, Partial: true, Exact: len(typ.Args) > 0}
	if typ.Class != nil {
		value.Classes = typ.Class.alone[:]
	}
	return value
}

func ofName(name string) *Value { return ofType(Type{Name: name}) }

func constant(typ string, value any) *Value {
	text, _ := value.(string)
	return &Value{Type: Type{Name: typ}, Const: value, Texts: appendKnown(nil, text)}
}

// smallIntegers spares the commonest literals an allocation each time that they are evaluated.
var smallIntegers = func() (values [32]*Value) {
	for i := range values {
		values[i] = constant("int", int64(i))
	}
	return values
}()

func integer(value int64) *Value {
	if 0 <= value && value < int64(len(smallIntegers)) {
		return smallIntegers[value]
	}
	return constant("int", value)
}

// Int returns the value of a constant integer.
func (v *Value) Int() (int64, bool) {
	number, ok := v.Const.(int64)
	return number, ok
}

// Number returns the value of a constant integer or float.
func (v *Value) Number() (float64, bool) {
	if number, ok := v.Int(); ok {
		return float64(number), true
	}
	number, ok := v.Const.(float64)
	return number, ok
}

// Text returns the value of a constant String, StringName or NodePath.
func (v *Value) Text() (string, bool) {
	text, ok := v.Const.(string)
	return text, ok
}

// IsNull reports whether the value is always null.
func (v *Value) IsNull() bool { return v.Name == "Nil" }

// MayBe reports whether nothing rules out that the value is an object of an engine class.
func (v *Value) MayBe(class string) bool {
	if v.Is(class) {
		return true
	}
	mayBeSubclass := !v.Exact || len(v.Nodes)+len(v.Origins) > 1
	return !v.Static && mayBeSubclass && v.mayBeOfClass(class)
}

// Funcs returns the scripts' functions that a Callable can run. See [Call.Callees].
func (v *Value) Funcs() (funcs []*Func, sure bool) {
	if v.Member != nil && v.Name == "Callable" {
		return v.Member.program.MethodsOn(v.Member.On, v.Member.Name)
	}
	for _, origin := range v.Origins {
		if lambda, ok := origin.Syntax.(*parser.Lambda); ok {
			funcs = appendKnown(funcs, origin.Func.LambdaAt(lambda))
		}
	}
	return funcs, !v.Partial
}

// SharesOrigin reports whether one expression can have made both values.
func (v *Value) SharesOrigin(other *Value) bool {
	return slices.ContainsFunc(v.Origins, func(origin Expr) bool { return slices.Contains(other.Origins, origin) })
}

// Holds reports whether a node is among those that the value is known to be.
func (v *Value) Holds(node *project.Node) bool { return slices.ContainsFunc(v.Nodes, node.Overlaps) }

func (v *Value) with(change func(*Value)) *Value {
	changed := *v
	change(&changed)
	return &changed
}

// join returns a value that covers both. A nil value is no alternative at all.
func join(a, b *Value) *Value {
	switch {
	case a == nil, a == b, b != nil && a.IsNull():
		return b
	case b == nil || b.IsNull():
		return a
	}
	joined := &Value{
		Type:    commonType(a.Type, b.Type),
		Static:  a.Static && b.Static,
		Self:    a.Self && b.Self,
		Partial: a.Partial || b.Partial,
		frozen:  a.frozen && b.frozen,
		items:   join(a.items, b.items),
	}
	joined.Exact = a.Exact && b.Exact && len(a.Args) == len(joined.Args) && len(b.Args) == len(joined.Args)
	if a.Const == b.Const {
		joined.Const = a.Const
	}
	if a.Member.sameUnbound(b.Member) {
		member := *a.Member
		member.On = join(a.Member.On, b.Member.On)
		joined.Member = &member
	} else if a.Member != nil || b.Member != nil {
		joined.Partial = true
	}
	joined.Classes = union(a.Classes, b.Classes, &joined.Partial)
	joined.Nodes = union(a.Nodes, b.Nodes, &joined.Partial)
	joined.Scenes = union(a.Scenes, b.Scenes, &joined.Partial)
	joined.Texts = union(a.Texts, b.Texts, &joined.Partial)
	joined.Origins = union(a.Origins, b.Origins, &joined.Partial)
	return joined
}

func (m *Member) sameUnbound(other *Member) bool {
	return m != nil && other != nil && m.Name == other.Name && len(m.Bound)+len(other.Bound) == 0
}

func union[T comparable](a, b []T, partial *bool) []T {
	all := slices.Clip(a)
	for _, item := range b {
		if len(all) >= maxAlternatives {
			*partial = true
			break
		}
		all = appendKnown(all, item)
	}
	return all
}

// narrow combines a declared type with what is known of the values that are stored under it.
func narrow(declared Type, stored *Value) *Value {
	switch {
	case stored == nil || stored.IsNull() || stored == unknown:
		return ofType(declared)
	case declared.Name == "":
		return stored
	case len(declared.Args) == 0 && stored.Is(declared.Name) && (declared.Class == nil || stored.Class.Derives(declared.Class)):
		return stored
	case stored.Static:
		return ofType(declared)
	}
	return stored.with(func(v *Value) {
		if _, text := v.Const.(string); !text {
			v.Const = nil
		}
		v.Type, v.Exact = declared, len(declared.Args) > 0
		if declared.Class != nil {
			unrelated := func(class *Class) bool { return !class.Derives(declared.Class) }
			v.Classes = slices.DeleteFunc(slices.Clone(v.Classes), unrelated)
			if len(v.Classes) == 0 {
				v.Classes, v.Partial = []*Class{declared.Class}, true
			}
		}
	})
}

// plainData reports whether a type says all that is ever asked of its values, so that they need not be traced.
func plainData(typ Type) bool {
	switch typ.Name {
	case "", "Nil", "bool", "int", "float", "String", "StringName", "NodePath",
		"Callable", "Signal", "Array", "Dictionary", "PackedStringArray":
		return false
	}
	return !typ.IsObject()
}

// settled reports whether joining more values can add nothing to what is known of a number, a flag or a text.
func settled(declared Type, value *Value) bool {
	switch declared.Name {
	case "bool", "int", "float", "String", "StringName", "NodePath":
		return value != nil && value.Const == nil && (value.Partial || len(value.Texts) == 0)
	}
	return false
}

// Unknown returns the value of which nothing is known.
func Unknown() *Value { return unknown }

// Join returns a value that covers all of the values; unknown if there is none.
func Join(values []*Value) *Value {
	var joined *Value
	for _, value := range values {
		joined = join(joined, value)
	}
	if joined == nil {
		return unknown
	}
	return joined
}

package csharp

import (
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/engine"
)

// typ is a static type. The zero typ is unknown.
type typ struct {
	// name is the engine's for the type, or for the one that the model treats it as: Array for a List.
	name  string
	class *class
	// args holds the types of a collection's elements, after that of a dictionary's keys.
	args []typ
	// foreign is the name of a type that is neither the engine's nor the project's, or of one of the engine's enums.
	foreign string
	variant answer
}

// answer says whether a type converts to a Variant, as all must that the engine passes or stores.
type answer uint8

const (
	maybe answer = iota
	yes
	no
)

func builtIn(name string) typ { return typ{name: name, variant: yes} }

func (t typ) unknown() bool { return t.name == "" && t.class == nil && t.foreign == "" }

// element returns the type of what an index gives.
func (t typ) element() typ {
	if len(t.args) == 0 {
		return typ{}
	}
	return t.args[len(t.args)-1]
}

func (t typ) key() typ {
	if len(t.args) < 2 {
		return typ{}
	}
	return t.args[0]
}

func (t typ) isList() bool { return t.name == "Array" || strings.HasPrefix(t.name, "Packed") }

func (c *class) instance() typ {
	switch {
	case c.kind == cssyntax.Enum:
		return typ{name: "int", class: c, variant: yes}
	case c.native != "":
		return typ{name: c.native, class: c, variant: yes}
	case c.baseUnknown:
		return typ{class: c}
	}
	return typ{class: c, variant: no}
}

// engineType reads a type of the class table.
func engineType(name string) typ {
	if element, ok := strings.CutPrefix(name, "Array["); ok {
		return listOf(engineType(strings.TrimSuffix(element, "]")))
	}
	for element, array := range packedArrays {
		if len(name) == len(array) && name == array {
			return typ{name: name, args: []typ{builtInTypes[element]}}
		}
	}
	return typ{name: name}
}

func listOf(element typ) typ { return typ{name: "Array", args: []typ{element}} }

var builtInTypes = func() map[string]typ {
	types := map[string]typ{"object": {variant: no}, "decimal": {name: "float", variant: no}, "void": builtIn("void"), "Variant": builtIn("Variant")}
	for name, spellings := range map[string]string{
		"int":    "sbyte byte short ushort int uint long ulong Int16 Int32 Int64 UInt16 UInt32 UInt64",
		"float":  "float double Single Double",
		"bool":   "bool Boolean",
		"String": "string char String",
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			types[spelling] = builtIn(name)
		}
	}
	return types
}()

// packedArrays has the elements of the arrays that are Variants, but for objects and names.
var packedArrays = map[string]string{
	"byte": "PackedByteArray", "int": "PackedInt32Array", "long": "PackedInt64Array", "float": "PackedFloat32Array", "double": "PackedFloat64Array",
	"string": "PackedStringArray", "Vector2": "PackedVector2Array", "Vector3": "PackedVector3Array", "Vector4": "PackedVector4Array", "Color": "PackedColorArray",
}

// scope is a place from which type names are looked up.
type scope struct {
	*index
	class *class
	part  part
	// typeParams holds those of the method.
	typeParams []string
}

func (x *index) scopeOf(c *class, p part) scope { return scope{index: x, class: c, part: p} }

func (s scope) within(method *cssyntax.Member) scope {
	if len(method.TypeParams) > 0 {
		s.typeParams = slices.Concat(s.typeParams, method.TypeParams)
	}
	return s
}

// using returns the first directive that matches, or nil.
func (s scope) using(matches func(*cssyntax.Using) bool) *cssyntax.Using {
	for _, usings := range [...][]cssyntax.Using{s.part.file.Syntax.Usings, s.globalUsings} {
		for i := range usings {
			if matches(&usings[i]) {
				return &usings[i]
			}
		}
	}
	return nil
}

func (s scope) uses(namespace string) bool {
	return s.using(func(using *cssyntax.Using) bool {
		return using.Alias == "" && strings.HasSuffix(namespace, using.Target.Name) && using.Target.Dotted() == namespace
	}) != nil
}

// resolve returns the type that is written, which may be nil.
func (s scope) resolve(written *cssyntax.Type) typ {
	var t typ
	switch {
	case written == nil:
		return t
	case written.Element != nil:
		return s.array(written)
	case written.Name == "":
		return typ{foreign: "ValueTuple", variant: no}
	case written.Qualifier != nil:
		t = s.qualified(written)
	default:
		t = s.named(written)
	}
	if written.Nullable && t.variant == yes && isValueType(t.name) {
		t.variant = no
	}
	return t
}

func isValueType(name string) bool {
	return engine.IsVariantType(name) && !slices.Contains([]string{"String", "StringName", "NodePath", "Array", "Dictionary"}, name)
}

func (s scope) array(written *cssyntax.Type) typ {
	element := s.resolve(written.Element)
	array := listOf(element)
	switch packed := packedArrays[written.Element.Name]; {
	case written.Grid || element.variant == no:
		array.variant = no
	case packed != "":
		array.name, array.variant = packed, yes
	case engine.IsClass(element.name), element.name == "StringName", element.name == "NodePath", element.name == "RID":
		array.variant = yes
	case element.variant == yes && (element.class != nil || builtInTypes[written.Element.Name].name == "" || written.Element.Name[0] >= 'a'):
		array.variant = no // Int32[] and the like are packed under another name.
	}
	return array
}

func (s scope) named(written *cssyntax.Type) typ {
	name := written.Name
	if t, ok := builtInTypes[name]; ok || name == "var" || name == "dynamic" || slices.Contains(s.typeParams, name) {
		return t
	}
	for c := s.class; c != nil; c = c.outer {
		if slices.Contains(c.parts[0].TypeParams, name) {
			return typ{}
		}
		if nested := c.inner(name); nested != nil {
			return nested.instance()
		}
	}
	if alias := s.using(func(using *cssyntax.Using) bool { return using.Alias == name }); alias != nil {
		// What an alias names does not depend on the other directives.
		plain := scope{index: &index{byName: s.byName}, class: s.class, part: part{file: &File{Syntax: &cssyntax.File{}}}}
		return plain.resolve(alias.Target)
	}
	if c := s.topLevel(written, s.sees); c != nil {
		return c.instance()
	}
	godotCollections, systemCollections := false, false
	if name == "Dictionary" || name == "Array" {
		godotCollections, systemCollections = s.uses("Godot.Collections"), s.uses("System.Collections.Generic")
	}
	t := s.library(written, "Godot")
	switch {
	case name == "Dictionary" && len(written.Args) > 0 && systemCollections && !godotCollections:
		t.variant = no
	case (name == "Dictionary" || name == "Array") && !godotCollections:
		t.variant = maybe
	}
	return t
}

func (c *class) inner(name string) *class {
	for ancestor := range c.lineage() {
		if nested := ancestor.nested[name]; nested != nil {
			return nested
		}
	}
	return nil
}

// sees reports whether the types of a namespace need no qualifier here.
func (s scope) sees(namespace string) bool {
	own := s.class.namespace
	return namespace == "" || strings.HasPrefix(own, namespace) && (len(own) == len(namespace) || own[len(namespace)] == '.') || s.uses(namespace) ||
		s.using(func(using *cssyntax.Using) bool { return strings.HasSuffix(namespace, "."+using.Target.Dotted()) }) != nil
}

// topLevel returns the project's type of that name in the nearest of the namespaces that match, or nil.
func (s scope) topLevel(written *cssyntax.Type, matches func(namespace string) bool) (found *class) {
	nearness := func(c *class) int {
		if strings.HasPrefix(s.class.namespace+".", c.namespace+".") {
			return len(c.namespace)
		}
		return 0
	}
	for _, c := range s.byName[written.Name] {
		if len(c.parts[0].TypeParams) == len(written.Args) && matches(c.namespace) && (found == nil || nearness(c) > nearness(found)) {
			found = c
		}
	}
	return found
}

func (s scope) qualified(written *cssyntax.Type) typ {
	namespace := written.Qualifier.Dotted()
	if c := s.topLevel(written, func(other string) bool { return strings.HasSuffix("."+other, "."+namespace) }); c != nil {
		return c.instance()
	}
	switch outer := s.resolve(written.Qualifier); {
	case outer.class.inner(written.Name) != nil:
		return outer.class.inner(written.Name).instance()
	case outer.class == nil && outer.name != "":
		return typ{name: "int", foreign: written.Name, variant: yes}
	}
	return s.library(written, namespace)
}

// library returns a type that the project does not declare. One with no qualifier is sought in Godot's namespace first.
func (s scope) library(written *cssyntax.Type, namespace string) typ {
	name, inGodot := written.Name, strings.HasPrefix(namespace, "Godot")
	if t, ok := builtInTypes[name]; ok {
		return t
	}
	t := typ{foreign: name}
	if known := engine.TypeInCSharp(name); known != "" && inGodot {
		t = builtIn(known)
	} else if known, ok := dotNetTypes[name]; ok && (inGodot || strings.HasPrefix(namespace, "System")) {
		t = typ{name: known, foreign: name, variant: no}
	} else if s.delegates[name] {
		t = typ{name: "Callable", variant: no}
	} else if name == "Error" && inGodot {
		t = typ{name: "int", foreign: name, variant: yes}
	}
	for _, arg := range written.Args {
		t.args = append(t.args, s.resolve(arg))
	}
	return t
}

// dotNetTypes has the common types of .NET, none of which is a Variant, with what the model treats each as.
var dotNetTypes = func() map[string]string {
	types := map[string]string{}
	for name, spellings := range map[string]string{
		"Array":      "List IList IReadOnlyList ICollection IReadOnlyCollection IEnumerable HashSet ISet SortedSet LinkedList Queue Stack ConcurrentQueue ConcurrentBag Span ReadOnlySpan",
		"Dictionary": "Dictionary IDictionary IReadOnlyDictionary SortedDictionary ConcurrentDictionary",
		"Callable":   "Action Func Predicate EventHandler",
		"":           "Task ValueTask Guid DateTime DateTimeOffset TimeSpan Tuple KeyValuePair Nullable Type Exception Random Thread CancellationToken",
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			types[spelling] = name
		}
	}
	return types
}()

func (t typ) isTask() bool { return t.foreign == "Task" || t.foreign == "ValueTask" }

// awaited returns the result of a task, and any other type as it is.
func (t typ) awaited() typ {
	if !t.isTask() {
		return t
	}
	if len(t.args) == 0 {
		return builtIn("void")
	}
	return t.args[0]
}

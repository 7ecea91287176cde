package netops

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Arity returns how many arguments a send must have to run Func. most is negative if there is no limit.
// The engine knows nothing of C#'s default values, and takes `params` for one array.
func (r *RPC) Arity() (least, most int) {
	if r.Func.Class.IsCSharp() {
		return len(r.Func.Params), len(r.Func.Params)
	}
	return r.Func.Arity()
}

// Takes reports whether the RPC, or one of its overloads, can be called with that many arguments.
func (r *RPC) Takes(count int) bool { return r.taking(count) != nil }

// For returns the overload that a send runs, which the engine picks by the number of arguments. If none is known to, it returns r.
func (r *RPC) For(send *Send) *RPC {
	if !send.Counted {
		return r
	}
	return cmp.Or(r.taking(len(send.Args)), r)
}

func (r *RPC) taking(count int) *RPC {
	if least, most := r.Arity(); count >= least && (most < 0 || count <= most) || r.Func.Syntax.Broken {
		return r
	}
	for _, overload := range r.overloads {
		if overload.Takes(count) {
			return overload
		}
	}
	return nil
}

// Uncallable reports whether Func is a C# method that no send can run, whatever its arguments.
func (r *RPC) Uncallable() bool {
	flaw := r.Func.Flaw().Kind
	return flaw != 0 && flaw != csharp.Static
}

// Coerces reports whether the method runs with some other value in place of an argument that does not fit, as in C#. If not, the call is dropped.
func (r *RPC) Coerces() bool { return r.Func.Class.IsCSharp() }

// Refuses reports whether an argument certainly cannot be converted to the parameter at an index; see [RPC.Coerces] for the consequence.
// It leaves aside what cannot cross the network at all.
func (r *RPC) Refuses(index int, arg resolve.Expr) bool {
	if index >= len(r.Func.Params) || r.Func.Params[index].Param.Variadic && !r.Coerces() {
		return false
	}
	want := ParamType(r.Func.Params[index])
	if want.Name == "" {
		return false
	}
	got := arg.Value()
	if Unsendable(got.Type) || convertsItself(got.Type) || got.Name == "" {
		return false
	}
	switch _, null := arg.Syntax.(*parser.Null); {
	case got.IsNull():
		return null && !want.IsObject() && !r.Coerces()
	case r.Coerces():
		return !survivesCoercion(got, want.Name)
	case got.Name != want.Name:
		return !Converts(got.Name, want.Name)
	}
	fits := func(a, b resolve.Type) bool { return a.Name == b.Name || a.Name == "" || b.Name == "" }
	// Whether a collection that C# makes is typed on the wire depends on the version.
	return HasElementType(want) && got.Exact && !arg.Func.Class.IsCSharp() && !slices.EqualFunc(got.Args, want.Args, fits)
}

// survivesCoercion reports whether anything of a value may be left when a Variant is forced into a type.
func survivesCoercion(value *resolve.Value, to string) bool {
	from := value.Name
	both := func(prefix string) bool { return strings.HasPrefix(from, prefix) && strings.HasPrefix(to, prefix) }
	switch {
	case from == to, to == "String", both("Vector"), both("Packed"), Converts(from, to):
		return true
	case from == "String" && (to == "int" || to == "float"):
		// A single letter may be a char, which travels as a number.
		text, known := value.Const.(string)
		return !known || utf8.RuneCountInString(text) == 1 || strings.ContainsAny(text, "0123456789")
	}
	return from == "String" && to == "bool" || from == "Transform3D" && (to == "Basis" || to == "Quaternion")
}

// HasElementType reports whether an array or a dictionary is typed, as `Array[int]` is.
func HasElementType(collection resolve.Type) bool {
	return slices.ContainsFunc(collection.Args, func(element resolve.Type) bool { return element.Name != "" })
}

// ParamType returns the type that is written for a parameter, or inferred from its default.
func ParamType(param *resolve.Var) resolve.Type {
	if param.Param.Inferred {
		if typ := param.Func.Eval(param.Param.Default).Type; typ.Name != "Nil" {
			return typ
		}
	}
	return param.Declared()
}

// Converts reports whether the engine accepts one built-in type for a parameter of another.
func Converts(from, to string) bool {
	fromOneOf := func(names ...string) bool { return slices.Contains(names, from) }
	switch to {
	case "bool", "int", "float":
		return fromOneOf("bool", "int", "float")
	case "String":
		return fromOneOf("StringName", "NodePath")
	case "StringName", "NodePath":
		return fromOneOf("String")
	case "Color":
		return fromOneOf("String", "int")
	case "Basis":
		return fromOneOf("Quaternion")
	case "Quaternion":
		return fromOneOf("Basis")
	case "Transform2D", "Projection":
		return fromOneOf("Transform3D")
	case "Transform3D":
		return fromOneOf("Transform2D", "Quaternion", "Basis", "Projection")
	case "Array":
		return strings.HasPrefix(from, "Packed")
	}
	return from == to+"i" || to == from+"i" || from == "Array" && strings.HasPrefix(to, "Packed") && strings.HasSuffix(to, "Array")
}

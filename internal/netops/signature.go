package netops

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Takes reports whether the RPC can be called with that many arguments.
func (r *RPC) Takes(count int) bool {
	least, most := r.Func.Arity()
	return count >= least && (most < 0 || count <= most) || r.Func.Syntax.Broken
}

// Refuses reports whether an argument certainly cannot be converted to the parameter at an index.
// It leaves aside what cannot cross the network at all.
func (r *RPC) Refuses(index int, arg resolve.Expr) bool {
	if index >= len(r.Func.Params) || r.Func.Params[index].Param.Variadic {
		return false
	}
	want := ParamType(r.Func.Params[index])
	if want.Name == "" {
		return false
	}
	got := arg.Value()
	if Unsendable(got.Type) || got.Name == "" {
		return false
	}
	switch _, null := arg.Syntax.(*parser.Null); {
	case got.IsNull():
		return null && !want.IsObject()
	case got.Name != want.Name:
		return !Converts(got.Name, want.Name)
	}
	fits := func(a, b resolve.Type) bool { return a.Name == b.Name || a.Name == "" || b.Name == "" }
	return HasElementType(want) && got.Exact && !slices.EqualFunc(got.Args, want.Args, fits)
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

package engine

import (
	_ "embed" // for the table
	"strings"
	"sync"
)

//go:embed builtins.txt
var builtinTable string

// globalOwner is the owner of global functions in builtinTable.
const globalOwner = "@Global"

type builtin struct{ owner, name string }

var builtinResults = sync.OnceValue(func() map[builtin]string {
	results := map[builtin]string{}
	var owners []string
	for line := range strings.Lines(builtinTable) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || words[0] == "#":
		case line[0] != '\t':
			owners = words
		default:
			for _, owner := range owners {
				result := words[0]
				if result == "Self" {
					result = owner
				}
				for _, name := range words[1:] {
					results[builtin{owner, name}] = result
				}
			}
		}
	}
	return results
})

// IsVariantType reports whether name is a built-in type such as int, Vector3 or
// Array. Object and Variant are not.
func IsVariantType(name string) bool {
	switch name {
	case "bool", "int", "float", "String", "StringName", "NodePath",
		"Vector2", "Vector2i", "Vector3", "Vector3i", "Vector4", "Vector4i", "Rect2", "Rect2i",
		"Transform2D", "Transform3D", "Plane", "Quaternion", "AABB", "Basis", "Projection", "Color",
		"RID", "Callable", "Signal", "Dictionary", "Array",
		"PackedByteArray", "PackedInt32Array", "PackedInt64Array", "PackedFloat32Array", "PackedFloat64Array",
		"PackedStringArray", "PackedVector2Array", "PackedVector3Array", "PackedVector4Array", "PackedColorArray":
		return true
	}
	return false
}

// GlobalResult returns the result type of a function of @GlobalScope or @GDScript.
func GlobalResult(function string) (typ string, ok bool) {
	typ, ok = builtinResults()[builtin{globalOwner, function}]
	return typ, ok
}

// VariantMember returns the type of a field or constant of a built-in type, or
// the result of its method. Only common members are known: without ok, the member
// may still exist. Array[T] counts as Array, and Dictionary[K, V] as Dictionary.
func VariantMember(typ, name string) (result string, ok bool) {
	typ, _, _ = strings.Cut(typ, "[")
	result, ok = builtinResults()[builtin{typ, name}]
	return result, ok
}

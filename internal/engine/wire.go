package engine

// Sizing says how much the type of a value tells of its encoded size.
type Sizing uint8

// The kinds of Sizing.
const (
	SizeUnknown Sizing = iota
	SizeBounded
	SizeVaries
)

// WireSize is the number of bytes that a replicated value takes, in a single-precision engine.
type WireSize struct {
	Sizing Sizing
	// Least is the size of the smallest value. Most is set only for a bounded size.
	Least, Most int
	// Element is the least that each element adds, for a size that varies.
	Element int
}

// WireSizeOf returns the encoded size of a built-in type or an engine class.
func WireSizeOf(typ string) WireSize {
	bounded := func(least, most int) WireSize { return WireSize{Sizing: SizeBounded, Least: least, Most: most} }
	fixed := func(size int) WireSize { return bounded(size, size) }
	varies := func(element int) WireSize { return WireSize{Sizing: SizeVaries, Least: 8, Element: element} }
	switch typ {
	case "bool":
		return fixed(1)
	case "int":
		return bounded(2, 9)
	case "float":
		return bounded(8, 12)
	case "Nil":
		return fixed(4)
	case "Vector2", "Vector2i", "RID":
		return fixed(12)
	case "Vector3", "Vector3i":
		return fixed(16)
	case "Vector4", "Vector4i", "Quaternion", "Color", "Rect2", "Rect2i", "Plane":
		return fixed(20)
	case "AABB", "Transform2D":
		return fixed(28)
	case "Basis":
		return fixed(40)
	case "Transform3D":
		return fixed(52)
	case "Projection":
		return fixed(68)
	case "String", "StringName", "NodePath", "PackedByteArray":
		return varies(1)
	case "Array", "PackedInt32Array", "PackedFloat32Array", "PackedStringArray":
		return varies(4)
	case "Dictionary", "PackedInt64Array", "PackedFloat64Array", "PackedVector2Array":
		return varies(8)
	case "PackedVector3Array":
		return varies(12)
	case "PackedVector4Array", "PackedColorArray":
		return varies(16)
	}
	if IsClass(typ) {
		return bounded(4, 12)
	}
	return WireSize{}
}

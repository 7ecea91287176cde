package engine

import (
	"strings"
	"sync"
)

// SnakeCase returns the engine's spelling of a name that C# has in PascalCase: get_camera_3d for GetCamera3D.
func SnakeCase(name string) string {
	upper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	lower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	dimension := func(i int) bool {
		return i >= 0 && '1' <= name[i] && name[i] <= '4' && strings.HasPrefix(name[i+1:], "D") && !lower(i+2)
	}
	snake := make([]byte, 0, len(name)+8)
	for i := range len(name) {
		startsWord := dimension(i) || upper(i) && !dimension(i-1) && i > 0 && (!upper(i-1) || lower(i+1))
		if startsWord && i > 0 && name[i-1] != '_' {
			snake = append(snake, '_')
		}
		if upper(i) {
			snake = append(snake, name[i]|0x20)
		} else {
			snake = append(snake, name[i])
		}
	}
	return string(snake)
}

// C# writes acronyms as words, as in MultiplayerApi, so that only the case of a class's name differs.
var classesByLowerCase = sync.OnceValue(func() map[string]string {
	classes := map[string]string{}
	for name := range classIndex() {
		classes[strings.ToLower(name)] = name
	}
	for name := range strings.FieldsSeq("Vector2i Vector3i Vector4i Rect2i AABB RID") {
		classes[strings.ToLower(name)] = name
	}
	// These two would clash with .NET's own.
	for _, name := range []string{"object", "thread"} {
		classes["godot"+name] = classes[name]
		delete(classes, name)
	}
	return classes
})

// TypeInCSharp returns the class or the built-in type that C# knows by a name in the Godot namespace, or "".
func TypeInCSharp(name string) string {
	switch {
	case name == "" || name[0] < 'A' || name[0] > 'Z':
		return ""
	case IsVariantType(name):
		return name
	}
	return classesByLowerCase()[strings.ToLower(name)]
}

// ConstantInCSharp returns the constant of a class that C# writes as enum.value, or "": CONNECTION_CONNECTED for ConnectionStatus.Connected.
func ConstantInCSharp(class, enum, value string) string {
	suffix := "_" + strings.ToUpper(SnakeCase(value))
	// C# drops the words that all values of an enum start with. They are mostly those of its name.
	for prefix := strings.ToUpper(SnakeCase(strings.TrimSuffix(enum, "Enum"))); prefix != ""; prefix = prefix[:max(0, strings.LastIndexByte(prefix, '_'))] {
		if member, _ := Lookup(class, prefix+suffix); member.Kind == Constant {
			return member.Name
		}
	}
	return ""
}

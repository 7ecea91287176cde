package netops

import (
	"slices"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
)

// Unsendable reports whether values of a type mean nothing on another peer: objects, callables, signals and RIDs.
func Unsendable(typ resolve.Type) bool {
	return typ.IsObject() && !convertsItself(typ) || typ.Name == "Callable" || typ.Name == "Signal" || typ.Name == "RID" || slices.ContainsFunc(typ.Args, Unsendable)
}

// convertsItself reports whether a type is a C# struct or class that is no GodotObject. It can only be sent through
// a conversion of its own, so what travels is unknown.
func convertsItself(typ resolve.Type) bool {
	for class := range typ.Class.Lineage() {
		if class.IsCSharp() && class.Syntax.Extends == nil {
			return true
		}
	}
	return false
}

// DecodesObjects returns the code that can turn allow_object_decoding on.
func (g *Game) DecodesObjects() []*resolve.Write {
	return lists.Filter(g.Writes("allow_object_decoding"), func(write *resolve.Write) bool {
		return write.Assigned().Const != false && write.On().MayBe("MultiplayerAPI")
	})
}

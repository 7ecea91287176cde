// Package csharp translates a project's C# classes into the syntax tree that the model reads, which is GDScript's.
//
// Each node keeps the span of the C# that it stands for. The engine's members get the engine's names, as `position`
// for `Position`, and a class's own keep theirs. Telling the two apart takes static types, and so all files at once.
//
// Where GDScript has no such expression, as for `x is Player p` or `new Timer { OneShot = true }`, a statement is put
// before the one in hand. So the spans of statements can overlap, and a name that the source lacks has an empty span.
package csharp

import (
	"path"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/parallel"
	"gdnetlint/parser"
)

// File is a parsed C# file.
type File struct {
	// Res is the file's res:// path.
	Res    string
	Source string
	Syntax *cssyntax.File
}

// Class is a class or a struct, nested ones too, as a script of its own.
type Class struct {
	// Res is that of the file for the class that is named like it, which is the one that a node can have.
	// For any other it is "res://a.cs::Name". The trees refer to a class by its Res, since names can clash.
	Res string
	// Parts has more than one file only for a partial class. Spans count through their texts, one after the other.
	Parts  []Part
	Syntax *parser.File
	// Global is set for a class that GDScript knows by its name.
	Global bool
	// Flaws says, for a [parser.Func] or a [parser.Var], why the engine cannot call, read or write it.
	Flaws map[parser.Node]Flaw
	// Spreads holds the calls whose last argument is an array of the remaining ones.
	Spreads map[*parser.Call]bool
	// Implementers has, for a call through one of the project's interfaces, the Res of the classes that implement it.
	Implementers map[*parser.Call][]string
	// Test is set for a class that a test runner runs.
	Test bool
	// CalledUnseen holds the names of the methods that the language or a library may call.
	CalledUnseen map[string]bool
}

// Part is a file that holds a class, or some of it.
type Part struct {
	*File
	// Start is the offset that the class's spans give to the file's first byte.
	Start int
}

// Translate returns the classes of a project's files, in their order.
func Translate(files []*File) []*Class {
	index := newIndex(files)
	var classes []*class
	for _, c := range index.classes {
		if c.kind == cssyntax.Class || c.kind == cssyntax.Struct {
			classes = append(classes, c)
		}
	}
	return parallel.Map(classes, func(c *class) *Class {
		out := (&translator{index: index}).translate(c)
		out.Test, out.CalledUnseen = c.isTest(), c.calledUnseen()
		return out
	})
}

// namedLike reports whether a file is named after a class. Godot insists on the same case, but the intent is plain without it.
func namedLike(res, name string) bool {
	return strings.EqualFold(strings.TrimSuffix(path.Base(res), path.Ext(res)), name)
}

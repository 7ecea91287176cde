package project

import (
	"slices"
	"strings"

	"gdnetlint/internal/csharp"
	"gdnetlint/parser"
)

// Script is a .gd file, a script built into a scene, or a C# class.
type Script struct {
	// Res is "res://a.gd", or "res://a.tscn::id" for a built-in script. A C# class has its [csharp.Class.Res].
	Res string
	// File holds the script: for a built-in one, the scene, and for a partial class, its first part.
	File *File
	// Source is what the spans of Syntax count through.
	Source string
	Syntax *parser.File
	// CSharp is nil for GDScript.
	CSharp *csharp.Class

	// NamesLinter is set when GDScript holds the word "gdnetlint", as any suppression does.
	NamesLinter bool
	// offsets maps Source into File, where a built-in script is quoted and escaped.
	offsets []int
	// files holds the file of each part of a C# class.
	files []*File
}

func namesLinter(source string) bool { return strings.Contains(source, "gdnetlint") }

// BuiltIn reports whether the script is saved inside a scene or a resource.
func (s *Script) BuiltIn() bool { return s.offsets != nil }

// Locate returns where a node of the script's tree lies in its file.
func (s *Script) Locate(node parser.Node) Location {
	span := node.Range()
	if s.BuiltIn() {
		return Location{s.File, s.offsets[span.Start], s.offsets[span.End]}
	}
	if len(s.files) > 1 {
		for i, part := range slices.Backward(s.CSharp.Parts) {
			if span.Start >= part.Start {
				return Location{s.files[i], span.Start - part.Start, min(span.End-part.Start, len(part.Source))}
			}
		}
	}
	return Location{s.File, span.Start, span.End}
}

// Offset returns where a file of the script starts in its Source. It is not for a built-in script.
func (s *Script) Offset(file *File) int {
	if index := slices.Index(s.files, file); index > 0 {
		return s.CSharp.Parts[index].Start
	}
	return 0
}

// Text returns the source of a node.
func (s *Script) Text(node parser.Node) string {
	span := node.Range()
	if name, ok := node.(*parser.Ident); ok && span.Start == span.End {
		return name.Name // The translation of C# has added it.
	}
	return s.Source[span.Start:span.End]
}

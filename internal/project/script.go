package project

import (
	"strings"

	"gdnetlint/parser"
)

// Script is a .gd file, or a script built into a scene.
type Script struct {
	// Res is "res://a.gd", or "res://a.tscn::id" for a built-in script.
	Res string
	// File holds the script: for a built-in one, the scene.
	File   *File
	Source string
	Syntax *parser.File

	// NamesLinter is set when the source holds the word "gdnetlint", as any suppression does.
	NamesLinter bool
	// offsets maps Source into File, where a built-in script is quoted and escaped.
	offsets []int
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
	return Location{s.File, span.Start, span.End}
}

// Text returns the source of a node.
func (s *Script) Text(node parser.Node) string {
	span := node.Range()
	return s.Source[span.Start:span.End]
}

// Package engine knows Godot's classes, built-in types and global functions, and
// the networking names that Godot 4 dropped. It is safe for concurrent use.
//
// # What it lacks
//
// A name that is missing here is unknown, which does not make it wrong. The class
// table comes from the Godot version in the first line of classes.txt. It lacks:
//
//   - editor classes, some optional modules such as OpenXR, extensions, and
//     anything that a later version adds
//   - properties that an object makes at run time, such as parameters/blend; [Has] knows those with plain names
//   - the names of enums, whose values are plain int constants here
//   - some of Object's virtual methods, such as _get
//
// builtins.txt is written by hand. It has every global function, but only the
// common members of built-in types.
//
// # Regenerating the class table
//
// In this folder, with the editor of Godot 4.4 or later:
//
//	godot --headless --path dump --script dump.gd -- "$PWD/classes.json"
//	go run -tags generate ./generate classes.json classes.txt
//	rm classes.json
package engine

import (
	_ "embed" // for the tables
	"strings"
	"sync"
)

// classTable has a comment, then a paragraph of tab-separated rows for each
// class, after a line with "=", a byte that is quick to find. The first row is the class's name, its parent, and "singleton" if it is
// one. The others are its members, sorted by name: see parseMember.
//
//go:embed classes.txt
var classTable string

type classEntry struct {
	name       string
	parentName string
	parent     *classEntry
	singleton  bool
	members    string // rows of classTable, without the last line break

	// The first lookup in a class indexes it. A project uses few classes.
	indexOnce sync.Once
	rows      []string
	keys      []uint64 // the sortKey of each row's name
}

var classIndex = sync.OnceValue(func() map[string]*classEntry {
	paragraphs := strings.Split(classTable, "=")[1:]
	entries := make([]classEntry, len(paragraphs))
	index := make(map[string]*classEntry, len(paragraphs))
	for i, paragraph := range paragraphs {
		entry := &entries[i]
		var header string
		header, entry.members, _ = strings.Cut(strings.Trim(paragraph, "\n"), "\n")
		entry.name = nextField(&header)
		entry.parentName = nextField(&header)
		entry.singleton = header == "singleton"
		index[entry.name] = entry
	}
	for i := range entries {
		entries[i].parent = index[entries[i].parentName]
	}
	return index
})

func nextField(row *string) (field string) {
	field, *row, _ = strings.Cut(*row, "\t")
	return field
}

// IsClass reports whether name is Object or an engine class derived from it.
func IsClass(name string) bool { return classIndex()[name] != nil }

// IsSingleton reports whether name is a global object, such as Input.
func IsSingleton(name string) bool {
	entry := classIndex()[name]
	return entry != nil && entry.singleton
}

// Parent returns the class's direct base, or "" for Object and unknown names.
func Parent(class string) string {
	if entry := classIndex()[class]; entry != nil {
		return entry.parentName
	}
	return ""
}

// Inherits reports whether class is base or derives from it.
func Inherits(class, base string) bool {
	for entry := classIndex()[class]; entry != nil; entry = entry.parent {
		if entry.parentName == base && entry.parent != nil {
			return true
		}
	}
	return class == base
}

package resolve

import (
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// maxChangedNames bounds the search for the scripts that an edit can affect.
const maxChangedNames = 16

// reusable returns the previous run's classes that are still right, by position in the list of scripts.
// How a script is indexed depends on the inheritance, and on who declares the names that it uses.
func reusable(previous *Program, loaded *project.Project) []*Class {
	classes := make([]*Class, len(loaded.Scripts))
	if previous == nil || len(previous.Scripts) != len(classes) || previous.Settings.File != loaded.Settings.File {
		return classes
	}
	var changed []string
	for i, script := range loaded.Scripts {
		old := previous.Scripts[i]
		if old.Syntax == script.Syntax {
			continue
		}
		before, after := outline(old), outline(script)
		for entry := range after {
			before[entry] -= after[entry]
		}
		for entry, difference := range before {
			if difference != 0 {
				changed = append(changed, entry.name)
			}
		}
		if old.Res != script.Res || len(changed) > maxChangedNames || slices.Contains(changed, "") {
			return classes
		}
	}
	for i, script := range loaded.Scripts {
		affects := func(name string) bool { return strings.Contains(script.Source, name) }
		if old := previous.Scripts[i]; old.Syntax == script.Syntax && !slices.ContainsFunc(changed, affects) {
			classes[i] = previous.byScript[old]
		}
	}
	return classes
}

// outlineEntry is something that other scripts can see of a script. It has no name if it bears on inheritance.
type outlineEntry struct{ name, detail string }

func outline(script *project.Script) map[outlineEntry]int {
	entries := map[outlineEntry]int{}
	var visit func(class *parser.Class, owner string)
	visit = func(class *parser.Class, owner string) {
		if class.Name != nil {
			owner += class.Name.Name + "."
		}
		add := func(name, detail string) { entries[outlineEntry{name, owner + detail}]++ }
		add("", "class")
		if class.Extends != nil {
			add("", script.Text(class.Extends))
		}
		for _, member := range class.Members {
			switch member := member.(type) {
			case *parser.Func:
				add(member.Name.Name, "func")
			case *parser.Signal:
				add(member.Name.Name, "signal")
			case *parser.Var:
				add(member.Name.Name, "var")
				if member.Type != nil {
					add(member.Name.Name, script.Text(member.Type))
				}
				if member.Const && member.Value != nil && strings.Contains(script.Text(member.Value), "load") {
					add("", script.Text(member)) // It can name a base class.
				}
			case *parser.Enum:
				add("", script.Text(member))
			case *parser.Class:
				visit(member, owner)
			}
		}
	}
	visit(script.Syntax.Class, "")
	return entries
}

// forget drops all that an earlier program worked out about the class.
func (c *Class) forget() {
	c.Base, c.Subclasses, c.Native, c.state, c.nodes, c.self = nil, nil, "", unlinked, nil, nil
	for _, v := range c.Vars {
		v.value = lazyValue{}
	}
	for _, fn := range c.index.funcs {
		fn.result = lazyValue{}
		for _, local := range fn.locals {
			local.value = lazyValue{}
		}
	}
}

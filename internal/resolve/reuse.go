package resolve

import (
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// reusable returns the previous run's classes of the scripts that have not changed since, by
// position in the list of scripts. How a class's code is indexed depends on what every script
// declares, so nothing is reusable once an edit changes a declaration.
func reusable(previous *Program, loaded *project.Project) []*Class {
	classes := make([]*Class, len(loaded.Scripts))
	if previous == nil || len(previous.Scripts) != len(classes) || previous.Settings.File != loaded.Settings.File {
		return classes
	}
	for i, script := range loaded.Scripts {
		switch old := previous.Scripts[i]; {
		case old.Syntax == script.Syntax:
			classes[i] = previous.byScript[old]
		case old.Res != script.Res || !slices.Equal(outline(old, old.Syntax.Class), outline(script, script.Syntax.Class)):
			return make([]*Class, len(classes))
		}
	}
	return classes
}

// outline lists what other scripts can see of a class.
func outline(script *project.Script, class *parser.Class) []string {
	var parts []string
	add := func(kind string, name *parser.Ident) {
		if name != nil {
			parts = append(parts, kind, name.Name)
		}
	}
	add("class", class.Name)
	if class.Extends != nil {
		parts = append(parts, script.Text(class.Extends))
	}
	for _, member := range class.Members {
		switch member := member.(type) {
		case *parser.Func:
			add("func", member.Name)
		case *parser.Signal:
			add("signal", member.Name)
		case *parser.Var:
			add("var", member.Name)
			if member.Type != nil {
				parts = append(parts, script.Text(member.Type))
			}
			if member.Const && member.Value != nil && strings.Contains(script.Text(member.Value), "load") {
				parts = append(parts, script.Text(member.Value)) // It can name a base class.
			}
		case *parser.Enum:
			parts = append(parts, script.Text(member))
		case *parser.Class:
			parts = append(append(parts, outline(script, member)...), "end")
		}
	}
	return parts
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

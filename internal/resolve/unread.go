package resolve

import (
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// Unread lists what the model does not see, with the scripts and scenes that code names and that are not there.
func (p *Program) Unread() project.Unread {
	var references []project.Reference
	refer := func(script *project.Script, node parser.Node, written string) {
		references = append(references, p.Refer(script.Locate(node), written, script.Res))
	}
	for _, class := range p.Classes {
		if extends := class.Syntax.Extends; extends != nil && extends.Path != nil {
			refer(class.Script, extends.Path, extends.Path.Value)
		}
	}
	for _, call := range p.Calls("change_scene_to_file", "add_spawnable_scene") {
		if written := call.constantPath(); written != "" {
			refer(call.Func.Class.Script, call.Args[0], written)
		}
	}
	for _, call := range p.Calls("preload", "load", "load_threaded_request") {
		if loader, _ := call.Receiver.(*parser.Ident); !call.Global() && (loader == nil || loader.Name != "ResourceLoader") {
			continue
		}
		if call.Name != "preload" && strings.HasPrefix(call.Func.Class.Script.Res, "res://addons/") {
			continue // Addons load parts that are optional, or that they write first.
		}
		if written := call.constantPath(); call.loadsCode(written) {
			refer(call.Func.Class.Script, call.Args[0], written)
		}
	}
	return p.Project.Unread(references...)
}

// constantPath returns the first argument if it is a string, or a constant of the class that holds one.
func (c *Call) constantPath() string {
	if len(c.Args) == 0 {
		return ""
	}
	arg := c.Args[0]
	if name, ok := arg.(*parser.Ident); ok && c.Func.Local(name) == nil {
		if v := c.Func.Class.Var(name.Name); v != nil && v.Syntax.Const {
			arg = v.Syntax.Value
		}
	}
	if text, ok := arg.(*parser.String); ok {
		return text.Value
	}
	return ""
}

// loadsCode reports whether a load is of a script or a scene. A uid does not tell, so the use of the result must.
func (c *Call) loadsCode(written string) bool {
	switch project.Ext(written) {
	case ".gd", ".cs", ".tscn", ".scn":
		return true
	}
	if !strings.HasPrefix(written, "uid://") {
		return false
	}
	holder := c.holder()
	if holder != nil && (holder.typeName == "PackedScene" || holder.typeName == "Script" || holder.typeName == "GDScript") {
		return true
	}
	for _, fn := range c.Func.Class.index.funcs {
		for _, use := range fn.Calls {
			if use.Name != "instantiate" && use.Name != "new" {
				continue
			}
			_, name := splitName(use.Receiver)
			onHolder := name != nil && holder != nil && name.Name == holder.Name
			if onHolder || use.Receiver == parser.Expr(c.Syntax) {
				return true
			}
		}
	}
	return false
}

// holder returns the variable or constant that is declared with the call as its value, or nil.
func (c *Call) holder() *Var {
	holds := func(v *Var) bool { return v.Syntax != nil && v.Syntax.Value == parser.Expr(c.Syntax) }
	for _, local := range c.Func.locals {
		if holds(local) {
			return local
		}
	}
	for _, v := range c.Func.Class.Vars {
		if holds(v) {
			return v
		}
	}
	return nil
}

package compat

import (
	"regexp"
	"slices"

	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/tscn"
)

// What a file with a syntax error still says for certain.

var (
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})`)
	gdscriptRPC    = regexp.MustCompile(`@rpc`)
	csharpRPC      = regexp.MustCompile(`[\[,]\s*(Godot\.)?Rpc(Attribute)?\b`)
)

// readable reports whether all of a class's RPCs are in sight.
func readable(class *resolve.Class) bool {
	for ancestor := range class.Lineage() {
		if !showsItsRPCs(ancestor.Script) {
			return false
		}
	}
	return class.Native != ""
}

// showsItsRPCs reports whether every @rpc or [Rpc] in a script's text was read as that of a method.
func showsItsRPCs(script *project.Script) bool {
	if len(script.Syntax.Errors) == 0 {
		return true
	}
	mark := gdscriptRPC
	if script.CSharp != nil {
		mark = csharpRPC
	}
	written := len(mark.FindAllStringIndex(script.Source, -1))
	for _, comment := range script.Syntax.Comments {
		written -= len(mark.FindAllStringIndex(script.Source[comment.Start:comment.End], -1))
	}
	// The text around a conflict is of two versions at once.
	return written == countRPCs(script.Syntax, script.Syntax.Class) && !conflictMarker.MatchString(script.Source)
}

func countRPCs(file *parser.File, class *parser.Class) (count int) {
	for _, member := range class.Members {
		switch member := member.(type) {
		case *parser.Class:
			count += countRPCs(file, member)
		case *parser.Func:
			if annotation := resolve.Annotation(member.Annotations, "rpc"); annotation != nil && !errorBetween(file, annotation.Start, member.Name.End) {
				count++
			}
		}
	}
	return count
}

func errorBetween(file *parser.File, start, end int) bool {
	return slices.ContainsFunc(file.Errors, func(err parser.Error) bool { return start <= err.Start && err.Start < end })
}

// soundHeader reports whether all of a method's parameters were read.
func soundHeader(fn *resolve.Func) bool {
	body := fn.Syntax.Body.Stmts
	return !fn.Syntax.Broken || len(body) > 0 && !errorBetween(fn.Class.Script.Syntax, fn.Syntax.Start, body[0].Range().Start)
}

// cutShort reports whether a syntax error may have taken some of a node's properties. The node may be nil.
func cutShort(node *project.Node) bool {
	return node != nil && slices.ContainsFunc(node.Layers, func(layer *project.Decl) bool { return endsInError(layer.Scene, layer.Section) })
}

func configCutShort(sync *project.Node) bool {
	if sync == nil {
		return false
	}
	setting, ok := sync.Property("replication_config")
	return ok && endsInError(setting.Scene.Resource(setting.Value))
}

func endsInError(file *project.Scene, section *tscn.Section) bool {
	return section != nil && file.Sections.Err != nil && section == file.Sections.Sections[len(file.Sections.Sections)-1]
}

var (
	settingLine = regexp.MustCompile(`(?m)^\s*\[|=`)
	textLine    = regexp.MustCompile(`(?m)^\s*\w`)
)

// problems adds one for a project.godot with text and no settings, as a filter leaves it. It has no syntax error.
func problems(game *model.Game) []project.Problem {
	found, file := game.Problems(), game.Settings.File
	if file == nil || holds(found, file) || settingLine.MatchString(file.Text) || !textLine.MatchString(file.Text) {
		return found
	}
	return append(slices.Clip(found), project.Problem{At: file.Line(1), Message: "this file holds no settings"})
}

func holds(problems []project.Problem, file *project.File) bool {
	return slices.ContainsFunc(problems, func(problem project.Problem) bool { return problem.At.File == file })
}

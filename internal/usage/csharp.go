package usage

import (
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// classesIn returns the class of a script, or those that a C# file holds, in whole or in part.
func (g *Game) classesIn(res string) []*resolve.Class {
	inCSharp := g.csharpFiles.Get(func() map[string][]*resolve.Class {
		classes := map[string][]*resolve.Class{}
		for _, script := range g.Scripts {
			if script.CSharp != nil {
				for _, file := range script.CSharp.Parts {
					classes[file.Res] = append(classes[file.Res], g.ClassOf(script))
				}
			}
		}
		return classes
	})[res]
	if class := g.ClassOf(g.Script(res)); class != nil && inCSharp == nil {
		return []*resolve.Class{class}
	}
	return inCSharp
}

// otherParts returns the files of a partial class, which are used together.
func otherParts(class *resolve.Class) (files []part) {
	if class.IsCSharp() {
		for _, file := range class.Script.CSharp.Parts {
			files = append(files, part{res: file.Res})
		}
	}
	return files
}

// mayBeFoundUnnamed reports whether a C# class may be used where nothing names it: for its extension methods,
// by a serializer, or by a library that looks for an attribute or a base. Only a plain node needs a scene or a `new`.
func (g *Game) mayBeFoundUnnamed(class *resolve.Class) bool {
	if !class.IsCSharp() || isTest(class) {
		return false
	}
	for _, annotation := range class.Syntax.Annotations {
		if !slices.Contains([]string{"tool", "GlobalClass", "Icon"}, annotation.Name) {
			return true
		}
	}
	return !engine.Inherits(class.Native, "Node") || g.reflection().findsTypes
}

// mayBeCalledUnnamed reports whether the language, a library or reflection may call a C# method.
func (g *Game) mayBeCalledUnnamed(method *resolve.Func) bool {
	return method.Class.IsCSharp() && (method.Class.Script.CSharp.CalledUnseen[method.Name] || g.reflection().findsMethods)
}

// reflection says what the game's own C# looks up at run time.
type reflection struct{ findsTypes, findsMethods bool }

func (g *Game) reflection() reflection {
	return g.reflects.Get(func() (found reflection) {
		for _, script := range g.Scripts {
			if script.CSharp == nil || inAddons(script.Res) || isTest(g.ClassOf(script)) {
				continue
			}
			spells := func(words ...string) bool {
				return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(script.Source, word) })
			}
			found.findsTypes = found.findsTypes || spells(".GetTypes(", ".GetExportedTypes(", ".DefinedTypes", "Type.GetType(", ".CreateInstance(")
			found.findsMethods = found.findsMethods || spells(".GetMethod(", ".GetMethods(", ".GetMembers(", ".InvokeMember(")
		}
		return found
	})
}

// repeatsText reports whether all of a script's text is that of an earlier class in the same C# file.
func (g *Game) repeatsText(script *project.Script) bool {
	return script.CSharp != nil && len(script.CSharp.Parts) == 1 && g.ScriptsIn(script.File.Path)[0] != script
}

// csharpMethodAt returns the method that holds a place, of any class in the file. A local function counts as the method around it.
func (g *Game) csharpMethodAt(at project.Location) (found *resolve.Func) {
	for _, script := range g.ScriptsIn(at.File.Path) {
		offset := script.Offset(at.File) + at.Start
		for _, method := range g.ClassOf(script).Methods {
			if span := method.Syntax.Span; span.Start <= offset && offset < span.End && (found == nil || span.Contains(found.Syntax.Span)) {
				found = method
			}
		}
	}
	return found
}

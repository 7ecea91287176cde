// Package spelling words a text for the language of the place that it is about.
//
// Messages are written once, with GDScript in their code spans, and the model knows the engine's members by the
// engine's names. For a place in C#, a [Speller] turns `_ready` into `_Ready` and `@rpc` into `[Rpc]`.
package spelling

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Speller words texts about one place. For GDScript it changes nothing.
type Speller struct {
	program *resolve.Program
	at      project.Location
	csharp  bool
}

// At returns the speller of a place. A scene follows its scripts, and any other file the project's only language.
// With no program, it is that of GDScript.
func At(program *resolve.Program, at project.Location) Speller {
	return Speller{program, at, program != nil && inCSharp(program, at.File)}
}

// Of returns the speller of a function.
func Of(fn *resolve.Func) Speller { return Speller{fn.Program(), fn.At(), fn.Class.IsCSharp()} }

func inCSharp(program *resolve.Program, file *project.File) bool {
	if file != nil && project.IsScript(file.Path) {
		return project.Ext(file.Path) == ".cs"
	}
	if program.CSharpFiles == 0 {
		return false
	}
	if file != nil {
		if scene := program.Scene(program.Res(file.Path)); scene != nil {
			if len(scene.BuiltIns) > 0 {
				return false
			}
			if root := scene.Root(); root != nil && program.ClassAt(root) != nil {
				return program.ClassAt(root).IsCSharp()
			}
		}
	}
	return !slices.ContainsFunc(program.Scripts, func(script *project.Script) bool {
		return script.CSharp == nil && !strings.HasPrefix(script.Res, "res://addons/")
	})
}

// pattern compiles an expression when it is first used, which a game in GDScript never does.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	codeSpan = pattern("`[^`]+`")
	oneWord  = pattern(`^\w+$`)
	// notCode matches a file, a setting, a flag, a node's or a property's path, a generated name and a rule.
	notCode = pattern(`^[^("]*([/%$]|:\w|\w-\w|--|@.*@|\.(tscn|scn|tres|gd|cs|cfg|godot|toml)$)|^\.+$`)
)

// Text words a finished text. It leaves alone the user's own names and source, paths, settings and flags.
func (s Speller) Text(text string) string {
	if !s.csharp {
		return text
	}
	return inProse(codeSpan().ReplaceAllStringFunc(text, func(span string) string {
		code := strings.Trim(span, "`")
		spelled := s.code(code, text)
		// A text that holds both spellings is about their difference.
		if oneWord().MatchString(code) && strings.Contains(text, "`"+spelled+"`") && !strings.HasPrefix(code, "_") {
			return span
		}
		return "`" + spelled + "`"
	}))
}

// Template words a format before anything of the user's is filled in, so that its `name` is surely the engine's.
// What it makes still needs [Speller.Text].
func (s Speller) Template(format string) string {
	if !s.csharp {
		return format
	}
	return codeSpan().ReplaceAllStringFunc(format, func(span string) string {
		code := strings.Trim(span, "`")
		if strings.Contains(code, "%") || notCode().MatchString(code) {
			return span
		}
		return "`" + CSharp(code) + "`"
	})
}

// Code is [Speller.Text] for a name or a piece of code that stands alone, with no backticks.
func (s Speller) Code(code string) string {
	if !s.csharp {
		return code
	}
	return s.code(code, "")
}

func (s Speller) code(code, text string) string {
	if notCode().MatchString(code) {
		return code
	}
	spelled := respell(code, func(word string) bool { return s.isUsers(word, text) })
	switch {
	case spelled == code:
	case !oneWord().MatchString(code):
		if s.isQuoted(code) {
			return code
		}
	case s.isStoredProperty(code):
		return code
	case s.at.File != nil:
		for other := range strings.FieldsSeq(otherSpellings[code]) {
			if strings.Contains(s.at.Text(), "."+other+"(") {
				return other
			}
		}
	}
	return spelled
}

// isStoredProperty reports whether a word, in a text about a scene, is a property as a replication path has it.
func (s Speller) isStoredProperty(word string) bool {
	if s.at.File == nil || project.IsScript(s.at.File.Path) {
		return false
	}
	member, _ := engineMember(word)
	return member.Kind == engine.Property && !strings.Contains(member.Class, "Multiplayer")
}

// isQuoted reports whether a C# file holds the code, which may be cut short and have other spaces.
func (s Speller) isQuoted(code string) bool {
	pieces := strings.Fields(strings.TrimSuffix(code, "..."))
	return slices.ContainsFunc(s.program.Scripts, func(script *project.Script) bool {
		return script.CSharp != nil && !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(script.Source, piece) })
	})
}

// isUsers reports whether a word names a member or a node, or a variable of the function at the place or of one that the text names.
func (s Speller) isUsers(word, text string) bool {
	if member, _ := engineMember(word); member.Virtual {
		return false
	}
	for _, fn := range s.program.Funcs {
		if fn.Class.IsCSharp() && (s.isIn(fn) || fn.Name != "" && strings.Contains(text, "`"+fn.Name+"`")) && declares(fn, word) {
			return true
		}
	}
	return s.program.Declares(word) || slices.ContainsFunc(s.program.Scenes, func(scene *project.Scene) bool {
		return slices.ContainsFunc(scene.Decls, func(decl *project.Decl) bool { return decl.Name == word })
	})
}

func (s Speller) isIn(fn *resolve.Func) bool {
	at := fn.Locate(fn.Syntax)
	return at.File == s.at.File && at.Start <= s.at.Start && s.at.Start <= at.End
}

func declares(fn *resolve.Func, name string) (found bool) {
	parser.Walk(fn.Syntax, func(node parser.Node) bool {
		if ident, ok := node.(*parser.Ident); ok && ident.Name == name && fn.Text(ident) == name {
			found = true
		}
		return !found
	})
	return found || slices.ContainsFunc(fn.Params, func(param *resolve.Var) bool { return param.Name == name })
}

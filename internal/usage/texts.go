package usage

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

const settings = "res://project.godot"

// dataEndings are those of the other files that may name a script, a scene or a method. Prose, such as Markdown, runs nothing.
var dataEndings = []string{
	".godot", ".cfg", ".ini", ".toml", ".json", ".xml", ".csv", ".tsv", ".txt", ".tres", ".escn", ".cs", ".py", ".lua",
	".dialogue", ".dtl", ".dch", ".ink", ".yarn", ".tmx", ".tmj", ".ldtk", ".glb.import", ".gltf.import", ".blend.import", ".fbx.import",
}

// text is a file that may mention a part.
type text struct {
	res, source string
	// owner must be used for the mention to count.
	owner part
	// script is nil for anything but a .gd or a .cs file.
	script *project.Script
}

func (g *Game) allTexts() []text {
	return g.texts.Get(func() (texts []text) {
		for _, script := range g.Scripts {
			if !script.BuiltIn() && !g.repeatsText(script) {
				texts = append(texts, text{script.Res, script.Source, fileOf(script), script})
			}
		}
		for _, scene := range g.Scenes {
			texts = append(texts, text{res: scene.Res, source: scene.File.Text, owner: part{res: scene.Res}})
		}
		for _, ending := range dataEndings {
			for _, res := range g.FilesEnding(ending) {
				if len(g.classesIn(res)) > 0 {
					continue
				}
				if source := g.ReadText(res); !isLintersOwn(res, source) && !g.isProse(res) {
					texts = append(texts, text{res: res, source: source})
				}
			}
		}
		for _, launcher := range g.Launchers() {
			texts = append(texts, text{source: launcher.Text})
		}
		return texts
	})
}

// isProse reports whether a file is a .txt that no script reads, such as notes or a log.
func (g *Game) isProse(res string) bool {
	reads := func(script *project.Script) bool { return strings.Contains(script.Source, path.Base(res)) }
	return project.Ext(res) == ".txt" && !slices.ContainsFunc(g.Scripts, reads)
}

// isLintersOwn reports whether a file is gdnetlint's configuration, a baseline or a saved report, which name code without using it.
func isLintersOwn(res, source string) bool {
	isReport := project.Ext(res) == ".json" && strings.Contains(source, `"fingerprint":`)
	return isReport || strings.HasSuffix(res, "/gdnetlint.toml") || project.Ext(res) != ".tres" && strings.Contains(source, "gdnetlint-baseline ")
}

// find returns where a text has a name as a whole word, outside a script's comments.
func (t text) find(name string) (offsets []int) {
	for from := 0; ; {
		index := strings.Index(t.source[from:], name)
		if index < 0 {
			return offsets
		}
		offset := from + index
		from = offset + len(name)
		before, _ := utf8.DecodeLastRuneInString(t.source[:offset])
		after, _ := utf8.DecodeRuneInString(t.source[from:])
		afterEscape := strings.HasSuffix(t.source[:max(offset-1, 0)], `\`) // "\tgreet()" in a built-in script
		if (!inWord(before) || afterEscape) && !inWord(after) && !t.inComment(offset) {
			offsets = append(offsets, offset)
		}
	}
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (t text) inComment(offset int) bool {
	if t.script == nil {
		return false
	}
	_, found := slices.BinarySearchFunc(t.script.Syntax.Comments, offset, func(comment parser.Span, offset int) int {
		if comment.End <= offset {
			return -1
		}
		return max(comment.Start-offset, 0)
	})
	return found
}

// partAt returns the method that holds an offset of a text, or else the text's owner.
func (g *Game) partAt(in text, offset int) part {
	if in.script != nil {
		if method := g.MethodAt(in.script, in.script.Locate(parser.Span{Start: offset, End: offset})); method != nil {
			return part{method: method}
		}
	}
	return in.owner
}

package lsp

import (
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
	"gdnetlint/rules"
	"gdnetlint/tscn"
)

const ignoreProperty = "metadata/gdnetlint_ignore"

// suppression returns the edit that hides a finding, or none where only the configuration can.
func suppression(found finding.Finding) []finding.Edit {
	file := found.At.File
	switch extension := project.Ext(file.Path); {
	case found.Rule == rules.UnusedSuppression:
		return nil
	case project.IsScript(file.Path):
		offset, comment := ignoreComment(file, found.At.Start, found.Rule)
		return replace(file, offset, offset, comment)
	case extension != ".tscn" && extension != ".tres":
		return nil
	}
	sections := tscn.Parse(file.Text).Sections
	for _, section := range sections {
		if source := builtInSource(section); source != nil && source.Start <= found.At.Start && found.At.Start < source.End {
			offsets := source.Value.Offsets(file.Text)
			inSource, _ := slices.BinarySearch(offsets, found.At.Start)
			offset, comment := ignoreComment(&project.File{Text: source.Value.Text}, min(inSource, len(source.Value.Text)), found.Rule)
			return replace(file, offsets[offset], offsets[offset], comment)
		}
	}
	node := slices.IndexFunc(sections, func(section *tscn.Section) bool {
		return section.Name == "node" && section.Start <= found.At.Start && found.At.Start <= sectionEnd(section)
	})
	if node < 0 {
		node = slices.IndexFunc(sections, func(section *tscn.Section) bool { return section.Name == "node" && nodePath(section) == found.Node })
	}
	if node < 0 {
		return nil
	}
	return ignoreMetadata(file, sections[node], found.Rule)
}

func replace(file *project.File, start, end int, with string) []finding.Edit {
	return []finding.Edit{{At: project.Location{File: file, Start: start, End: end}, Text: with}}
}

func lineEnd(content string) string {
	if strings.Contains(content, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// ignoreComment returns a comment line, and where above an offset it can stand: not in a string, nor after a backslash.
func ignoreComment(file *project.File, offset int, rule string) (start int, comment string) {
	source, marker, commentsIn := file.Text, "#", func(text string) []parser.Span { return parser.Parse(text).Comments }
	if project.IsCSharp(file.Path) {
		marker, commentsIn = "//", func(text string) []parser.Span { return cssyntax.Parse(text).Comments }
	}
	for number, _ := file.Position(offset); ; number-- {
		line := file.Line(number)
		indent := strings.TrimSuffix(line.Text(), strings.TrimLeft(line.Text(), " \t"))
		comment = indent + marker + " gdnetlint: ignore " + rule + lineEnd(source)
		if number == 1 {
			return line.Start, comment
		}
		if strings.HasSuffix(file.Line(number-1).Text(), `\`) {
			continue
		}
		comments := commentsIn(source[:line.Start] + comment + source[line.Start:])
		if slices.ContainsFunc(comments, func(at parser.Span) bool { return at.Start == line.Start+len(indent) }) {
			return line.Start, comment
		}
	}
}

func ignoreMetadata(file *project.File, node *tscn.Section, rule string) []finding.Edit {
	existing := node.Property(ignoreProperty)
	if existing == nil {
		end := sectionEnd(node)
		return replace(file, end, end, lineEnd(file.Text)+ignoreProperty+` = "`+rule+`"`)
	}
	names := []string{existing.Value.Text}
	if existing.Value.Kind != tscn.String {
		names = existing.Value.Strings()
	}
	var quoted []string
	for _, name := range append(names, rule) {
		quoted = append(quoted, `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name)+`"`)
	}
	return replace(file, existing.Start, existing.End, ignoreProperty+" = ["+strings.Join(quoted, ", ")+"]")
}

func sectionEnd(section *tscn.Section) int {
	if len(section.Props) == 0 {
		return section.End
	}
	return section.Props[len(section.Props)-1].End
}

func nodePath(node *tscn.Section) string {
	if parent := node.Attr("parent").Text; parent != "" {
		return path.Join(parent, node.Attr("name").Text)
	}
	return "."
}

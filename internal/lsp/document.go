package lsp

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
	"gdnetlint/tscn"
)

// document is an open buffer.
type document struct {
	uri     string
	version int
	current text
	// analysed is the last text that parsed, so that half-typed code changes no finding.
	analysed string
	// toldStale is set once the user knows that.
	toldStale bool
}

// isGodotText reports whether a file is one whose buffer the analysis reads.
func isGodotText(path string) bool {
	return slices.Contains([]string{".gd", ".cs", ".tscn", ".tres", ".godot", ".cfg"}, project.Ext(path))
}

// parses reports whether a file, with the scripts built into it, is free of syntax errors.
func parses(path, content string) bool {
	switch project.Ext(path) {
	case ".gd":
		return len(parser.Parse(content).Errors) == 0
	case ".cs":
		return len(cssyntax.Parse(content).Errors) == 0
	case ".tscn", ".tres":
		file := tscn.Parse(content)
		return file.Err == nil && !slices.ContainsFunc(file.Sections, func(section *tscn.Section) bool {
			source := builtInSource(section)
			return source != nil && len(parser.Parse(source.Value.Text).Errors) > 0
		})
	}
	return tscn.ParseConfig(content).Err == nil
}

// builtInSource returns the property that holds a section's script, or nil.
func builtInSource(section *tscn.Section) *tscn.Property {
	if section.Attr("type").Text != "GDScript" || section.Get("script/source").Kind != tscn.String {
		return nil
	}
	return section.Property("script/source")
}

func (s *server) didOpen(params documentParams) error {
	opened := params.TextDocument
	path, err := s.pathOf(opened.URI)
	if !isGodotText(path) {
		return err
	}
	doc := &document{uri: opened.URI, version: opened.Version, current: newText(opened.Text), analysed: opened.Text}
	if !parses(path, opened.Text) {
		if saved, err := os.ReadFile(path); err == nil {
			doc.analysed = strings.TrimPrefix(string(saved), project.BOM)
		}
	}
	s.documents[path] = doc
	s.invalidate(path, (*project.Cache).Forget)
	s.rescan()
	return nil
}

func (s *server) didChange(params documentParams) error {
	path, err := s.pathOf(params.TextDocument.URI)
	if !isGodotText(path) {
		return err
	}
	doc := s.documents[path]
	if doc == nil {
		return fmt.Errorf("%s is not open", params.TextDocument.URI)
	}
	edited := doc.current
	for _, change := range params.ContentChanges {
		start, end := 0, len(edited.content)
		if change.Range != nil {
			start, end = edited.offset(change.Range.Start, s.encoding), edited.offset(change.Range.End, s.encoding)
		}
		if end < start {
			return fmt.Errorf("a change to %s ends before it starts", doc.uri)
		}
		edited = newText(edited.content[:start] + change.Text + edited.content[end:])
	}
	doc.current, doc.version, s.unpublished = edited, params.TextDocument.Version, true
	if edited.content != doc.analysed && parses(path, edited.content) {
		doc.analysed = edited.content
		s.invalidate(path, (*project.Cache).Changed)
	}
	return nil
}

func (s *server) didClose(params documentParams) error {
	path, err := s.pathOf(params.TextDocument.URI)
	if s.documents[path] != nil {
		delete(s.documents, path)
		s.gapsDue = true
		s.invalidate(path, (*project.Cache).Forget)
	}
	return err
}

package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

var csharpDirective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:/{2,}|/\*[\s*]*)\s*gdnetlint\s*:\s*([^\s*]*)([^*/\r\n]*)`)
})

// csharpSuppressions goes by the file and its own tree, since a file can hold several classes, a part of one, or none.
func csharpSuppressions(file *project.CSharpFile) []*suppression {
	if !file.NamesLinter {
		return nil
	}
	source := codeOf(file)
	heads := &csharpHeads{lines: source}
	heads.addTypes(file.Syntax.Types)
	locate := func(span parser.Span) project.Location {
		return project.Location{File: file.File, Start: span.Start, End: span.End}
	}
	var all []*suppression
	for _, comment := range file.Syntax.Comments {
		text, line := locate(comment).Text(), source.at(comment.Start)
		parts := csharpDirective().FindStringSubmatch(text)
		if parts == nil || source.isComment(line) && !strings.HasPrefix(text, parts[0]) {
			continue
		}
		directive := suppression{usage: commentUsage("//"), at: locate(comment), scope: locate(parser.Span{End: len(file.Text)})}
		all = append(all, expandComment(parts[1], parts[2], directive, locate(source.scope(line, heads.found)))...)
	}
	return all
}

// codeOf blanks a file's comments. A line that held nothing else starts with "#" instead, as `#if` and `#pragma` do.
func codeOf(file *project.CSharpFile) lines {
	code := []byte(file.Text)
	for _, comment := range file.Syntax.Comments {
		for i := comment.Start; i < comment.End; i++ {
			if code[i] != '\n' && code[i] != '\r' {
				code[i] = ' '
			}
		}
	}
	for number := 1; number <= file.LineCount(); number++ {
		if line := file.Line(number); strings.TrimSpace(line.Text()) != "" && strings.TrimSpace(string(code[line.Start:line.End])) == "" {
			code[line.Start] = '#'
		}
	}
	return lines{&project.File{Path: file.Path, Text: string(code)}}
}

// csharpHeads gathers the lines of each declaration and statement, with its attributes and without its body.
type csharpHeads struct {
	lines
	found []lineRange
}

// add notes what lies from start up to the first of the bodies, or else up to end.
func (h *csharpHeads) add(start, end int, bodies []int) {
	if len(bodies) > 0 {
		end = max(start, min(end, slices.Min(bodies)))
	}
	first, last := h.at(start), h.at(end)
	if len(bodies) > 0 && strings.TrimSpace(h.Text[min(h.Line(last).Start, end):end]) == "" {
		for last = max(first, last-1); last > first && (h.trimmed(last) == "" || h.isComment(last)); {
			last--
		}
	}
	h.found = append(h.found, lineRange{first, last})
}

func startOf(head *cssyntax.Head) int {
	if len(head.Attributes) > 0 {
		return min(head.Start, head.Attributes[0].Start)
	}
	return head.Start
}

func (h *csharpHeads) addTypes(types []*cssyntax.TypeDecl) {
	for _, decl := range types {
		end := decl.NameSpan.End
		for _, base := range decl.Bases {
			end = base.End
		}
		h.add(startOf(&decl.Head), end, nil)
		for _, member := range decl.Members {
			h.add(startOf(&member.Head), member.End, h.inMember(member))
		}
		h.addTypes(decl.Types)
	}
}

// inMember is [csharpHeads.in] for a declaration or a lambda.
func (h *csharpHeads) inMember(member *cssyntax.Member) []int {
	bodies := h.in(member.Value, member.Body)
	for _, accessor := range member.Accessors {
		bodies = append(bodies, h.inMember(accessor)...)
	}
	return bodies
}

// in notes the statements in some nodes, which may be nil, and returns where the outermost ones start.
func (h *csharpHeads) in(nodes ...*cssyntax.Node) (starts []int) {
	for _, node := range nodes {
		if node == nil {
			continue
		}
		var bodies []int
		switch node.Kind {
		case cssyntax.Block, cssyntax.Sequence:
			for _, item := range node.List {
				if inner := h.in(item); item.Kind < cssyntax.Block {
					h.add(item.Start, item.End, inner) // A local variable.
				}
			}
			starts = append(starts, node.Start)
			continue
		case cssyntax.Case, cssyntax.When:
			starts = append(starts, h.in(append([]*cssyntax.Node{node.X, node.Y}, node.List...)...)...)
			continue
		}
		if bodies = h.in(append([]*cssyntax.Node{node.X, node.Y, node.Z}, node.List...)...); node.Func != nil {
			bodies = append(bodies, h.inMember(node.Func)...)
		}
		if node.Kind < cssyntax.Block {
			starts = append(starts, bodies...)
		} else {
			h.add(node.Start, node.End, bodies)
			starts = append(starts, node.Start)
		}
	}
	return starts
}

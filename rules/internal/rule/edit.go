package rule

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// Edit is one part of a fix. The zero edit is withheld: the code's layout has
// no sound place for it, and a fix that holds one is not offered.
type Edit = finding.Edit

// Fix offers a repair that cannot change behaviour that works today.
func (r Report) Fix(title string, edits ...Edit) { r.FixSafeIf(true, title, edits...) }

// UnsafeFix offers a repair that someone should review.
func (r Report) UnsafeFix(title string, edits ...Edit) {
	r.FixSafeIf(false, title, edits...)
}

// FixSafeIf attaches a fix, unless it has no edits or one of them is withheld.
func (r Report) FixSafeIf(safe bool, title string, edits ...Edit) {
	if len(edits) > 0 && !slices.Contains(edits, Edit{}) {
		r.Finding.Fix = &finding.Fix{Title: r.speller().Text(title), Safe: safe, Edits: edits}
	}
}

// Replace puts GDScript in the place of a node or a span. It is withheld in C#.
func Replace(script *project.Script, node parser.Node, text string) Edit {
	if script.CSharp != nil {
		return Edit{}
	}
	return Splice(script, node, text)
}

// Splice is [Replace] for text that is in the script's own language.
func Splice(script *project.Script, node parser.Node, text string) Edit {
	// The translation of C# adds nodes that the source lacks.
	_, bare := node.(parser.Span)
	if span := node.Range(); !bare && span.Start == span.End || inBrokenMember(script, span) {
		return Edit{}
	}
	at := script.Locate(node)
	if script.BuiltIn() {
		text = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
	}
	// The parts of a partial class may differ in their line ends.
	if at.File != script.File {
		text = strings.ReplaceAll(text, LineEnd(script.File), LineEnd(at.File))
	}
	return Edit{At: at, Text: text}
}

// inBrokenMember reports whether a syntax error shares a member with a span, where the tree is only the parser's guess.
func inBrokenMember(script *project.Script, span parser.Span) bool {
	if len(script.Syntax.Errors) == 0 {
		return false
	}
	// One missing brace can move any member of a C# file.
	if script.CSharp != nil {
		return true
	}
	start, end := 0, len(script.Source)
	for _, member := range script.Syntax.Class.Members {
		if at := member.Range().Start; at <= span.Start {
			start = at
		} else if at > span.End {
			end = min(end, at)
		}
	}
	return slices.ContainsFunc(script.Syntax.Errors, func(e parser.Error) bool { return start <= e.Start && e.Start <= end })
}

func spliceAt(script *project.Script, offset int, text string) Edit {
	return Splice(script, parser.Span{Start: offset, End: offset}, text)
}

// InsertAt puts GDScript at a byte offset.
func InsertAt(script *project.Script, offset int, text string) Edit {
	return Replace(script, parser.Span{Start: offset, End: offset}, text)
}

// LineEnd returns the line end that a file's first line has.
func LineEnd(file *project.File) string {
	if first, _, found := strings.Cut(file.Text, "\n"); found && strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// StartOfLine returns where the line that holds an offset starts, after any BOM.
func StartOfLine(text string, offset int) int {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	if start == 0 && strings.HasPrefix(text[:offset], project.BOM) {
		return len(project.BOM)
	}
	return start
}

// EndOfLine returns where the line that holds an offset ends, before its line end.
func EndOfLine(text string, offset int) int {
	line, _, _ := strings.Cut(text[offset:], "\n")
	return offset + len(strings.TrimSuffix(line, "\r"))
}

// IndentAt returns the indentation of the line that holds an offset, and whether only that precedes the offset.
func IndentAt(script *project.Script, offset int) (indent string, first bool) {
	start := StartOfLine(script.Source, offset)
	before := script.Source[start:offset]
	rest := strings.TrimLeft(before, " \t")
	above := strings.TrimRight(script.Source[:start], "\r\n")
	continued := strings.HasSuffix(above, `\`) && !inComment(script, len(above)-1)
	return before[:len(before)-len(rest)], rest == "" && !continued
}

// indentUnit returns one level of the script's indentation.
func indentUnit(script *project.Script) string {
	if script.CSharp != nil {
		return csharpIndentUnit(script)
	}
	for _, member := range script.Syntax.Class.Members {
		var inner parser.Node
		switch member := member.(type) {
		case *parser.Func:
			if len(member.Body.Stmts) > 0 {
				inner = member.Body.Stmts[0]
			}
		case *parser.Class:
			if len(member.Members) > 0 {
				inner = member.Members[0]
			}
		case *parser.Var:
			if accessor := cmp.Or(member.Getter, member.Setter); accessor != nil {
				inner = accessor
			}
		}
		if inner != nil {
			if indent, _ := IndentAt(script, inner.Range().Start); indent != "" {
				return indent
			}
		}
	}
	return "\t"
}

// layOut joins lines at an indentation, with no final line end. A line's leading tabs stand for deeper levels.
func layOut(script *project.Script, indent string, lines []string) string {
	laid := make([]string, len(lines))
	for i, line := range lines {
		if code := strings.TrimLeft(line, "\t"); code != "" {
			laid[i] = indent + strings.Repeat(indentUnit(script), len(line)-len(code)) + code
		}
	}
	return strings.Join(laid, LineEnd(script.File))
}

// inComment reports whether an offset lies in a comment.
func inComment(script *project.Script, offset int) bool {
	_, found := slices.BinarySearchFunc(script.Syntax.Comments, offset, func(comment parser.Span, offset int) int {
		if comment.End <= offset {
			return -1
		}
		return max(comment.Start-offset, 0)
	})
	return found
}

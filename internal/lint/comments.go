package lint

import (
	"regexp"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

var directivePattern = regexp.MustCompile(`#+\s*gdnetlint\s*:\s*(\S*)([^#]*)`)

func commentSuppressions(script *project.Script) []*suppression {
	if !script.NamesLinter {
		return nil
	}
	// A built-in script has lines of its own, whatever the scene does to them.
	source := lines{&project.File{Text: script.Source}}
	heads := source.heads(script.Syntax.Class)
	var all []*suppression
	for _, comment := range script.Syntax.Comments {
		text, line := script.Text(comment), source.at(comment.Start)
		parts := directivePattern.FindStringSubmatch(text)
		// After code, it may follow another tool's directive. Elsewhere that is code which is commented out.
		if parts == nil || source.isComment(line) && !strings.HasPrefix(text, parts[0]) {
			continue
		}
		directive := suppression{
			usage: commentUsage("#"),
			at:    script.Locate(comment),
			scope: script.Locate(parser.Span{End: len(script.Source)}),
		}
		all = append(all, expandComment(parts[1], parts[2], directive, script.Locate(source.scope(line, heads)))...)
	}
	return all
}

func commentUsage(marker string) string {
	return "write `" + marker + " gdnetlint: ignore RULE[, RULE] -- reason`, or `ignore-file` for the whole script"
}

// expandComment is [expand] for a directive whose scope is its whole script, unless its verb narrows that to a statement.
func expandComment(verb, rest string, directive suppression, statement project.Location) []*suppression {
	switch verb {
	case "ignore":
		directive.scope = statement
	case "ignore-file":
	default:
		return expand(nil, directive)
	}
	return expand(ruleNames(rest), directive)
}

// lines is a script's source, by line. Those that are no code start with "#".
type lines struct{ *project.File }

type lineRange struct{ first, last int }

func (l lines) at(offset int) int {
	line, _ := l.Position(offset)
	return line
}

func (l lines) trimmed(line int) string { return strings.TrimSpace(l.Line(line).Text()) }

func (l lines) isComment(line int) bool { return strings.HasPrefix(l.trimmed(line), "#") }

// scope returns what a comment on a line applies to: the statement that it trails or stands above.
func (l lines) scope(line int, heads []lineRange) parser.Span {
	for line < l.LineCount() && l.isComment(line) {
		line++
	}
	covered := lineRange{line, line}
	for _, head := range heads {
		if head.first <= line && line <= head.last {
			covered = lineRange{min(covered.first, head.first), max(covered.last, head.last)}
		}
	}
	return parser.Span{Start: l.Line(covered.first).Start, End: l.Line(covered.last).End}
}

// heads returns the lines of each statement and member, with its annotations and without its body.
func (l lines) heads(class *parser.Class) []lineRange {
	var heads []lineRange
	parser.Walk(class, func(node parser.Node) bool {
		switch node.(type) {
		case *parser.Class, *parser.Block:
		case parser.Stmt, parser.Member, *parser.Case:
			heads = append(heads, l.head(node))
		}
		return true
	})
	return heads
}

func (l lines) head(statement parser.Node) lineRange {
	span := statement.Range()
	body := -1
	parser.Walk(statement, func(node parser.Node) bool {
		if body >= 0 {
			return false
		}
		switch node := node.(type) {
		case *parser.Annotation:
			span.Start = min(span.Start, node.Start)
		case *parser.Case:
			if node != statement {
				body = node.Start
			}
		case *parser.Block:
			if len(node.Stmts) > 0 {
				body = node.Stmts[0].Range().Start
			}
		}
		return true
	})
	first := l.at(span.Start)
	if body < 0 {
		return lineRange{first, l.at(max(span.Start, span.End-1))}
	}
	last := l.at(body)
	if strings.TrimSpace(l.Text[l.Line(last).Start:body]) == "" {
		last--
		for last > first && (l.trimmed(last) == "" || l.isComment(last)) {
			last--
		}
	}
	return lineRange{first, last}
}

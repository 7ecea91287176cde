package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// ownLine returns a statement's indentation, and whether the statement starts a line and can have another before it.
func ownLine(script *project.Script, stmt parser.Stmt) (indent string, ok bool) {
	indent, first := indentAt(script, stmt.Range().Start)
	_, branch := stmt.(*parser.If)
	return indent, first && (!branch || !strings.HasPrefix(script.Text(stmt), "elif"))
}

// insertBefore adds lines before a statement, and before the comments and annotations that belong to it.
func insertBefore(script *project.Script, stmt parser.Stmt, lines ...string) edit {
	indent, ok := ownLine(script, stmt)
	if !ok {
		return edit{}
	}
	start := startOfLine(script.Source, stmt.Range().Start)
	for start > len(project.BOM) {
		above := startOfLine(script.Source, start-1)
		if !strings.HasPrefix(script.Source[above:], indent+"@") && (!strings.HasPrefix(script.Source[above:], indent+"#") || !inComment(script, above+len(indent))) {
			break
		}
		start = above
	}
	return insertAt(script, start, layOut(script, indent, lines)+lineEnd(script.File))
}

// insertAfter adds lines after a statement that has its lines to itself.
func insertAfter(script *project.Script, stmt parser.Stmt, lines ...string) edit {
	indent, ok := ownLine(script, stmt)
	end := endOfLine(script.Source, stmt.Range().End)
	rest := strings.TrimLeft(script.Source[stmt.Range().End:end], " \t;")
	if !ok || rest != "" && rest[0] != '#' {
		return edit{}
	}
	return insertAt(script, end, lineEnd(script.File)+layOut(script, indent, lines))
}

// insertAtTop adds lines before a function's first statement.
func insertAtTop(fn *resolve.Func, lines ...string) edit {
	body := fn.Syntax.Body.Stmts
	if len(body) == 0 || fn.Syntax.Broken || fn.Kind == resolve.Initializer || fn.Kind == resolve.OnReady {
		return edit{}
	}
	return insertBefore(fn.Class.Script, body[0], lines...)
}

// addLineAbove adds a line, such as an annotation, directly above the line of a declaration.
func addLineAbove(script *project.Script, declaration parser.Node, line string) edit {
	offset := declaration.Range().Start
	start := startOfLine(script.Source, offset)
	indent, first := indentAt(script, offset)
	if !first {
		return edit{}
	}
	return insertAt(script, start, indent+line+lineEnd(script.File))
}

// appendArgument adds an argument after a call's last one.
func appendArgument(script *project.Script, call *parser.Call, text string) edit {
	if len(call.Args) == 0 {
		return insertAt(script, call.End-1, text)
	}
	return insertArgument(script, call, len(call.Args), text)
}

// insertArgument adds an argument after the first count of a call's arguments.
func insertArgument(script *project.Script, call *parser.Call, count int, text string) edit {
	last, limit := call.Args[count-1], call.End-1
	if count < len(call.Args) {
		limit = call.Args[count].Range().Start
	}
	if _, lambda := last.(*parser.Lambda); lambda {
		return edit{}
	}
	// An operand's span leaves out the parentheses around it.
	end := last.Range().End
	for offset := end; offset < limit; offset++ {
		if script.Source[offset] == ')' && !inComment(script, offset) {
			end = offset + 1
		}
	}
	return insertAt(script, end, ", "+text)
}

// appendMethod adds the lines of one or more methods at the end of a class.
func appendMethod(class *resolve.Class, lines ...string) edit {
	script, members := class.Script, class.Syntax.Members
	indent, end := "", len(strings.TrimRight(script.Source, " \t\r\n"))
	if class.Outer != nil {
		if len(members) == 0 {
			return edit{}
		}
		var first bool
		last := members[len(members)-1].Range()
		if indent, first = indentAt(script, last.Start); !first {
			return edit{}
		}
		end = last.End
	}
	return insertAt(script, endOfLine(script.Source, end), layOut(script, indent, slices.Concat([]string{"", ""}, lines)))
}

// localName is a variable that a fix declares.
type localName struct {
	fn   *resolve.Func
	name string
}

// unusedName returns base, or base with a number, such that nothing in the function and no other fix of this
// rule uses it. Each rule needs a base of its own, since the fixes of several are made together.
func (p *pass) unusedName(fn *resolve.Func, base string) string {
	fn = fn.Outermost()
	words := regexp.MustCompile(`\w+`).FindAllString(fn.Text(fn.Syntax), -1)
	for name, number := base, 2; ; name, number = fmt.Sprintf("%s_%d", base, number), number+1 {
		if !slices.Contains(words, name) && !hasMember(fn.Class, name) && !slices.Contains(p.declared, localName{fn, name}) {
			p.declared = append(p.declared, localName{fn, name})
			return name
		}
	}
}

// hasMember reports whether a class has a member of that name, from a script or from the engine.
func hasMember(class *resolve.Class, name string) bool {
	_, native := engine.Lookup(class.Native, name)
	return native || class.Has(name)
}

// isLiteral reports whether an expression means the same wherever it is written.
func isLiteral(expr parser.Expr) bool {
	switch expr := expr.(type) {
	case *parser.Int, *parser.Float, *parser.Bool, *parser.String, *parser.Null:
		return true
	case *parser.Unary:
		return isLiteral(expr.X)
	case *parser.Array:
		return len(expr.Elems) == 0
	case *parser.Dict:
		return len(expr.Entries) == 0
	}
	return false
}

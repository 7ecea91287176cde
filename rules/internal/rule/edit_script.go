package rule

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

// OwnLine returns a statement's indentation, and whether the statement starts a line and can have another before it.
func OwnLine(script *project.Script, stmt parser.Stmt) (indent string, ok bool) {
	indent, first := IndentAt(script, stmt.Range().Start)
	if script.CSharp != nil {
		return indent, first && inBraces(script, stmt)
	}
	_, branch := stmt.(*parser.If)
	return indent, first && (!branch || !strings.HasPrefix(script.Text(stmt), "elif"))
}

func commentOpener(script *project.Script) string {
	if script.CSharp != nil {
		return "//"
	}
	return "#"
}

// InsertBefore adds lines, in the script's language, before a statement, and before the comments and annotations that belong to it.
func InsertBefore(script *project.Script, stmt parser.Stmt, lines ...string) Edit {
	indent, ok := OwnLine(script, stmt)
	if !ok {
		return Edit{}
	}
	start := StartOfLine(script.Source, stmt.Range().Start)
	for start > len(project.BOM) {
		above := StartOfLine(script.Source, start-1)
		if !strings.HasPrefix(script.Source[above:], indent+"@") && (!strings.HasPrefix(script.Source[above:], indent+commentOpener(script)) || !inComment(script, above+len(indent))) {
			break
		}
		start = above
	}
	return spliceAt(script, start, layOut(script, indent, lines)+LineEnd(script.File))
}

// InsertAfter adds lines after a statement that has its lines to itself.
func InsertAfter(script *project.Script, stmt parser.Stmt, lines ...string) Edit {
	indent, ok := OwnLine(script, stmt)
	end := EndOfLine(script.Source, stmt.Range().End)
	rest := strings.TrimLeft(script.Source[stmt.Range().End:end], " \t;")
	if !ok || rest != "" && !strings.HasPrefix(rest, commentOpener(script)) {
		return Edit{}
	}
	return spliceAt(script, end, LineEnd(script.File)+layOut(script, indent, lines))
}

// InsertAtTop adds lines before a function's first statement.
func InsertAtTop(fn *resolve.Func, lines ...string) Edit {
	body := fn.Syntax.Body.Stmts
	if len(body) == 0 || fn.Syntax.Broken || fn.Kind == resolve.Initializer || fn.Kind == resolve.OnReady {
		return Edit{}
	}
	if fn.Class.IsCSharp() {
		return insertAfterBrace(fn, lines)
	}
	return InsertBefore(fn.Class.Script, body[0], lines...)
}

// AddLineAbove adds an annotation, or the attribute for it, directly above the line of a declaration.
func AddLineAbove(script *project.Script, declaration parser.Node, line string) Edit {
	offset := declaration.Range().Start
	start := StartOfLine(script.Source, offset)
	indent, first := IndentAt(script, offset)
	if !first || script.CSharp != nil && !seesGodot(script) {
		return Edit{}
	}
	return spliceAt(script, start, indent+Spell(script, line)+LineEnd(script.File))
}

// AppendArgument adds an argument after a call's last one.
func AppendArgument(script *project.Script, call *parser.Call, text string) Edit {
	if script.CSharp != nil && isPlainCall(script, call) {
		return beforeClosing(script, call.End-1, text)
	}
	if len(call.Args) == 0 {
		return InsertAt(script, call.End-1, text)
	}
	return insertArgument(script, call, len(call.Args), text)
}

// insertArgument adds an argument after the first count of a call's arguments.
func insertArgument(script *project.Script, call *parser.Call, count int, text string) Edit {
	last, limit := call.Args[count-1], call.End-1
	if count < len(call.Args) {
		limit = call.Args[count].Range().Start
	}
	if _, lambda := last.(*parser.Lambda); lambda {
		return Edit{}
	}
	// An operand's span leaves out the parentheses around it.
	end := last.Range().End
	for offset := end; offset < limit; offset++ {
		if script.Source[offset] == ')' && !inComment(script, offset) {
			end = offset + 1
		}
	}
	return InsertAt(script, end, ", "+text)
}

// AppendMethod adds the lines of one or more methods at the end of a class. It is withheld in C#.
func AppendMethod(class *resolve.Class, lines ...string) Edit {
	script, members := class.Script, class.Syntax.Members
	indent, end := "", len(strings.TrimRight(script.Source, " \t\r\n"))
	if class.Outer != nil {
		if len(members) == 0 {
			return Edit{}
		}
		var first bool
		last := members[len(members)-1].Range()
		if indent, first = IndentAt(script, last.Start); !first {
			return Edit{}
		}
		end = last.End
	}
	return InsertAt(script, EndOfLine(script.Source, end), layOut(script, indent, slices.Concat([]string{"", ""}, lines)))
}

// localName is a variable that a fix declares.
type localName struct {
	fn   *resolve.Func
	name string
}

// UnusedName returns base, or base with a number, such that nothing in the function and no other fix of this
// rule uses it. Each rule needs a base of its own, since the fixes of several are made together.
func (p *Pass) UnusedName(fn *resolve.Func, base string) string {
	fn = fn.Outermost()
	words := regexp.MustCompile(`\w+`).FindAllString(fn.Text(fn.Syntax), -1)
	for name, number := base, 2; ; name, number = fmt.Sprintf("%s_%d", base, number), number+1 {
		if fn.Class.IsCSharp() {
			name = camelCase(name)
		}
		if !slices.Contains(words, name) && !HasMember(fn.Class, name) && !slices.Contains(p.declared, localName{fn, name}) {
			p.declared = append(p.declared, localName{fn, name})
			return name
		}
	}
}

// HasMember reports whether a class has a member of that name, from a script or from the engine.
func HasMember(class *resolve.Class, name string) bool {
	_, native := engine.Lookup(class.Native, name)
	return native || class.Has(name)
}

// IsLiteral reports whether an expression means the same wherever it is written.
func IsLiteral(expr parser.Expr) bool {
	switch expr := expr.(type) {
	case *parser.Int, *parser.Float, *parser.Bool, *parser.String, *parser.Null:
		return true
	case *parser.Unary:
		return IsLiteral(expr.X)
	case *parser.Array:
		return len(expr.Elems) == 0
	case *parser.Dict:
		return len(expr.Entries) == 0
	}
	return false
}

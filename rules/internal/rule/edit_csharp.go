package rule

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gdnetlint/internal/csharp"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// The tree of a C# class has neither its braces nor its semicolons, so these look at the source around a span.

// codeBefore returns the offset of the last byte before another that is no space and in no comment or directive, or -1.
func codeBefore(script *project.Script, offset int) int {
	for offset--; offset >= 0; offset-- {
		if strings.ContainsRune(" \t\r\n", rune(script.Source[offset])) || inComment(script, offset) {
			continue
		}
		start := StartOfLine(script.Source, offset+1)
		if !strings.HasPrefix(strings.TrimLeft(script.Source[start:], " \t"), "#") {
			break
		}
		offset = start
	}
	return offset
}

// inBraces reports whether a statement is a whole one in the source, and not the lone body of an `if`, a loop or an arrow.
func inBraces(script *project.Script, stmt parser.Stmt) bool {
	before := codeBefore(script, stmt.Range().Start)
	return before >= 0 && strings.ContainsRune("{};", rune(script.Source[before])) && strings.HasSuffix(script.Text(stmt), ";")
}

// insertAfterBrace adds lines at the top of a body that starts on a line after its brace.
func insertAfterBrace(fn *resolve.Func, lines []string) Edit {
	script, body := fn.Class.Script, fn.Syntax.Body
	if !strings.HasPrefix(script.Text(body), "{") {
		return Edit{}
	}
	end := EndOfLine(script.Source, body.Start)
	if codeBefore(script, end) != body.Start || end < len(script.Source) && inComment(script, end+1) && inComment(script, end) {
		return Edit{}
	}
	indent, _ := IndentAt(script, body.Start)
	return spliceAt(script, end, LineEnd(script.File)+layOut(script, indent+indentUnit(script), lines))
}

// csharpIndentUnit returns how much deeper than a method its first statement lies.
func csharpIndentUnit(script *project.Script) string {
	for _, member := range script.Syntax.Class.Members {
		if fn, ok := member.(*parser.Func); ok && len(fn.Body.Stmts) > 0 {
			outer, _ := IndentAt(script, fn.Start)
			inner, _ := IndentAt(script, fn.Body.Stmts[0].Range().Start)
			if unit, deeper := strings.CutPrefix(inner, outer); deeper && unit != "" {
				return unit
			}
		}
	}
	indent, _ := IndentAt(script, script.Syntax.Class.Members[0].Range().Start)
	return cmp.Or(indent, "    ")
}

// braced returns the lines of a block, with its brace where a function has its own.
func braced(like *resolve.Func, head string, statements ...string) []string {
	lines := []string{head + " {"}
	if _, first := IndentAt(like.Class.Script, like.Syntax.Body.Start); first {
		lines = []string{head, "{"}
	}
	for _, statement := range statements {
		lines = append(lines, "\t"+statement)
	}
	return append(lines, "}")
}

// returnsNothing reports whether a bare `return;` compiles anywhere in a method.
func returnsNothing(fn *resolve.Func) bool {
	words := strings.FieldsFunc(fn.Text(parser.Span{Start: fn.Syntax.Start, End: fn.Syntax.Body.Start}), func(r rune) bool { return strings.ContainsRune(" \t\r\n(,", r) })
	return !slices.Contains(words, "out") && (slices.Contains(words, "void") || slices.Contains(words, "async") && slices.Contains(words, "Task"))
}

// isPlainCall reports whether a call is written as one, and no argument has a name.
func isPlainCall(script *project.Script, call *parser.Call) bool {
	text := script.Text(call)
	return strings.HasSuffix(text, ")") && !call.Fun.Range().Contains(call.Span) && !regexp.MustCompile(`[(,]\s*\w+\s*:[^:]`).MatchString(text)
}

// beforeClosing adds an item to the list that ends at a parenthesis.
func beforeClosing(script *project.Script, closing int, item string) Edit {
	last := codeBefore(script, closing)
	if script.Source[last] != '(' {
		item = ", " + item
	}
	return spliceAt(script, last+1, item)
}

// addToAttribute adds a named argument, which comes after all others.
func addToAttribute(script *project.Script, attribute *parser.Annotation, argument string) Edit {
	last := attribute.End - 1
	if script.Source[last] == ']' {
		last = codeBefore(script, last)
	}
	if script.Source[last] == ')' {
		return beforeClosing(script, last, argument)
	}
	return spliceAt(script, last+1, "("+argument+")")
}

// deferInCSharp turns Rpc(name, x) into CallDeferred(Node.MethodName.Rpc, name, x), which still evaluates x at once.
func deferInCSharp(send *netops.Send) []Edit {
	call, script := send.Call, send.Func.Class.Script
	name := Spell(script, call.Name)
	head := parser.Span{Start: call.NameSpan.Start, End: call.NameSpan.End + len("(")}
	if call.Spread || !isPlainCall(script, call.Syntax) || script.Text(head) != name+"(" || strings.Contains(script.Text(call.Syntax), "Variant[]") || !seesGodot(script) {
		return nil
	}
	opening := "CallDeferred(Node.MethodName." + name + ","
	if !strings.ContainsAny(script.Source[head.End:head.End+1], " \r\n") {
		opening += " "
	}
	return []Edit{Splice(script, head, opening)}
}

// seesGodot reports whether the engine's types need no qualifier in a class, as far as its own files tell.
func seesGodot(script *project.Script) bool {
	return !slices.ContainsFunc(script.CSharp.Parts, func(part csharp.Part) bool {
		return strings.Contains(part.Source, "Godot.Node") && !strings.Contains(part.Source, "using Godot;")
	})
}

// camelCase spells a variable's name as C# does.
func camelCase(name string) string {
	return regexp.MustCompile(`_\w`).ReplaceAllStringFunc(name, func(joint string) string { return strings.ToUpper(joint[1:]) })
}

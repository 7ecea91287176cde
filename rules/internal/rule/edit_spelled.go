package rule

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/spelling"
	"gdnetlint/parser"
)

// Spell returns GDScript, in which each name that the engine has is the engine's, in a script's language.
func Spell(script *project.Script, code string) string {
	if script.CSharp == nil {
		return code
	}
	return spelling.CSharp(code)
}

// Rename changes one name of the engine into another, where it is written out.
func Rename(script *project.Script, name parser.Node, from, to string) Edit {
	if script.Text(name.Range()) != Spell(script, from) {
		return Edit{}
	}
	return Splice(script, name, Spell(script, to))
}

// Declaration returns the statement that gives a new variable a value, which is in the script's language already.
func Declaration(script *project.Script, name, typ, value string) string {
	if script.CSharp != nil {
		return "var " + name + " = " + value + ";"
	}
	return "var " + name + ": " + typ + " = " + value
}

// ReturnOnError keeps the error code of a call that is a statement of its own, and logs it and returns unless it is OK.
func (p *Pass) ReturnOnError(call *resolve.Call, stmt *parser.ExprStmt, base string) []Edit {
	fn, script := call.Func, call.Func.Class.Script
	declare := "var %s: Error = "
	if script.CSharp != nil {
		if declare = "Error %s = "; !returnsNothing(fn) || stmt.Start != call.Syntax.Start || strings.Contains(fn.Text(stmt), "?.") {
			return nil
		}
	}
	name := p.UnusedName(fn, base)
	test := name + " != " + Spell(script, "OK")
	log := Spell(script, fmt.Sprintf(`push_error("%s failed: " + error_string(%s))`, Spell(script, call.Name), name))
	lines := []string{"if " + test + ":", "\t" + log, "\treturn"}
	if script.CSharp != nil {
		lines = braced(fn, "if ("+test+")", log+";", "return;")
	}
	return []Edit{Splice(script, parser.Span{Start: stmt.Start, End: stmt.Start}, fmt.Sprintf(declare, name)), InsertAfter(script, stmt, lines...)}
}

// Remove takes a statement out of a function's body.
func Remove(fn *resolve.Func, stmt parser.Stmt) Edit {
	script, span := fn.Class.Script, stmt.Range()
	_, first := OwnLine(script, stmt)
	if first && (len(fn.Syntax.Body.Stmts) > 1 || script.CSharp != nil) && EndOfLine(script.Source, span.End) == span.End {
		start := StartOfLine(script.Source, span.Start)
		return Splice(script, parser.Span{Start: EndOfLine(script.Source, StartOfLine(script.Source, start-1)), End: span.End}, "")
	}
	if first && script.CSharp != nil {
		return Splice(script, stmt, "")
	}
	return Replace(script, stmt, "pass")
}

// AddCallback gives a method's class a callback of the engine that has no parameters and one statement.
func AddCallback(beside *resolve.Func, name, statement string) Edit {
	script := beside.Class.Script
	if script.CSharp == nil {
		return AppendMethod(beside.Class, "func "+name+"() -> void:", "\t"+statement)
	}
	indent, first := IndentAt(script, beside.Syntax.Start)
	end := beside.Syntax.End
	if !first || EndOfLine(script.Source, end) != end {
		return Edit{}
	}
	lines := braced(beside, "public override void "+Spell(script, name)+"()", statement)
	return spliceAt(script, end, layOut(script, indent, slices.Concat([]string{"", ""}, lines)))
}

// AddCallLocal makes an RPC run on its sender too.
func AddCallLocal(rpc *netops.RPC) Edit {
	script, annotation := rpc.Marked.Class.Script, rpc.Spelling.Annotation
	word := Spell(script, `"call_local"`)
	for _, arg := range annotation.Args {
		if rpc.Marked.Class.Init.Eval(arg).Const == "call_remote" {
			return Splice(script, arg, word)
		}
	}
	switch {
	case script.CSharp != nil:
		return addToAttribute(script, annotation, word)
	case len(annotation.Args) == 0:
		return Replace(script, annotation, "@rpc("+word+")")
	}
	return InsertAt(script, annotation.Args[0].Range().End, ", "+word)
}

// SendInstead turns a plain call of an RPC into a broadcast.
func SendInstead(call *resolve.Call, rpc *resolve.Func) Edit {
	script := call.Func.Class.Script
	if script.CSharp == nil {
		return InsertAt(script, call.NameSpan.End, ".rpc")
	}
	head := parser.Span{Start: call.NameSpan.Start, End: call.NameSpan.End + len("(")}
	if !rpc.Class.IsCSharp() || rpc.Flaw().Kind != 0 || !isPlainCall(script, call.Syntax) || script.Text(head) != rpc.Name+"(" || len(call.Args) != len(rpc.Params) {
		return Edit{}
	}
	for i, param := range rpc.Syntax.Params {
		// An enum, a null and a literal that takes its type from the parameter become no Variant by themselves.
		_, null := call.Args[i].(*parser.Null)
		if arg := script.Text(call.Args[i]); param.Type == nil || null || arg == "default" || strings.HasPrefix(arg, "new(") || strings.HasPrefix(arg, "[") {
			return Edit{}
		}
		if typ := rpc.Text(param.Type); typ != strings.ToLower(typ) && engine.TypeInCSharp(typ) == "" {
			return Edit{}
		}
	}
	method := "MethodName." + rpc.Name
	if !call.Func.Class.Derives(rpc.Class) {
		method = "nameof(" + script.Source[call.Syntax.Start:call.NameSpan.End] + ")"
		if strings.ContainsAny(method[len("nameof("):len(method)-1], "([?! ") {
			return Edit{}
		}
	}
	if len(call.Args) > 0 {
		method += ", "
	}
	return Splice(script, head, "Rpc("+method)
}

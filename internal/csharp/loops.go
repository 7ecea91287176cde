package csharp

import (
	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

func (t *translator) loop(node *cssyntax.Node) {
	span, declared, inSwitch := t.at(node), len(t.declared), t.inSwitch
	t.inSwitch = false
	switch {
	case node.Kind == cssyntax.Foreach:
		t.foreach(node)
	case node.Kind == cssyntax.Do:
		body := t.block(span, func() {
			t.statement(node.Y)
			t.start = startOf(t.at(node.X))
			done := not(t.value(node.X).expr)
			leave := &parser.Block{Span: endOf(done.Range()), Stmts: []parser.Stmt{&parser.Keyword{Span: endOf(done.Range()), Word: "break"}}}
			t.stmts.Push(&parser.If{Span: done.Range(), Cond: done, Then: leave})
		})
		t.stmts.Push(&parser.While{Span: span, Cond: &parser.Bool{Span: startOf(span), Value: true}, Body: body})
	case counts(node):
		counter := node.List[0]
		in := t.global(parser.Span{Start: t.at(counter.X).Start, End: t.at(node.X).End}, "range", t.value(counter.X).expr, t.value(node.X.Y).expr)
		name, _ := t.declare(t.at(counter.Y), counter.Y.Text, builtIn("int"))
		t.stmts.Push(&parser.For{Span: span, Name: name, In: in, Body: t.branch(node.Y)})
	default:
		t.statements(node.List)
		t.start = startOf(span)
		stmt := &parser.While{Span: span, Cond: &parser.Bool{Span: startOf(span), Value: true}}
		if node.X != nil {
			stmt.Cond = t.value(node.X).expr
		}
		stmt.Body = t.block(t.at(node.Y), func() {
			if t.statement(node.Y); node.Z != nil {
				t.statement(node.Z)
			}
		})
		t.stmts.Push(stmt)
	}
	t.closeScope(declared)
	t.inSwitch = inSwitch
}

// counts reports whether a loop is `for (int i = a; i < b; i++)`.
func counts(loop *cssyntax.Node) bool {
	if len(loop.List) != 1 || loop.List[0].Kind != cssyntax.Declare || loop.List[0].X == nil || len(loop.Z.List) != 1 {
		return false
	}
	name, cond, step := loop.List[0].Y.Text, loop.X, loop.Z.List[0].X
	return cond != nil && cond.Kind == cssyntax.Binary && cond.Text == "<" && cond.X.IsName(name) && step != nil && step.Text == "++" && step.X.IsName(name)
}

func (t *translator) foreach(node *cssyntax.Node) {
	in, variable := t.value(node.X), node.Z
	stmt := &parser.For{Span: t.at(node), In: in.expr}
	element := in.element()
	var entryOf func() value
	if in.name == "Dictionary" {
		// The model's loop yields keys, so that a pair's value is looked up.
		if entryOf = t.again(node.X, in); !isPlain(node.X) {
			stmt.In = entryOf().expr
		}
		element = in.key()
	}
	name, nameSpan := t.text(variable.Span), t.at(variable)
	if variable.Kind == cssyntax.Declare {
		name, nameSpan = variable.Y.Text, t.at(variable.Y)
		if of, written := t.declaredType(variable.Type); !of.unknown() && entryOf == nil {
			element, stmt.Type = of, written
		}
	}
	var declared *local
	stmt.Name, declared = t.declare(nameSpan, name, element)
	declared.entryOf = entryOf
	stmt.Body = t.block(t.at(node.Y), func() {
		if t.start = startOf(t.at(node.Y)); variable.Kind == cssyntax.Tuple {
			t.unpack(variable, func() value { return value{expr: t.ident(t.start, name), typ: element, entryOf: entryOf} })
		}
		t.statement(node.Y)
	})
	t.stmts.Push(stmt)
}

// entryPart returns the Key or the Value of a dictionary's pair.
func (t *translator) entryPart(span parser.Span, pair value, isKey bool) value {
	if isKey {
		return value{expr: pair.expr, typ: pair.typ}
	}
	dictionary := pair.entryOf()
	return value{expr: &parser.Index{Span: span, X: dictionary.expr, Index: pair.expr}, typ: dictionary.element()}
}

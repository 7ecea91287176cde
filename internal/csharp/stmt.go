package csharp

import (
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// block collects the statements that fill makes.
func (t *translator) block(span parser.Span, fill func()) *parser.Block {
	mark, declared, start := t.stmts.Mark(), len(t.declared), t.start
	fill()
	t.closeScope(declared)
	t.start = start
	return &parser.Block{Span: span, Stmts: t.stmts.Take(mark)}
}

// branch returns the block of a statement, which may be nil.
func (t *translator) branch(node *cssyntax.Node) *parser.Block {
	if node == nil {
		return nil
	}
	return t.block(t.at(node), func() { t.statement(node) })
}

func (t *translator) statements(nodes []*cssyntax.Node) {
	for _, node := range nodes {
		if node.Kind == cssyntax.Local {
			_, declared := t.declare(parser.Span{}, node.Func.Name, t.scope.within(node.Func).resolve(node.Func.Type))
			declared.isFunction = true
		}
	}
	for _, node := range nodes {
		t.statement(node)
	}
}

func (t *translator) statement(node *cssyntax.Node) {
	span := t.at(node)
	t.start = startOf(span)
	switch node.Kind {
	case cssyntax.Block:
		declared := len(t.declared)
		t.statements(node.List)
		t.closeScope(declared)
	case cssyntax.Sequence:
		t.statements(node.List)
	case cssyntax.Evaluate:
		t.effect(node.X, span)
	case cssyntax.Declare:
		t.declaration(node)
	case cssyntax.If:
		t.stmts.Push(&parser.If{Span: span, Cond: t.value(node.X).expr, Then: t.branch(node.Y), Else: t.branch(node.Z)})
	case cssyntax.IfDefined:
		t.ifDefined(node)
	case cssyntax.While, cssyntax.Do, cssyntax.For, cssyntax.Foreach:
		t.loop(node)
	case cssyntax.Switch:
		t.match(node)
	case cssyntax.Jump:
		t.jump(node)
	case cssyntax.Try:
		t.try(node)
	case cssyntax.Local:
		t.localFunction(node.Func)
	default:
		t.stmts.Push(&parser.BadStmt{Span: span})
	}
}

func (t *translator) evaluate(expr parser.Expr) {
	t.stmts.Push(&parser.ExprStmt{Span: expr.Range(), X: expr})
}

// effect translates an expression whose value is dropped, as the statement at a span.
func (t *translator) effect(node *cssyntax.Node, span parser.Span) {
	switch {
	case node.Kind == cssyntax.Assign && node.X.IsName("_") && t.locals["_"] == nil:
		t.effect(node.Y, span)
	case changes(node):
		t.change(node, span)
	case node.Kind == cssyntax.Unary && node.Text == "throw":
		t.throw(node.X, span)
	default:
		t.ifNotNull(node, span)
	}
}

// ifNotNull translates a call whose value is dropped. It puts `x?.F()` under a test of x.
func (t *translator) ifNotNull(call *cssyntax.Node, span parser.Span) {
	evaluate := func() {
		if x := t.value(call); x.name != nothing {
			t.stmts.Push(&parser.ExprStmt{Span: span, X: x.expr})
		}
	}
	optional := t.optionalIn(call)
	if optional == nil {
		evaluate()
		return
	}
	outer, subject := t.tested, t.repeatable(optional)
	cond := binary(t.at(optional), subject().expr, "!=", &parser.Null{Span: endOf(t.at(optional))})
	t.tested = testedValue{optional, subject}
	t.stmts.Push(&parser.If{Span: span, Cond: cond, Then: t.block(span, evaluate)})
	t.tested = outer
}

// optionalIn returns what stands before the last `?.` of a chain, or nil. An event with no handler is no test.
func (t *translator) optionalIn(node *cssyntax.Node) *cssyntax.Node {
	for ; node.Kind == cssyntax.Call || node.Kind == cssyntax.Select; node = node.X {
		if node.Kind == cssyntax.Select && !node.Y.IsName("Invoke") && strings.HasSuffix(t.text(parser.Span{Start: node.X.Start, End: max(node.X.Start, node.Y.Start)}), "?.") {
			return node.X
		}
	}
	return nil
}

// nothing is the type of a call that has become a statement of its own.
const nothing = "Nil"

func (t *translator) declaration(node *cssyntax.Node) {
	of, written := t.declaredType(node.Type)
	v := &parser.Var{Span: t.at(node), Type: written, Const: node.Text == "const"}
	var fill func(func() value)
	if node.X != nil {
		var x value
		if x, fill = t.unfilled(node.X, of); of.unknown() {
			of, v.Inferred = x.typ, true
		}
		v.Value = x.expr
	}
	if fill != nil {
		v.End = v.Value.Range().End
	}
	v.Name, _ = t.declare(t.at(node.Y), node.Y.Text, of)
	if t.stmts.Push(v); fill != nil {
		fill(func() value { return value{expr: t.ident(endOf(v.Span), v.Name.Name), typ: of} })
	}
}

func (t *translator) jump(node *cssyntax.Node) {
	span := t.at(node)
	switch node.Text {
	case "return":
		stmt := &parser.Return{Span: span}
		if node.X != nil {
			stmt.Value = t.returned(node.X).expr
		}
		t.stmts.Push(stmt)
	case "throw":
		t.throw(node.X, span)
	case "yield":
		if node.X != nil {
			t.evaluate(t.opaque(span, t.value(node.X).expr))
		}
	case "goto":
		t.stmts.Push(&parser.BadStmt{Span: span})
	default:
		stmt := &parser.Keyword{Span: span, Word: node.Text}
		if t.inSwitch && node.Text == "break" {
			stmt.Word = endsSection
		}
		t.stmts.Push(stmt)
	}
}

// throw logs an error and leaves, which is what becomes of an exception in a callback.
func (t *translator) throw(thrown *cssyntax.Node, span parser.Span) {
	if thrown != nil {
		t.evaluate(t.global(span, "push_error", t.value(thrown).expr))
	}
	t.stmts.Push(&parser.Return{Span: span})
}

// try puts each catch clause after the body, under a test that the model knows nothing of.
func (t *translator) try(node *cssyntax.Node) {
	t.statement(node.X)
	before := node.X.End
	for _, clause := range node.List {
		rest := t.text(parser.Span{Start: before, End: max(before, clause.End)})
		keyword := startOf(t.at(clause))
		if at := strings.Index(rest, "catch"); at >= 0 {
			keyword = t.shifted(parser.Span{Start: before + at, End: before + at + len("catch")})
		}
		span := parser.Span{Start: min(keyword.Start, t.at(clause).Start), End: t.at(clause).End}
		t.stmts.Push(&parser.If{Span: span, Cond: t.opaque(keyword), Then: t.branch(clause)})
		before = clause.End
	}
	if node.Y != nil {
		t.statement(node.Y)
	}
}

// ifDefined makes `#if` a test of the build's features. Its variables outlive it.
func (t *translator) ifDefined(node *cssyntax.Node) {
	stmt := &parser.If{Span: t.at(node), Cond: t.feature(node.X), Then: t.branch(node.Y), Else: t.branch(node.Z)}
	for _, inner := range node.Y.List {
		if inner.Kind == cssyntax.Declare {
			of, written := t.declaredType(inner.Type)
			t.hoist(t.at(inner.Y), inner.Y.Text, written, value{expr: t.opaque(t.start), typ: of})
		}
	}
	t.stmts.Push(stmt)
}

// features has the feature tag of each symbol that Godot defines under another name.
var features = map[string]string{"GODOT_SERVER": "dedicated_server", "TOOLS": "editor"}

func (t *translator) feature(cond *cssyntax.Node) parser.Expr {
	span := t.at(cond)
	switch cond.Kind {
	case cssyntax.Name:
		tag, renamed := features[cond.Text]
		if !renamed {
			tag = strings.ToLower(strings.TrimPrefix(cond.Text, "GODOT_"))
		}
		return t.method(span, t.ident(startOf(span), "OS"), "has_feature", text(span, tag).expr)
	case cssyntax.Unary:
		return &parser.Unary{Span: span, Op: "not", X: t.feature(cond.X)}
	case cssyntax.Binary:
		return binary(span, t.feature(cond.X), operator(cond.Text), t.feature(cond.Y))
	}
	return t.opaque(span)
}

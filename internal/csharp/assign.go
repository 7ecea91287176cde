package csharp

import (
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// changes reports whether an expression is an assignment, `++` or `--`, which are statements to the model.
func changes(node *cssyntax.Node) bool {
	return node.Kind == cssyntax.Assign || node.Kind == cssyntax.Unary && (node.Text == "++" || node.Text == "--")
}

// changed makes a change inside an expression before the statement, and returns its target.
func (t *translator) changed(node *cssyntax.Node) value {
	if t.change(node, t.at(node)); isPlain(node.X) {
		return t.value(node.X)
	}
	return value{expr: t.opaque(t.at(node))}
}

func (t *translator) change(node *cssyntax.Node, span parser.Span) {
	if node.X.Kind == cssyntax.Tuple && node.Kind == cssyntax.Assign {
		t.unpack(node.X, t.repeatable(node.Y))
		return
	}
	target := t.value(node.X)
	switch op := node.Text; {
	case node.Kind == cssyntax.Unary:
		t.stmts.Push(&parser.Assign{Span: span, Target: target.expr, Op: op[:1] + "=", Value: &parser.Int{Span: endOf(t.at(node)), Value: 1}})
	case op == "??=" && isPlain(node.X):
		unset := binary(t.at(node.X), t.value(node.X).expr, "==", &parser.Null{Span: endOf(t.at(node.X))})
		t.stmts.Push(&parser.If{Span: span, Cond: unset, Then: t.block(span, func() { t.store(span, node.X, target, node.Y) })})
	case op == "=" || op == "??=":
		t.store(span, node.X, target, node.Y)
	default:
		x := t.value(node.Y)
		if (op == "+=" || op == "-=") && (target.name == "Signal" || x.name == "Callable" && target.name != "Callable") {
			t.subscribe(node, span, target, x)
		} else {
			t.stmts.Push(&parser.Assign{Span: span, Target: target.expr, Op: operator(op), Value: x.expr})
		}
	}
}

func (t *translator) store(span parser.Span, place *cssyntax.Node, target value, source *cssyntax.Node) {
	stmt := &parser.Assign{Span: span, Target: target.expr, Op: "="}
	if !isPlain(place) {
		stmt.Value = t.typed(source, target.typ).expr
		t.stmts.Push(stmt)
		return
	}
	x, fill := t.unfilled(source, target.typ)
	stmt.Value = x.expr
	if t.stmts.Push(stmt); fill != nil {
		stmt.End = x.expr.Range().End
		fill(func() value {
			filled := t.value(place)
			if name, bare := filled.expr.(*parser.Ident); bare {
				name.Span = endOf(stmt.Span)
			}
			return value{expr: filled.expr, typ: x.typ}
		})
	}
}

// subscribe translates `signal += handler` and `signal -= handler`. The operator stands for the method's name.
func (t *translator) subscribe(node *cssyntax.Node, span parser.Span, signal, handler value) {
	verb := "connect"
	if node.Text == "-=" {
		verb = "disconnect"
	}
	start := t.at(node.X).End + max(0, strings.Index(t.text(parser.Span{Start: node.X.End, End: max(node.X.End, node.Y.Start)}), node.Text))
	name := t.ident(parser.Span{Start: start, End: min(start+len(node.Text), span.End)}, verb)
	fun := t.selector(parser.Span{Start: t.at(node).Start, End: name.End}, signal.expr, name)
	t.stmts.Push(&parser.ExprStmt{Span: span, X: t.call(t.at(node), fun, handler.expr)})
}

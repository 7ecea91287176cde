package csharp

import (
	"strconv"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

func (t *translator) value(node *cssyntax.Node) value { return t.typed(node, typ{}) }

func (t *translator) values(nodes []*cssyntax.Node) []parser.Expr {
	exprs := make([]parser.Expr, len(nodes))
	for i, node := range nodes {
		exprs[i] = t.value(node).expr
	}
	return exprs
}

// typed translates an expression where a type is wanted, which `new()` and `[]` take for theirs.
func (t *translator) typed(node *cssyntax.Node, want typ) value {
	if node == t.tested.node && !isPlain(node) {
		return t.tested.again()
	}
	span := t.at(node)
	switch node.Kind {
	case cssyntax.Name:
		return t.name(node, anyCount)
	case cssyntax.Number:
		return number(span, node.Text)
	case cssyntax.String:
		return text(span, node.Text)
	case cssyntax.Interpolated:
		return t.interpolated(node)
	case cssyntax.Select:
		return t.property(span, t.value(node.X), node.Y)
	case cssyntax.Call:
		return t.invocation(node)
	case cssyntax.Index:
		return t.indexed(node)
	case cssyntax.Unary:
		return t.unary(node)
	case cssyntax.Binary:
		return t.infix(node, want)
	case cssyntax.Assign:
		return t.changed(node)
	case cssyntax.Choice:
		cond, then, otherwise := t.value(node.X), t.typed(node.Y, want), t.typed(node.Z, want)
		return value{expr: &parser.Ternary{Span: span, Cond: cond.expr, Then: then.expr, Else: otherwise.expr}, typ: firstKnown(then.typ, otherwise.typ)}
	case cssyntax.Cast:
		to := t.scope.resolve(node.Type)
		return t.convert(span, t.typed(node.X, to), to)
	case cssyntax.Is:
		x := t.value(node.X)
		if testsOnce(node.Y) {
			return boolean(t.test(span, func() value { return x }, node.Y))
		}
		return boolean(t.test(span, t.again(node.X, x), node.Y))
	case cssyntax.Lambda:
		return t.lambda(node, typ{})
	case cssyntax.New:
		return t.created(node, want)
	case cssyntax.Collection:
		return t.collection(span, node.List, want)
	case cssyntax.Tuple:
		return value{expr: &parser.Array{Span: span, Elems: t.values(node.List)}}
	case cssyntax.Labelled:
		return t.typed(node.X, want)
	case cssyntax.Pick:
		return t.pick(node, want)
	case cssyntax.Other:
		if t.isWith(node) {
			return t.copied(node)
		}
	}
	return value{expr: t.opaque(span, t.values(node.List)...)}
}

// testsOnce reports whether a pattern looks at its subject exactly once.
func testsOnce(pattern *cssyntax.Node) bool {
	if pattern.Kind == cssyntax.Unary && pattern.Text == "not" {
		pattern = pattern.X
	}
	return isPlain(pattern)
}

func firstKnown(a, b typ) typ {
	if a.unknown() {
		return b
	}
	return a
}

// either makes a value that is one of two, by a test that the model knows nothing of.
func either(span parser.Span, a, b parser.Expr) parser.Expr {
	return &parser.Ternary{Span: span, Then: a, Cond: &parser.BadExpr{Span: endOf(a.Range())}, Else: b}
}

func number(span parser.Span, written string) value {
	digits := strings.ToLower(strings.ReplaceAll(written, "_", ""))
	base := 10
	if strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0b") {
		base = 0
	}
	if whole, err := strconv.ParseInt(strings.TrimRight(digits, "ul"), base, 64); err == nil {
		return value{expr: &parser.Int{Span: span, Value: whole}, typ: builtIn("int")}
	}
	if fraction, err := strconv.ParseFloat(strings.TrimRight(digits, "fdm"), 64); err == nil {
		return value{expr: &parser.Float{Span: span, Value: fraction}, typ: builtIn("float")}
	}
	return value{expr: &parser.BadExpr{Span: span}}
}

// wholeNumber works out `3`, `-1` and `1 << 2`. It returns nil for anything else.
func wholeNumber(node *cssyntax.Node) *int64 {
	switch {
	case node.Kind == cssyntax.Number:
		if literal, ok := number(node.Span, node.Text).expr.(*parser.Int); ok {
			return &literal.Value
		}
	case node.Kind == cssyntax.Unary && node.Text == "-":
		if x := wholeNumber(node.X); x != nil {
			return new(-*x)
		}
	case node.Kind == cssyntax.Binary && node.Text == "<<":
		if x, y := wholeNumber(node.X), wholeNumber(node.Y); x != nil && y != nil && *y >= 0 {
			return new(*x << *y)
		}
	}
	return nil
}

// asText converts as `+` and a hole in a string do.
func (t *translator) asText(x value) parser.Expr {
	if x.name == "String" {
		return x.expr
	}
	return t.global(x.expr.Range(), "str", x.expr)
}

func (t *translator) interpolated(node *cssyntax.Node) value {
	span := t.at(node)
	joined := text(span, "")
	if len(node.List) > cssyntax.MaxDepth {
		joined.expr = t.global(span, "str", t.values(node.List)...)
		return joined
	}
	for i, piece := range node.List {
		if next := t.asText(t.value(piece)); i == 0 {
			joined.expr = next
		} else {
			joined.expr = binary(span, joined.expr, "+", next)
		}
	}
	return joined
}

func (t *translator) indexed(node *cssyntax.Node) value {
	span, x := t.at(node), t.value(node.X)
	keys := t.values(node.List)
	key := parser.Expr(&parser.Array{Span: span, Elems: keys})
	if len(keys) == 1 {
		key = keys[0]
	}
	return value{expr: &parser.Index{Span: span, X: x.expr, Index: key}, typ: x.element()}
}

func (t *translator) unary(node *cssyntax.Node) value {
	span := t.at(node)
	switch node.Text {
	case "++", "--":
		return t.changed(node)
	case "out", "ref":
		// The callee may store anything there.
		t.unpack(node.X, func() value { return value{expr: t.opaque(endOf(span))} })
		if node.X.Kind == cssyntax.Declare {
			return t.value(node.X.Y)
		} else if isPlain(node.X) {
			return t.value(node.X)
		}
		return value{expr: t.opaque(span)}
	}
	x := t.value(node.X)
	switch node.Text {
	case "!":
		return boolean(&parser.Unary{Span: span, Op: "not", X: x.expr})
	case "-", "+", "~":
		return value{expr: &parser.Unary{Span: span, Op: node.Text, X: x.expr}, typ: x.typ}
	case "await":
		return t.await(span, x)
	}
	return value{expr: t.opaque(span, x.expr)}
}

// operator returns GDScript's spelling of one.
func operator(op string) string {
	switch op {
	case "&&":
		return "and"
	case "||":
		return "or"
	}
	return strings.Replace(op, ">>>", ">>", 1)
}

func (t *translator) infix(node *cssyntax.Node, want typ) value {
	span, op, x := t.at(node), operator(node.Text), t.typed(node.X, want)
	y := t.typed(node.Y, x.typ)
	switch op {
	case "??":
		if node.Y.Kind == cssyntax.Unary && node.Y.Text == "throw" {
			return x
		}
		return value{expr: either(span, x.expr, y.expr), typ: firstKnown(x.typ, y.typ)}
	case "and", "or", "==", "!=", "<", "<=", ">", ">=":
		return boolean(binary(span, x.expr, op, y.expr))
	case "&", "|":
		if x.name == "bool" || y.name == "bool" {
			return boolean(binary(span, x.expr, operator(op+op), y.expr))
		}
	case "+":
		if x.name == "String" || y.name == "String" {
			return value{expr: binary(span, t.asText(x), op, t.asText(y)), typ: builtIn("String")}
		}
	}
	result := x.name
	if result == "int" || result == "float" && y.name != "int" {
		result = y.name
	}
	return value{expr: binary(span, x.expr, op, y.expr), typ: typ{name: result}}
}

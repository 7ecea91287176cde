package csharp

import (
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// test returns the condition under which a subject fits a pattern, at a span, and declares the pattern's variables.
func (t *translator) test(span parser.Span, subject func() value, pattern *cssyntax.Node) parser.Expr {
	switch {
	case pattern == nil || pattern.IsName("_"):
		return &parser.Bool{Span: span, Value: true}
	case pattern.Kind == cssyntax.Declare, pattern.Kind == cssyntax.Tuple:
		t.unpack(pattern, subject)
		return &parser.Bool{Span: span, Value: true}
	case pattern.Kind == cssyntax.Pattern:
		return t.testShape(span, subject, pattern)
	case pattern.Kind == cssyntax.Binary && (pattern.Text == "and" || pattern.Text == "or"):
		return binary(span, t.test(span, subject, pattern.X), pattern.Text, t.test(span, subject, pattern.Y))
	case pattern.Kind == cssyntax.Unary && pattern.Text == "not":
		return not(t.test(span, subject, pattern.X))
	case pattern.Kind == cssyntax.Unary && strings.ContainsAny(pattern.Text, "<>"):
		return binary(span, subject().expr, pattern.Text, t.value(pattern.X).expr)
	}
	constant := t.value(pattern)
	if constant.static != nil && (constant.foreign == "" || pattern.Kind == cssyntax.Name) {
		return &parser.TypeTest{Span: span, X: subject().expr, Type: t.anyModelType(t.at(pattern), constant.typ)}
	}
	return binary(span, subject().expr, "==", constant.expr)
}

func (t *translator) testShape(span parser.Span, subject func() value, pattern *cssyntax.Node) (cond parser.Expr) {
	narrowed := subject
	if of, written := t.declaredType(pattern.Type); pattern.Type != nil {
		narrowed = func() value { return t.convert(span, subject(), of) }
		cond = &parser.TypeTest{Span: span, X: subject().expr, Type: t.anyModelType(t.shifted(pattern.Type.Span), of)}
		if pattern.Y != nil {
			t.hoist(t.at(pattern.Y), pattern.Y.Text, written, value{expr: subject().expr, typ: of})
		}
	} else {
		cond = binary(span, subject().expr, "!=", &parser.Null{Span: endOf(span)})
		if pattern.Y != nil {
			t.hoist(t.at(pattern.Y), pattern.Y.Text, nil, subject())
		}
	}
	for _, part := range pattern.List {
		cond = binary(span, cond, "and", t.testPart(span, narrowed, part))
	}
	return cond
}

func (t *translator) testPart(span parser.Span, whole func() value, part *cssyntax.Node) parser.Expr {
	unknown := func() value { return value{expr: t.opaque(span, whole().expr)} }
	switch {
	case part.Kind == cssyntax.Tuple:
		var tests []parser.Expr
		for _, item := range part.List {
			tests = append(tests, t.testPart(span, unknown, item))
		}
		return t.opaque(span, tests...)
	case part.Kind != cssyntax.Labelled:
		return t.test(span, whole, part)
	case strings.Contains(part.Text, "."):
		return t.test(span, unknown, part.X)
	}
	name := &cssyntax.Node{Kind: cssyntax.Name, Text: part.Text, Span: parser.Span{Start: part.Start, End: part.Start + len(part.Text)}}
	return t.test(span, func() value { return t.property(span, whole(), name) }, part.X)
}

// unpack gives the variables of `var x` or `(var a, b)` their values.
func (t *translator) unpack(target *cssyntax.Node, source func() value) {
	switch target.Kind {
	case cssyntax.Tuple:
		for i, item := range target.List {
			t.unpack(item, func() value {
				whole := source()
				if whole.entryOf != nil {
					return t.entryPart(t.start, whole, i == 0)
				}
				return value{expr: &parser.Index{Span: whole.expr.Range(), X: whole.expr, Index: &parser.Int{Span: endOf(whole.expr.Range()), Value: int64(i)}}}
			})
		}
	case cssyntax.Declare:
		x := source()
		of, written := t.declaredType(target.Type)
		if !of.unknown() {
			x.typ = of
		}
		t.hoist(t.at(target.Y), target.Y.Text, written, x)
	default:
		if !target.IsName("_") {
			t.stmts.Push(&parser.Assign{Span: t.at(target), Target: t.value(target).expr, Op: "=", Value: source().expr})
		}
	}
}

// testLabel returns the condition of a section's label or of an arm.
func (t *translator) testLabel(subject func() value, label *cssyntax.Node) parser.Expr {
	cond := t.test(t.at(label), subject, label.X)
	if label.Y == nil {
		return cond
	}
	return binary(t.at(label), cond, "and", t.value(label.Y).expr)
}

// pick makes a switch expression a chain of conditional ones.
func (t *translator) pick(node *cssyntax.Node, want typ) value {
	subject := t.repeatable(node.X)
	var conds, results []parser.Expr
	for _, arm := range node.List {
		conds = append(conds, t.testLabel(subject, arm.List[0]))
		result := t.typed(arm.X, want)
		if results = append(results, result.expr); want.unknown() {
			want = result.typ
		}
	}
	if len(results) == 0 || len(results) > cssyntax.MaxDepth {
		return value{expr: t.opaque(t.at(node), append(conds, results...)...)}
	}
	// The last arm takes what is left, or the switch throws.
	chain := results[len(results)-1]
	for i := len(results) - 2; i >= 0; i-- {
		chain = &parser.Ternary{Span: t.at(node), Cond: conds[i], Then: results[i], Else: chain}
	}
	return value{expr: chain, typ: want}
}

func (t *translator) match(node *cssyntax.Node) {
	span, declared, inSwitch := t.at(node), len(t.declared), t.inSwitch
	t.inSwitch = true
	x := t.value(node.X)
	stmt := &parser.Match{Span: span, Subject: x.expr}
	var subject func() value
	var otherwise []*parser.Case
	for _, section := range node.List {
		branch, isDefault := &parser.Case{Span: t.at(section)}, false
		t.start = startOf(span)
		constants := !slices.ContainsFunc(section.List, func(label *cssyntax.Node) bool { return label.Y != nil || label.X != nil && !isConstant(label.X) })
		if !constants && subject == nil {
			subject = t.again(node.X, x)
			stmt.Subject = subject().expr
		}
		for _, label := range section.List {
			switch {
			case label.X == nil:
				isDefault = true
			case constants:
				branch.Patterns = append(branch.Patterns, t.value(label.X).expr)
			case branch.Guard == nil:
				branch.Guard = t.testLabel(subject, label)
			default:
				branch.Guard = binary(branch.Span, branch.Guard, "or", t.testLabel(subject, label))
			}
		}
		if isDefault || !constants {
			branch.Patterns = []parser.Expr{t.ident(startOf(branch.Span), "_")}
		}
		branch.Body = t.branch(section.X)
		if branch.Body.Stmts = withoutBreaks(branch.Body.Stmts, 0); isDefault {
			branch.Guard, otherwise = nil, append(otherwise, branch)
		} else {
			stmt.Cases = append(stmt.Cases, branch)
		}
	}
	stmt.Cases = append(stmt.Cases, otherwise...)
	t.stmts.Push(stmt)
	t.closeScope(declared)
	t.inSwitch = inSwitch
}

func isConstant(pattern *cssyntax.Node) bool {
	return isPlain(pattern) || pattern.Kind == cssyntax.Cast || pattern.Kind == cssyntax.Unary && pattern.Text == "-"
}

// endsSection is the keyword that a switch's break becomes. The model's match has none, and does nothing at it.
const endsSection = "pass"

// withoutBreaks moves what follows `if (c) break;` into an else branch.
func withoutBreaks(stmts []parser.Stmt, depth int) []parser.Stmt {
	for i, stmt := range stmts {
		if breaks(stmts[i : i+1]) {
			return stmts[:i]
		}
		branch, ok := stmt.(*parser.If)
		if !ok || depth >= cssyntax.MaxDepth {
			continue
		}
		if branch.Else == nil && breaks(branch.Then.Stmts) {
			branch.Else = &parser.Block{Span: endOf(branch.Span)}
		}
		if branch.Else == nil || breaks(branch.Then.Stmts) == breaks(branch.Else.Stmts) {
			continue
		}
		rest, last := branch.Else, stmts[len(stmts)-1].Range().End
		if breaks(rest.Stmts) {
			rest = branch.Then
		}
		rest.Stmts = withoutBreaks(append(rest.Stmts, stmts[i+1:]...), depth+1)
		rest.End, branch.End = max(rest.End, last), max(branch.End, last)
		return stmts[: i+1 : i+1]
	}
	return stmts
}

func breaks(stmts []parser.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	keyword, ok := stmts[len(stmts)-1].(*parser.Keyword)
	return ok && keyword.Word == endsSection
}

package csharp

import (
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// created translates `new`. An object with an initializer is made and filled before the statement.
func (t *translator) created(node *cssyntax.Node, want typ) value {
	x, fill := t.unfilled(node, want)
	if fill == nil {
		return x
	}
	kept := t.keep(node, x)
	fill(kept)
	return kept()
}

// unfilled is [translator.typed], but for `new T { A = 1 }` it gives the bare object, and a way to fill the variable that takes it.
func (t *translator) unfilled(node *cssyntax.Node, want typ) (x value, fill func(object func() value)) {
	if node.Kind != cssyntax.New {
		return t.typed(node, want), nil
	}
	span, of := t.at(node), want
	if node.Type != nil {
		of = t.scope.resolve(node.Type)
	}
	var items []*cssyntax.Node
	if node.X != nil {
		items = node.X.List
	}
	if of.isList() || of.name == "Dictionary" {
		if len(items) == 0 && len(node.List) > 0 {
			return t.sized(node, of), nil
		}
		return t.collection(span, items, of), nil
	}
	if len(items) == 0 {
		return t.construct(span, node, of), nil
	}
	if node.Type == nil && of.unknown() || !setsMembers(items) {
		return value{expr: t.opaque(span, t.values(slices.Concat(node.List, initialValues(items)))...), typ: of}, nil
	}
	span.End = t.at(node.X).Start
	return t.construct(span, node, of), func(object func() value) { t.fill(object, items) }
}

// isWith reports whether a node is `x with { A = 1 }`.
func (t *translator) isWith(node *cssyntax.Node) bool {
	return len(node.List) == 2 && node.List[1].Kind == cssyntax.Collection && setsMembers(node.List[1].List) &&
		strings.Contains(t.text(parser.Span{Start: node.List[0].End, End: max(node.List[0].End, node.List[1].Start)}), "with")
}

// copied translates `x with { A = 1 }`: the copy is made and changed before the statement.
func (t *translator) copied(node *cssyntax.Node) value {
	kept := t.keep(node.List[0], t.value(node.List[0]))
	t.fill(kept, node.List[1].List)
	x := kept()
	x.expr.(*parser.Ident).Span = t.at(node)
	return x
}

func setsMembers(items []*cssyntax.Node) bool {
	return !slices.ContainsFunc(items, func(item *cssyntax.Node) bool { return item.Kind != cssyntax.Assign || item.X.Kind != cssyntax.Name })
}

func (t *translator) fill(object func() value, items []*cssyntax.Node) {
	for _, item := range items {
		target := t.property(t.at(item.X), object(), item.X)
		t.stmts.Push(&parser.Assign{Span: t.at(item), Target: target.expr, Op: "=", Value: t.typed(item.Y, target.typ).expr})
	}
}

func initialValues(items []*cssyntax.Node) (values []*cssyntax.Node) {
	for _, item := range items {
		if item.Kind == cssyntax.Assign {
			item = item.Y
		}
		values = append(values, item)
	}
	return values
}

func (t *translator) construct(span parser.Span, node *cssyntax.Node, of typ) value {
	args := t.values(node.List)
	keyword, named := parser.Span{Start: span.Start, End: min(span.Start+len("new"), span.End)}, startOf(span)
	if node.Type != nil {
		named = t.shifted(node.Type.Span)
	}
	written := t.modelType(named, of)
	var expr parser.Expr
	switch {
	case of.name == "Callable" && of.variant == no && len(args) == 1:
		expr = args[0]
	case of.foreign == "Thread" && len(args) > 0:
		expr = t.method(span, t.ident(named, "WorkerThreadPool"), "add_task", args[0])
	case of.foreign == "Random" && len(args) == 0: // Peers may share the seed of any other.
		expr = t.method(span, t.ident(named, "RandomNumberGenerator"), "new")
	case written == nil:
		expr = t.opaque(span, args...)
	case of.class == nil && engine.IsVariantType(of.name):
		expr = t.call(span, written.Names[0], args...)
	default:
		expr = t.call(span, t.selector(parser.Span{Start: span.Start, End: max(named.End, keyword.End)}, written.Names[0], t.ident(keyword, "new")), args...)
	}
	return value{expr: expr, typ: of}
}

// sized translates a collection that is made with a size, or as a copy.
func (t *translator) sized(node *cssyntax.Node, of typ) value {
	span, first := t.at(node), t.value(node.List[0])
	if first.isList() || first.name == "Dictionary" {
		return value{expr: t.method(span, first.expr, "duplicate"), typ: of}
	}
	return value{expr: t.global(span, of.name, append(t.values(node.List[1:]), first.expr)...), typ: of}
}

func (t *translator) collection(span parser.Span, items []*cssyntax.Node, of typ) value {
	if of.name != "Dictionary" {
		array, element := &parser.Array{Span: span}, of.element()
		for _, item := range items {
			x := t.typed(item, of.element())
			array.Elems, element = append(array.Elems, x.expr), firstKnown(element, x.typ)
		}
		if !of.isList() || of.element().unknown() && of.variant != yes {
			of = listOf(element)
		}
		return value{expr: array, typ: of}
	}
	dictionary := &parser.Dict{Span: span}
	for _, item := range items {
		var entry parser.Entry
		switch {
		case item.Kind == cssyntax.Collection && len(item.List) == 2:
			entry = parser.Entry{Key: t.value(item.List[0]).expr, Value: t.typed(item.List[1], of.element()).expr}
		case item.Kind == cssyntax.Assign && len(item.X.List) == 1:
			entry = parser.Entry{Key: t.value(item.X.List[0]).expr, Value: t.typed(item.Y, of.element()).expr}
		default:
			entry = parser.Entry{Key: t.opaque(startOf(t.at(item))), Value: t.value(item).expr}
		}
		dictionary.Entries = append(dictionary.Entries, entry)
	}
	return value{expr: dictionary, typ: of}
}

package resolve

import (
	"slices"
	"sort"

	"gdnetlint/parser"
)

// descent finds the way down a tree to a node, by spans, since nodes do not know their parents.
// It keeps the last way, because callers climb: the next node asked for is usually on it.
type descent struct {
	path   []parser.Node
	target parser.Node
	span   parser.Span
	found  bool
	visit  func(parser.Node) bool
}

// to returns the nodes above node, outermost first. The result is valid until the next call.
func (d *descent) to(root *parser.Func, node parser.Node) []parser.Node {
	if len(d.path) > 0 && d.path[0] == root {
		if node == d.target {
			return d.path
		}
		if index := slices.Index(d.path, node); index >= 0 {
			return d.path[:index]
		}
	}
	if d.visit == nil {
		d.visit = d.enter
	}
	d.path, d.target, d.span, d.found = d.path[:0], node, node.Range(), false
	parser.Walk(root, d.visit)
	return d.path
}

func (d *descent) enter(outer parser.Node) bool {
	if d.found = d.found || outer == d.target; d.found || !outer.Range().Contains(d.span) {
		return false
	}
	d.path = append(d.path, outer)
	block, ok := outer.(*parser.Block)
	if !ok {
		return true
	}
	i := sort.Search(len(block.Stmts), func(i int) bool { return block.Stmts[i].Range().End >= d.span.End })
	if i < len(block.Stmts) {
		parser.Walk(block.Stmts[i], d.visit)
	}
	return false
}

// Enclosing returns the nodes of the function that hold node, innermost first.
func (f *Func) Enclosing(node parser.Node) []parser.Node {
	if f.Class.IsCSharp() {
		return f.enclosingInTranslation(node)
	}
	d := f.Program().descents.Get().(*descent)
	defer f.Program().descents.Put(d)
	path := slices.Clone(d.to(f.Syntax, node))
	slices.Reverse(path)
	return path
}

// Parent returns the node that directly holds node, or nil.
func (f *Func) Parent(node parser.Node) parser.Node {
	if name, ok := node.(*parser.Ident); ok {
		i := sort.Search(len(f.reads), func(i int) bool { return f.reads[i].start >= name.Start })
		if i < len(f.reads) && f.reads[i].name == name {
			return f.reads[i].parent
		}
	}
	if f.Class.IsCSharp() {
		if parent := f.parents()[node]; parent != nil {
			return parent
		}
		return append(f.enclosingInTranslation(node), nil)[0]
	}
	d := f.Program().descents.Get().(*descent)
	defer f.Program().descents.Put(d)
	if path := d.to(f.Syntax, node); len(path) > 0 {
		return path[len(path)-1]
	}
	return nil
}

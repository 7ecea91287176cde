package resolve

import (
	"cmp"
	"slices"

	"gdnetlint/internal/csharp"
	"gdnetlint/parser"
)

// IsCSharp reports whether the class is translated from C#.
func (c *Class) IsCSharp() bool { return c.Script.CSharp != nil }

// Flaw returns why the engine cannot call a C# method, or why it is no RPC. Its Kind is 0 if nothing is known against it.
func (f *Func) Flaw() csharp.Flaw { return f.Class.flaw(f.Syntax) }

// Flaw returns why the engine cannot read or write a C# member. Its Kind is 0 if nothing is known against it.
func (v *Var) Flaw() csharp.Flaw { return v.Func.Class.flaw(v.Syntax) }

func (c *Class) flaw(member parser.Node) csharp.Flaw {
	if !c.IsCSharp() {
		return csharp.Flaw{}
	}
	return c.Script.CSharp.Flaws[member]
}

// Overloads returns the methods of the function's name in its class, with those of its bases that they do not override.
func (f *Func) Overloads() []*Func {
	namesakes := f.Program().Methods(f.Name)
	if !f.Class.IsCSharp() || len(namesakes) < 2 {
		return []*Func{f}
	}
	var all []*Func
	for class := range f.Class.Lineage() {
		derived := all
		for _, fn := range class.Methods {
			overrides := func(other *Func) bool { return len(other.Params) == len(fn.Params) }
			if fn.Name == f.Name && !slices.ContainsFunc(derived, overrides) {
				all = append(all, fn)
			}
		}
	}
	return all
}

// chooseOverloads replaces each method with those of its overloads that take a call's arguments. It is sure if each has but one.
func (c *Call) chooseOverloads(funcs []*Func, sure bool) ([]*Func, bool) {
	if !slices.ContainsFunc(funcs, func(fn *Func) bool { return fn.Kind == Method && fn.Class.IsCSharp() }) {
		return funcs, sure
	}
	var chosen []*Func
	for _, fn := range funcs {
		overloads := fn.Overloads()
		if len(overloads) > 1 && !c.Spread {
			overloads = slices.DeleteFunc(overloads, func(overload *Func) bool {
				least, most := overload.Arity()
				return len(c.Args) < least || most >= 0 && len(c.Args) > most
			})
		}
		sure = sure && len(overloads) <= 1
		for _, overload := range overloads {
			chosen = appendKnown(chosen, overload)
		}
	}
	return chosen, sure
}

// implementations returns the methods that a call through an interface can run, unless more is known of its receiver.
func (e *evaluator) implementations(c *Call) (funcs []*Func) {
	if !c.Func.Class.IsCSharp() {
		return nil
	}
	p, implementers := c.Func.Program(), c.Func.Class.Script.CSharp.Implementers[c.Syntax]
	if len(implementers) == 0 || !e.on(c).Partial || e.on(c).Class != nil {
		return nil
	}
	for _, res := range implementers {
		methods, _ := p.MethodsOn(ofType(p.ClassOf(p.Script(res)).Instance()), c.Name)
		for _, method := range methods {
			funcs = appendKnown(funcs, method)
		}
	}
	return funcs
}

// sortBySource restores the order on which the searches of a function's lists rely. A translation's statements are in the order of evaluation instead.
func (f *Func) sortBySource() {
	slices.SortStableFunc(f.Calls, func(a, b *Call) int { return cmp.Compare(a.Syntax.End, b.Syntax.End) })
	slices.Sort(f.callEnds)
	slices.SortStableFunc(f.assignments, func(a, b *Write) int { return cmp.Compare(a.Syntax.Range().End, b.Syntax.Range().End) })
	slices.SortStableFunc(f.Lambdas, func(a, b *Func) int { return cmp.Compare(a.Literal.Start, b.Literal.Start) })
	slices.SortStableFunc(f.reads, func(a, b read) int { return cmp.Compare(a.start, b.start) })
}

// parents stands in for a descent by spans, which in a translation can overlap.
func (f *Func) parents() map[parser.Node]parser.Node {
	return f.parentOf.Get(func() map[parser.Node]parser.Node {
		const nodesInAStep = 5
		parents := make(map[parser.Node]parser.Node, nodesInAStep*(len(f.Calls)+len(f.Writes)))
		var outer parser.Node = f.Syntax
		var visit func(parser.Node) bool
		visit = func(node parser.Node) bool {
			if node == outer {
				return true
			}
			parent := outer
			parents[node], outer = parent, node
			parser.Walk(node, visit)
			outer = parent
			return false
		}
		parser.Walk(outer, visit)
		return parents
	})
}

func (f *Func) enclosingInTranslation(node parser.Node) (path []parser.Node) {
	parents := f.parents()
	parent, inTree := parents[node]
	if !inTree && node != parser.Node(f.Syntax) {
		// It is a name after a dot, or a mere span.
		span := node.Range()
		parser.Walk(f.Syntax, func(outer parser.Node) bool {
			if size := func(n parser.Node) int { return n.Range().End - n.Range().Start }; outer.Range().Contains(span) && (parent == nil || size(outer) <= size(parent)) {
				parent = outer
			}
			return true
		})
	}
	for ; parent != nil; parent = parents[parent] {
		path = append(path, parent)
	}
	return path
}

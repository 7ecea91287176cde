package csharp

import (
	"cmp"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// function is what the translator knows of the member in hand.
type function struct {
	// locals holds each name that has been declared so far. It is nil for one whose scope has ended,
	// but which the model may still see, since the tree has fewer blocks than the source.
	locals map[string]*local
	// declared holds the locals in scope, the innermost last.
	declared []*local
	// start is where the statement in hand starts. What is declared before it gets an empty span there.
	start parser.Span
	// result is what a return statement gives.
	result typ
	// handsOnTask is set in a function that returns a task, and is not async.
	handsOnTask bool
	// backed is the name that `field` stands for, or "".
	backed string
	// inSwitch is set where a break ends a section, and not a loop.
	inSwitch bool
	// tested is what stands before the `?.` of the statement in hand, which has been evaluated.
	tested testedValue
}

type testedValue struct {
	node  *cssyntax.Node
	again func() value
}

type local struct {
	typ
	name    string
	entryOf func() value
	// isFunction is set for a local function, whose result typ is.
	isFunction bool
	shadowed   *local
}

// localName keeps a variable from being taken for the model's own words.
func localName(name string) string {
	if name == "self" || name == "super" || name == "OK" {
		return name + " "
	}
	return name
}

func (t *translator) declare(span parser.Span, name string, of typ) (*parser.Ident, *local) {
	if t.locals == nil {
		t.locals = map[string]*local{}
	}
	declared := &local{typ: of, name: name, shadowed: t.locals[name]}
	t.locals[name], t.declared = declared, append(t.declared, declared)
	return t.ident(span, localName(name)), declared
}

// closeScope ends the locals that were declared since there were count of them.
func (t *translator) closeScope(count int) {
	for len(t.declared) > count {
		last := t.declared[len(t.declared)-1]
		t.locals[last.name], t.declared = last.shadowed, t.declared[:len(t.declared)-1]
	}
}

// hoist declares a variable before the statement in hand.
func (t *translator) hoist(span parser.Span, name string, written *parser.Type, x value) {
	ident, _ := t.declare(span, name, x.typ)
	t.stmts.Push(&parser.Var{Span: t.start, Name: ident, Type: written, Value: x.expr})
}

// keep puts a value in a variable, and returns a way to name that. It is called after the source, so that a message can quote it.
func (t *translator) keep(node *cssyntax.Node, x value) func() value {
	name, span := "("+t.text(node.Span)+")", t.at(node)
	t.hoist(span, name, t.modelType(endOf(span), x.typ), x)
	return func() value { return value{expr: t.ident(span, name), typ: x.typ} }
}

// repeatable returns a way to have an expression in several places of the tree, which evaluates it only once.
func (t *translator) repeatable(node *cssyntax.Node) func() value {
	return t.again(node, t.value(node))
}

// again is repeatable for an expression that is translated already. Unless it is plain, x has then found its place.
func (t *translator) again(node *cssyntax.Node, x value) func() value {
	if isPlain(node) {
		return func() value { return t.value(node) }
	}
	return t.keep(node, x)
}

// isPlain reports whether an expression is a literal, a name or a short chain of names.
func isPlain(node *cssyntax.Node) bool {
	const mostLinks = 8
	for i := 0; i < mostLinks && node.Kind == cssyntax.Select; i++ {
		node = node.X
	}
	return node.Kind == cssyntax.Name || node.Kind == cssyntax.Number || node.Kind == cssyntax.String
}

// params declares a function's parameters. One with no type has the given one.
func (t *translator) params(decl *cssyntax.Member, implied typ) []*parser.Param {
	params := make([]*parser.Param, len(decl.Params))
	for i, written := range decl.Params {
		of, modelType := t.declaredType(written.Type)
		if written.Type == nil && i == 0 {
			of, modelType = implied, t.modelType(endOf(t.shifted(written.Span)), implied)
		}
		params[i] = &parser.Param{Span: t.shifted(written.Span), Type: modelType, Variadic: written.Modifiers.Has(cssyntax.Params)}
		if written.Value != nil {
			params[i].Default = t.initializer(written.Value, of)
		}
		params[i].Name, _ = t.declare(t.shifted(written.NameSpan), written.Name, of)
	}
	return params
}

// body translates a method, an accessor or a lambda. implied is the type of a first parameter that has none.
func (t *translator) body(decl *cssyntax.Member, implied typ) *parser.Func {
	outerScope, outer := t.scope, t.function
	t.scope = t.scope.within(decl)
	fn := &parser.Func{Span: t.shifted(decl.Span), Broken: decl.Broken, Params: t.params(decl, implied)}
	result := t.scope.resolve(decl.Type)
	t.result, t.inSwitch, t.handsOnTask = result.awaited(), false, result.isTask() && !decl.Modifiers.Has(cssyntax.Async)
	if decl.Type != nil {
		fn.Result = t.modelType(t.shifted(decl.Type.Span), t.result)
	}
	span := endOf(fn.Span)
	if first := cmp.Or(decl.Value, decl.Body); first != nil {
		span.Start = t.at(first).Start
	}
	fn.Body = t.block(span, func() {
		if t.start = startOf(span); decl.Value != nil {
			t.chainConstructor(decl.Value)
		}
		if decl.Body != nil && decl.Body.Kind == cssyntax.Block {
			t.functionBlock(decl.Body)
		} else if decl.Body != nil {
			t.expressionBody(decl)
		}
	})
	t.closeScope(len(outer.declared))
	t.scope, t.start, t.result, t.inSwitch, t.handsOnTask = outerScope, outer.start, outer.result, outer.inSwitch, outer.handsOnTask
	return fn
}

// chainConstructor translates `: base(x)` and `: this(x)`.
func (t *translator) chainConstructor(node *cssyntax.Node) {
	if node.Kind != cssyntax.Call {
		return
	}
	name := "_init"
	if node.X.IsName("base") {
		name = "super"
	}
	t.evaluate(t.call(t.at(node), t.ident(t.at(node.X), name), t.values(node.List)...))
}

func (t *translator) expressionBody(decl *cssyntax.Member) {
	node := decl.Body
	lambda := decl.Name == ""
	if t.result.name == "void" && !t.handsOnTask || decl.Type == nil && !lambda || changes(node) || node.Kind == cssyntax.Unary && node.Text == "throw" {
		t.effect(node, t.at(node))
		return
	}
	x := t.returned(node)
	// Whether a lambda returns is up to its delegate. Nobody waits for an engine call's error code that way.
	if _, called := x.expr.(*parser.Call); lambda && (x.name == "void" || called && x.name == "int" && x.variant == maybe) {
		t.evaluate(x.expr)
	} else {
		t.stmts.Push(&parser.Return{Span: t.at(node), Value: x.expr})
	}
}

func (t *translator) lambda(node *cssyntax.Node, implied typ) value {
	return value{expr: &parser.Lambda{Span: t.at(node), Func: t.body(node.Func, implied)}, typ: typ{name: "Callable"}}
}

// localFunction makes it a method, since it can be called before it is declared. What it captures is then unknown.
func (t *translator) localFunction(decl *cssyntax.Member) {
	fn := t.body(decl, typ{})
	fn.Name = t.ident(t.shifted(decl.NameSpan), decl.Name)
	t.add(fn)
}

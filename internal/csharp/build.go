package csharp

import (
	"gdnetlint/internal/cssyntax"
	"gdnetlint/internal/slab"
	"gdnetlint/parser"
)

// translator makes the tree of one class.
type translator struct {
	*index
	scope scope
	out   *Class
	// shift is the Start of the part in hand.
	shift int
	function

	idents    slab.Slab[parser.Ident]
	selectors slab.Slab[parser.Selector]
	calls     slab.Slab[parser.Call]
	stmts     slab.Stack[parser.Stmt]
}

// value is an expression with its static type.
type value struct {
	expr parser.Expr
	typ
	// static is set where the expression names a type or a namespace, as it is written.
	static *cssyntax.Type
	// owner is the class before a static name that is no type of the project, as Ship is in `Ship.MethodName`.
	owner *typ
	// entryOf gives the dictionary of a loop's variable, which holds a key where C# has a pair.
	entryOf func() value
}

func (t *translator) shifted(span parser.Span) parser.Span {
	return parser.Span{Start: span.Start + t.shift, End: span.End + t.shift}
}

func (t *translator) at(node *cssyntax.Node) parser.Span { return t.shifted(node.Span) }

func (t *translator) text(span parser.Span) string {
	return t.scope.part.file.Source[span.Start:span.End]
}

func startOf(span parser.Span) parser.Span { return parser.Span{Start: span.Start, End: span.Start} }
func endOf(span parser.Span) parser.Span   { return parser.Span{Start: span.End, End: span.End} }

func (t *translator) ident(span parser.Span, name string) *parser.Ident {
	return t.idents.New(parser.Ident{Span: span, Name: name})
}

// selector makes a bare name if x is nil.
func (t *translator) selector(span parser.Span, x parser.Expr, name *parser.Ident) parser.Expr {
	if x == nil {
		return name
	}
	return t.selectors.New(parser.Selector{Span: span, X: x, Name: name})
}

func (t *translator) call(span parser.Span, fun parser.Expr, args ...parser.Expr) *parser.Call {
	return t.calls.New(parser.Call{Span: span, Fun: fun, Args: args})
}

// global makes a call of a function that the source does not name.
func (t *translator) global(span parser.Span, name string, args ...parser.Expr) *parser.Call {
	return t.call(span, t.ident(startOf(span), name), args...)
}

// method makes a call of a method that the source does not name.
func (t *translator) method(span parser.Span, x parser.Expr, name string, args ...parser.Expr) *parser.Call {
	return t.call(span, t.selector(x.Range(), x, t.ident(endOf(x.Range()), name)), args...)
}

// opaque makes a value that the model knows nothing of, but that evaluates its operands and may keep them.
func (t *translator) opaque(span parser.Span, operands ...parser.Expr) parser.Expr {
	if len(operands) == 0 {
		return &parser.BadExpr{Span: span}
	}
	return t.call(span, &parser.BadExpr{Span: startOf(span)}, operands...)
}

func binary(span parser.Span, x parser.Expr, op string, y parser.Expr) parser.Expr {
	return &parser.Binary{Span: span, Op: op, X: x, Y: y}
}

func not(x parser.Expr) parser.Expr { return &parser.Unary{Span: x.Range(), Op: "not", X: x} }

func boolean(expr parser.Expr) value { return value{expr: expr, typ: builtIn("bool")} }

func text(span parser.Span, content string) value {
	return value{expr: &parser.String{Span: span, Value: content}, typ: builtIn("String")}
}

// modelType returns how the model writes a type, or nil if it has no such type.
func (t *translator) modelType(span parser.Span, of typ) *parser.Type {
	name := of.name
	switch {
	case of.class != nil && of.class.kind != cssyntax.Enum && of.class.kind != cssyntax.Interface:
		name = of.class.res
	case name == "" || name == "Variant":
		return nil
	}
	written := &parser.Type{Span: span, Names: []*parser.Ident{t.ident(span, name)}}
	if of.class != nil && of.class.kind == cssyntax.Enum {
		written.Names = append(written.Names, t.ident(span, of.class.name)) // The model reads it as an int, and knows it for no amount.
	}
	if name == "Array" && len(of.args) == 1 || name == "Dictionary" && len(of.args) == 2 {
		for _, arg := range of.args {
			written.Args = append(written.Args, t.anyModelType(span, arg))
		}
	}
	return written
}

// anyModelType is modelType where the tree needs one.
func (t *translator) anyModelType(span parser.Span, of typ) *parser.Type {
	if written := t.modelType(span, of); written != nil {
		return written
	}
	return &parser.Type{Span: span, Names: []*parser.Ident{t.ident(span, "Variant")}}
}

// declaredType resolves a type, which may be nil, and writes it for the model.
func (t *translator) declaredType(written *cssyntax.Type) (typ, *parser.Type) {
	if written == nil {
		return typ{}, nil
	}
	of := t.scope.resolve(written)
	return of, t.modelType(t.shifted(written.Span), of)
}

// convert makes a cast, unless the model takes both types for one, as it does int and long.
func (t *translator) convert(span parser.Span, x value, to typ) value {
	same := x.name == to.name && (to.class == nil || to.class == x.class || to.class.kind == cssyntax.Enum)
	if written := t.modelType(endOf(span), to); written != nil && !same {
		x.expr = &parser.Cast{Span: span, X: x.expr, Type: written}
	}
	return value{expr: x.expr, typ: to}
}

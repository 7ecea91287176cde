package parser

// Expr is an expression. Parentheses make no node: an operand's span leaves
// its own out, and the span of the expression around it takes them in.
type Expr interface {
	Node
	expr()
}

// Ident is a name. self, super, preload, assert, yield, PI and the like are names too.
type Ident struct {
	Span
	Name string
}

// Int is an integer literal, without its sign.
type Int struct {
	Span
	Value int64
}

// Float is a floating-point literal, without its sign.
type Float struct {
	Span
	Value float64
}

// Bool is true or false.
type Bool struct {
	Span
	Value bool
}

// Null is null.
type Null struct{ Span }

// StringKind tells the three quoted literals apart.
type StringKind uint8

// The kinds of [String].
const (
	PlainString StringKind = iota // "a" and r"a"
	StringName                    // &"a"
	NodePath                      // ^"a"
)

// String is a quoted literal, with its escapes decoded.
type String struct {
	Span
	Kind  StringKind
	Value string
}

// GetNode is $A/B, $"A/B" or %C. Path is what get_node would be given: "A/B" or "%C".
type GetNode struct {
	Span
	Path string
}

// Array is [a, b].
type Array struct {
	Span
	Elems []Expr
}

// Dict is {k: v} or {k = v}.
type Dict struct {
	Span
	Entries []Entry
}

// Entry is one pair of a [Dict]. The key of "k = v" is a [String] of kind
// [StringName]. In a pattern, Value may be nil.
type Entry struct{ Key, Value Expr }

// Unary is "-", "+", "~" or "not", which also stands for "!".
type Unary struct {
	Span
	Op string
	X  Expr
}

// Binary is an infix operation. "&&" and "||" are given as "and" and "or"; "not in" is one operator.
type Binary struct {
	Span
	Op   string
	X, Y Expr
}

// Ternary is "then if cond else otherwise".
type Ternary struct {
	Span
	Then, Cond, Else Expr
}

// Cast is "x as T".
type Cast struct {
	Span
	X    Expr
	Type *Type
}

// TypeTest is "x is T" or "x is not T".
type TypeTest struct {
	Span
	X       Expr
	Type    *Type
	Negated bool
}

// Await is "await x".
type Await struct {
	Span
	X Expr
}

// Selector is "x.name".
type Selector struct {
	Span
	X    Expr
	Name *Ident
}

// Index is "x[index]".
type Index struct {
	Span
	X, Index Expr
}

// Call is "fun(args)". Its span ends just after the closing parenthesis.
type Call struct {
	Span
	Fun  Expr
	Args []Expr
}

// Lambda is a function in an expression.
type Lambda struct {
	Span
	Func *Func
}

// Binding is "var name" in a pattern.
type Binding struct {
	Span
	Name *Ident
}

// Rest is ".." in an array or dictionary pattern.
type Rest struct{ Span }

// BadExpr stands for source that could not be read as an expression.
type BadExpr struct{ Span }

func (*Ident) expr()    {}
func (*Int) expr()      {}
func (*Float) expr()    {}
func (*Bool) expr()     {}
func (*Null) expr()     {}
func (*String) expr()   {}
func (*GetNode) expr()  {}
func (*Array) expr()    {}
func (*Dict) expr()     {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*Ternary) expr()  {}
func (*Cast) expr()     {}
func (*TypeTest) expr() {}
func (*Await) expr()    {}
func (*Selector) expr() {}
func (*Index) expr()    {}
func (*Call) expr()     {}
func (*Lambda) expr()   {}
func (*Binding) expr()  {}
func (*Rest) expr()     {}
func (*BadExpr) expr()  {}

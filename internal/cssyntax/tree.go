// Package cssyntax turns C# source into a syntax tree with byte offsets.
//
// It reads C# 14, and accepts more than the compiler does. [Parse] always returns a
// tree: after an error it resumes at the next statement or member.
package cssyntax

import "gdnetlint/parser"

// File is one parsed source file.
type File struct {
	Usings []Using
	// Types holds those that are not inside another type.
	Types []*TypeDecl
	// Delegates holds the names of the delegate types among them.
	Delegates []string
	Comments  []parser.Span
	// Errors is in source order.
	Errors []parser.Error
}

// Using is a using directive.
type Using struct {
	// Alias is "" unless the directive gives Target another name.
	Alias          string
	Target         *Type
	Static, Global bool
}

// Type is a type as written. A tuple, a pointer and a function pointer have no Name.
type Type struct {
	parser.Span
	// Name is the last of the dotted parts, and Qualifier what stands before it, or nil.
	Name      string
	Qualifier *Type
	Args      []*Type
	// Element is set for an array, in place of all of the above.
	Element *Type
	// Nullable is set for `T?`, and Grid for an array of several dimensions.
	Nullable, Grid bool
}

// Dotted returns the name with its qualifiers.
func (t *Type) Dotted() string {
	if t.Qualifier == nil {
		return t.Name
	}
	return t.Qualifier.Dotted() + "." + t.Name
}

// Modifiers is a set of the words before a declaration.
type Modifiers uint16

// The modifiers that bear on the model.
const (
	Static Modifiers = 1 << iota
	Const
	ReadOnly
	Partial
	Async
	// Overridable is virtual, abstract or override.
	Overridable
	// ByReference is ref, out or in.
	ByReference
	// This marks the first parameter of an extension method, and Params one that takes the rest of the arguments.
	This
	Params
	// Conditional is set for a declaration inside `#if`.
	Conditional
	otherModifier
)

// Has reports whether the set has any of the others.
func (m Modifiers) Has(others Modifiers) bool { return m&others != 0 }

// Attribute is one attribute. Name has no qualifier, and no "Attribute" at its end.
type Attribute struct {
	// Span takes in the brackets, unless they hold other attributes too.
	parser.Span
	Name string
	Args []*Node
}

// Head is what all declarations have. Its span starts after the attributes.
type Head struct {
	parser.Span
	Attributes []*Attribute
	Modifiers  Modifiers
	Name       string
	NameSpan   parser.Span
	TypeParams []string
}

// Attribute returns the first attribute of that name, or nil.
func (h *Head) Attribute(name string) *Attribute {
	for _, attribute := range h.Attributes {
		if attribute.Name == name {
			return attribute
		}
	}
	return nil
}

// TypeKind tells what a [TypeDecl] declares.
type TypeKind uint8

// The kinds of [TypeDecl]. A record is a class or a struct.
const (
	Class TypeKind = iota
	Struct
	Interface
	Enum
)

// TypeDecl is a type, or one part of a partial type. The values of an enum are its fields.
type TypeDecl struct {
	Head
	Kind      TypeKind
	Namespace string
	Bases     []*Type
	Members   []*Member
	Types     []*TypeDecl
}

// MemberKind tells what a [Member] declares.
type MemberKind uint8

// The kinds of [Member].
const (
	Field MemberKind = iota
	Property
	Event
	// Method is also an operator, a finalizer, an accessor, a local function and a lambda.
	Method
	Constructor
	Delegate
	Parameter
)

// Member is a member of a type, a function inside one, or a parameter.
type Member struct {
	Head
	Kind MemberKind
	// Type is that of the value or of the result. It is nil where none is written.
	Type   *Type
	Params []*Member
	// Value is the initializer, the default value, or a constructor's call of `base` or `this`.
	Value *Node
	// Body is a [Block], or the expression after "=>", or nil.
	Body *Node
	// Accessors holds the methods named get, set, init, add and remove.
	Accessors []*Member
	// Broken is set when a syntax error lies inside.
	Broken bool
}

// Kind tells what a [Node] is, and so which of its fields are set.
type Kind uint8

// The kinds of expression. Parentheses, `checked`, `!` after a value and the `?` of `?.` make no node.
const (
	// Bad stands for source that could not be read.
	Bad Kind = iota
	// Name is Text, with the type arguments in Types. this, base, true, false, null, default and int are names too.
	Name
	// Number has its digits in Text. String, which is also a character, has its value there.
	Number
	String
	// Interpolated has its strings and holes in List.
	Interpolated
	// Select is X.Y, where Y is a Name.
	Select
	// Call is X(List), and Index X[List].
	Call
	Index
	// Unary is the operator Text, before or after X. await, throw, out, ref and a pattern's not or < are operators too.
	Unary
	// Binary and Assign are X Text Y.
	Binary
	Assign
	// Choice is X ? Y : Z.
	Choice
	// Cast is (Type)X, or X as Type.
	Cast
	// Is is X is Y, where Y is a pattern.
	Is
	// Lambda has its function in Func.
	Lambda
	// New is new Type(List) X. Type and the Collection in X may be nil.
	New
	// Collection is [List] or {List}.
	Collection
	Tuple
	// Labelled is the argument or the part of a pattern Text: X.
	Labelled
	// Declare is Type Y = X, where Y is a Name and X may be nil. Text is "const" for a constant.
	Declare
	// Pattern is Type {List} Y. Each may be missing. Any other pattern is an expression.
	Pattern
	// Pick is X switch {List}, a list of Case.
	Pick
	// Other is a query, a range, typeof or the like, with its operands in List.
	Other
)

// The kinds of statement. A Declare and a Bad are statements too.
const (
	// Block is List. It is also what using, lock and fixed make: what they take, then their body.
	Block Kind = iota + Other + 1
	// Sequence is List, in the scope around it: several Declare, or what a label or `#if` stands before.
	Sequence
	// Evaluate is the expression X.
	Evaluate
	// If is if (X) Y else Z, and IfDefined the same with `#if`.
	If
	IfDefined
	// While is while (X) Y, and Do is do Y while (X).
	While
	Do
	// For is for (List; X; Z) Y.
	For
	// Foreach is foreach (Z in X) Y.
	Foreach
	// Switch is switch (X) {List}, a list of Case.
	Switch
	// Case runs X if one of the When in List fits.
	Case
	// When is the pattern X, which is nil for default, and the condition Y or nil.
	When
	// Jump is return, throw, yield, break, continue or goto, in Text, with X or nil. `yield break` is a return.
	Jump
	// Try is try X, the catch clauses as blocks in List, and finally Y.
	Try
	// Local declares the function Func.
	Local
)

// Node is an expression, a pattern or a statement.
type Node struct {
	parser.Span
	Kind    Kind
	height  int32
	Text    string
	X, Y, Z *Node
	List    []*Node
	Type    *Type
	Types   []*Type
	Func    *Member
}

// IsName reports whether the node, which may be nil, is that name.
func (n *Node) IsName(name string) bool { return n != nil && n.Kind == Name && n.Text == name }

// Package parser turns GDScript source into a syntax tree with byte offsets.
//
// It reads Godot 4.0 to 4.7, and enough of Godot 3 to name its keywords.
// [Parse] always returns a tree: after an error it resumes at the next
// statement or declaration.
package parser

// Span is a range of bytes in the source. End is exclusive.
type Span struct{ Start, End int }

// Range returns the span, so that a node need only embed one.
func (s Span) Range() Span { return s }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Node is any part of the tree.
type Node interface{ Range() Span }

// File is one parsed script.
type File struct {
	// Class is the script itself. It is never nil.
	Class *Class
	// Comments holds every comment from its "#" to the end of its line, in order.
	Comments []Span
	// Errors is in source order, and empty for a script that Godot 4 parses.
	// A [Legacy] form is in the tree instead.
	Errors []Error
	// Legacy lists Godot 3 syntax that was understood, in source order.
	Legacy []Legacy
}

// Error is a place where the source is not GDScript.
type Error struct {
	Span
	Message string
}

// Legacy is a Godot 3 keyword in a position where Godot 4 rejects it:
// tool, onready, export, setget, or a networking keyword such as remote.
type Legacy struct {
	Span
	Keyword string
}

// Annotation is "@name" or "@name(args)".
type Annotation struct {
	Span
	Name string // without the "@"
	Args []Expr
}

// Type is a type as written: int, A.B, Array[T] or Dictionary[K, V]. "void" is a name too.
type Type struct {
	Span
	Names []*Ident // the dotted parts; never empty
	Args  []*Type
}

// Extends names a base class by path, by name, or as "path".Inner.
type Extends struct {
	Span
	Path  *String // nil when there is none
	Names []*Ident
}

// Class is a script or an inner class.
type Class struct {
	Span
	Annotations []*Annotation
	Name        *Ident   // nil for a script with no class_name
	Extends     *Extends // nil when there is none
	Members     []Member
}

// Member is a [Var], [Func], [Signal], [Enum] or [Class].
type Member interface {
	Node
	member()
}

// Var declares a variable or a constant, as a member or as a statement.
// Its span starts at "static", "var" or "const".
type Var struct {
	Span
	Annotations []*Annotation
	Name        *Ident
	Const       bool
	Static      bool
	Type        *Type // nil when there is none
	Inferred    bool  // declared with ":="
	Value       Expr  // nil when there is none
	// Getter and Setter are inline accessors, named "get" and "set".
	Getter, Setter *Func
	// GetterName and SetterName are the methods in "get = a, set = b".
	GetterName, SetterName *Ident
}

// Func is a method, an inline accessor, or the function of a [Lambda].
// Its span starts at "static" or "func" and ends with its last statement.
type Func struct {
	Span
	Annotations []*Annotation
	// NetKeyword is the Godot 3 word before "func", such as remote or puppetsync.
	NetKeyword *Ident
	Name       *Ident // nil for an unnamed lambda
	Static     bool
	Params     []*Param
	Result     *Type  // nil when there is none
	Body       *Block // never nil; empty for an abstract method
	// Broken is set when a syntax error lies inside, so part of the body may be missing.
	Broken bool
}

// Param is a parameter of a function or a signal.
type Param struct {
	Span
	Name     *Ident
	Type     *Type
	Inferred bool
	Default  Expr
	Variadic bool
}

// Signal declares a signal.
type Signal struct {
	Span
	Annotations []*Annotation
	Name        *Ident
	Params      []*Param
}

// Enum declares constants, under a name or directly in the class.
type Enum struct {
	Span
	Annotations []*Annotation
	Name        *Ident // nil for an unnamed enum
	Values      []*EnumValue
}

// EnumValue is one constant of an [Enum].
type EnumValue struct {
	Span
	Name  *Ident
	Value Expr // nil when it follows from the previous one
}

func (*Var) member()    {}
func (*Func) member()   {}
func (*Signal) member() {}
func (*Enum) member()   {}
func (*Class) member()  {}

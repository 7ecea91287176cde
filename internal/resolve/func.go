package resolve

import (
	"slices"
	"sort"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// FuncKind tells what sort of code a [Func] is.
type FuncKind uint8

// The kinds of [Func].
const (
	Method FuncKind = iota
	Lambda
	Getter
	Setter
	Initializer
	OnReady
)

// Func is a body of code. What lies in a lambda belongs to the lambda's own Func.
type Func struct {
	Class  *Class
	Syntax *parser.Func
	Kind   FuncKind
	// Name is set for a method only.
	Name string
	// Outer is the function around a lambda, and Literal the lambda's expression in it.
	Outer   *Func
	Literal *parser.Lambda
	// Property is the variable of an accessor.
	Property *Var
	// SetterOf holds the variables that name a method as their setter.
	SetterOf []*Var

	Params  []*Var
	Calls   []*Call
	Writes  []*Write
	Awaits  []*parser.Await
	Returns []*parser.Return
	Lambdas []*Func

	// CallsIndirectly is set on an outermost function that has call, callv, call_deferred or the like in it.
	CallsIndirectly bool
	// Derived holds what a later layer builds from the syntax alone, so that it lasts as long as the syntax does.
	Derived lazy.Value[any]

	// locals is in source order, parameters first.
	locals []*Var
	// localsByName stands in for locals when there are too many to search.
	localsByName map[string][]*Var
	// callEnds has the end of each call, so that a search need not fetch the calls from memory.
	callEnds []int
	// assignments is Writes, less the calls that set a property.
	assignments []*Write
	reads       []read
	// readsByLocal stands in for reads when there are too many to search, or some in lambdas.
	readsByLocal lazy.Value[map[*Var][]Expr]
	parentOf     lazy.Value[map[parser.Node]parser.Node]
	cellIndex    int32
}

// Var is a member, a local or a parameter; constants too.
type Var struct {
	Name  string
	Ident *parser.Ident
	// Func declares a local or a parameter, and initializes a member.
	Func   *Func
	Member bool
	// Syntax is nil for a parameter, a loop variable or a pattern binding.
	Syntax *parser.Var
	Param  *parser.Param
	Loop   *parser.For
	// Setter and Getter are a member's inline accessors.
	Setter, Getter *Func

	// typeName is the [soleName] of typ, which lies three fetches from memory away.
	typeName string
	// madeAs is the engine class that a local is first given a new object of, or "".
	madeAs    string
	typ       *parser.Type
	scope     parser.Span
	writes    []*Write // of a local
	cellIndex int32
}

// Write is a change of a variable or a property: an assignment, set("name", v) or set_name(v).
type Write struct {
	Func   *Func
	Syntax parser.Node
	// Receiver is nil for a bare name.
	Receiver parser.Expr
	Name     string
	NameSpan parser.Span
	// Local is the local variable that a bare name stands for, or nil.
	Local *Var
	Op    string
	Value parser.Expr
	// Key is set when only an element changes, as in name[key] = v.
	Key parser.Expr

	block, loop parser.Span
}

// Expr is an expression with the function that it stands in.
type Expr struct {
	Func   *Func
	Syntax parser.Expr
}

// Value returns what the expression is.
func (e Expr) Value() *Value { return e.Func.Eval(e.Syntax) }

// At returns the expression's place.
func (e Expr) At() project.Location { return e.Func.Locate(e.Syntax) }

// Text returns the expression's source.
func (e Expr) Text() string { return e.Func.Text(e.Syntax) }

// Program returns the program that the function is part of.
func (f *Func) Program() *Program { return f.Class.Program }

// Locate returns the place of a node in the function's script.
func (f *Func) Locate(node parser.Node) project.Location { return f.Class.Script.Locate(node) }

// Text returns the source of a node in the function's script.
func (f *Func) Text(node parser.Node) string { return f.Class.Script.Text(node) }

// At returns the place of the function's name, or the nearest thing to one.
func (f *Func) At() project.Location {
	switch {
	case f.Kind == Initializer || f.Kind == OnReady:
		return f.Class.At()
	case f.Syntax.Name != nil:
		return f.Locate(f.Syntax.Name)
	}
	return f.Locate(parser.Span{Start: f.Syntax.Start, End: min(f.Syntax.Start+len("func"), f.Syntax.End)})
}

// Describe names the function for a message.
func (f *Func) Describe() string {
	switch f.Kind {
	case Lambda:
		return "a lambda in " + f.Outermost().Describe()
	case Getter:
		return "the getter of `" + f.Property.Name + "`"
	case Setter:
		return "the setter of `" + f.Property.Name + "`"
	case Initializer:
		return "a member initializer"
	case OnReady:
		return "an `@onready` initializer"
	}
	return "`" + f.Name + "`"
}

// Outermost returns the function itself or, for a lambda, the one that it is written in.
func (f *Func) Outermost() *Func {
	for f.Outer != nil {
		f = f.Outer
	}
	return f
}

// Overridden returns the base class's method that this one replaces, or nil.
func (f *Func) Overridden() *Func { return f.Class.Base.Method(f.Name) }

// Arity returns how many arguments the function takes. most is -1 if it is variadic.
func (f *Func) Arity() (least, most int) {
	for _, param := range f.Syntax.Params {
		switch {
		case param.Variadic:
			return least, -1
		case param.Default == nil:
			least++
		}
	}
	return least, len(f.Syntax.Params)
}

// CallAt returns the normal form of a call in the function, or nil.
func (f *Func) CallAt(syntax *parser.Call) *Call {
	// Calls are in order of their ends, which is the order of evaluation.
	i, _ := slices.BinarySearch(f.callEnds, syntax.End)
	for ; i < len(f.Calls) && f.callEnds[i] == syntax.End; i++ {
		if f.Calls[i].Syntax == syntax {
			return f.Calls[i]
		}
	}
	return nil
}

// WriteAt returns the write that an assignment or a call in the function is, or nil.
func (f *Func) WriteAt(syntax parser.Node) *Write {
	if syntax == nil {
		return nil
	}
	end := syntax.Range().End
	i := sort.Search(len(f.Writes), func(i int) bool { return f.Writes[i].Syntax.Range().End >= end })
	for ; i < len(f.Writes) && f.Writes[i].Syntax.Range().End == end; i++ {
		if f.Writes[i].Syntax == syntax {
			return f.Writes[i]
		}
	}
	return nil
}

// LambdaAt returns the function of a lambda that is written directly in this one.
func (f *Func) LambdaAt(syntax *parser.Lambda) *Func {
	i := sort.Search(len(f.Lambdas), func(i int) bool { return f.Lambdas[i].Literal.Start >= syntax.Start })
	if i < len(f.Lambdas) && f.Lambdas[i].Literal == syntax {
		return f.Lambdas[i]
	}
	return nil
}

// At returns the place of the write.
func (w *Write) At() project.Location { return w.Func.Locate(w.Syntax) }

// On returns the object whose property is written.
func (w *Write) On() *Value { return w.Func.Receiver(w.Receiver) }

// Assigned returns the value that the write stores, or unknown for a compound or partial one.
func (w *Write) Assigned() *Value {
	if !w.replaces() {
		return unknown
	}
	return w.Func.Eval(w.Value)
}

func (w *Write) replaces() bool { return w.Op == "=" && w.Key == nil }

// CallsWithin returns the function's calls that lie inside a node, in order of evaluation.
func (f *Func) CallsWithin(node parser.Node) []*Call {
	span := node.Range()
	var calls []*Call
	first := sort.Search(len(f.Calls), func(i int) bool { return f.Calls[i].Syntax.End > span.Start })
	for _, call := range f.Calls[first:] {
		if call.Syntax.End > span.End {
			break
		}
		if call.Syntax != node && span.Contains(call.Syntax.Span) {
			calls = append(calls, call)
		}
	}
	return calls
}

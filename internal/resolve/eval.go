package resolve

import (
	"cmp"
	"strings"

	"gdnetlint/parser"
)

// Eval returns what an expression in the function is. It is never nil.
func (f *Func) Eval(expr parser.Expr) *Value {
	return ask(func(e *evaluator) *Value { return e.eval(f, expr) })
}

func (e *evaluator) eval(f *Func, expr parser.Expr) *Value {
	// These are quicker to work out than to look up.
	switch leaf := expr.(type) {
	case nil, *parser.Int, *parser.Float, *parser.Bool, *parser.Null, *parser.String:
		return e.evaluate(f, expr)
	case *parser.Ident:
		if local := f.Local(leaf); local != nil && len(local.writes) == 0 {
			return e.value(local)
		}
	}
	cell := &Expr{f, expr}.cells().plain
	if known, ok := e.recall(cell); ok {
		return known.value
	}
	return e.workOut(cell, nil, func() answer { return answer{value: cmp.Or(e.evaluate(f, expr), unknown)} }).value
}

// follow is eval for an expression that can lead back to itself with no variable's value or result on the way:
// the right side of "node = node.next" in a loop, an element of a literal, or a value of an enum.
func (e *evaluator) follow(f *Func, expr parser.Expr) *Value {
	undeclared := func() Type { return Type{} }
	return e.recurring(&Expr{f, expr}.cells().followed, undeclared, func(Type) *Value { return e.eval(f, expr) })
}

// Receiver returns the object that a name is looked up on: the expression before it or, for nil, self.
func (f *Func) Receiver(expr parser.Expr) *Value {
	if expr == nil {
		return f.Class.Self()
	}
	return f.Eval(expr)
}

func (e *evaluator) receiver(f *Func, expr parser.Expr) *Value {
	if expr == nil {
		return f.Class.Self()
	}
	return e.eval(f, expr)
}

var stringTypes = [...]string{parser.PlainString: "String", parser.StringName: "StringName", parser.NodePath: "NodePath"}

func (e *evaluator) evaluate(f *Func, expr parser.Expr) *Value {
	switch expr := expr.(type) {
	case *parser.Int:
		return integer(expr.Value)
	case *parser.Float:
		return constant("float", expr.Value)
	case *parser.Bool:
		return constant("bool", expr.Value)
	case *parser.Null:
		return null
	case *parser.String:
		return constant(stringTypes[expr.Kind], expr.Value)
	case *parser.Array:
		return f.made("Array", expr)
	case *parser.Dict:
		return f.made("Dictionary", expr)
	case *parser.Lambda:
		return f.made("Callable", expr)
	case *parser.GetNode:
		return f.Program().NodeAt(f.Class.Self(), expr.Path)
	case *parser.Ident:
		return e.name(f, expr)
	case *parser.Selector:
		if value := e.declaredProperty(f, expr); value != nil {
			return value
		}
		return e.property(f.Program(), e.eval(f, expr.X), expr.Name.Name)
	case *parser.Index:
		container := e.eval(f, expr.X)
		if len(container.Origins) == 0 {
			return e.element(container, unknown)
		}
		return e.element(container, e.eval(f, expr.Index))
	case *parser.Call:
		return e.call(f, expr)
	case *parser.Cast:
		return narrow(f.Class.Type(expr.Type), e.eval(f, expr.X))
	case *parser.TypeTest:
		return ofName("bool")
	case *parser.Ternary:
		return join(e.eval(f, expr.Then), e.eval(f, expr.Else))
	case *parser.Await:
		if awaited := e.eval(f, expr.X); awaited.Name != "Signal" {
			return awaited
		}
	case *parser.Unary:
		return e.unary(f, expr)
	case *parser.Binary:
		return e.binary(f, expr)
	}
	return unknown
}

func (f *Func) made(typ string, origin parser.Expr) *Value {
	return &Value{Type: Type{Name: typ}, Exact: true, Origins: []Expr{{f, origin}}}
}

func (e *evaluator) unary(f *Func, expr *parser.Unary) *Value {
	if expr.Op == "not" {
		return ofName("bool")
	}
	operand := e.eval(f, expr.X)
	if expr.Op == "-" {
		switch number := operand.Const.(type) {
		case int64:
			return constant("int", -number)
		case float64:
			return constant("float", -number)
		}
	}
	return ofName(operand.Name)
}

func (e *evaluator) binary(f *Func, expr *parser.Binary) *Value {
	switch expr.Op {
	case "and", "or", "in", "not in", "==", "!=", "<", "<=", ">", ">=":
		return ofName("bool")
	case "&", "|", "^", "<<", ">>":
		return ofName("int")
	}
	x := e.eval(f, expr.X)
	someText := x.Name == "String" && (expr.Op == "%" || x.Const == nil)
	if x.Name == "" || someText {
		return ofName(x.Name)
	}
	y := e.eval(f, expr.Y)
	if folded := fold(expr.Op, x, y); folded != nil {
		return folded
	}
	number := func(v *Value) bool { return v.Name == "int" || v.Name == "float" }
	floatVector := strings.HasPrefix(x.Name, "Vector") && !strings.HasSuffix(x.Name, "i")
	switch {
	case x.Name == "String" || x.Name == "StringName":
		return ofName("String")
	case x.IsObject() || x.IsNull() || y.IsNull():
		return unknown
	case x.Name == y.Name, floatVector && number(y):
		return ofName(x.Name)
	case number(x) && number(y):
		return ofName("float")
	}
	return unknown
}

func fold(op string, x, y *Value) *Value {
	if left, ok := x.Text(); ok && op == "+" {
		// The bound keeps a chain of doublings from filling the memory.
		if right, ok := y.Text(); ok && len(left)+len(right) < 4096 {
			return constant("String", left+right)
		}
	}
	left, leftKnown := x.Number()
	right, rightKnown := y.Number()
	if !leftKnown || !rightKnown {
		return nil
	}
	var result float64
	switch {
	case op == "+":
		result = left + right
	case op == "-":
		result = left - right
	case op == "*":
		result = left * right
	case op == "/" && right != 0:
		result = left / right
	default:
		return nil
	}
	if x.Name == "int" && y.Name == "int" {
		return constant("int", int64(result))
	}
	return constant("float", result)
}

// element returns v[key], or any element if key is unknown.
func (e *evaluator) element(v, key *Value) *Value {
	var declared Type
	if len(v.Args) > 0 {
		declared = v.Args[len(v.Args)-1]
	} else if v.Name == "PackedStringArray" {
		declared.Name = "String"
	}
	found := v.items
	for _, origin := range v.Origins {
		switch literal := origin.Syntax.(type) {
		case *parser.Array:
			for i, element := range literal.Elems {
				if index, ok := key.Int(); !ok || index < 0 || int64(i) == index {
					found = join(found, e.follow(origin.Func, element))
				}
			}
		case *parser.Dict:
			for _, entry := range literal.Entries {
				if own := e.follow(origin.Func, entry.Key).Const; key.Const == nil || own == nil || own == key.Const {
					found = join(found, e.follow(origin.Func, entry.Value))
				}
			}
		}
	}
	switch {
	case found == nil:
	case v.frozen && !v.Partial:
		found = found.with(func(element *Value) { element.frozen = true })
	default:
		found = join(found, unknown)
	}
	return narrow(declared, found)
}

// iterated returns what a for loop over the value yields.
func (e *evaluator) iterated(v *Value) *Value {
	switch v.Name {
	case "int":
		return ofName("int")
	case "Dictionary":
		if len(v.Args) > 0 {
			return ofType(v.Args[0])
		}
		return unknown
	}
	return e.element(v, unknown)
}

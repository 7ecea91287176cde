package resolve

import (
	"strings"

	"gdnetlint/parser"
)

// maxEvalDepth bounds how far one question is followed through variables and calls.
const maxEvalDepth = 200

// evaluation keeps its expression alive, so that no other gets the same address.
type evaluation struct {
	expr  parser.Expr
	value *Value
}

// Eval returns what an expression in the function is. It is never nil.
func (f *Func) Eval(expr parser.Expr) *Value {
	p := f.Program()
	p.Focus = f.Class.Script.File
	if expr == nil {
		return unknown
	}
	hash := addressHash(expr)
	if known := p.values.get(hash); known.value != nil {
		return known.value
	}
	if p.depth >= maxEvalDepth {
		return unknown
	}
	p.depth++
	value := f.evaluate(expr)
	p.depth--
	if value == nil {
		value = unknown
	}
	*p.values.at(hash) = evaluation{expr, value}
	return value
}

// Receiver returns the object that a name is looked up on: the expression before it or, for nil, self.
func (f *Func) Receiver(expr parser.Expr) *Value {
	if expr == nil {
		return f.Class.Self()
	}
	return f.Eval(expr)
}

func (f *Func) evaluate(expr parser.Expr) *Value {
	switch expr := expr.(type) {
	case *parser.Int:
		return constant("int", expr.Value)
	case *parser.Float:
		return constant("float", expr.Value)
	case *parser.Bool:
		return constant("bool", expr.Value)
	case *parser.Null:
		return null
	case *parser.String:
		return constant([...]string{parser.PlainString: "String", parser.StringName: "StringName", parser.NodePath: "NodePath"}[expr.Kind], expr.Value)
	case *parser.Array:
		return f.made("Array", expr)
	case *parser.Dict:
		return f.made("Dictionary", expr)
	case *parser.Lambda:
		return f.made("Callable", expr)
	case *parser.GetNode:
		return f.Program().NodeAt(f.Class.Self(), expr.Path)
	case *parser.Ident:
		return f.evalName(expr)
	case *parser.Selector:
		if value := f.declaredProperty(expr); value != nil {
			return value
		}
		return f.Program().Property(f.Eval(expr.X), expr.Name.Name)
	case *parser.Index:
		if container := f.Eval(expr.X); len(container.Origins) == 0 {
			return container.element(unknown)
		}
		return f.Eval(expr.X).element(f.Eval(expr.Index))
	case *parser.Call:
		return f.evalCall(expr)
	case *parser.Cast:
		return narrow(f.Class.Type(expr.Type), f.Eval(expr.X))
	case *parser.TypeTest:
		return ofName("bool")
	case *parser.Ternary:
		return join(f.Eval(expr.Then), f.Eval(expr.Else))
	case *parser.Await:
		if awaited := f.Eval(expr.X); awaited.Name != "Signal" {
			return awaited
		}
	case *parser.Unary:
		return f.evalUnary(expr)
	case *parser.Binary:
		return f.evalBinary(expr)
	}
	return unknown
}

func (f *Func) made(typ string, origin parser.Expr) *Value {
	return &Value{Type: Type{Name: typ}, Exact: true, Origins: []Expr{{f, origin}}}
}

func (f *Func) evalUnary(expr *parser.Unary) *Value {
	if expr.Op == "not" {
		return ofName("bool")
	}
	operand := f.Eval(expr.X)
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

func (f *Func) evalBinary(expr *parser.Binary) *Value {
	switch expr.Op {
	case "and", "or", "in", "not in", "==", "!=", "<", "<=", ">", ">=":
		return ofName("bool")
	case "&", "|", "^", "<<", ">>":
		return ofName("int")
	}
	x := f.Eval(expr.X)
	if x.Name == "" || x.Name == "String" && (expr.Op == "%" || x.Const == nil) {
		return ofName(x.Name)
	}
	y := f.Eval(expr.Y)
	if folded := fold(expr.Op, x, y); folded != nil {
		return folded
	}
	number := func(v *Value) bool { return v.Name == "int" || v.Name == "float" }
	switch {
	case x.Name == "String" || x.Name == "StringName":
		return ofName("String")
	case x.IsObject() || x.IsNull() || y.IsNull():
		return unknown
	case x.Name == y.Name, strings.HasPrefix(x.Name, "Vector") && !strings.HasSuffix(x.Name, "i") && number(y):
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

// element returns container[key], or any element if key is unknown.
func (v *Value) element(key *Value) *Value {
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
					found = join(found, origin.Func.Eval(element))
				}
			}
		case *parser.Dict:
			for _, entry := range literal.Entries {
				if own := origin.Func.Eval(entry.Key).Const; key.Const == nil || own == nil || own == key.Const {
					found = join(found, origin.Func.Eval(entry.Value))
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
func (v *Value) iterated() *Value {
	switch v.Name {
	case "int":
		return ofName("int")
	case "Dictionary":
		if len(v.Args) > 0 {
			return ofType(v.Args[0])
		}
		return unknown
	}
	return v.element(unknown)
}

package resolve

import (
	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// Declared returns the type that annotations alone give the expression, which is far cheaper to learn than its value.
// The value may be of a subclass.
func (e Expr) Declared() Type { return e.Func.declaredType(e.Syntax, maxDeclaredDepth) }

// maxDeclaredDepth bounds the links of a chain such as a.b().c, each of which would otherwise go over those before it.
const maxDeclaredDepth = 6

func (f *Func) declaredType(expr parser.Expr, depth int) Type {
	if depth == 0 {
		return Type{}
	}
	switch expr := expr.(type) {
	case *parser.Ident:
		if v := f.variableNamed(expr); v != nil {
			return v.Declared()
		}
	case *parser.Selector:
		if v := f.declaredClass(expr.X, depth-1).Var(expr.Name.Name); v != nil {
			return v.Declared()
		}
	case *parser.Cast:
		return f.Class.Type(expr.Type)
	case *parser.Call:
		if call := f.CallAt(expr); call != nil && !call.Deferred {
			if fn := f.declaredClass(call.Receiver, depth-1).onlyMethod(call.Name); fn != nil {
				return fn.Class.Type(fn.Syntax.Result)
			}
		}
	}
	return Type{}
}

// declaredClass returns the class in which the members of a receiver are looked up, or nil. A nil receiver is self.
func (f *Func) declaredClass(receiver parser.Expr, depth int) *Class {
	if receiver == nil {
		return f.Class
	}
	if name, ok := receiver.(*parser.Ident); ok && f.Local(name) == nil && f.Class.visible(name.Name) == nil {
		return f.Program().globals[name.Name]
	}
	return f.declaredType(receiver, depth).Class
}

// onlyMethod returns the class's method of that name if no subclass can override it, or nil.
func (c *Class) onlyMethod(name string) *Func {
	fn := c.Method(name)
	if fn != nil && len(c.Subclasses) > 0 && len(c.Program.Methods(name)) > 1 {
		return nil
	}
	return fn
}

// declaredCallees returns what a call runs if annotations alone settle that.
func (c *Call) declaredCallees() (funcs []*Func, settled bool) {
	if c.Receiver == nil {
		return nil, false
	}
	typ := Expr{c.Func, c.Receiver}.Declared()
	if fn := typ.Class.onlyMethod(c.Name); fn != nil {
		return []*Func{fn}, true
	}
	return nil, engine.IsVariantType(typ.Name)
}

// declaredProperty returns what x.name is if the type that is written for x settles that, or nil.
func (e *evaluator) declaredProperty(f *Func, expr *parser.Selector) *Value {
	on, name := Expr{f, expr.X}.Declared(), expr.Name.Name
	if on.Name == "" {
		return nil
	}
	if v := on.Class.Var(name); v != nil {
		return e.value(v)
	}
	// A property that holds a node may be one that [Program.engineMember] can find.
	member, _ := engine.Lookup(on.Name, name)
	if member.Kind == engine.Property && !engine.Inherits(member.Type, "Node") && !on.Class.Has(name) {
		return ofType(engineType(member.Type))
	}
	return nil
}

package resolve

import (
	"slices"

	"gdnetlint/parser"
)

// fewLocals is how many locals are quicker to search than to index.
const fewLocals = 64

func (f *Func) indexLastLocal() {
	if len(f.locals) <= fewLocals {
		return
	}
	unindexed := f.locals[len(f.locals)-1:]
	if f.localsByName == nil {
		f.localsByName, unindexed = map[string][]*Var{}, f.locals
	}
	for _, local := range unindexed {
		f.localsByName[local.Name] = append(f.localsByName[local.Name], local)
	}
}

// candidates returns the locals that may have a name, in source order.
func (f *Func) candidates(name string) []*Var {
	if f.localsByName != nil {
		return f.localsByName[name]
	}
	return f.locals
}

// Local returns the local variable or parameter that a name stands for, or nil.
func (f *Func) Local(name *parser.Ident) *Var {
	for fn := f; fn != nil; fn = fn.Outer {
		for _, local := range slices.Backward(fn.candidates(name.Name)) {
			if local.Name == name.Name && local.scope.Contains(name.Span) {
				return local
			}
		}
	}
	return nil
}

// LocalIn returns the local or the parameter that an expression is, or nil. Unlike [Func.Variable], it evaluates nothing.
func (f *Func) LocalIn(expr parser.Expr) *Var {
	if name, ok := expr.(*parser.Ident); ok {
		return f.Local(name)
	}
	return nil
}

// EngineObject returns "Label" for Label.new(), or for a local that never holds anything else; otherwise "".
// It evaluates nothing.
func (f *Func) EngineObject(expr parser.Expr) string {
	if local := f.LocalIn(expr); local != nil && len(local.writes) == 0 {
		return local.madeAs
	}
	return f.engineClassMade(expr)
}

// Variable returns the local or the member that an expression names, or nil.
func (f *Func) Variable(expr parser.Expr) *Var {
	switch expr := expr.(type) {
	case *parser.Ident:
		return f.variableNamed(expr)
	case *parser.Selector:
		v := f.declaredClass(expr.X, maxDeclaredDepth).Var(expr.Name.Name)
		if v != nil || !f.Program().vars.has(expr.Name.Name) {
			return v
		}
		return f.Eval(expr.X).Class.Var(expr.Name.Name)
	}
	return nil
}

func (f *Func) variableNamed(name *parser.Ident) *Var {
	if local := f.Local(name); local != nil {
		return local
	}
	v, _ := f.Class.visible(name.Name).(*Var)
	return v
}

// DeclaredBy returns the local that a name in a var statement or a for loop declares, or nil.
func (f *Func) DeclaredBy(name *parser.Ident) *Var {
	for _, local := range f.candidates(name.Name) {
		if local.Ident == name {
			return local
		}
	}
	return nil
}

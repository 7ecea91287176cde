package resolve

import (
	"slices"

	"gdnetlint/parser"
)

// fewLocals is how many locals are quicker to search than to index.
const fewLocals = 64

func (f *Func) indexLastLocal() {
	unindexed := f.locals[len(f.locals)-1:]
	if f.localShapes |= shapeOf(unindexed[0].hash); len(f.locals) <= fewLocals {
		return
	}
	if f.localsByName == nil {
		f.localsByName, unindexed = map[uint64]nameList[*Var]{}, f.locals
	}
	for _, local := range unindexed {
		f.localsByName[local.hash] = append(f.localsByName[local.hash], local)
	}
}

// shapeOf returns one of 64 bits for the hash of a name.
func shapeOf(hash uint64) uint64 { return 1 << (hash >> 1 % 64) }

// candidates returns the locals that may have a name, in source order.
func (f *Func) candidates(hash uint64) nameList[*Var] {
	if f.localShapes&shapeOf(hash) == 0 {
		return nil
	}
	if f.localsByName != nil {
		return f.localsByName[hash]
	}
	return f.locals
}

// Local returns the local variable or parameter that a name stands for, or nil.
func (f *Func) Local(name *parser.Ident) *Var { return f.local(hashOf(name.Name), name.Span) }

func (f *Func) local(hash uint64, at parser.Span) *Var {
	for fn := f; fn != nil; fn = fn.Outer {
		for _, local := range slices.Backward(fn.candidates(hash)) {
			if local.hash == hash && local.item.scope.Contains(at) {
				return local.item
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

// EngineObject returns "Label" for Label.new(), or for a local that never holds anything else; otherwise "". It evaluates nothing.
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
		if local := f.Local(expr); local != nil {
			return local
		}
		v, _ := f.Class.visible(expr.Name).(*Var)
		return v
	case *parser.Selector:
		if v := f.declaredClass(expr.X, maxDeclaredDepth).Var(expr.Name.Name); v != nil || !f.Program().vars.has(expr.Name.Name) {
			return v
		}
		return f.Eval(expr.X).Class.Var(expr.Name.Name)
	}
	return nil
}

// DeclaredBy returns the local that a name in a var statement or a for loop declares, or nil.
func (f *Func) DeclaredBy(name *parser.Ident) *Var {
	for _, local := range f.candidates(hashOf(name.Name)) {
		if local.item.Ident == name {
			return local.item
		}
	}
	return nil
}

package resolve

import (
	"sync"

	"gdnetlint/internal/lazy"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// inProgram is all that a class, with its functions, variables and calls, knows of one program. The rest follows
// from its text, or is settled anew for each program, so the next one can use a class whose text is the same.
type inProgram struct {
	Program *Program
	Script  *project.Script
	// Base is nil when the class extends an engine class, or something unknown.
	Base       *Class
	Subclasses []*Class
	// Native is the engine class at the bottom, or "" if a base is missing, native or cyclic.
	Native string

	// depth counts the bases.
	depth int
	state linkState
	nodes []*project.Node
	// self is an object of the class, and asValue the class itself.
	self, asValue lazy.Value[*Value]

	// cells has one for each variable, function and call, at its cellIndex.
	cells     []cell
	exprsLock sync.Mutex
	exprs     map[Expr]*exprCells
}

// exprCells has a cell for [evaluator.eval], and one for [evaluator.follow].
type exprCells struct{ plain, followed cell }

func (e Expr) cells() *exprCells {
	class := e.Func.Class
	class.exprsLock.Lock()
	defer class.exprsLock.Unlock()
	cells := class.exprs[e]
	if cells == nil {
		if class.exprs == nil {
			class.exprs = map[Expr]*exprCells{}
		}
		cells = &exprCells{}
		class.exprs[e] = cells
	}
	return cells
}

// retire takes a program apart, and returns its scripts' classes by their syntax.
func (p *Program) retire() map[*parser.Class]*Class {
	for _, class := range p.Classes {
		class.inProgram = inProgram{} // Also of one that is not used again: it lives on while its neighbours in memory do.
	}
	classes := make(map[*parser.Class]*Class, len(p.byScript))
	for _, class := range p.byScript {
		classes[class.Syntax] = class
	}
	return classes
}

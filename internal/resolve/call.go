package resolve

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/project"
	"gdnetlint/parser"
)

// Call is a call in normal form. x.f(a), x.call("f", a), x.f.call(a),
// x.f.bind(a).call() and their deferred forms all have the name "f".
type Call struct {
	Func   *Func
	Syntax *parser.Call
	// Receiver is nil for a bare name.
	Receiver parser.Expr
	Name     string
	NameSpan parser.Span
	Args     []parser.Expr
	// Deferred is set when the call runs at the end of the frame.
	Deferred bool
	// Spread is set when the arguments come in an array, so that Args does not tell how many there are.
	Spread bool
	// MakesEngineObject is set for the like of Label.new().
	MakesEngineObject bool

	cellIndex int32
}

// At returns the place of the whole call.
func (c *Call) At() project.Location { return c.Func.Locate(c.Syntax) }

// NameAt returns the place of the called name.
func (c *Call) NameAt() project.Location { return c.Func.Locate(c.NameSpan) }

// On returns the object that the call is made on.
func (c *Call) On() *Value { return c.Func.Receiver(c.Receiver) }

func (e *evaluator) on(c *Call) *Value { return e.receiver(c.Func, c.Receiver) }

// Arg returns the value of an argument, or unknown if there is none.
func (c *Call) Arg(i int) *Value { return c.Func.Eval(c.argument(i)) }

func (e *evaluator) arg(c *Call, i int) *Value { return e.eval(c.Func, c.argument(i)) }

func (c *Call) argument(i int) parser.Expr {
	if i >= len(c.Args) {
		return nil
	}
	return c.Args[i]
}

// Callees returns the scripts' functions that the call can run. They are not
// sure when the receiver is unknown, so that they only share the name.
func (c *Call) Callees() (funcs []*Func, sure bool) {
	if known := c.Func.Class.cells[c.cellIndex].answer.Load(); known != nil {
		return known.funcs, known.sure
	}
	found := ask(func(e *evaluator) answer { return e.callees(c) })
	return found.funcs, found.sure
}

func (e *evaluator) callees(c *Call) answer {
	cell := &c.Func.Class.cells[c.cellIndex]
	if known, ok := e.recall(cell); ok {
		return known
	}
	return e.workOut(cell, nil, func() answer {
		funcs, sure := c.chooseOverloads(e.findCallees(c))
		return answer{funcs: slices.Clip(funcs), sure: sure}
	})
}

func (e *evaluator) findCallees(c *Call) (funcs []*Func, sure bool) {
	switch {
	case c.Receiver == nil && c.Name == "super":
		if base := c.Func.Outermost().Overridden(); base != nil {
			return []*Func{base}, true
		}
		return nil, true
	case c.Receiver != nil && (c.Name == "call" || c.Name == "callv" || c.Name == "call_deferred"):
		return e.on(c).Funcs()
	case c.Name == "new" && e.on(c).Static:
		if init := e.on(c).Class.Method("_init"); init != nil {
			return []*Func{init}, true
		}
		return nil, true
	case !c.Func.Program().methods.has(c.Name):
		return nil, true
	}
	if funcs := e.implementations(c); funcs != nil {
		return funcs, true
	}
	if funcs, settled := c.declaredCallees(); settled {
		return funcs, true
	}
	return c.Func.Program().MethodsOn(e.on(c), c.Name)
}

// Engine reports whether the call is certainly of an engine class's own method.
func (c *Call) Engine(class string) bool {
	if c.Receiver != nil {
		switch declared := (Expr{c.Func, c.Receiver}).Declared(); {
		case !declared.mayBeOfClass(class):
			return false
		case declared.Is(class) && !c.Func.Program().methods.has(c.Name):
			return true
		}
	}
	on := c.On()
	return on.Is(class) && on.Class.Method(c.Name) == nil
}

// Global reports whether the call is of a built-in function such as load, and not a method of that name.
func (c *Call) Global() bool {
	if c.Receiver != nil {
		return false
	}
	_, ok := engine.GlobalResult(c.Name)
	return (ok || c.Name == "assert" || c.Name == "preload") && c.Func.Class.Method(c.Name) == nil
}

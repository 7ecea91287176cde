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
	// Spread is set when the arguments come in an array, so that Args is empty and says nothing.
	Spread bool
	// MakesEngineObject is set for the like of Label.new().
	MakesEngineObject bool

	sure, asked bool
	callees     []*Func
}

// At returns the place of the whole call.
func (c *Call) At() project.Location { return c.Func.Locate(c.Syntax) }

// NameAt returns the place of the called name.
func (c *Call) NameAt() project.Location { return c.Func.Locate(c.NameSpan) }

// On returns the object that the call is made on.
func (c *Call) On() *Value { return c.Func.Receiver(c.Receiver) }

// Arg returns the value of an argument, or unknown if there is none.
func (c *Call) Arg(i int) *Value {
	if i >= len(c.Args) {
		return unknown
	}
	return c.Func.Eval(c.Args[i])
}

// Callees returns the scripts' functions that the call can run. They are not
// sure when the receiver is unknown, so that they only share the name.
func (c *Call) Callees() (funcs []*Func, sure bool) {
	if !c.asked {
		p := c.Func.Program()
		funcs, sure = c.findCallees()
		if p.depth > 0 {
			return funcs, sure // The receiver may be among the values still being worked out.
		}
		c.callees, c.sure, c.asked, p.answered = slices.Clip(funcs), sure, true, append(p.answered, c)
	}
	return c.callees, c.sure
}

func (c *Call) findCallees() (funcs []*Func, sure bool) {
	switch {
	case c.Receiver == nil && c.Name == "super":
		if base := c.Func.Outermost().Overridden(); base != nil {
			return []*Func{base}, true
		}
		return nil, true
	case c.Receiver != nil && (c.Name == "call" || c.Name == "callv" || c.Name == "call_deferred"):
		return c.On().Funcs()
	case c.Name == "new" && c.On().Static:
		if init := c.On().Class.Method("_init"); init != nil {
			return []*Func{init}, true
		}
		return nil, true
	case !c.Func.Program().methods.has(c.Name):
		return nil, true
	}
	if funcs, settled := c.declaredCallees(); settled {
		return funcs, true
	}
	return c.Func.Program().MethodsOn(c.On(), c.Name)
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

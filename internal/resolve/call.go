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
	// MakesEngineObject is set for the like of Label.new(), by the name alone.
	MakesEngineObject bool

	sure, asked bool
	// end is that of Syntax, which a search would otherwise fetch from memory for each step.
	end     int
	callees []*Func
}

// At returns the place of the whole call.
func (c *Call) At() project.Location { return c.Func.Locate(c.Syntax) }

// NameAt returns the place of the called name.
func (c *Call) NameAt() project.Location { return c.Func.Locate(c.NameSpan) }

// On returns the object that the call is made on.
func (c *Call) On() *Value { return c.Func.receiver(c.Receiver) }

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

// MethodsOn returns the scripts' methods that a call of name on a value can run, overrides included.
// They are not sure when the value's class is unknown, so that they only share the name.
func (p *Program) MethodsOn(on *Value, name string) (funcs []*Func, sure bool) {
	all := p.Methods(name)
	if len(all) == 0 || on.Name != "" && !on.IsObject() {
		return nil, true
	}
	classes := on.Classes
	if on.Partial && on.Class != nil {
		classes = []*Class{on.Class}
	}
	if !on.Partial || on.Class != nil {
		for _, class := range classes {
			funcs = appendNew(funcs, class.Method(name))
			if !on.Exact && !on.Static && len(class.Subclasses) > 0 {
				funcs = appendAllNew(funcs, p.overrides(class, name))
			}
		}
		return funcs, true
	}
	if member, ok := engine.Lookup(on.Name, name); ok && !member.Virtual || on.Exact || on.Static {
		return nil, true
	}
	for _, fn := range all {
		if fn.Class.Instance().mayBeOfClass(on.Name) {
			funcs = append(funcs, fn)
		}
	}
	return funcs, false
}

type classMember struct {
	class *Class
	name  string
}

// overrides returns the methods of that name in the classes that inherit from one.
func (p *Program) overrides(class *Class, name string) []*Func {
	funcs, known := p.overriding[classMember{class, name}]
	if !known {
		funcs = slices.DeleteFunc(slices.Clone(p.Methods(name)), func(fn *Func) bool { return fn.Class == class || !fn.Class.Derives(class) })
		p.overriding[classMember{class, name}] = funcs
	}
	return funcs
}

// appendAllNew is like [appendNew] for items that differ from each other.
func appendAllNew[T comparable](items, more []T) []T {
	before := items
	for _, item := range more {
		if !slices.Contains(before, item) {
			items = append(items, item)
		}
	}
	return items
}

// CallsNaming returns the calls that can run a method, as far as names tell.
func (p *Program) CallsNaming(fn *Func) []*Call {
	name := fn.Name
	if name == "_init" {
		name = "new"
	}
	calls := p.Calls(name)
	if len(calls) == 0 {
		return p.superCalls(fn)
	}
	if p.callers[name] == nil {
		p.callers[name] = NewByClass(calls, func(call *Call) ([]*Class, bool) {
			if call.Receiver != nil {
				return nil, true
			}
			return call.Func.Class.alone[:], false
		})
	}
	return append(p.callers[name].Related(fn.Class), p.superCalls(fn)...)
}

// superCalls returns the calls of super() in the methods that override fn.
func (p *Program) superCalls(fn *Func) []*Call {
	if p.supers == nil {
		p.supers = map[*Func][]*Call{}
		for _, call := range p.Calls("super") {
			if base := call.Func.Outermost().Overridden(); base != nil && call.Receiver == nil {
				p.supers[base] = append(p.supers[base], call)
			}
		}
	}
	return slices.Clip(p.supers[fn])
}

// CallsOf returns the calls that can run a function: those that surely name it, and those that may.
func (p *Program) CallsOf(fn *Func) (sure, possible []*Call) {
	for _, call := range p.CallsNaming(fn) {
		switch callees, certain := call.Callees(); {
		case !slices.Contains(callees, fn):
		case certain:
			sure = append(sure, call)
		default:
			possible = append(possible, call)
		}
	}
	return sure, possible
}

// appendNew appends an item unless it is the zero value or already there.
func appendNew[T comparable](items []T, item T) []T {
	var zero T
	if item == zero || slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

package resolve

import (
	"slices"

	"gdnetlint/internal/engine"
)

// MethodsOn returns the scripts' methods that a call of name on a value can run, overrides included.
// They are not sure when the value's class is unknown, so that they only share the name.
func (p *Program) MethodsOn(on *Value, name string) (funcs []*Func, sure bool) {
	all := p.Methods(name)
	if len(all) == 0 || on.isBuiltIn() {
		return nil, true
	}
	classes := on.Classes
	if on.Partial && on.Class != nil {
		classes = []*Class{on.Class}
	}
	if !on.Partial || on.Class != nil {
		for _, class := range classes {
			funcs = appendKnown(funcs, class.Method(name))
			if !on.Exact && !on.Static && len(class.Subclasses) > 0 {
				listed := funcs
				for _, fn := range p.overrides(class, name) {
					if !slices.Contains(listed, fn) {
						funcs = append(funcs, fn)
					}
				}
			}
		}
		return funcs, true
	}
	if member, ok := engine.Lookup(on.Name, name); (ok && !member.Virtual) || on.Exact || on.Static {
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
	return p.overriding.Get(classMember{class, name}, func() []*Func {
		return slices.DeleteFunc(slices.Clone(p.Methods(name)), func(fn *Func) bool {
			return fn.Class == class || !fn.Class.Derives(class)
		})
	})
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
	callers := p.callers.Get(name, func() *ByClass[*Call] {
		return NewByClass(calls, func(call *Call) ([]*Class, bool) {
			if call.Receiver != nil {
				return nil, true
			}
			return call.Func.Class.alone[:], false
		})
	})
	return append(callers.Related(fn.Class), p.superCalls(fn)...)
}

// superCalls returns the calls of super() in the methods that override fn.
func (p *Program) superCalls(fn *Func) []*Call {
	if len(fn.Class.Subclasses) == 0 {
		return nil
	}
	supers := p.supers.Get(func() map[*Func][]*Call {
		supers := map[*Func][]*Call{}
		for _, call := range p.Calls("super") {
			if base := call.Func.Outermost().Overridden(); base != nil && call.Receiver == nil {
				supers[base] = append(supers[base], call)
			}
		}
		return supers
	})
	return slices.Clip(supers[fn])
}

// CallsOf returns the calls that can run a function: those that surely name it, and those that may.
func (p *Program) CallsOf(fn *Func) (sure, possible []*Call) { return p.callsOf(fn, (*Call).Callees) }

func (p *Program) callsOf(fn *Func, calleesOf func(*Call) ([]*Func, bool)) (sure, possible []*Call) {
	for _, call := range p.CallsNaming(fn) {
		switch callees, certain := calleesOf(call); {
		case !slices.Contains(callees, fn):
		case certain:
			sure = append(sure, call)
		default:
			possible = append(possible, call)
		}
	}
	return sure, possible
}

// appendKnown appends an item unless it is the zero value or already there.
func appendKnown[T comparable](items []T, item T) []T {
	var zero T
	if item == zero || slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

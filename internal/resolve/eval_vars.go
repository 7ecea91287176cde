package resolve

import (
	"slices"
	"strings"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
	"gdnetlint/tscn"
)

// maxSources bounds how many writes or callers are joined for one variable.
const maxSources = 48

// Value returns everything that a member ever holds, or what a local or a parameter starts with.
func (v *Var) Value() *Value { return ask(func(e *evaluator) *Value { return e.value(v) }) }

// typed returns the value of a variable or a result: its declared type, narrowed by what is stored in it.
func (e *evaluator) typed(c *cell, declared func() Type, stored func(declared Type) *Value) *Value {
	return e.recurring(c, declared, func(typ Type) *Value {
		if plainData(typ) {
			return ofType(typ)
		}
		return narrow(typ, stored(typ))
	})
}

func (e *evaluator) value(v *Var) *Value {
	return e.typed(&v.Func.Class.cells[v.cellIndex], v.Declared, func(Type) *Value {
		switch {
		case v.Param != nil:
			return e.passed(v)
		case v.Loop != nil:
			return e.iterated(e.eval(v.Func, v.Loop.In))
		case v.Syntax == nil:
			return unknown
		case v.Syntax.Const:
			return e.eval(v.Func, v.Syntax.Value).with(func(value *Value) { value.frozen = true })
		case v.Member:
			return e.stored(v)
		}
		return e.initial(v)
	})
}

func (e *evaluator) initial(v *Var) *Value {
	if v.Syntax.Value != nil {
		return e.eval(v.Func, v.Syntax.Value)
	}
	if typ := v.Declared(); typ.isBuiltIn() {
		return &Value{Type: typ, Partial: true, Exact: true}
	}
	return null
}

// staticType is the type that the variable keeps whatever is assigned to it.
func (e *evaluator) staticType(v *Var) Type {
	if v.Syntax != nil && v.Syntax.Inferred {
		if initial := e.initial(v); !initial.IsObject() && !initial.IsNull() {
			return initial.Type
		}
	}
	return v.Declared()
}

// Reaching returns the assignments to a local whose value a use can see, and whether it can still see the first value.
func (v *Var) Reaching(use parser.Span) (writes []*Write, initial bool) {
	since := v.Ident.Span
	for _, write := range v.writes {
		span := write.Syntax.Range()
		switch {
		case write.Key != nil:
		case span.End <= use.Start && write.block.Contains(use):
			writes, since = append(writes[:0], write), span
		case span.End <= use.Start, write.loop.Contains(use) && !sameLoopPass(write, since, use):
			writes = append(writes, write)
		}
	}
	return writes, since == v.Ident.Span
}

// sameLoopPass reports whether the variable is set anew, at since, on every pass that reaches use.
// It is not when the write and the use share an inner loop that since lies outside.
func sameLoopPass(write *Write, since, use parser.Span) bool {
	for _, node := range write.Func.Enclosing(write.Syntax) {
		switch node.(type) {
		case *parser.For, *parser.While:
			if node.Range().Contains(use) {
				return node.Range().Contains(since)
			}
		}
	}
	return true
}

func (e *evaluator) valueAt(v *Var, use parser.Span) *Value {
	if len(v.writes) == 0 {
		return e.value(v)
	}
	writes, initial := v.Reaching(use)
	if len(writes) > maxSources {
		return ofType(e.staticType(v))
	}
	var value *Value
	if initial {
		value = e.value(v)
	}
	for _, write := range writes {
		if write.replaces() {
			value = join(value, e.follow(write.Func, write.Value))
		} else {
			value = join(value, unknown)
		}
	}
	return narrow(e.staticType(v), value)
}

// Writes returns the changes of a variable. The list is not complete when
// something of unknown class has a property of the same name written.
func (v *Var) Writes() (writes []*Write, complete bool) { return v.findWrites((*Write).On) }

func (v *Var) findWrites(receiverOf func(*Write) *Value) (writes []*Write, complete bool) {
	if !v.Member {
		return v.writes, true
	}
	p, class := v.Func.Program(), v.Func.Class
	complete = true
	for _, write := range v.writesNaming() {
		if write.Receiver == nil {
			if write.Func.Class.visible(v.Name) == v {
				writes = append(writes, write)
			}
			continue
		}
		if declared := (Expr{write.Func, write.Receiver}).Declared().Class; declared.Derives(class) {
			writes = append(writes, write)
			continue
		} else if declared != nil && !class.Derives(declared) {
			continue
		}
		switch on := receiverOf(write); {
		case slices.ContainsFunc(on.Classes, class.Related):
			writes = append(writes, write)
		case !on.Partial || on.Class != nil || !on.MayBe(class.native()):
		case len(p.vars.get(v.Name)) == 1 && on.IsObject():
			writes = append(writes, write)
		default:
			complete = false
		}
	}
	return writes, complete
}

// writesNaming returns the writes that can change a member, as far as names tell.
func (v *Var) writesNaming() []*Write {
	p, class := v.Func.Program(), v.Func.Class
	writes := p.Writes(v.Name)
	// An inner class sees the variables of the classes around it, and of their bases.
	if len(p.vars.get(v.Name)) == 1 || len(class.inner)+len(class.Subclasses) > 0 {
		return writes
	}
	return p.writers.Get(v.Name, func() *ByClass[*Write] {
		return NewByClass(writes, func(write *Write) ([]*Class, bool) { return write.Func.Class.alone[:], write.Receiver != nil })
	}).Related(class)
}

// Exported reports whether scenes can store a value for the variable.
func (v *Var) Exported() bool {
	return v.Member && slices.ContainsFunc(v.Syntax.Annotations, func(annotation *parser.Annotation) bool {
		name := annotation.Name
		return strings.HasPrefix(name, "export") && !strings.HasSuffix(name, "group") && name != "export_category"
	})
}

func (e *evaluator) stored(v *Var) *Value {
	if v.Getter != nil {
		return e.result(v.Getter)
	}
	writes, complete := v.findWrites(func(write *Write) *Value { return e.receiver(write.Func, write.Receiver) })
	if v.Syntax.GetterName != nil || len(writes) > maxSources {
		return ofType(e.staticType(v))
	}
	value := e.initial(v)
	if v.Exported() {
		value = v.configured(value)
	}
	if !complete {
		value = join(value, unknown)
	}
	declared := e.staticType(v)
	for _, write := range writes {
		if settled(declared, value) {
			break
		}
		// A setter that stores its parameter adds nothing to the writes that call it.
		passedOn := write.Func == v.Setter && len(v.Setter.Params) == 1 && write.Func.LocalIn(write.Value) == v.Setter.Params[0]
		switch {
		case write.Key != nil, passedOn:
		case write.replaces():
			value = join(value, e.seenFrom(Expr{write.Func, write.Receiver}, e.eval(write.Func, write.Value)))
		default:
			value = join(value, unknown)
		}
	}
	if value.Self && len(writes) > 0 {
		value = value.with(func(value *Value) { value.Self = false })
	}
	return narrow(declared, value)
}

// configured joins the values that scenes give an exported variable.
func (v *Var) configured(initial *Value) *Value {
	self := v.Func.Class.Self()
	if len(self.Nodes) == 0 || self.Partial {
		return join(initial, unknown)
	}
	var value *Value
	for _, node := range self.Nodes {
		appearances, complete := node.Appearances()
		if !complete {
			value = join(value, unknown)
		}
		for _, appearance := range appearances {
			if setting, ok := appearance.Property(v.Name); ok {
				value = join(value, v.Func.Program().settingValue(appearance, setting.Scene, setting.Value, v.Declared()))
			} else {
				value = join(value, initial)
			}
		}
	}
	return value
}

func (p *Program) settingValue(node *project.Node, scene *project.Scene, stored tscn.Value, declared Type) *Value {
	switch stored.Kind {
	case tscn.Null:
		return null
	case tscn.Bool:
		return constant("bool", stored.IsTrue())
	case tscn.String:
		return constant("String", stored.Text)
	case tscn.Number:
		if number, ok := stored.Int(); ok && declared.Name != "float" {
			return constant("int", number)
		}
		number, _ := stored.Float()
		return constant("float", number)
	case tscn.Array:
		array := &Value{Type: Type{Name: "Array"}, Partial: true}
		for _, item := range stored.Items {
			array.items = join(array.items, p.settingValue(node, scene, item, Type{}))
		}
		return array
	case tscn.Call:
		switch {
		case stored.Text == "NodePath" && declared.IsObject():
			return p.NodeAt(p.NodeValue(node), stored.Arg())
		case stored.Text == "NodePath" && declared.Name == "NodePath":
			return constant("NodePath", stored.Arg())
		case stored.Text == "ExtResource":
			return p.ResourceAt(scene.Reference(stored))
		}
	}
	return unknown
}

// passed joins the arguments of a function that only the project's own calls can reach.
func (e *evaluator) passed(v *Var) *Value {
	fn := v.Func
	if v.Param.Variadic {
		return ofName("Array")
	}
	var fallback Type
	if v.Param.Inferred {
		fallback.Name = e.eval(fn, v.Param.Default).Name
	}
	declared := v.Declared()
	if declared.Name == "Dictionary" || declared.Name == "Array" || !fn.onlyCalledByName() {
		return ofType(fallback)
	}
	calls, possible := fn.Program().callsOf(fn, func(call *Call) ([]*Func, bool) {
		callees := e.callees(call)
		return callees.funcs, callees.sure
	})
	if len(calls) == 0 || len(calls) > maxSources {
		return ofType(fallback)
	}
	var value *Value
	if len(possible) > 0 {
		value = unknown
	}
	index := slices.Index(fn.Params, v)
	for _, call := range calls {
		if settled(declared, value) {
			break
		}
		if index >= len(call.Args) && !call.Spread {
			value = join(value, e.eval(fn, v.Param.Default))
		} else {
			value = join(value, e.seenFrom(Expr{call.Func, call.Receiver}, e.arg(call, index)))
		}
	}
	return narrow(fallback, value)
}

func (f *Func) onlyCalledByName() bool {
	if f.Kind != Method || len(f.Syntax.Annotations) > 0 || f.Syntax.NetKeyword != nil {
		return false
	}
	if f.EngineCallback() && f.Name != "_init" {
		return false
	}
	p := f.Program()
	return len(p.References(f.Name)) == 0 && !p.namedInScenes(f.Name) && len(f.SetterOf) == 0
}

// Result returns what the function returns.
func (f *Func) Result() *Value { return ask(func(e *evaluator) *Value { return e.result(f) }) }

func (e *evaluator) result(f *Func) *Value {
	declared := func() Type { return f.Class.Type(f.Syntax.Result) }
	return e.typed(&f.Class.cells[f.cellIndex], declared, func(typ Type) *Value {
		if f.Syntax.Broken || len(f.Returns) > maxSources {
			return unknown
		}
		var value *Value
		for _, stmt := range f.Returns {
			if stmt.Value != nil && !settled(typ, value) {
				value = join(value, e.eval(f, stmt.Value))
			}
		}
		return value
	})
}

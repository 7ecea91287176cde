package resolve

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/parser"
)

// written returns a call as it is spelled.
func (f *Func) written(syntax *parser.Call, cellIndex int32) Call {
	call := Call{Func: f, Syntax: syntax, Args: syntax.Args, cellIndex: cellIndex}
	if receiver, name := splitName(syntax.Fun); name != nil {
		call.Receiver, call.Name, call.NameSpan = receiver, name.Name, name.Span
		call.MakesEngineObject = f.engineClassMade(syntax) != ""
	} else {
		call.NameSpan = syntax.Fun.Range()
	}
	return call
}

// engineClassMade returns "Label" for Label.new(), and "" unless an expression is of that form.
func (f *Func) engineClassMade(expr parser.Expr) string {
	if call, ok := expr.(*parser.Call); ok {
		if receiver, method := splitName(call.Fun); method != nil && method.Name == "new" {
			if class, ok := receiver.(*parser.Ident); ok && engine.IsClass(class.Name) && f.Local(class) == nil {
				return class.Name
			}
		}
	}
	return ""
}

// indirect reports whether a method's job is to call another, and whether it does so later.
func indirect(method string) (calls, deferred bool) {
	switch method {
	case "call", "callv":
		return true, false
	case "call_deferred", "call_deferred_thread_group", "call_thread_safe":
		return true, true
	}
	return false, false
}

// ambiguous reports whether what a call of that name means depends on what other scripts declare.
func ambiguous(name string) bool {
	calls, _ := indirect(name)
	return calls || name == "set" || strings.HasPrefix(name, "set_")
}

// settleCalls gives the class's ambiguous calls their normal form, and adds those that set a property to the writes.
// Classes are settled in parallel, so it only reads the rest of the program.
func (c *Class) settleCalls() {
	index := c.index
	numberOf := func(name string) symbol { return c.Program.symbols.numbers[name] }
	index.writes = index.assignments
	setters := map[*Func][]*Write{}
	for _, position := range index.ambiguous {
		call := index.calls[position].item
		call.normalize()
		index.calls[position].name = numberOf(call.Name)
		call.Func.Writes = call.Func.assignments
		if write := call.asWrite(); write != nil {
			setters[call.Func] = append(setters[call.Func], write)
		}
	}
	if len(setters) == 0 {
		return
	}
	for fn, writes := range setters {
		fn.Writes = slices.Concat(writes, fn.assignments)
		slices.SortStableFunc(fn.Writes, func(a, b *Write) int {
			return cmp.Compare(a.Syntax.Range().End, b.Syntax.Range().End)
		})
	}
	index.writes = propertyWrites(index.funcs, numberOf)
}

// numberSettled numbers the names that settling gave rise to and no script spells, such as the speed of set_speed(1).
func (index *classIndex) numberSettled(names *symbols) {
	for _, position := range index.ambiguous {
		if call := &index.calls[position]; call.name == 0 {
			call.name = names.add(call.item.Name)
		}
	}
	for i := range index.writes {
		if write := &index.writes[i]; write.name == 0 {
			write.name = names.add(write.item.Name)
		}
	}
}

func (c *Call) normalize() {
	f, syntax := c.Func, c.Syntax
	*c = f.written(syntax, c.cellIndex)
	c.Spread = f.Class.IsCSharp() && f.Class.Script.CSharp.Spreads[syntax]
	calls, deferred := indirect(c.Name)
	if c.Deferred = deferred; !calls {
		return
	}
	spreads := c.Name == "callv"
	target, bound := Unbind(c.Receiver)
	owner, method := splitName(target)
	if method != nil && f.namesMethod(owner, method, syntax.Args) {
		c.Receiver, c.Name, c.NameSpan = owner, method.Name, method.Span
		c.Args = slices.Concat(syntax.Args, bound)
	} else if literal := firstString(syntax.Args); literal != nil && len(bound) == 0 && !f.declaredCallable(target) {
		c.Name, c.NameSpan, c.Args = literal.Value, literal.Span, syntax.Args[1:]
	}
	if spreads && c.Name != "callv" {
		c.Args, c.Spread = nil, true
	}
}

// asWrite returns the write that set("name", v), set_deferred("name", v) or the engine's set_name(v) is, or nil.
func (c *Call) asWrite() *Write {
	write := func(name string, span parser.Span, value parser.Expr) *Write {
		return &Write{Func: c.Func, Syntax: c.Syntax, Receiver: c.Receiver, Op: "=", Name: name, NameSpan: span, Value: value}
	}
	property, isSetter := strings.CutPrefix(c.Name, "set_")
	switch {
	case (c.Name == "set" || c.Name == "set_deferred") && len(c.Args) == 2:
		if name := firstString(c.Args); name != nil {
			return write(name.Value, name.Span, c.Args[1])
		}
	case isSetter && len(c.Args) == 1 && !c.Func.mayCallScript(c):
		return write(property, c.NameSpan, c.Args[0])
	}
	return nil
}

// Unbind takes "f.bind(a).bind(b)" apart into f and the bound arguments, in the order that f gets them.
func Unbind(expr parser.Expr) (target parser.Expr, bound []parser.Expr) {
	for {
		call, ok := expr.(*parser.Call)
		if !ok {
			return expr, bound
		}
		receiver, name := splitName(call.Fun)
		if receiver == nil || name.Name != "bind" {
			return expr, bound
		}
		expr, bound = receiver, append(bound, call.Args...)
	}
}

func firstString(args []parser.Expr) *parser.String {
	if len(args) == 0 {
		return nil
	}
	literal, _ := args[0].(*parser.String)
	return literal
}

// namesMethod tells "method.call(...)" from "object.call("method")" and "variable.call(...)" by names alone.
func (f *Func) namesMethod(owner parser.Expr, name *parser.Ident, args []parser.Expr) bool {
	if owner == nil {
		if f.Local(name) != nil {
			return false
		}
		member, _ := engine.Lookup(f.Class.native(), name.Name)
		return f.Class.Method(name.Name) != nil || member.Kind == engine.Method
	}
	if member, _ := engine.Lookup("Node", name.Name); member.Kind == engine.Method || name.Name == "emit" {
		return true
	}
	// As in `get_tree().change_scene_to_file.call_deferred("res://a.tscn")`, the text is no method's name.
	if literal := firstString(args); literal != nil && strings.ContainsAny(literal.Value, " /:.") {
		return !f.Program().vars.has(name.Name)
	}
	p := f.Program()
	if p.methods.has(name.Name) {
		return !p.vars.has(name.Name) || firstString(args) == nil
	}
	return !p.vars.has(name.Name) && firstString(args) == nil
}

func (f *Func) declaredCallable(expr parser.Expr) bool {
	name, ok := expr.(*parser.Ident)
	if !ok {
		return false
	}
	v := f.variableNamed(name)
	return v != nil && v.typ != nil && v.typ.Names[0].Name == "Callable"
}

// mayCallScript reports, without evaluating anything, whether a call can be of a script's method.
func (f *Func) mayCallScript(call *Call) bool {
	if member, _ := engine.Lookup("Node", call.Name); member.Kind == engine.Method {
		return false
	}
	if call.Receiver == nil {
		return f.Class.Method(call.Name) != nil
	}
	return f.Program().methods.has(call.Name)
}

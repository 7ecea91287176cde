package rpcs

import (
	"maps"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// unsendable is an argument, or something in it, that cannot cross the network.
type unsendable struct {
	resolve.Expr
	typ resolve.Type
	// from shows where the type comes from, if the expression does not.
	from *flow.Evidence
}

// remade holds the steps that give another value than they were given.
const remade = taint.Converted | taint.Computed | taint.Sent

// payloads looks into arguments. It is for one run of a rule.
type payloads struct {
	*pass
	objects *taint.Source
	// plain holds the expressions that are known to have nothing unsendable in them.
	plain map[resolve.Expr]bool
}

func (p *pass) payloads() payloads {
	return payloads{p, p.Taint.Source(remade|taint.Contained, func(origin taint.Origin) bool { return netops.Unsendable(typeOf(origin)) }), map[resolve.Expr]bool{}}
}

// unsendableIn returns the part of an argument that cannot cross the network, outermost first; or nil.
func (p payloads) unsendableIn(arg resolve.Expr) *unsendable {
	// Most arguments never had an object put in, so what may have left one out is read only once one has.
	if p.search(arg, func(_, _ resolve.Expr) bool { return false }) == nil {
		return nil
	}
	return p.search(arg, p.leftOut)
}

func (p payloads) search(arg resolve.Expr, leftOut func(part, container resolve.Expr) bool) *unsendable {
	seen, whole := map[resolve.Expr]bool{arg: true}, true
	for queue := []resolve.Expr{arg}; len(queue) > 0; queue = queue[1:] {
		expr := queue[0]
		if p.plain[expr] || plainByForm(expr) {
			continue
		}
		switch typ := sureType(expr); {
		case netops.Unsendable(typ):
			return &unsendable{Expr: expr, typ: typ}
		case typ.Name == "" && p.objects.Only(expr) && !p.testsType(expr):
			return p.untypedObject(expr)
		case typ.Name == "Array" || typ.Name == "Dictionary":
			for _, part := range p.Taint.Stored(expr, remade) {
				switch {
				case seen[part] || plainByForm(part):
				case leftOut(part, expr):
					whole = false
				default:
					seen[part], queue = true, append(queue, part)
				}
			}
		}
	}
	if whole {
		maps.Copy(p.plain, seen)
	}
	return nil
}

// sureType leaves out a method or a signal that only shares its name with what is read on an unknown object.
func sureType(expr resolve.Expr) resolve.Type {
	if value := expr.Value(); value.Member == nil || !value.Partial {
		return value.Type
	}
	return resolve.Type{}
}

// typeOf also knows what the engine's signals pass, such as the node of `body_entered`.
func typeOf(origin taint.Origin) resolve.Type {
	edge := origin.Edge
	switch {
	case origin.Part:
		return resolve.Type{}
	case edge == nil || edge.Kind != flow.Fired:
		return sureType(origin.Expr)
	}
	if signal, ok := engine.Lookup(edge.Connection.On.Name, edge.Connection.Name); ok && origin.Index < len(signal.Args()) {
		if name := signal.Args()[origin.Index]; name != "Variant" {
			return resolve.Type{Name: name}
		}
	} else if edge.Trigger == api.Overlap && origin.Index == 0 {
		return resolve.Type{Name: "Node"}
	}
	return resolve.Type{}
}

func (p payloads) untypedObject(expr resolve.Expr) *unsendable {
	for _, origin := range p.Taint.Origins(expr, remade|taint.Contained) {
		if typ := typeOf(origin); netops.Unsendable(typ) {
			from := &flow.Evidence{At: origin.At(), Says: "it comes from here"}
			if origin.Edge != nil && origin.Edge.Connection != nil {
				from = &flow.Evidence{At: origin.Edge.At, Says: "`" + origin.Edge.Connection.Name + "` passes it"}
			}
			return &unsendable{expr, typ, from}
		}
	}
	return nil
}

// testsType reports whether a test such as `value is Node` stands before an expression, which then may hold only some of its values.
func (p payloads) testsType(expr resolve.Expr) bool {
	return slices.ContainsFunc(p.Flow.Graph(expr.Func).Tests(expr.Syntax), func(test *flow.Test) bool {
		return flow.Contains(expr.Func, test.Cond, func(part resolve.Expr) bool {
			if is, ok := part.Syntax.(*parser.TypeTest); ok {
				return !test.Holds || !expr.Func.Class.Type(is.Type).IsObject()
			}
			return flow.LastName(part.Syntax) == "typeof"
		})
	})
}

// leftOut reports whether what was put into a container may not be in it where the container is read.
func (p payloads) leftOut(part, container resolve.Expr) bool {
	if container.Func == part.Func && container.Syntax.Range().Contains(part.Syntax.Range()) {
		return false
	}
	if container.Func == part.Func && part.Syntax.Range().Start > container.Syntax.Range().End {
		return true
	}
	return p.testsType(part) || takesOut(container.Func, part) || takesOut(part.Func, part)
}

// takesOut reports whether a function removes from a local container, or overwrites the entry that a part was stored as.
func takesOut(fn *resolve.Func, part resolve.Expr) bool {
	removes := func(call *resolve.Call) bool {
		if fn.LocalIn(call.Receiver) == nil {
			return false
		}
		transfer := api.Values(call).Transfer
		return transfer == api.Removes || transfer == api.Pops
	}
	overwrites := func(write *resolve.Write) bool {
		if write.Key == nil || write.Value == part.Syntax || netops.Unsendable(write.Assigned().Type) {
			return false
		}
		written, stored := fn.Eval(write.Key).Const, keyOf(part)
		return written == nil || stored == nil || written == stored
	}
	return slices.ContainsFunc(fn.Calls, removes) || slices.ContainsFunc(fn.Writes, overwrites)
}

// keyOf returns the constant key under which an expression is stored, or nil.
func keyOf(part resolve.Expr) any {
	switch parent := part.Func.Parent(part.Syntax).(type) {
	case *parser.Dict:
		if i := slices.IndexFunc(parent.Entries, func(entry parser.Entry) bool { return entry.Value == part.Syntax }); i >= 0 {
			return part.Func.Eval(parent.Entries[i].Key).Const
		}
	case *parser.Assign:
		if write := part.Func.WriteAt(parent); write != nil && write.Key != nil {
			return part.Func.Eval(write.Key).Const
		}
	}
	return nil
}

// plainByForm spares tracing an expression whose form or annotations show that it is no object and no container.
func plainByForm(expr resolve.Expr) bool {
	switch syntax := expr.Syntax.(type) {
	case *parser.String, *parser.Int, *parser.Float, *parser.Bool, *parser.Unary, *parser.Binary, *parser.TypeTest:
		return true
	case *parser.Ternary:
		return plainByForm(resolve.Expr{Func: expr.Func, Syntax: syntax.Then}) && plainByForm(resolve.Expr{Func: expr.Func, Syntax: syntax.Else})
	}
	if declared := expr.Declared(); declared.Name != "" {
		return declared.Name != "Array" && declared.Name != "Dictionary" && !netops.Unsendable(declared)
	}
	call := flow.CallIn(expr.Func, expr.Syntax)
	return call != nil && call.Receiver == nil && slices.Contains([]string{"int", "float", "bool", "str", "String", "StringName"}, call.Name)
}

package netops

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Unsendable reports whether values of a type mean nothing on another peer: objects, callables, signals and RIDs.
func Unsendable(typ resolve.Type) bool {
	return typ.IsObject() || typ.Name == "Callable" || typ.Name == "Signal" || typ.Name == "RID" || slices.ContainsFunc(typ.Args, Unsendable)
}

// UnsendablePart returns the expression, or the part of the array or dictionary that it is, that cannot cross the network.
func UnsendablePart(expr resolve.Expr) (part resolve.Expr, found bool) {
	return unsendablePart(expr, MaxAliases)
}

func unsendablePart(expr resolve.Expr, depth int) (part resolve.Expr, found bool) {
	if plainByForm(expr) {
		return resolve.Expr{}, false
	}
	value := expr.Value()
	if guessed := value.Member != nil && value.Partial; !guessed && Unsendable(value.Type) {
		return expr, true
	}
	if depth == 0 || value.Name != "Array" && value.Name != "Dictionary" {
		return resolve.Expr{}, false
	}
	for _, element := range elements(expr) {
		if part, found := unsendablePart(element, depth-1); found {
			return part, true
		}
	}
	return resolve.Expr{}, false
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
		return declared.Name != "Array" && declared.Name != "Dictionary" && !Unsendable(declared)
	}
	call := flow.CallIn(expr.Func, expr.Syntax)
	return call != nil && call.Receiver == nil && slices.Contains([]string{"int", "float", "bool", "str", "String", "StringName"}, call.Name)
}

// elements returns what is certainly put in a container: by its literal, or through the variable that holds it.
func elements(container resolve.Expr) []resolve.Expr {
	var found []resolve.Expr
	add := func(fn *resolve.Func, exprs ...parser.Expr) {
		for _, expr := range exprs {
			found = append(found, resolve.Expr{Func: fn, Syntax: expr})
		}
	}
	if v := container.Func.LocalIn(container.Syntax); v != nil {
		for _, call := range container.Func.Calls {
			if call.Func.LocalIn(call.Receiver) != v || call.Syntax.End > container.Syntax.Range().Start {
				continue
			}
			switch call.Name {
			case "append", "push_back", "push_front":
				add(call.Func, call.Args...)
			case "erase", "clear", "remove_at", "pop_back", "pop_front":
				return nil
			}
		}
		writes, _ := v.Writes()
		for _, write := range writes {
			if write.Key != nil && write.Syntax.Range().End <= container.Syntax.Range().Start {
				if !container.Func.Eval(write.Key).IsObject() && !Unsendable(write.Func.Eval(write.Value).Type) && replacesEntry(container, write) {
					return nil
				}
				add(write.Func, write.Key, write.Value)
			}
		}
	}
	for _, origin := range container.Value().Origins {
		switch literal := origin.Syntax.(type) {
		case *parser.Array:
			add(origin.Func, literal.Elems...)
		case *parser.Dict:
			for _, entry := range literal.Entries {
				add(origin.Func, entry.Key, entry.Value)
			}
		}
	}
	return found
}

// replacesEntry reports whether a write can overwrite an entry of the container's literal.
func replacesEntry(container resolve.Expr, write *resolve.Write) bool {
	key := write.Func.Eval(write.Key).Const
	return slices.ContainsFunc(container.Value().Origins, func(origin resolve.Expr) bool {
		literal, ok := origin.Syntax.(*parser.Dict)
		return !ok || slices.ContainsFunc(literal.Entries, func(entry parser.Entry) bool {
			return key == nil || origin.Func.Eval(entry.Key).Const == key
		})
	})
}

// DecodesObjects returns the code that can turn allow_object_decoding on.
func (g *Game) DecodesObjects() []*resolve.Write {
	return lists.Filter(g.Writes("allow_object_decoding"), func(write *resolve.Write) bool {
		return write.Assigned().Const != false && write.On().MayBe("MultiplayerAPI")
	})
}

package resolve

import (
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/lists"
	"gdnetlint/parser"
)

// HeldTypes names every type that a member ever holds, or returns nil if one of them is unknown.
// Unlike [Var.Value], it keeps null and alternatives apart, and sees that `v = v.lerp(w, t)` and `n -= 1` keep a type.
func (v *Var) HeldTypes() []string {
	value := v.Value()
	if v.Syntax.Inferred && v.Syntax.Value != nil {
		return appendKnown(nil, v.Func.Eval(v.Syntax.Value).Name)
	}
	if v.Declared().Name != "" || v.Getter != nil || v.Syntax.GetterName != nil {
		return appendKnown(nil, value.Name)
	}
	types := []string{"Nil"}
	if v.Syntax.Value != nil {
		types[0] = v.Func.Eval(v.Syntax.Value).Name
	}
	if value.Name != "" {
		return lists.AppendNew(appendKnown(nil, types[0]), value.Name)
	}
	writes, complete := v.Writes()
	// The list grows until no write makes a new type of those in it.
	for i := 0; i < len(types); i++ {
		if types[i] == "" || !complete || len(writes) > maxSources {
			return nil
		}
		held := holding{v, types[i]}
		for _, write := range writes {
			for _, typ := range held.after(write) {
				types = lists.AppendNew(types, typ)
			}
		}
	}
	return types
}

// holding gives the types of expressions while a member holds one type. "" is an unknown one.
type holding struct {
	member *Var
	typ    string
}

func (h holding) after(write *Write) []string {
	switch setter := h.member.Setter; {
	case write.Key != nil, write.Func == setter && len(setter.Params) == 1 && setter.LocalIn(write.Value) == setter.Params[0]:
		return nil
	case write.replaces():
		return h.typesOf(write.Func, write.Value)
	}
	return computedFrom([]string{h.typ}, h.typesOf(write.Func, write.Value))
}

func (h holding) typesOf(f *Func, expr parser.Expr) []string {
	if f.Variable(expr) == h.member {
		return []string{h.typ}
	}
	if name := f.Eval(expr).Name; name != "" {
		return []string{name}
	}
	switch expr := expr.(type) {
	case *parser.Ternary:
		return slices.Concat(h.typesOf(f, expr.Then), h.typesOf(f, expr.Else))
	case *parser.Unary:
		return h.typesOf(f, expr.X)
	case *parser.Binary:
		return computedFrom(h.typesOf(f, expr.X), h.typesOf(f, expr.Y))
	case *parser.Call:
		if call := f.CallAt(expr); call != nil {
			return h.results(call)
		}
	}
	return []string{""}
}

func (h holding) results(call *Call) (types []string) {
	if call.Receiver != nil {
		for _, on := range h.typesOf(call.Func, call.Receiver) {
			// A call on null stores nothing.
			if result, _ := engine.VariantMember(on, call.Name); on != "Nil" {
				types = lists.AppendNew(types, engineType(result).Name)
			}
		}
		return types
	}
	switch call.Name {
	case "abs", "ceil", "clamp", "floor", "lerp", "max", "min", "round", "sign", "snapped", "wrap":
		if len(call.Args) > 0 && call.Func.Class.Method(call.Name) == nil {
			return computedFrom(h.typesOf(call.Func, call.Args[0]), []string{"float"})
		}
	}
	return []string{""}
}

// computedFrom returns what arithmetic can give. A number that meets an unknown operand may become a vector.
func computedFrom(left, right []string) (types []string) {
	for _, x := range left {
		for _, y := range right {
			number := y == "int" || y == "float"
			switch {
			case x == "Nil" || y == "Nil":
			case x == y, x == "String", x == "float" && number, strings.HasPrefix(x, "Vector") && !strings.HasSuffix(x, "i"):
				types = lists.AppendNew(types, x)
			case x == "int" && number:
				types = lists.AppendNew(types, "float")
			default:
				types = lists.AppendNew(types, "")
			}
		}
	}
	return types
}

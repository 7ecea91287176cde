package csharp

import (
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// invocation is a call in the source.
type invocation struct {
	span parser.Span
	// on is what stands before the name. Its expr is nil for a bare name.
	on   value
	name *cssyntax.Node
	args []*cssyntax.Node
	// receiver is the source of on, or nil.
	receiver *cssyntax.Node
}

func (t *translator) invocation(node *cssyntax.Node) value {
	c := invocation{span: t.at(node), name: node.X, args: node.List}
	var callee named
	switch node.X.Kind {
	case cssyntax.Name:
		if callee = t.lookUp(c.name, len(c.args)); callee.own == nil && t.locals[c.name.Text] == nil {
			if x, ok := t.bareCall(c); ok {
				return x
			}
		}
	case cssyntax.Select:
		c.on, c.name, c.receiver = t.value(node.X.X), node.X.Y, node.X.X
		if c.on.class.find(c.name.Text, len(c.args)) == nil {
			if x, ok := t.extensionCall(c); ok {
				return x
			}
			if x, ok := t.libraryCall(c); ok {
				return x
			}
		}
		callee = t.selected(t.at(node.X), c.on, c.name, len(c.args))
	default:
		return t.invoke(c, t.value(node.X))
	}
	if !callee.isMethod && callee.static == nil && (callee.own != nil || c.receiver == nil) {
		return t.invoke(c, callee.value)
	}
	args, last := t.arguments(c, callee)
	call := t.call(c.span, callee.expr, args...)
	if callee.native.Vararg && last.name == "Array" && last.element().name == "Variant" && last.variant != yes && last.foreign == "" {
		t.spread(call)
	}
	if callee.static != nil {
		callee.typ = typ{}
	}
	if callee.own != nil && c.on.class != nil && len(c.on.class.implementers) > 0 {
		if t.out.Implementers == nil {
			t.out.Implementers = map[*parser.Call][]string{}
		}
		t.out.Implementers[call] = c.on.class.implementers
	}
	return t.instantiated(c, callee.own, value{expr: call, typ: callee.typ})
}

// givesTypeArgument has the generic methods of the engine and of common libraries whose result is of their type argument.
var givesTypeArgument = strings.Fields(`GetNode GetNodeOrNull GetChild GetChildOrNull GetParent GetParentOrNull GetOwner GetOwnerOrNull
	Instantiate InstantiateOrNull Load Deserialize DeserializeObject GetService GetRequiredService GetInstance`)

// instantiated gives the result of `GetNode<T>` and the like its type. own is the project's method that is called, or nil.
func (t *translator) instantiated(c invocation, own *member, result value) value {
	if len(c.name.Types) != 1 {
		return result
	}
	gives := slices.Contains(givesTypeArgument, c.name.Text)
	if own != nil {
		gives = own.Type != nil && slices.Contains(own.TypeParams, own.Type.Name)
	}
	if !gives {
		return result
	}
	return t.convert(c.span, result, t.scope.resolve(c.name.Types[0]))
}

// invoke calls a delegate, or raises an event.
func (t *translator) invoke(c invocation, target value) value {
	verb, result := "call", typ{}
	if target.name == "Signal" {
		verb, result = "emit", builtIn("void")
	} else if target.foreign == "Func" {
		result = target.element()
	}
	return value{expr: t.method(c.span, target.expr, verb, t.values(c.args)...), typ: result}
}

// arguments also returns the type of the last.
func (t *translator) arguments(c invocation, callee named) (args []parser.Expr, last typ) {
	args = make([]parser.Expr, len(c.args))
	for i, arg := range c.args {
		x := t.argument(c, arg)
		// A named argument may stand anywhere, and the model goes by position.
		if args[i] = x.expr; arg.Kind == cssyntax.Labelled && !callee.mayTake(i, arg.Text, x) {
			args[i] = t.opaque(t.at(arg), x.expr)
		}
		last = x.typ
	}
	return args, last
}

// argument gives a lambda's parameter the type of the collection's elements.
func (t *translator) argument(c invocation, arg *cssyntax.Node) value {
	if arg.Kind == cssyntax.Lambda && c.on.isList() {
		return t.lambda(arg, c.on.element())
	}
	return t.value(arg)
}

// mayTake reports whether a named argument is at its own position. The engine's table has only the types of parameters.
func (n named) mayTake(position int, name string, x value) bool {
	if n.own != nil {
		return position < len(n.own.Params) && n.own.Params[position].Name == name
	}
	types := n.native.Args()
	if position >= len(types) || strings.TrimSuffix(types[position], "Name") != x.name {
		return false
	}
	return position == 0 || position == len(types)-1 || types[position+1] != x.name
}

// spread handles an array of Variants that is passed for all the arguments that are left, as in `Rpc(name, args)`.
func (t *translator) spread(call *parser.Call) {
	last := len(call.Args) - 1
	if literal, ok := call.Args[last].(*parser.Array); ok {
		call.Args = append(call.Args[:last], literal.Elems...)
		return
	}
	if t.out.Spreads == nil {
		t.out.Spreads = map[*parser.Call]bool{}
	}
	t.out.Spreads[call] = true
}

// extensionCall makes `x.F(a)` the call `Class.F(x, a)`.
func (t *translator) extensionCall(c invocation) (x value, ok bool) {
	candidates := t.extensions[c.name.Text]
	if len(candidates) == 0 || c.on.static != nil {
		return x, false
	}
	if _, native := engineMember(c.on.name, c.name.Text); native {
		return x, false
	}
	for _, m := range candidates {
		if m.takes(len(c.args) + 1) {
			nameSpan := t.at(c.name)
			fun := t.selector(nameSpan, t.ident(startOf(nameSpan), m.owner.res), t.ident(nameSpan, m.name))
			return value{expr: t.call(c.span, fun, append([]parser.Expr{c.on.expr}, t.values(c.args)...)...), typ: m.typ}, true
		}
	}
	return x, false
}

// bareCall translates the calls with no receiver that are not the engine's methods under another spelling.
func (t *translator) bareCall(c invocation) (x value, ok bool) {
	name := c.name.Text
	if name == "nameof" && len(c.args) == 1 {
		last := c.args[0]
		if last.Kind == cssyntax.Select {
			last = last.Y
		}
		return text(c.span, last.Text), true
	}
	if signal, generated := strings.CutPrefix(name, "EmitSignal"); generated && signal != "" {
		if target := t.value(&cssyntax.Node{Kind: cssyntax.Name, Span: c.name.Span, Text: signal}); target.name == "Signal" {
			return t.invoke(c, target), true
		}
	}
	if x, ok = t.objectCall(c); ok {
		return x, true
	}
	if _, native := engineMember(t.scope.class.engineBase(), name); !native {
		t.scope.using(func(using *cssyntax.Using) bool {
			if using.Static {
				c.on = value{typ: typ{foreign: using.Target.Name}, static: using.Target}
				x, ok = t.staticCall(c)
			}
			return ok
		})
	}
	return x, ok
}

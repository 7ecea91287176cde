package rules

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func rpcArgType() *Rule {
	return define(Rule{
		Name: "rpc-arg-type", Topic: topicRPC, Severity: finding.Error,
		Summary: "An RPC's argument cannot be converted to the receiver's parameter type",
		Harm: "Godot does not check an RPC's argument types when the script compiles, and the receiver drops a call that does not fit. Typed collections " +
			"are the usual trap: `f([1, 2])` works for an `Array[int]` parameter, but `f.rpc([1, 2])` sends an untyped array. So do `keys()` and " +
			"`values()` of an untyped dictionary, and `map()`. Before Godot 4.3 every array arrives untyped, so the parameter must be a plain `Array`.",
		Quiet: "The engine converts the value, as between numbers, between kinds of string, and between packed and plain arrays; the value's type or the " +
			"receiving side is unknown.",
		GodotPrints: []string{
			"RPC - 'METHOD': Cannot convert argument N from Array to Array",
			"RPC - 'METHOD': Cannot convert argument N from Dictionary to Dictionary",
			"RPC - 'METHOD': Cannot convert argument N from TYPE to OTHER",
		},
		Fix: "Casts an array or dictionary literal to the parameter's type. Unsafe unless every element is known to have the right type. An array " +
			"is cast only if the project declares Godot 4.3 or later, and a dictionary from 4.4. Not offered for a collection of objects.",
		Example: Example{
			Shared: projectFor("4.3"),
			Bad: `-- deck.gd --
extends Node

func deal() -> void:
	show_hand.rpc([1, 2])

@rpc
func show_hand(cards: Array[int]) -> void:
	print(cards)
`,
			Good: `-- deck.gd --
extends Node

func deal() -> void:
	show_hand.rpc([1, 2] as Array[int])

@rpc
func show_hand(cards: Array[int]) -> void:
	print(cards)
`,
		},
	}, checkRPCArgType)
}

func checkRPCArgType(p *pass) {
	for _, send := range p.NamedSends() {
		if len(send.Args) == 0 || !send.Counted {
			continue
		}
		receivers := slices.DeleteFunc(p.PossibleReceivers(send), func(rpc *netmodel.RPC) bool { return !rpc.Takes(len(send.Args)) })
		if len(receivers) == 0 || p.Configured(send.On, send.Method) {
			continue
		}
		for i, arg := range send.Args {
			if !slices.ContainsFunc(receivers, func(rpc *netmodel.RPC) bool { return !p.LosesArrayType(send, i, rpc) }) {
				reportLostArrayType(p, send, arg, receivers[0].Func.Params[i])
				break
			}
			if !slices.ContainsFunc(receivers, func(rpc *netmodel.RPC) bool { return !rpc.Refuses(i, arg) }) {
				reportArgType(p, send, arg, receivers[0].Func.Params[i])
				break
			}
		}
	}
}

func reportLostArrayType(p *pass, send *netmodel.Send, arg resolve.Expr, param *resolve.Var) {
	p.report(arg.At(), "%s takes a typed array as `%s`, but Godot %s sends every array untyped, so the receiver drops the call", send.Label(), param.Name, p.Version).
		related(param.Func.Locate(param.Param), "the receiver's parameter").
		help("make the parameter a plain `Array`, and copy it into a typed one there with `assign()`")
}

func reportArgType(p *pass, send *netmodel.Send, arg resolve.Expr, param *resolve.Var) {
	got, want := arg.Value().Type, netmodel.ParamType(param)
	what, wanted := article(got.String()), want.String()
	if param.Param.Type != nil {
		wanted = param.Func.Text(param.Param.Type)
	}
	switch {
	case got.Name == "Nil":
		what = "which is no value"
	case got.Name == want.Name && len(got.Args) == 0:
		what = "an untyped " + got.Name
	}
	r := p.report(arg.At(), "%s takes %s as `%s` but is given %s, %s, so the receiver drops the call", send.Label(), code(wanted), param.Name, code(arg.Text()), what).
		related(param.Func.Locate(param.Param), "the receiver's parameter")
	if got.Name != want.Name {
		r.help("send %s, or change the parameter's type", article(wanted))
		return
	}
	if !p.Supports(netmodel.SentArrayTypes) || want.Name == "Dictionary" && !p.Supports(netmodel.TypedDictionaries) {
		r.help("make the parameter a plain `%s`", want.Name)
		return
	}
	if slices.ContainsFunc(want.Args, resolve.Type.IsObject) {
		r.help("make the parameter a plain `%s`, and send ids or plain data in it", want.Name)
		return
	}
	r.help("copy it into a variable of type %s with `assign()`, or make the parameter a plain `%s`", code(wanted), want.Name)
	if literal, fitting := literalFits(arg, want); literal && param.Param.Type != nil && knowsType(arg.Func.Class, param.Param.Type) {
		r.help("add `as %s` after the literal", wanted).
			fixSafeIf(fitting, "Cast to "+wanted, insertAt(arg.Func.Class.Script, arg.Syntax.Range().End, " as "+wanted))
	}
}

// literalFits reports whether an expression is a collection's literal, and whether all that it holds has the wanted types.
func literalFits(expr resolve.Expr, want resolve.Type) (literal, fitting bool) {
	differs := func(element parser.Expr, position int) bool {
		return position >= len(want.Args) || want.Args[position].Name != "" && expr.Func.Eval(element).Name != want.Args[position].Name
	}
	switch syntax := expr.Syntax.(type) {
	case *parser.Array:
		return true, !slices.ContainsFunc(syntax.Elems, func(element parser.Expr) bool { return differs(element, 0) })
	case *parser.Dict:
		return true, !slices.ContainsFunc(syntax.Entries, func(entry parser.Entry) bool { return differs(entry.Key, 0) || differs(entry.Value, 1) })
	}
	return false, false
}

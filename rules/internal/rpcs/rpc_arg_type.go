package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcArgType() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-arg-type", Topic: rule.TopicRPC, Severity: finding.Error,
		Summary: "An RPC's argument cannot be converted to the receiver's parameter type",
		Harm: "Godot does not check an RPC's argument types when the script compiles, and the receiver drops a call that does not fit. Typed collections " +
			"are the usual trap: `f([1, 2])` works for an `Array[int]` parameter, but `f.rpc([1, 2])` sends an untyped array. So do `keys()` and " +
			"`values()` of an untyped dictionary, and `map()`. Before Godot 4.3 every array arrives untyped, so the parameter must be a plain `Array`. " +
			"The peer id of `rpc_id` must be an `int`: a node's name, a path or a float fails on the sender.",
		Quiet: "The engine converts the value, as between numbers, between kinds of string, and between packed and plain arrays; the value's type or the " +
			"receiving side is unknown.",
		GodotPrints: []string{
			"RPC - 'METHOD': Cannot convert argument N from Array to Array",
			"RPC - 'METHOD': Cannot convert argument N from Dictionary to Dictionary",
			"RPC - 'METHOD': Cannot convert argument N from TYPE to OTHER",
		},
		Fix: "Casts an array or dictionary literal to the parameter's type. Unsafe unless every element is known to have the right type. An array " +
			"is cast only if the project declares Godot 4.3 or later, and a dictionary from 4.4. Not offered for a collection of objects.",
		CSharp: rule.CSharp{Differs: "A C# receiver refuses nothing: it runs with a converted value, and Godot prints nothing. " +
			"Only a conversion that loses the whole value is reported, such as a `Vector2` for an `int`. Collections need no element type."},
		Example: rule.Example{
			Shared: rule.ProjectFor("4.3"),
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
	}, checkRPCArgType, model.Ops, model.Wire, model.Taint)
}

func checkRPCArgType(p *pass) {
	payloads := p.payloads()
	for _, send := range p.Ops.Sends() {
		if flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		// With the wrong number of arguments as well, it is for rpc-arg-count.
		if (send.Method != "" || send.On.Is("Node")) && hasUnfitPeer(send) && len(p.miscountedFor(send)) == 0 {
			reportUnfitPeer(p, send)
			continue
		}
		if send.Method == "" || len(send.Args) == 0 || !send.Counted {
			continue
		}
		if p.ducksOut(send) {
			continue
		}
		receivers := slices.DeleteFunc(p.Wire.PossibleReceivers(send), func(rpc *netops.RPC) bool { return !rpc.Takes(len(send.Args)) })
		if len(receivers) == 0 || p.Ops.Configured(send.On, send.Method) {
			continue
		}
		for i, arg := range send.Args {
			losesType := !slices.ContainsFunc(receivers, func(rpc *netops.RPC) bool { return !p.losesArrayType(send, i, rpc) })
			refused := losesType || !slices.ContainsFunc(receivers, func(rpc *netops.RPC) bool { return !rpc.Refuses(i, arg) })
			// What cannot be sent at all is for rpc-object-arg.
			if !refused || payloads.unsendableIn(arg) != nil {
				continue
			}
			if losesType {
				reportLostArrayType(p, send, arg, receivers[0].Func.Params[i])
			} else {
				reportArgType(p, send, arg, receivers[0], i)
			}
			break
		}
	}
}

func reportLostArrayType(p *pass, send *netops.Send, arg resolve.Expr, param *resolve.Var) {
	p.Report(arg.At(), "%s takes a typed array as `%s`, but Godot %s sends every array untyped, so the receiver drops the call", send.Label(), param.Name, p.Version).
		Related(param.Func.Locate(param.Param), "the receiver's parameter").
		Help("make the parameter a plain `Array`, and copy it into a typed one there with `assign()`")
}

func reportArgType(p *pass, send *netops.Send, arg resolve.Expr, receiver *netops.RPC, index int) {
	param, harm := receiver.Func.Params[index], "the receiver drops the call"
	if receiver.Coerces() {
		harm = "the value is lost and the method runs without it"
	}
	got, want := arg.Value().Type, netops.ParamType(param)
	what, wanted := rule.Article(got.String()), want.String()
	if param.Param.Type != nil {
		wanted = param.Func.Text(param.Param.Type)
	}
	switch {
	case got.Name == "Nil":
		what = "which is no value"
	case got.Name == want.Name && len(got.Args) == 0:
		what = "an untyped " + got.Name
	}
	r := p.Report(arg.At(), "%s takes %s as `%s` but is given %s, %s, so %s", send.Label(), rule.Code(wanted), param.Name, rule.Code(arg.Text()), what, harm).
		Related(param.Func.Locate(param.Param), "the receiver's parameter")
	if got.Name != want.Name {
		r.Help("send %s, or change the parameter's type", rule.Article(wanted))
		return
	}
	if !p.Supports(netops.SentArrayTypes) || want.Name == "Dictionary" && !p.Supports(netops.TypedDictionaries) {
		r.Help("make the parameter a plain `%s`", want.Name)
		return
	}
	if slices.ContainsFunc(want.Args, resolve.Type.IsObject) {
		r.Help("make the parameter a plain `%s`, and send ids or plain data in it", want.Name)
		return
	}
	r.Help("copy it into a variable of type %s with `assign()`, or make the parameter a plain `%s`", rule.Code(wanted), want.Name)
	if literal, fitting := literalFits(arg, want); literal && param.Param.Type != nil && knowsType(arg.Func.Class, param.Param.Type) {
		r.Help("add `as %s` after the literal", wanted).
			FixSafeIf(fitting, "Cast to "+wanted, rule.InsertAt(arg.Func.Class.Script, arg.Syntax.Range().End, " as "+wanted))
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

// losesArrayType reports whether a send's argument is for a typed array, in a Godot that sends no element types.
func (p *pass) losesArrayType(send *netops.Send, index int, receiver *netops.RPC) bool {
	if !p.Predates(netops.SentArrayTypes) || receiver.Coerces() || index >= len(receiver.Func.Params) {
		return false
	}
	if want := netops.ParamType(receiver.Func.Params[index]); want.Name != "Array" || !netops.HasElementType(want) {
		return false
	}
	if p.Ops.ToSender(send) {
		return false // The array never leaves this peer.
	}
	got := send.Args[index].Value().Name
	return got == "Array" || got == ""
}

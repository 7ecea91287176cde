package netops

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// SendSpelling is how a script writes a send.
type SendSpelling struct {
	// ByName is set for `node.rpc("f")`, as opposed to `node.f.rpc()`. C# has no other form.
	ByName bool
	// Method is where the script names the method.
	Method parser.Span
}

func namesSend(name string) bool { return name == "rpc" || name == "rpc_id" }

// readSends finds the sends in the code.
func (g *Game) readSends() []*Send {
	var sends []*Send
	called := map[parser.Span]*resolve.Func{}
	for _, call := range g.Calls("rpc", "rpc_id") {
		called[call.NameSpan] = call.Func
		send := &Send{Func: call.Func, Syntax: call.Syntax, Call: call}
		send.Targeted, send.Counted, send.Later = call.Name == "rpc_id", !call.Spread, call.Deferred
		if g.readSend(send, call.Receiver, call.Args) {
			sends = append(sends, send)
		}
	}
	for _, mention := range slices.Concat(g.Mentions("rpc"), g.Mentions("rpc_id")) {
		if selector, ok := mention.Syntax.(*parser.Selector); ok && called[selector.Name.Span] != mention.Func {
			if send := g.handedOn(mention.Func, selector); send != nil {
				sends = append(sends, send)
			}
		}
	}
	for _, send := range sends {
		send.at, send.MethodAt = send.Func.Locate(send.Syntax), send.Func.Locate(send.Spelling.Method)
		send.Doubtful = send.Spelling.ByName && !send.On.Is("Node")
	}
	slices.SortStableFunc(sends, func(a, b *Send) int {
		return cmp.Or(cmp.Compare(a.Func.Class.Script.Res, b.Func.Class.Script.Res), cmp.Compare(a.at.Start, b.at.Start))
	})
	return sends
}

// handedOn reads "f.rpc" and "f.rpc_id.bind(1)" where they are not called on the spot.
func (g *Game) handedOn(fn *resolve.Func, selector *parser.Selector) *Send {
	send := &Send{Func: fn, Syntax: selector, Targeted: selector.Name.Name == "rpc_id", Later: true}
	for _, outer := range fn.Enclosing(selector) {
		if call, ok := outer.(*parser.Call); ok {
			if target, _ := resolve.Unbind(call); target == selector {
				send.Syntax = call
			}
		}
	}
	_, bound := resolve.Unbind(send.Syntax)
	if fn.Eval(selector.X).Name != "Callable" || !g.readSend(send, selector.X, bound) {
		return nil
	}
	return send
}

// readSend fills in the receiver, the method, the peer and the arguments. It reports whether this is an RPC at all.
func (g *Game) readSend(send *Send, receiver parser.Expr, args []parser.Expr) bool {
	fn := send.Func
	on := fn.Receiver(receiver)
	if on.Is("MultiplayerAPI") {
		return readAPISend(send, args)
	}
	if own, sure := g.MethodsOn(on, "rpc"); len(own) > 0 && sure {
		return false
	}
	if send.Targeted && len(args) > 0 {
		send.Peer, args = args[0], args[1:]
	}
	send.On, send.Spelling.Method = resolve.Unknown(), send.Syntax.Range()
	target, bound := resolve.Unbind(receiver)
	selector, _ := target.(*parser.Selector)
	if selector != nil {
		send.Spelling.Method = selector.Name.Span
	} else if target != nil {
		send.Spelling.Method = target.Range()
	}
	name, named := "", false
	if len(args) > 0 && on.Name != "Callable" {
		name, named = fn.Eval(args[0]).Text()
	}
	var extra []resolve.Expr
	switch {
	case on.Member != nil && on.Name == "Callable":
		send.On, send.Method, extra = on.Member.On, on.Member.Name, on.Member.Bound
		send.Counted = send.Counted && !on.Member.Reshaped && !fromCaller(fn, target)
	case on.Name == "Callable":
		send.Counted = false
	case on.IsObject(), on.Name == "" && named && (fn.Class.IsCSharp() || len(g.Methods(name)) > 0 && !g.namesRPC(selector)):
		if len(args) == 0 {
			return false
		}
		send.Counted = send.Counted && !fromCaller(fn, args[0])
		send.On, send.Method, send.Spelling, args = on, name, SendSpelling{ByName: true, Method: args[0].Range()}, args[1:]
	case on.Name != "":
		return false
	case selector != nil && !fn.Class.IsCSharp() && g.selectsMethod(fn, selector, named):
		send.On, send.Method, args = fn.Eval(selector.X), selector.Name.Name, slices.Concat(args, bound)
	case g.undeclaredMethod(fn, target):
		send.On, send.Method, args = fn.Class.Self(), flow.LastName(target), slices.Concat(args, bound)
	case len(g.Methods("rpc")) > 0 || len(g.RPCs()) == 0:
		return false // It may be another kind of rpc, such as a web service's.
	default:
		send.Counted = false // It may be a node, so that the first argument is the method.
	}
	send.Args = append(exprsIn(fn, args), extra...)
	return true
}

// readAPISend reads `multiplayer.rpc(peer, object, method, arguments)`.
func readAPISend(send *Send, args []parser.Expr) bool {
	if len(args) < 3 {
		return false
	}
	fn := send.Func
	send.Targeted, send.Peer, send.On = true, args[0], fn.Eval(args[1])
	send.Spelling = SendSpelling{ByName: true, Method: args[2].Range()}
	send.Method, _ = fn.Eval(args[2]).Text()
	if len(args) > 3 {
		array, literal := args[3].(*parser.Array)
		if send.Counted = literal && !fromCaller(fn, args[2]); literal {
			send.Args = exprsIn(fn, array.Elems)
		}
	}
	return true
}

func exprsIn(fn *resolve.Func, syntax []parser.Expr) (exprs []resolve.Expr) {
	for _, expr := range syntax {
		exprs = append(exprs, resolve.Expr{Func: fn, Syntax: expr})
	}
	return exprs
}

// fromCaller reports whether a method is a parameter. Such a helper often has one send for each number of arguments.
func fromCaller(fn *resolve.Func, method parser.Expr) bool {
	source := flow.Source(fn, method)
	v := source.Func.Variable(source.Syntax)
	return v != nil && v.Param != nil
}

func (g *Game) namesRPC(selector *parser.Selector) bool {
	return selector != nil && len(g.RPCsNamed(selector.Name.Name)) > 0
}

// selectsMethod reports whether `f` in `x.f.rpc(...)`, which does not resolve, is meant as a method and not as a node.
// textFirst says that the first argument is a string, which could name the method instead.
func (g *Game) selectsMethod(fn *resolve.Func, selector *parser.Selector, textFirst bool) bool {
	name := selector.Name.Name
	switch {
	case g.namesRPC(selector):
		return true
	case !g.Declares(name):
		return !textFirst && fn.Eval(selector.X).IsObject()
	}
	return len(g.Methods(name)) > 0 && g.Lacks(fn.Eval(selector.X), name)
}

// undeclaredMethod reports whether an expression is a bare name, written like a method's, that stands for nothing.
func (g *Game) undeclaredMethod(fn *resolve.Func, expr parser.Expr) bool {
	name, ok := expr.(*parser.Ident)
	if !ok || g.Loose || fn.Class.IsCSharp() || fn.Class.Outer != nil || fn.Local(name) != nil || name.Name != strings.ToLower(name.Name) {
		return false
	}
	return (!g.Declares(name.Name) || len(g.Methods(name.Name)) > 0) && g.Lacks(fn.Class.Self(), name.Name)
}

package netops

import (
	"cmp"
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Send is a place that sends an RPC, in one normal form for every way of writing it.
type Send struct {
	Func *resolve.Func
	// Syntax is the call or, where "f.rpc" is handed to connect or the like, that expression.
	Syntax parser.Expr
	// Call is nil when the send is handed on.
	Call *resolve.Call
	// On is the node whose method is called.
	On *resolve.Value
	// Method is "" when it is unknown.
	Method string
	// MethodSpan is where the method is named.
	MethodSpan parser.Span
	// ByName is set for node.rpc("f"), as opposed to node.f.rpc().
	ByName bool
	// Targeted is set for rpc_id. Peer is nil if it is not, or if the id is not written here.
	Targeted bool
	Peer     parser.Expr
	Args     []resolve.Expr
	// Counted is set when Args is all of the arguments that the method gets.
	Counted bool
	// Later is set when the send does not happen before the statement ends.
	Later bool
}

// At returns the send's place.
func (s *Send) At() project.Location { return s.Func.Locate(s.Syntax) }

// Label names the RPC for a message.
func (s *Send) Label() string {
	if s.Method == "" {
		return "this RPC"
	}
	return "`" + s.Method + "`"
}

// PeerID returns the constant peer id that the send goes to. A broadcast has the id 0.
func (s *Send) PeerID() (id int64, known bool) {
	if !s.Targeted {
		return 0, true
	}
	return s.Func.Eval(s.Peer).Int()
}

// ToOnePeer reports whether the send goes to a single peer. It leaves out a loop over the peers that are there already.
func (s *Send) ToOnePeer() bool {
	variable := s.Func.Variable(s.Peer)
	id, known := s.PeerID()
	return s.Targeted && (!known || id > 0) && (variable == nil || variable.Loop == nil)
}

// OffTree reports whether a send's object is certainly no Node. A script that extends Object can still be put on one.
func (s *Send) OffTree() bool {
	class := s.On.Class
	return class != nil && class.Native != "" && !class.Instance().Is("Node") &&
		!slices.ContainsFunc(class.Family(), func(c *resolve.Class) bool { return len(c.Nodes()) > 0 })
}

// Sends returns every place that sends an RPC, in source order.
func (g *Game) Sends() []*Send {
	return g.sends.Get(func() []*Send {
		var sends []*Send
		called := map[parser.Span]*resolve.Func{}
		for _, call := range g.Calls("rpc", "rpc_id") {
			called[call.NameSpan] = call.Func
			send := &Send{Func: call.Func, Syntax: call.Syntax, Call: call, Targeted: call.Name == "rpc_id", Counted: !call.Spread, Later: call.Deferred}
			if g.complete(send, call.Receiver, call.Args) {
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
		slices.SortStableFunc(sends, func(a, b *Send) int {
			return cmp.Or(cmp.Compare(a.Func.Class.Script.Res, b.Func.Class.Script.Res), cmp.Compare(a.Syntax.Range().Start, b.Syntax.Range().Start))
		})
		return sends
	})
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
	if fn.Eval(selector.X).Name != "Callable" || !g.complete(send, selector.X, bound) {
		return nil
	}
	return send
}

// complete fills in the receiver, the method, the peer and the arguments. It reports whether this is an RPC at all.
func (g *Game) complete(send *Send, receiver parser.Expr, args []parser.Expr) bool {
	fn := send.Func
	on := fn.Receiver(receiver)
	if on.Is("MultiplayerAPI") {
		return completeFromAPI(send, args)
	}
	if own, sure := g.MethodsOn(on, "rpc"); len(own) > 0 && sure {
		return false
	}
	if send.Targeted && len(args) > 0 {
		send.Peer, args = args[0], args[1:]
	}
	send.On, send.MethodSpan = resolve.Unknown(), send.Syntax.Range()
	target, bound := resolve.Unbind(receiver)
	selector, _ := target.(*parser.Selector)
	if selector != nil {
		send.MethodSpan = selector.Name.Span
	} else if target != nil {
		send.MethodSpan = target.Range()
	}
	first := resolve.Unknown()
	if len(args) > 0 && on.Name != "Callable" {
		first = fn.Eval(args[0])
	}
	name, named := first.Text()
	var extra []resolve.Expr
	switch {
	case on.Member != nil && on.Name == "Callable":
		send.On, send.Method, extra = on.Member.On, on.Member.Name, on.Member.Bound
		send.Counted = send.Counted && !on.Member.Reshaped && !fromCaller(fn, target)
	case on.Name == "Callable":
		send.Counted = false
	case on.IsObject(), on.Name == "" && named && len(g.Methods(name)) > 0 && !g.namesMethod(selector):
		if len(args) == 0 {
			return false
		}
		send.Counted = send.Counted && !fromCaller(fn, args[0])
		send.On, send.Method, send.MethodSpan, send.ByName, args = on, name, args[0].Range(), true, args[1:]
	case on.Name != "":
		return false
	case selector != nil && (g.namesMethod(selector) || !named && !g.Declares(selector.Name.Name) && fn.Eval(selector.X).IsObject()):
		send.On, send.Method, args = fn.Eval(selector.X), selector.Name.Name, slices.Concat(args, bound)
	case selector != nil && g.Lacks(fn.Eval(selector.X), selector.Name.Name) && len(g.Methods(selector.Name.Name)) > 0:
		send.On, send.Method, args = fn.Eval(selector.X), selector.Name.Name, slices.Concat(args, bound)
	case g.undeclaredMethod(fn, target):
		send.On, send.Method, args = fn.Class.Self(), flow.LastName(target), slices.Concat(args, bound)
	case len(g.Methods("rpc")) > 0 || len(g.RPCs()) == 0:
		return false // It may be another kind of rpc, such as a web service's.
	default:
		send.Counted = false // It may be a node, so that the first argument is the method.
	}
	for _, arg := range args {
		send.Args = append(send.Args, resolve.Expr{Func: fn, Syntax: arg})
	}
	send.Args = append(send.Args, extra...)
	return true
}

// fromCaller reports whether a method is a parameter. Such a helper often has one send for each number of arguments.
func fromCaller(fn *resolve.Func, method parser.Expr) bool {
	source := flow.Source(fn, method)
	v := source.Func.Variable(source.Syntax)
	return v != nil && v.Param != nil
}

func (g *Game) namesMethod(selector *parser.Selector) bool {
	return selector != nil && slices.ContainsFunc(g.Methods(selector.Name.Name), func(fn *resolve.Func) bool { return g.RPCOf(fn) != nil })
}

// undeclaredMethod reports whether an expression is a bare name, written like a method's, that stands for nothing.
func (g *Game) undeclaredMethod(fn *resolve.Func, expr parser.Expr) bool {
	name, ok := expr.(*parser.Ident)
	return ok && !g.Loose && fn.Local(name) == nil && name.Name == strings.ToLower(name.Name) && fn.Class.Outer == nil &&
		(!g.Declares(name.Name) || len(g.Methods(name.Name)) > 0) && g.Lacks(fn.Class.Self(), name.Name)
}

// Lacks reports whether an object certainly has no member of that name, whichever subclass it is of.
func (g *Game) Lacks(on *resolve.Value, name string) bool {
	if !on.IsObject() || on.Class == nil && (on.Partial || !on.Exact) {
		return false
	}
	natives, classes := []string{on.Name}, on.Classes
	if on.Partial {
		classes = []*resolve.Class{on.Class}
	}
	for _, node := range on.Nodes {
		natives = append(natives, node.Class())
	}
	for _, class := range classes {
		family := []*resolve.Class{class}
		if !on.Exact {
			family = class.Family()
		}
		if slices.ContainsFunc(family, func(c *resolve.Class) bool { return !c.Complete() || c.Has(name) || c.Method("_get") != nil }) {
			return false
		}
		natives = append(natives, class.Native)
	}
	rescripted := slices.ContainsFunc(g.Writes("script"), func(write *resolve.Write) bool {
		target := write.On()
		return len(target.Origins) == 0 && len(target.Nodes) == 0 && len(classes) == 0 || target.SharesOrigin(on) || slices.ContainsFunc(on.Nodes, target.Holds)
	})
	return !rescripted && !slices.ContainsFunc(natives, func(native string) bool { return engine.Has(native, name) })
}

// completeFromAPI reads multiplayer.rpc(peer, object, method, arguments).
func completeFromAPI(send *Send, args []parser.Expr) bool {
	if len(args) < 3 {
		return false
	}
	fn := send.Func
	send.Targeted, send.Peer, send.On, send.MethodSpan, send.ByName = true, args[0], fn.Eval(args[1]), args[2].Range(), true
	send.Method, _ = fn.Eval(args[2]).Text()
	if len(args) > 3 {
		array, literal := args[3].(*parser.Array)
		if send.Counted = literal && !fromCaller(fn, args[2]); literal {
			for _, element := range array.Elems {
				send.Args = append(send.Args, resolve.Expr{Func: fn, Syntax: element})
			}
		}
	}
	return true
}

type sendIndex struct {
	byMethod map[string][]*Send
	bySyntax map[parser.Node]*Send
}

func (g *Game) indexedSends() sendIndex {
	return g.sendIndex.Get(func() sendIndex {
		index := sendIndex{map[string][]*Send{}, map[parser.Node]*Send{}}
		for _, send := range g.Sends() {
			index.byMethod[send.Method] = append(index.byMethod[send.Method], send)
			index.bySyntax[send.Syntax] = send
		}
		return index
	})
}

// SendAt returns the send that a call, which may be nil, is; or nil.
func (g *Game) SendAt(call *resolve.Call) *Send {
	if call == nil || call.Name != "rpc" && call.Name != "rpc_id" {
		return nil
	}
	return g.indexedSends().bySyntax[call.Syntax]
}

// SendsNamed returns the sends of a method of that name, on any object.
func (g *Game) SendsNamed(method string) []*Send { return g.indexedSends().byMethod[method] }

// SendsAnyMethod reports whether some send's method is chosen at run time.
func (g *Game) SendsAnyMethod() bool { return len(g.SendsNamed("")) > 0 }

// SendsOf returns the sends that name a method and can be made on an object of a class.
func (g *Game) SendsOf(class *resolve.Class, method string) []*Send {
	return g.sendsByClass.Get(method, func() *resolve.ByClass[*Send] {
		return resolve.NewByClass(g.indexedSends().byMethod[method], func(send *Send) ([]*resolve.Class, bool) {
			return send.On.Classes, send.On.Partial && send.On.Class == nil
		})
	}).Related(class)
}

// Declarations returns the sender's own declarations of the RPC, which decide call_local, transfer mode and channel.
// They are not sure when the receiver is unknown, so that they only share the name.
func (g *Game) Declarations(send *Send) (rpcs []*RPC, sure bool) {
	funcs, sure := g.MethodsOn(send.On, send.Method)
	for _, fn := range funcs {
		if rpc := g.RPCOf(fn); rpc != nil {
			rpcs = append(rpcs, rpc)
		}
	}
	return rpcs, sure
}

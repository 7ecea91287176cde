package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// TreeUse is an expression that needs its node to be in the tree, where it is not.
type TreeUse struct {
	resolve.Expr
	// Send is set for an RPC, and Null for a read of the MultiplayerAPI. Neither is for is_multiplayer_authority.
	Send *Send
	Null bool
	// Why is nil when the use stands in the constructor itself.
	Why *Evidence
}

// UsesOutsideTree returns, for each constructor and each node that is yet to be added, its first use of multiplayer.
func (g *Game) UsesOutsideTree() []*TreeUse {
	var uses []*TreeUse
	add := func(use *TreeUse) {
		if use != nil && !Offstage(use.Func) && !slices.ContainsFunc(uses, func(other *TreeUse) bool { return other.Expr == use.Expr }) {
			uses = append(uses, use)
		}
	}
	users := g.treeUsers()
	for _, class := range g.Classes {
		if !users[class] {
			continue
		}
		for _, fn := range []*resolve.Func{class.Init, class.Method("_init")} {
			if fn != nil && fn.Class == class && class.Instance().Is("Node") {
				add(g.treeUseIn(fn, true, maxSequelDepth))
			}
		}
	}
	for _, made := range g.Calls("instantiate", "new") {
		if made.MakesEngineObject || Offstage(made.Func) {
			continue
		}
		if class := made.Func.Eval(made.Syntax).Class; class == nil || users[class] || users[made.Func.Class] {
			add(g.useBeforeAdding(made))
		}
	}
	return uses
}

// treeUsers returns the classes that use multiplayer, with all that inherit from them or that they inherit from.
func (g *Game) treeUsers() map[*resolve.Class]bool {
	using := map[*resolve.Class]bool{}
	for _, mention := range g.Mentions("multiplayer") {
		using[mention.Func.Class] = true
	}
	for _, call := range g.Calls("get_multiplayer", "is_multiplayer_authority", "rpc", "rpc_id") {
		using[call.Func.Class] = true
	}
	users := map[*resolve.Class]bool{}
	for class := range using {
		for _, relative := range slices.AppendSeq(class.Family(), class.Lineage()) {
			users[relative] = true
		}
	}
	return users
}

// treeUseIn returns a function's first use of its own node's multiplayer. Conditions may stand in the way only if lenient is set.
func (g *Game) treeUseIn(fn *resolve.Func, lenient bool, depth int) *TreeUse {
	var use *TreeUse
	ended := depth == 0
	if fn.Syntax.Body == nil {
		return nil
	}
	parser.Walk(fn.Syntax.Body, func(node parser.Node) bool {
		// A lambda or an accessor runs at another time.
		if _, inner := node.(*parser.Func); inner || ended || use != nil {
			return false
		}
		if constant, ok := node.(*parser.Var); ok && constant.Const {
			return false
		}
		found := g.treeUseAt(fn, node, depth)
		if found != nil && !slices.ContainsFunc(g.Flow.Graph(fn).Tests(node), func(test *flow.Test) bool {
			return !lenient || found.Why != nil || mentionsName(fn, test.Cond, "is_inside_tree", "is_node_ready", "multiplayer", "get_multiplayer", "get_tree", "get_parent")
		}) && g.Flow.Graph(fn).Live(node) {
			use = found
		}
		switch node := node.(type) {
		case *parser.Await:
			ended = true
		case *parser.Call:
			call := fn.CallAt(node)
			ended = call != nil && slices.ContainsFunc(call.Args, isSelf) && !call.Global()
		}
		return true
	})
	return use
}

func (g *Game) treeUseAt(fn *resolve.Func, node parser.Node, depth int) *TreeUse {
	switch node := node.(type) {
	case *parser.Selector:
		if ownAPI(fn, node.X) {
			return &TreeUse{Expr: resolve.Expr{Func: fn, Syntax: node.X}, Null: true}
		}
	case *parser.Var:
		if fn.Kind == resolve.Initializer && ownAPI(fn, node.Value) {
			return &TreeUse{Expr: resolve.Expr{Func: fn, Syntax: node.Value}, Null: true}
		}
	case *parser.Call:
		call := fn.CallAt(node)
		if call == nil || call.Deferred {
			return nil
		}
		if send := g.SendAt(call); send != nil && send.On.Self || send == nil && (call.Receiver == nil || call.On().Self) {
			return g.treeUseBy(call, "this runs while the node is being made", depth)
		}
	}
	return nil
}

// treeUseBy returns the use that a call on a node is, or that it leads to.
func (g *Game) treeUseBy(call *resolve.Call, why string, depth int) *TreeUse {
	if send := g.SendAt(call); send != nil || call.Name == "is_multiplayer_authority" {
		return &TreeUse{Expr: resolve.Expr{Func: call.Func, Syntax: call.Syntax}, Send: send}
	}
	if callees, sure := call.Callees(); sure && len(callees) == 1 {
		if use := g.treeUseIn(callees[0], false, depth-1); use != nil {
			use.Why = &Evidence{call.At(), why}
			return use
		}
	}
	return nil
}

// ownAPI reports whether an expression is the MultiplayerAPI of the node that the code runs on.
func ownAPI(fn *resolve.Func, expr parser.Expr) bool {
	if syntax, ok := expr.(*parser.Call); ok {
		call := fn.CallAt(syntax)
		return call != nil && call.Name == "get_multiplayer" && call.On().Self && call.Engine("Node")
	}
	return lastName(expr) == "multiplayer" && fn.Variable(expr) == nil && ownerOfName(resolve.Expr{Func: fn, Syntax: expr}).Self
}

// useBeforeAdding returns the first use that is made of a new node before anything else gets hold of it.
func (g *Game) useBeforeAdding(made *resolve.Call) *TreeUse {
	fn, parent := made.Func, made.Func.Parent(made.Syntax)
	if cast, ok := parent.(*parser.Cast); ok {
		parent = fn.Parent(cast)
	}
	declaration, ok := parent.(*parser.Var)
	if !ok || fn.Kind != resolve.Method && fn.Kind != resolve.Lambda {
		return nil
	}
	var use *TreeUse
	pause := nextPause(fn, made.Syntax.End)
	for _, read := range fn.DeclaredBy(declaration.Name).Reads() {
		name, escaped := read.Syntax.(*parser.Ident), false
		if name.Start >= pause || read.Func != fn {
			break
		}
		if use, escaped = g.useOfNew(fn, name, made); use != nil || escaped {
			break
		}
	}
	if use != nil {
		if constructor := fn.Eval(made.Syntax).Class.Method("_init"); constructor != nil && addsItself(constructor) {
			return nil
		}
	}
	return use
}

// nextPause returns the start of the first await or lambda that ends after an offset. What comes later may run at any time.
func nextPause(fn *resolve.Func, offset int) int {
	pause := fn.Syntax.End
	if i := slices.IndexFunc(fn.Awaits, func(await *parser.Await) bool { return await.End > offset }); i >= 0 {
		pause = fn.Awaits[i].Start
	}
	if i := slices.IndexFunc(fn.Lambdas, func(lambda *resolve.Func) bool { return lambda.Literal.End > offset }); i >= 0 {
		pause = min(pause, fn.Lambdas[i].Literal.Start)
	}
	return pause
}

// useOfNew looks at one mention of a new node. It has escaped if it may be in the tree afterwards.
func (g *Game) useOfNew(fn *resolve.Func, name *parser.Ident, made *resolve.Call) (use *TreeUse, escaped bool) {
	const why = "the node has not been added to the tree yet"
	path := fn.Enclosing(name)
	selector, selects := path[0].(*parser.Selector)
	if !selects {
		syntax, _ := path[0].(*parser.Call)
		return nil, syntax == nil || fn.CallAt(syntax) == nil || !fn.CallAt(syntax).Deferred
	}
	for _, outer := range path[1:] {
		switch outer := outer.(type) {
		case *parser.Selector:
			continue
		case *parser.Assign:
			if v := fn.Variable(selector); outer.Target == selector && v != nil && v.Setter != nil && fn.Eval(name).Is("Node") {
				if use = g.treeUseIn(v.Setter, false, maxSequelDepth); use != nil {
					use.Why = &Evidence{fn.Locate(outer), why}
				}
			}
		case *parser.Call:
			call := fn.CallAt(outer)
			if call == nil || call.Deferred || !outer.Fun.Range().Contains(name.Span) || !fn.Eval(name).Is("Node") {
				break
			}
			if send := g.SendAt(call); call.Receiver == name || send != nil && send.On.SharesOrigin(fn.Eval(name)) {
				if use = g.treeUseBy(call, why, maxSequelDepth); use != nil && use.Why == nil {
					use.Why = &Evidence{made.At(), "the node is made here, and not yet added to the tree"}
				}
				callees, _ := call.Callees()
				escaped = slices.ContainsFunc(callees, addsItself)
			}
		}
		break
	}
	return use, escaped
}

func addsItself(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		return (call.Name == "add_child" || call.Name == "add_sibling") && call.Arg(0).Self
	})
}

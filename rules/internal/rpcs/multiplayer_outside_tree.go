package rpcs

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/runs"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func multiplayerOutsideTree() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "multiplayer-outside-tree", Topic: rule.TopicRPC, Severity: finding.Error,
		Summary: "`multiplayer` or an RPC is used on a node that is not in the tree",
		Harm: "A node has no `multiplayer` until it enters the tree. In `_init`, in a member initializer, or between `instantiate()` and `add_child`, it is null: " +
			"calling a method on it stops the script in a debug build and crashes a release build. An RPC is dropped, and `is_multiplayer_authority()` is false. " +
			"Use `@onready`, `_enter_tree` or `_ready`, or add the node first.",
		Quiet: "The variable is `@onready`; the call is deferred or in a lambda; `is_inside_tree()` is tested; the node has been handed to other code, which may have " +
			"added it.",
		GodotPrints: []string{
			"Cannot call method 'METHOD' on a null value.",
			"Condition \"!is_inside_tree()\" is true. Returning: ERR_UNCONFIGURED",
		},
		Example: rule.Example{
			Bad: `-- player.gd --
extends Node

var own_id: int = multiplayer.get_unique_id()
`,
			Good: `-- player.gd --
extends Node

@onready var own_id: int = multiplayer.get_unique_id()
`,
		},
	}, checkMultiplayerOutsideTree, model.Ops, model.Wire)
}

func checkMultiplayerOutsideTree(p *pass) {
	for _, use := range p.usesOutsideTree() {
		var found rule.Report
		switch {
		case use.Null:
			found = p.Report(use.At(), "%s is null here, because the node is not in the tree yet", rule.Code(use.Text()))
		case use.Send != nil:
			found = p.Report(use.At(), "%s is sent on a node that is not in the tree yet, so it is dropped", use.Send.Label())
		default:
			found = p.Report(use.At(), "`is_multiplayer_authority()` is always false here, because the node is not in the tree yet")
		}
		switch found.Because(use.Why); {
		case use.Func.Kind == resolve.Initializer:
			found.Help("mark the variable `@onready`")
		case use.Func.Name == "_init":
			found.Help("move this to `_enter_tree` or `_ready`")
		default:
			found.Help("do this after `add_child`, or in the node's `_ready`")
		}
	}
}

// treeUse is an expression that needs its node to be in the tree, where it is not.
type treeUse struct {
	resolve.Expr
	// Send is set for an RPC, and Null for a read of the MultiplayerAPI. Neither is for is_multiplayer_authority.
	Send *netops.Send
	Null bool
	// Why is nil when the use stands in the constructor itself.
	Why *flow.Evidence
}

// usesOutsideTree returns, for each constructor and each node that is yet to be added, its first use of multiplayer.
func (p *pass) usesOutsideTree() []*treeUse {
	var uses []*treeUse
	add := func(use *treeUse) {
		if use != nil && !flow.IsTestOrEditorCode(use.Func) && !slices.ContainsFunc(uses, func(other *treeUse) bool { return other.Expr == use.Expr }) {
			uses = append(uses, use)
		}
	}
	users := p.treeUsers()
	for _, class := range p.Classes {
		if !users[class] {
			continue
		}
		for _, fn := range []*resolve.Func{class.Init, class.Method("_init")} {
			if fn != nil && fn.Class == class && class.Instance().Is("Node") {
				add(p.treeUseIn(fn, true, runs.MaxSequelDepth))
			}
		}
	}
	for _, made := range p.Calls("instantiate", "new") {
		if made.MakesEngineObject || flow.IsTestOrEditorCode(made.Func) {
			continue
		}
		if class := made.Func.Eval(made.Syntax).Class; class == nil || users[class] || users[made.Func.Class] {
			add(p.useBeforeAdding(made))
		}
	}
	return uses
}

// treeUsers returns the classes that use multiplayer, with all that inherit from them or that they inherit from.
func (p *pass) treeUsers() map[*resolve.Class]bool {
	using := map[*resolve.Class]bool{}
	for _, mention := range p.Mentions("multiplayer") {
		using[mention.Func.Class] = true
	}
	for _, call := range p.Calls("get_multiplayer", "is_multiplayer_authority", "rpc", "rpc_id") {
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
func (p *pass) treeUseIn(fn *resolve.Func, lenient bool, depth int) *treeUse {
	var use *treeUse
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
		found := p.treeUseAt(fn, node, depth)
		if found != nil && !slices.ContainsFunc(p.Flow.Graph(fn).Tests(node), func(test *flow.Test) bool {
			return !lenient || found.Why != nil || flow.MentionsName(fn, test.Cond, "is_inside_tree", "is_node_ready", "multiplayer", "get_multiplayer", "get_tree", "get_parent")
		}) && p.Flow.Graph(fn).Live(node) {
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

func (p *pass) treeUseAt(fn *resolve.Func, node parser.Node, depth int) *treeUse {
	switch node := node.(type) {
	case *parser.Selector:
		if ownAPI(fn, node.X) {
			return &treeUse{Expr: resolve.Expr{Func: fn, Syntax: node.X}, Null: true}
		}
	case *parser.Var:
		if fn.Kind == resolve.Initializer && ownAPI(fn, node.Value) {
			return &treeUse{Expr: resolve.Expr{Func: fn, Syntax: node.Value}, Null: true}
		}
	case *parser.Call:
		call := fn.CallAt(node)
		if call == nil || call.Deferred {
			return nil
		}
		if send := p.Ops.SendAt(call); send != nil && send.On.Self || send == nil && (call.Receiver == nil || call.On().Self) {
			return p.treeUseBy(call, "this runs while the node is being made", depth)
		}
	}
	return nil
}

// treeUseBy returns the use that a call on a node is, or that it leads to.
func (p *pass) treeUseBy(call *resolve.Call, why string, depth int) *treeUse {
	if send := p.Ops.SendAt(call); send != nil || call.Name == "is_multiplayer_authority" {
		return &treeUse{Expr: resolve.Expr{Func: call.Func, Syntax: call.Syntax}, Send: send}
	}
	if callees, sure := call.Callees(); sure && len(callees) == 1 {
		if use := p.treeUseIn(callees[0], false, depth-1); use != nil {
			use.Why = &flow.Evidence{At: call.At(), Says: why}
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
	return flow.LastName(expr) == "multiplayer" && fn.Variable(expr) == nil && flow.OwnerOfName(resolve.Expr{Func: fn, Syntax: expr}).Self
}

// useBeforeAdding returns the first use that is made of a new node before anything else gets hold of it.
func (p *pass) useBeforeAdding(made *resolve.Call) *treeUse {
	fn, parent := made.Func, made.Func.Parent(made.Syntax)
	if cast, ok := parent.(*parser.Cast); ok {
		parent = fn.Parent(cast)
	}
	declaration, ok := parent.(*parser.Var)
	if !ok || fn.Kind != resolve.Method && fn.Kind != resolve.Lambda {
		return nil
	}
	var use *treeUse
	pause := nextPause(fn, made.Syntax.End)
	for _, read := range fn.DeclaredBy(declaration.Name).Reads() {
		name, escaped := read.Syntax.(*parser.Ident), false
		if name.Start >= pause || read.Func != fn {
			break
		}
		if use, escaped = p.useOfNew(fn, name, made); use != nil || escaped {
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
func (p *pass) useOfNew(fn *resolve.Func, name *parser.Ident, made *resolve.Call) (use *treeUse, escaped bool) {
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
				if use = p.treeUseIn(v.Setter, false, runs.MaxSequelDepth); use != nil {
					use.Why = &flow.Evidence{At: fn.Locate(outer), Says: why}
				}
			}
		case *parser.Call:
			call := fn.CallAt(outer)
			if call == nil || call.Deferred || !outer.Fun.Range().Contains(name.Span) || !fn.Eval(name).Is("Node") {
				break
			}
			if send := p.Ops.SendAt(call); call.Receiver == name || send != nil && send.On.SharesOrigin(fn.Eval(name)) {
				if use = p.treeUseBy(call, why, runs.MaxSequelDepth); use != nil && use.Why == nil {
					use.Why = &flow.Evidence{At: made.At(), Says: "the node is made here, and not yet added to the tree"}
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

func isSelf(expr parser.Expr) bool { return flow.LastName(expr) == "self" }

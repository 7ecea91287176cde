package rpcs

import (
	"cmp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// treeUse is an expression that needs its node to be in the tree.
type treeUse struct {
	resolve.Expr
	// Send is set for an RPC, and Null for a read of the MultiplayerAPI. Neither is for is_multiplayer_authority.
	Send *netops.Send
	Null bool
	// Why is nil when the use stands in the constructor itself.
	Why *flow.Evidence
}

// because returns a use, which may be nil, with a reason why its node is outside the tree.
func (u *treeUse) because(at project.Location, says string) *treeUse {
	if u == nil {
		return nil
	}
	return &treeUse{u.Expr, u.Send, u.Null, &flow.Evidence{At: at, Says: says}}
}

// treeUses finds where functions need their own node to be in the tree. It is for one run of a rule.
type treeUses struct {
	*pass
	// certain gives the first use that a function makes whenever it runs, by itself or through what it runs on the same node.
	certain *flow.Solver[*resolve.Func, *treeUse]
}

func (p *pass) treeUses() treeUses {
	uses := treeUses{pass: p}
	uses.certain = flow.NewSolver(func(fn *resolve.Func, get func(*resolve.Func) *treeUse) *treeUse {
		use, _ := uses.firstIn(fn, false, get)
		return use
	}, func(a, b *treeUse) *treeUse { return cmp.Or(a, b) })
	return uses
}

// inConstructor returns the first use that `_init` or the members' initializers lead to.
func (p treeUses) inConstructor(fn *resolve.Func) *treeUse {
	use, through := p.firstIn(fn, true, p.certain.Get)
	if through != nil {
		return use.because(through.At, "this runs while the node is being made")
	}
	return use
}

// firstIn returns a function's first use and, if that lies in another function, the edge that leads there.
// If lenient is set, a test that has nothing to do with the tree may stand before the function's own use.
func (p treeUses) firstIn(fn *resolve.Func, lenient bool, callee func(*resolve.Func) *treeUse) (first *treeUse, through *flow.Edge) {
	if fn.Syntax.Body == nil {
		return nil, nil
	}
	graph, end := p.Flow.Graph(fn), mayBeAddedAt(fn)
	runs := func(site parser.Node, lenient bool) bool {
		return site.Range().Start < end && graph.Live(site) && !slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool {
			return !lenient || flow.MentionsName(fn, test.Cond, "is_inside_tree", "is_node_ready", "multiplayer", "get_multiplayer", "get_tree", "get_parent")
		})
	}
	parser.Walk(fn.Syntax.Body, func(node parser.Node) bool {
		// A lambda or an accessor runs at another time.
		if _, inner := node.(*parser.Func); inner || first != nil {
			return false
		}
		if constant, ok := node.(*parser.Var); ok && constant.Const {
			return false
		}
		if use := p.ownUse(fn, node); use != nil && runs(node, lenient) {
			first, end = use, node.Range().Start
		}
		return true
	})
	for _, edge := range p.Flow.Out(flow.Vertex{Func: fn}) {
		if edge.Kind != flow.Called || !edge.Same || !runs(edge.Site, false) {
			continue
		}
		for _, target := range p.targetsOf(edge) {
			if use := callee(target); use != nil {
				return use, edge
			}
		}
	}
	return first, nil
}

// targetsOf returns the function that an edge runs or, for a signal, the node's own handlers that the same function has connected.
// A connection that is made elsewhere may not be there yet. An override may do something else.
func (p treeUses) targetsOf(edge *flow.Edge) (targets []*resolve.Func) {
	if edge.To.Hub == nil {
		if edge.Call != nil && len(p.Flow.Runs(edge.Call)) > 1 {
			return nil
		}
		return []*resolve.Func{edge.To.Func}
	}
	for _, handled := range p.Flow.Out(edge.To) {
		if handled.From == edge.From && handled.At.Start < edge.At.Start && handled.Traits() == 0 {
			targets = append(targets, handled.To.Func)
		}
	}
	return targets
}

// mayBeAddedAt returns the offset from which a function's node may be in the tree: after a wait, or once `self` is handed to other code.
func mayBeAddedAt(fn *resolve.Func) int {
	end := len(fn.Class.Script.Source)
	for _, await := range fn.Awaits {
		end = min(end, await.Start)
	}
	for _, call := range fn.Calls {
		if slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return flow.LastName(arg) == "self" }) && !call.Global() {
			end = min(end, call.Syntax.Start+1)
		}
	}
	return end
}

// ownUse returns the use of the function's own node that a piece of syntax is, or nil.
func (p treeUses) ownUse(fn *resolve.Func, node parser.Node) *treeUse {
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
		if use := p.useAt(call); use != nil && (use.Send != nil && use.Send.On.Self || use.Send == nil && call.On().Self) {
			return use
		}
	}
	return nil
}

// useAt returns the use of some node that a call, which may be nil, is; or nil.
func (p treeUses) useAt(call *resolve.Call) *treeUse {
	send := p.Ops.SendAt(call)
	if send == nil && p.API.Call(call).Guard != api.IsAuthority || call.Deferred {
		return nil
	}
	return &treeUse{Expr: resolve.Expr{Func: call.Func, Syntax: call.Syntax}, Send: send}
}

// ownAPI reports whether an expression is the MultiplayerAPI of the node that the code runs on.
func ownAPI(fn *resolve.Func, expr parser.Expr) bool {
	if syntax, ok := expr.(*parser.Call); ok {
		call := fn.CallAt(syntax)
		return call != nil && call.Name == "get_multiplayer" && call.On().Self && call.Engine("Node")
	}
	return flow.LastName(expr) == "multiplayer" && fn.Variable(expr) == nil && flow.OwnerOfName(resolve.Expr{Func: fn, Syntax: expr}).Self
}

package rpcs

import (
	"slices"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// ducksOut reports whether a send's node, of unknown script, must first have a method that no script with the RPC has.
// Those scripts then only share the RPC's name.
func (p *pass) ducksOut(send *netops.Send) bool {
	rpcs, sure := p.Ops.Declarations(send)
	if sure || send.Call == nil {
		return false
	}
	node := send.Call.Receiver
	if method, ok := node.(*parser.Selector); ok && !send.Spelling.ByName {
		node = method.X
	}
	return slices.ContainsFunc(p.Flow.Graph(send.Func).Tests(send.Syntax), func(test *flow.Test) bool {
		asks := flow.CallIn(send.Func, test.Cond)
		if !test.Holds || asks == nil || asks.Name != "has_method" || !flow.SameVariable(send.Func, asks.Receiver, node) {
			return false
		}
		name, known := asks.Arg(0).Const.(string)
		mayHave := func(class *resolve.Class) bool { return !class.Complete() || class.Method(name) != nil }
		return known && !engine.AnyHas(name) &&
			!slices.ContainsFunc(rpcs, func(rpc *netops.RPC) bool { return slices.ContainsFunc(rpc.Func.Class.Family(), mayHave) })
	})
}

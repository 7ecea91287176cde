package trust

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// carriesOwnID is a wider [Game.ownID]: it also follows an id that was stored in a member or passed as an argument.
func (p *pass) carriesOwnID(expr resolve.Expr, depth int) bool {
	source := flow.Source(expr.Func, expr.Syntax)
	fn := source.Func
	if call := flow.CallIn(fn, source.Syntax); call != nil {
		if converts, _ := taint.Conversion(call); converts && len(call.Args) == 1 {
			return p.carriesOwnID(resolve.Expr{Func: fn, Syntax: call.Args[0]}, depth)
		}
		callees, sure := call.Callees()
		return call.Name == "get_unique_id" && !call.Engine("OS") || sure && depth > 0 && slices.ContainsFunc(callees, func(callee *resolve.Func) bool {
			return slices.ContainsFunc(callee.Returns, func(stmt *parser.Return) bool {
				return stmt.Value != nil && p.carriesOwnID(resolve.Expr{Func: callee, Syntax: stmt.Value}, depth-1)
			})
		})
	}
	v := fn.Variable(source.Syntax)
	if v == nil || depth == 0 {
		return false
	}
	var given []resolve.Expr
	if index := slices.Index(v.Func.Params, v); index >= 0 && p.Ops.RPCOf(v.Func) == nil {
		calls, _ := p.CallsOf(v.Func)
		for _, call := range calls {
			if index < len(call.Args) {
				given = append(given, resolve.Expr{Func: call.Func, Syntax: call.Args[index]})
			}
		}
	} else if v.Member {
		writes, _ := v.Writes()
		for _, write := range writes {
			given = append(given, resolve.Expr{Func: write.Func, Syntax: write.Value})
		}
		if v.Syntax.Value != nil {
			given = append(given, resolve.Expr{Func: v.Func, Syntax: v.Syntax.Value})
		}
	}
	constant := func(value resolve.Expr) bool { return value.Value().Const != nil }
	carries := func(value resolve.Expr) bool { return p.carriesOwnID(value, depth-1) && !constant(value) }
	if parts := netops.WordsOf(v.Name); v.Member && len(parts) > 0 && (parts[0] == "local" || parts[0] == "my") {
		// Another transport may set it in its own way.
		return slices.ContainsFunc(given, carries)
	}
	return !slices.ContainsFunc(given, func(value resolve.Expr) bool { return !carries(value) && !constant(value) }) && slices.ContainsFunc(given, carries)
}

package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// ownID reports whether an expression asks for the id of the peer that evaluates it, directly or through a getter.
func (g *Game) ownID(expr resolve.Expr) bool {
	expr = unconverted(expr)
	call := callIn(expr.Func, expr.Syntax)
	if call == nil || len(call.Args) > 0 {
		return false
	}
	if call.Name == "get_unique_id" {
		return onAPI(call, call.Name) || call.Engine("MultiplayerPeer")
	}
	if !strings.Contains(call.Name, "id") {
		return false
	}
	getters, sure := call.Callees()
	return sure && len(getters) == 1 && slices.ContainsFunc(getters[0].Returns, func(stmt *parser.Return) bool {
		return onAPI(callIn(getters[0], stmt.Value), "get_unique_id")
	})
}

// unconverted looks through str(x), int(x) and x.to_int().
func unconverted(expr resolve.Expr) resolve.Expr {
	for range maxAliases {
		call := callIn(expr.Func, expr.Syntax)
		switch {
		case call == nil:
			return Source(expr.Func, expr.Syntax)
		case call.Name == "to_int" && call.Receiver != nil:
			expr = resolve.Expr{Func: call.Func, Syntax: call.Receiver}
		case call.Receiver == nil && len(call.Args) == 1 && slices.Contains([]string{"str", "int", "String", "StringName"}, call.Name):
			expr = resolve.Expr{Func: call.Func, Syntax: call.Args[0]}
		default:
			return Source(expr.Func, expr.Syntax)
		}
	}
	return expr
}

// carriesOwnID is a wider [Game.ownID]: it also follows an id that was stored in a member or passed as an argument.
func (g *Game) carriesOwnID(expr resolve.Expr, depth int) bool {
	source := Source(expr.Func, expr.Syntax)
	fn := source.Func
	if call := callIn(fn, source.Syntax); call != nil {
		if converts, _ := conversion(call); converts && len(call.Args) == 1 {
			return g.carriesOwnID(resolve.Expr{Func: fn, Syntax: call.Args[0]}, depth)
		}
		callees, sure := call.Callees()
		return call.Name == "get_unique_id" && !call.Engine("OS") || sure && depth > 0 && slices.ContainsFunc(callees, func(callee *resolve.Func) bool {
			return slices.ContainsFunc(callee.Returns, func(stmt *parser.Return) bool {
				return stmt.Value != nil && g.carriesOwnID(resolve.Expr{Func: callee, Syntax: stmt.Value}, depth-1)
			})
		})
	}
	v := fn.Variable(source.Syntax)
	if v == nil || depth == 0 {
		return false
	}
	var given []resolve.Expr
	if index := slices.Index(v.Func.Params, v); index >= 0 && g.RPCOf(v.Func) == nil {
		calls, _ := g.CallsOf(v.Func)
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
	carries := func(value resolve.Expr) bool { return g.carriesOwnID(value, depth-1) && !constant(value) }
	if parts := wordsOf(v.Name); v.Member && len(parts) > 0 && (parts[0] == "local" || parts[0] == "my") {
		// Another transport may set it in its own way.
		return slices.ContainsFunc(given, carries)
	}
	return !slices.ContainsFunc(given, func(value resolve.Expr) bool { return !carries(value) && !constant(value) }) && slices.ContainsFunc(given, carries)
}

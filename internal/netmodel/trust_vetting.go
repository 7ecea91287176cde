package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// anyTestBefore reports whether a test that matches can run on the value's way to a use.
func (g *Game) anyTestBefore(use *Use, matches func(*resolve.Func, *flow.Test) bool) bool {
	found := false
	for _, hop := range use.hops() {
		var site parser.Node = hop.Syntax
		for fn := hop.Func; fn != nil && !found; fn, site = fn.Outer, fn.Literal {
			graph := g.Flow.Graph(fn)
			graph.Before(graph.At(site), func(step *flow.Step) bool {
				found = found || step.Test != nil && matches(fn, step.Test)
				return !found
			})
		}
	}
	return found
}

// Limited reports whether a test on the way to a use can limit what the value is.
// That it exists, is not empty or has a type limits nothing.
func (g *Game) Limited(use *Use) bool {
	return g.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool {
		return test.Case != nil && use.carries(fn, test.Cond) && !otherField(use, fn, test.Cond) || use.limitedBy(fn, test.Cond, maxAliases)
	})
}

func (u *Use) limitedBy(fn *resolve.Func, cond parser.Expr, depth int) bool {
	if depth == 0 || !u.carries(fn, cond) {
		return false
	}
	source := Source(fn, cond)
	fn = source.Func
	switch cond := source.Syntax.(type) {
	case *parser.TypeTest, *parser.Ident:
		return false
	case *parser.Unary:
		return u.limitedBy(fn, cond.X, depth-1)
	case *parser.Index:
		return u.carries(fn, cond.Index)
	case *parser.Binary:
		switch {
		case cond.Op == "and" || cond.Op == "or":
			return u.limitedBy(fn, cond.X, depth-1) || u.limitedBy(fn, cond.Y, depth-1)
		case cond.Op == "in" || cond.Op == "not in":
			// A table limits the value, and so does a search for ".." in it.
			return u.carries(fn, cond.X) && !fn.Eval(cond.Y).IsObject() || fn.Eval(cond.X).Const == ".."
		case fn.Eval(cond.Y).IsNull() || fn.Eval(cond.Y).Const == "":
			return u.limitedBy(fn, cond.X, depth-1)
		}
		call := callIn(fn, cond.X)
		return (call == nil || !u.provesLittle(call)) && !otherField(u, fn, cond.X)
	case *parser.Call:
		return !u.provesLittle(fn.CallAt(cond))
	}
	return true
}

// otherField reports whether an expression reads a field of the traced container that the value was not taken from.
func otherField(use *Use, fn *resolve.Func, expr parser.Expr) bool {
	field := fieldOf(Source(fn, expr))
	return field != "" && !slices.ContainsFunc(use.hops(), func(hop resolve.Expr) bool {
		return contains(hop.Func, hop.Syntax, func(part resolve.Expr) bool { return fieldOf(part) == field })
	}) && use.via.holder != nil && !use.Numeric
}

func fieldOf(expr resolve.Expr) string {
	switch syntax := expr.Syntax.(type) {
	case *parser.Index:
		if text, ok := syntax.Index.(*parser.String); ok {
			return text.Value
		}
	case *parser.Call:
		if call := expr.Func.CallAt(syntax); call.Name == "get" {
			text, _ := call.Arg(0).Text()
			return text
		}
	}
	return ""
}

func (u *Use) provesLittle(call *resolve.Call) bool {
	switch call.Name {
	case "is_empty", "size", "typeof", "exists", "file_exists", "has_method", "has_node", "get_node", "get_node_or_null", "is_instance_valid", "load":
		return true
	case "has", "has_all":
		return u.carries(call.Func, call.Receiver)
	}
	return false
}

// SenderRestricted reports whether a test on the way to a use can admit only a trusted sender, such as the server.
func (g *Game) SenderRestricted(use *Use) bool {
	return g.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool {
		return contains(fn, test.Cond, func(part resolve.Expr) bool {
			switch syntax := part.Syntax.(type) {
			case *parser.Binary:
				if !g.isSender(part.Func, syntax.X) {
					return g.isSender(part.Func, syntax.Y) && g.trustedPeer(part.Func, syntax.X)
				}
				return syntax.Op == "in" || syntax.Op == "not in" || g.trustedPeer(part.Func, syntax.Y)
			case *parser.Call:
				call := part.Func.CallAt(syntax)
				callees, _ := call.Callees()
				given := slices.ContainsFunc(call.Args, func(arg parser.Expr) bool { return g.isSender(part.Func, arg) })
				return given && (len(callees) > 0 || call.Name == "has" && !namesPlayers(givenName(call.Func, call.Receiver))) || slices.ContainsFunc(callees, g.ConsultsSender)
			}
			return false
		})
	})
}

func namesPlayers(name string) bool {
	return hasWord(name, func(word string) bool { return word == "players" || word == "peers" || word == "clients" })
}

func (g *Game) isSender(fn *resolve.Func, expr parser.Expr) bool {
	return onAPI(callIn(fn, expr), "get_remote_sender_id")
}

// trustedPeer reports whether nothing shows that an id which the sender is compared with is 0 or an ordinary player's.
func (g *Game) trustedPeer(fn *resolve.Func, id parser.Expr) bool {
	if call := callIn(fn, id); call != nil && call.Name == "get_multiplayer_authority" {
		return !slices.ContainsFunc(call.On().Nodes, g.peerOwns)
	}
	return fn.Eval(id).Const != int64(0)
}

// bounded reports whether the variable that a write stores to is limited elsewhere: by a setter, a clamp or a comparison that corrects it.
func bounded(write *resolve.Write) bool {
	class := write.On().Class
	if v := class.Var(write.Name); v != nil && (v.Setter != nil || v.Syntax != nil && v.Syntax.SetterName != nil) && write.Op == "=" {
		return true
	}
	calls := write.Func.Program().Calls("clamp", "clampi", "clampf", "min", "mini", "minf", "limit_length", "normalized", "sign", "signf")
	return slices.ContainsFunc(calls, func(call *resolve.Call) bool {
		// A clamp elsewhere helps an input that is applied later, but not health that is already lost.
		_, vital := vitalKind(write.Name)
		near := call.Func == write.Func || !vital && call.Func.Class == write.Func.Class
		return near && contains(call.Func, call.Syntax, func(part resolve.Expr) bool { return lastName(part.Syntax) == write.Name })
	})
}

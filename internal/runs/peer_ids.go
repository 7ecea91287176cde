package runs

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// LoopedOver returns the uses of the variable of a for loop over a call's result.
func LoopedOver(call *resolve.Call) []resolve.Expr {
	if loop, ok := call.Func.Parent(call.Syntax).(*parser.For); ok {
		return call.Func.DeclaredBy(loop.Name).FirstReads()
	}
	return nil
}

// AnnouncedIDs returns the uses of the peer's id in the handlers of a multiplayer signal, such as `peer_connected`.
func (g *Game) AnnouncedIDs(signal string) []resolve.Expr {
	var uses []resolve.Expr
	for _, handler := range g.Ops.HandlersOf(signal) {
		if len(handler.Params) > 0 {
			uses = append(uses, handler.Params[0].FirstReads()...)
		}
	}
	return uses
}

// SpreadID follows ids through locals, calls and signals. It does not follow an argument that stops.
func (g *Game) SpreadID(uses []resolve.Expr, stops func(resolve.Expr) bool) []resolve.Expr {
	seen := map[*resolve.Var]bool{}
	follow := func(holder *resolve.Var) {
		if holder != nil && !seen[holder] {
			seen[holder], uses = true, append(uses, holder.FirstReads()...)
		}
	}
	for _, use := range uses {
		if name, ok := use.Syntax.(*parser.Ident); ok {
			seen[use.Func.Local(name)] = true
		}
	}
	var found []resolve.Expr
	for ; len(uses) > 0; uses = uses[1:] {
		use := uses[0]
		found = append(found, use)
		switch parent := use.Func.Parent(use.Syntax).(type) {
		case *parser.Var:
			follow(use.Func.DeclaredBy(parent.Name))
		case *parser.Call:
			call := use.Func.CallAt(parent)
			if call == nil {
				continue
			}
			args := call.Args
			if emission := flow.EmissionAt(call); emission != nil {
				args = emission.Args
			}
			for _, callee := range g.Flow.Runs(call) {
				if index := slices.Index(args, use.Syntax); index >= 0 && index < len(callee.Params) && !seen[callee.Params[index]] && !stops(use) {
					follow(callee.Params[index])
				}
			}
		}
	}
	return found
}

// Vetted reports whether the use of a variable depends on a test that involves it, other than a comparison with the server's id.
func (g *Game) Vetted(use resolve.Expr) bool {
	return g.VettedAt(use.Func.Variable(use.Syntax), use.Func, use.Syntax)
}

// VettedAt is like [Game.Vetted] for any place. The variable may be nil.
func (g *Game) VettedAt(variable *resolve.Var, fn *resolve.Func, site parser.Node) bool {
	return variable != nil && slices.ContainsFunc(g.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		if binary, ok := test.Cond.(*parser.Binary); ok && fn.Variable(binary.X) == variable && fn.Eval(binary.Y).Const == int64(1) {
			return (binary.Op == "==") == test.Holds && (binary.Op == "==" || binary.Op == "!=")
		}
		return flow.Contains(fn, test.Cond, func(part resolve.Expr) bool {
			name, ok := part.Syntax.(*parser.Ident)
			return ok && part.Func.Variable(name) == variable
		})
	})
}

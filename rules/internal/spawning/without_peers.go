package spawning

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// withPeers returns the paths that a game with other peers in it can take.
func (p *pass) withPeers() *flow.Paths {
	return p.CallGraph.Paths(flow.Search{
		From:    api.AnyTrigger,
		Through: func(fn *resolve.Func, site parser.Node) bool { return !p.withoutPeers(fn, site) },
	})
}

// withoutPeers reports whether a function's own tests keep a place for local play, as `if multiplayer.get_peers().is_empty()` does.
func (p *pass) withoutPeers(fn *resolve.Func, site parser.Node) bool {
	tests := p.Flow.Graph(fn).Tests(site)
	return len(tests) > 0 && p.Runs.OnlyOffline(fn, site) || slices.ContainsFunc(tests, func(test *flow.Test) bool { return findsNoPeers(fn, test) })
}

func findsNoPeers(fn *resolve.Func, test *flow.Test) bool {
	if x, op, y := comparisonIn(fn, test); op != "" {
		if !countsPeers(x) {
			return false
		}
		bound, known := y.Value().Int()
		return known && (bound == 0 && (op == "==" || op == "<=") || bound == 1 && op == "<")
	}
	cond := resolve.Expr{Func: fn, Syntax: test.Cond}
	if call := flow.CallIn(fn, test.Cond); call != nil && call.Name == "is_empty" {
		return test.Holds && listsPeers(flow.Subject(call))
	}
	return test.Case == nil && !test.Holds && (listsPeers(cond) || countsPeers(cond))
}

func listsPeers(expr resolve.Expr) bool {
	call := flow.CallIn(expr.Func, expr.Syntax)
	return call != nil && call.Name == "get_peers" && api.CallsOn(call, "MultiplayerAPI")
}

func countsPeers(expr resolve.Expr) bool {
	switch call := flow.CallIn(expr.Func, expr.Syntax); {
	case call == nil:
		return false
	case call.Name == "len" && len(call.Args) == 1:
		return listsPeers(resolve.Expr{Func: call.Func, Syntax: call.Args[0]})
	default:
		return call.Name == "size" && listsPeers(flow.Subject(call))
	}
}

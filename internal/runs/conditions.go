package runs

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
)

func (r *guardReader) splitTest(fn *resolve.Func, test *flow.Test) split {
	if test.Case == nil {
		return r.split(fn, test.Cond)
	}
	if len(test.Case.Patterns) != 1 {
		return undecided
	}
	return r.splitEquality(fn, test.Cond, test.Case.Patterns[0])
}

// split works out what a condition says of the peer that evaluates it.
func (r *guardReader) split(fn *resolve.Func, cond parser.Expr) split {
	source := flow.Source(fn, cond)
	switch cond := source.Syntax.(type) {
	case *parser.Bool:
		if cond.Value {
			return exactly(everybody)
		}
		return exactly(0)
	case *parser.Null:
		return exactly(0)
	case *parser.Unary:
		if cond.Op == "not" {
			return r.split(source.Func, cond.X).not()
		}
	case *parser.Binary:
		return r.splitBinary(source.Func, cond)
	case *parser.Call:
		return r.splitCall(source.Func.CallAt(cond))
	case *parser.TypeTest:
		if cond.Type.Names[0].Name != "OfflineMultiplayerPeer" {
			break
		}
		if cond.Negated {
			return hasPeer
		}
		return hasPeer.not()
	case *parser.Ident, *parser.Selector:
		if r.game.API.Property(flow.LastName(cond)).Guard == api.HasPeer {
			return hasPeer
		}
		return r.splitFlag(source, nil)
	}
	return undecided
}

func (r *guardReader) splitBinary(fn *resolve.Func, cond *parser.Binary) split {
	switch cond.Op {
	case "and":
		x, y := r.split(fn, cond.X), r.split(fn, cond.Y)
		return split{x.yes & y.yes, x.no | x.yes&y.no}
	case "or":
		x, y := r.split(fn, cond.X), r.split(fn, cond.Y)
		return split{x.yes | x.no&y.yes, x.no & y.no}
	case "in":
		return splitArgument(fn, cond.X)
	case "not in":
		return splitArgument(fn, cond.X).not()
	case "==", "!=":
		equal := r.splitEquality(fn, cond.X, cond.Y)
		if equal == undecided {
			equal = r.splitEquality(fn, cond.Y, cond.X)
		}
		if cond.Op == "!=" {
			return equal.not()
		}
		return equal
	case ">":
		return r.game.splitAbove(fn, cond.X, cond.Y)
	case "<":
		return r.game.splitAbove(fn, cond.Y, cond.X)
	case "<=":
		return r.game.splitAbove(fn, cond.X, cond.Y).not()
	case ">=":
		return r.game.splitAbove(fn, cond.Y, cond.X).not()
	}
	return undecided
}

// splitAbove reads `multiplayer.get_unique_id() > 1` and `2 > multiplayer.get_unique_id()`.
func (g *Game) splitAbove(fn *resolve.Func, greater, lesser parser.Expr) split {
	compares := func(id, bound parser.Expr, value int64) bool {
		return isFlagValue(bound) && fn.Eval(bound).Const == value && g.Ops.IsOwnID(resolve.Expr{Func: fn, Syntax: id}) && !g.asksTooEarly(fn, id)
	}
	switch {
	case compares(greater, lesser, 1):
		return isServer.not()
	case compares(lesser, greater, 2):
		return isServer
	}
	return undecided
}

func (r *guardReader) splitEquality(fn *resolve.Func, x, y parser.Expr) split {
	switch literal := y.(type) {
	case *parser.Null:
		return r.split(fn, x).not()
	case *parser.Bool:
		if literal.Value {
			return r.split(fn, x)
		}
		return r.split(fn, x).not()
	}
	g, call := r.game, flow.CallIn(fn, x)
	switch {
	case g.API.Call(call).Guard == api.DisplayName && fn.Eval(y).Const == "headless":
		return exactly(role.Dedicated)
	case g.Ops.IsOwnID(resolve.Expr{Func: fn, Syntax: x}):
		return r.splitOwnID(fn, x, y)
	case call == nil && isFlagValue(y):
		if value := fn.Eval(y).Const; value != nil {
			return r.splitFlag(flow.Source(fn, x), value)
		}
	}
	return undecided
}

// splitOwnID reads `multiplayer.get_unique_id() == other`.
func (r *guardReader) splitOwnID(fn *resolve.Func, id, other parser.Expr) split {
	g := r.game
	switch authority := flow.CallIn(fn, other); {
	case g.asksTooEarly(fn, id):
	case fn.Eval(other).Const == int64(1):
		return isServer
	case netops.OwnName(fn, other) && g.Ops.NamedAfterAuthority(fn.Class):
		return isAuthority
	case g.API.Call(authority).Guard == api.AuthorityID:
		return g.splitAuthority(authority)
	}
	return undecided
}

// splitAuthority reads a call that asks about the authority of its receiver.
func (g *Game) splitAuthority(call *resolve.Call) split {
	switch on := call.On(); {
	case on.Self:
		return isAuthority
	case !on.Partial && g.Tree.OwnerOfAll(on.Nodes) == tree.ServerOwned:
		return isServer
	}
	return undecided
}

func (r *guardReader) splitCall(call *resolve.Call) split {
	g := r.game
	switch guard := g.API.Call(call).Guard; {
	case (guard == api.IsServer || guard == api.IsAuthority) && g.asksTooEarly(call.Func, call.Syntax):
		return undecided
	case guard == api.IsServer:
		return isServer
	case guard == api.IsAuthority:
		return g.splitAuthority(call)
	case guard == api.InEditor:
		return exactly(0)
	case guard == api.HasPeer:
		return hasPeer
	case guard == api.HasFeature && netops.FeatureTest(call):
		return exactly(role.Dedicated)
	case call.Name == "has" && len(call.Args) == 1:
		return splitArgument(call.Func, call.Args[0])
	case len(g.Methods(call.Name)) == 0 && call.Name != "call":
		return undecided
	}
	callees, sure := call.Callees()
	if !sure || len(callees) != 1 {
		return undecided
	}
	return r.splitPredicate(callees[0], call.On().Self)
}

// asksTooEarly reports whether a question about the role is asked as the game starts, when every peer still answers as a server.
func (g *Game) asksTooEarly(fn *resolve.Func, question parser.Node) bool {
	return g.Ops.Joins() && g.NoPeerYet(fn, question)
}

// maxPredicateCalls tells the project's small predicates from functions that do real work.
const maxPredicateCalls = 12

// splitPredicate reads a function such as `func is_host(): return multiplayer.is_server()`.
func (r *guardReader) splitPredicate(predicate *resolve.Func, onSelf bool) split {
	if r.below == nil || len(predicate.Returns) == 0 || len(predicate.Calls) > maxPredicateCalls {
		return undecided
	}
	result := r.predicates.Get(predicate, func() (result split) {
		for _, stmt := range predicate.Returns {
			passing, returned := r.below.passing(predicate, stmt), r.below.split(predicate, stmt.Value)
			result = split{result.yes | passing&returned.yes, result.no | passing&returned.no}
		}
		if result.no == 0 {
			result.no = everybody &^ result.yes // It falls off its end for those.
		}
		return result
	})
	if onSelf {
		return result
	}
	return r.game.seenFromElsewhere(result, predicate.Class)
}

// seenFromElsewhere turns a split about a class's own node into one for code on another node.
func (g *Game) seenFromElsewhere(s split, class *resolve.Class) split {
	if s != s.roles() && g.Tree.OwnerOfClass(class) == tree.ServerOwned {
		s = split{s.yes & (role.AtServerNode | role.Offline), s.no & (role.AtServerNode | role.Offline)}
	}
	return s.roles()
}

// splitArgument reads a search for "--server" or the like among the command line's arguments.
// A server can often be started in other ways too, so their absence says little.
func splitArgument(fn *resolve.Func, needle parser.Expr) split {
	if !isFlagValue(needle) {
		return undecided
	}
	switch text, _ := fn.Eval(needle).Text(); text {
	case "--headless":
		return split{role.Dedicated, everybody}
	case "--server", "--dedicated", "--dedicated-server", "--dedicated_server":
		return split{role.Server, role.Players | role.Offline}
	}
	return undecided
}

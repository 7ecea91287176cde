package netmodel

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// clarity says how far the model understands a condition's bearing on who passes it.
type clarity uint8

const (
	// plain is a test of the role that the model reads, or one that has nothing to do with roles.
	plain clarity = iota
	// ownPlayer is a test for the peer's own player, which a host passes as a client does.
	ownPlayer
	// murky may test the role in a way that the model cannot read, so no one is known to pass it.
	murky
)

// clarityAt returns the worst clarity of the tests that decide whether a node runs.
func (g *Game) clarityAt(fn *resolve.Func, node parser.Node) clarity {
	worst, known := g.roles.clarities[node]
	if known {
		return worst
	}
	for _, test := range g.Flow.Graph(fn).Tests(node) {
		worst = max(worst, g.testClarity(fn, test))
	}
	if fn.Syntax.Broken {
		worst = murky
	}
	g.roles.clarities[node] = worst
	return worst
}

func (g *Game) testClarity(fn *resolve.Func, test *flow.Test) clarity {
	switch outcome := g.splitTest(fn, test); {
	case outcome == online && !test.Holds, outcome == online.not() && test.Holds:
		return murky // Offline play.
	case test.Case != nil && outcome != undecided:
		return plain
	}
	return g.clarityOf(resolve.Expr{Func: fn, Syntax: test.Cond}, 0)
}

func (g *Game) clarityOf(cond resolve.Expr, depth int) clarity {
	named := givenName(cond.Func, cond.Syntax)
	cond = Source(cond.Func, cond.Syntax)
	fn := cond.Func
	of := func(part parser.Expr) clarity { return g.clarityOf(resolve.Expr{Func: fn, Syntax: part}, depth+1) }
	if depth > 2*maxAliases {
		return murky
	}
	switch syntax := cond.Syntax.(type) {
	case *parser.Unary:
		return of(syntax.X)
	case *parser.Binary:
		if syntax.Op == "and" || syntax.Op == "or" {
			return max(of(syntax.X), of(syntax.Y))
		}
		if _, literal := syntax.Y.(*parser.Bool); literal {
			return of(syntax.X)
		}
		if g.split(fn, syntax) == undecided && (g.isOwnPlayer(fn, syntax.X, syntax.Y) || g.isOwnPlayer(fn, syntax.Y, syntax.X)) {
			return ownPlayer
		}
	case *parser.Call:
		call := fn.CallAt(syntax)
		if callees, sure := call.Callees(); len(callees) > 0 {
			return g.predicateClarity(call, callees, sure, depth)
		}
		if call.Name == "is_multiplayer_authority" && g.splitAuthority(call) == undecided {
			return ownPlayer
		}
	}
	switch outcome := g.split(fn, cond.Syntax); {
	case outcome != undecided && (outcome.yes&outcome.no == 0 || outcome == online || outcome == online.not()):
		return plain
	case testsStatus(cond):
		return plain
	case roleName(named) || g.mayDependOnRole(cond):
		return murky
	}
	return plain
}

func testsStatus(cond resolve.Expr) bool {
	comparison, ok := cond.Syntax.(*parser.Binary)
	return ok && lastName(comparison.Y) == "CONNECTION_CONNECTED"
}

// isOwnPlayer reads a comparison of the peer's own id with a node's name, authority or id member.
func (g *Game) isOwnPlayer(fn *resolve.Func, id, other parser.Expr) bool {
	if !g.ownID(resolve.Expr{Func: fn, Syntax: id}) {
		return false
	}
	source := unconverted(resolve.Expr{Func: fn, Syntax: other})
	if call := callIn(source.Func, source.Syntax); call != nil {
		return call.Name == "get_multiplayer_authority"
	}
	v := source.Func.Variable(source.Syntax)
	return lastName(source.Syntax) == "name" || v != nil && v.Member && !v.Syntax.Const && !slices.Contains(wordsOf(v.Name), "server") && !slices.Contains(wordsOf(v.Name), "host")
}

func (g *Game) predicateClarity(call *resolve.Call, callees []*resolve.Func, sure bool, depth int) clarity {
	outcome := g.splitCall(call)
	if !sure || len(callees) > 1 || len(callees[0].Calls) > maxPredicateCalls || outcome == undecided && roleName(call.Name) {
		if roleName(call.Name) || slices.ContainsFunc(callees, mentionsRole) {
			return murky
		}
		return plain
	}
	predicate, worst := callees[0], plain
	if known, ok := g.roles.clarities[predicate]; ok {
		return known
	}
	g.roles.clarities[predicate] = murky
	for _, step := range g.Flow.Graph(predicate).Steps {
		if stmt, ok := step.Node.(*parser.Return); ok && stmt.Value != nil {
			worst = max(worst, g.clarityOf(resolve.Expr{Func: predicate, Syntax: stmt.Value}, depth+1))
		} else if step.Test != nil && step.Test.Holds {
			worst = max(worst, g.clarityOf(resolve.Expr{Func: predicate, Syntax: step.Test.Cond}, depth+1))
		}
	}
	if outcome == undecided && mentionsRole(predicate) {
		worst = murky
	}
	g.roles.clarities[predicate] = worst
	return worst
}

func mentionsRole(fn *resolve.Func) bool {
	return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool { return roleName(call.Name) })
}

// mayDependOnRole reports whether a condition that the model cannot read can still differ by role:
// by its words, by a flag that a caller passes, or by a member that only some peers set.
func (g *Game) mayDependOnRole(cond resolve.Expr) bool {
	if v := cond.Func.Variable(cond.Syntax); v != nil && !v.Member {
		return true
	}
	return contains(cond.Func, cond.Syntax, func(part resolve.Expr) bool {
		if text, ok := part.Syntax.(*parser.String); ok {
			return roleName(text.Value)
		}
		name := givenName(part.Func, part.Syntax)
		if name == "" || roleName(name) {
			return name != ""
		}
		v := part.Func.Variable(part.Syntax)
		return v != nil && v.Member && !v.Syntax.Const && g.setByRole(v)
	})
}

// setByRole reports whether a flag or a reference is given its value on some peers only.
func (g *Game) setByRole(member *resolve.Var) bool {
	if known, ok := g.roles.clarities[member]; ok {
		return known == murky
	}
	g.roles.clarities[member] = plain
	switch member.Declared().Name {
	case "float", "Vector2", "Vector3":
		return false
	}
	writes, _ := member.Writes()
	byRole := member.Syntax.Value != nil && g.split(member.Func, member.Syntax.Value).yes.partOfAll() ||
		slices.ContainsFunc(writes, func(write *resolve.Write) bool {
			if write.Op != "=" {
				return false
			}
			return g.Passing(write.Func, write.Syntax) != Anyone || g.split(write.Func, write.Value).yes.partOfAll() || g.RPCOf(write.Func) != nil ||
				g.sideAhead(write.Func, write.Syntax) != Anyone || roleName(write.Func.Name) || write.Assigned().Name == "bool" && !write.On().Self
		})
	if byRole {
		g.roles.clarities[member] = murky
	}
	return byRole
}

func (p Peers) partOfAll() bool { return p != 0 && p != Anyone }

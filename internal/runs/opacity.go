package runs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// GuardKind says how far the model understands the bearing of a place's guards on who gets there.
type GuardKind uint8

// The kinds of guard, best first.
const (
	// Understood is a test of the role that the model reads, or one that has nothing to do with roles.
	Understood GuardKind = iota
	// OwnPlayer is a test for the peer's own player, as in `if name == str(multiplayer.get_unique_id())`. A host passes it as a client does.
	OwnPlayer
	// Opaque may test the role in a way that the model cannot read, so that no one is known to pass it.
	Opaque
)

// opacity is the worst kind of the guards before a place, and the peers whose way they leave open.
type opacity struct {
	kind  GuardKind
	peers role.Set
}

// GuardAt returns the worst kind of the tests that decide whether a place runs.
func (g *Game) GuardAt(fn *resolve.Func, node parser.Node) GuardKind {
	return g.opacityAt(fn, node).kind
}

// TestsOwnPlayer reports whether a test only tells a peer's own player from the others, as `name == str(multiplayer.get_unique_id())` does.
func (g *Game) TestsOwnPlayer(fn *resolve.Func, test *flow.Test) bool {
	return test.Case == nil && g.asksOwnPlayer(flow.Source(fn, test.Cond), true)
}

// asksOwnPlayer looks into a predicate of one line, such as `is_local()`, only if calls is set.
func (g *Game) asksOwnPlayer(cond resolve.Expr, calls bool) bool {
	if comparison, ok := cond.Syntax.(*parser.Binary); ok {
		kind, _ := g.kindOfComparison(cond.Func, comparison)
		return kind == OwnPlayer
	}
	call := flow.CallIn(cond.Func, cond.Syntax)
	if call == nil || g.API.Call(call).Guard == api.IsAuthority {
		return call != nil
	}
	callees, sure := call.Callees()
	if !calls || !sure || len(callees) != 1 || len(callees[0].Returns) != 1 {
		return false
	}
	return g.asksOwnPlayer(flow.Source(callees[0], callees[0].Returns[0].Value), false)
}

// KindOfTest returns the kind of one test.
func (g *Game) KindOfTest(fn *resolve.Func, test *flow.Test) GuardKind {
	return g.variation().kindOfTest(fn, test)
}

// guardFor is the tests before a place, for the peers that get there.
type guardFor struct {
	fn      *resolve.Func
	guard   *flow.Guard
	passing role.Set
}

func (g *Game) guardFor(fn *resolve.Func, node parser.Node) guardFor {
	return guardFor{fn, g.Flow.Graph(fn).Guard(node), g.guards.passing(fn, node)}
}

func (t guardFor) outer() guardFor { return guardFor{t.fn, t.guard.Outer, t.passing} }

// openAt returns the peers for which the nearest of the tests can go either way.
func (g *Game) openAt(tests guardFor) role.Set {
	return g.guards.splitTest(tests.fn, tests.guard.Test).open() & tests.passing
}

// opaqueAnyway reports whether a place is opaque whatever its tests are.
func (v variation) opaqueAnyway(tests guardFor, node parser.Node) bool {
	return tests.fn.Syntax.Broken || tests.passing == role.Offline || v.loopsByRole(tests.fn, node)
}

func (g *Game) opacityAt(fn *resolve.Func, node parser.Node) opacity {
	return g.opacities.Get(node, func() opacity {
		tests := g.guardFor(fn, node)
		if g.variation().opaqueAnyway(tests, node) {
			return opacity{kind: Opaque, peers: role.Anyone}
		}
		return g.opacityOf(tests)
	})
}

func (g *Game) opacityOf(tests guardFor) opacity {
	if tests.guard == nil {
		return opacity{}
	}
	return g.guardOpacities.Get(tests, func() opacity {
		worst, open := g.opacityOf(tests.outer()), g.openAt(tests)
		if open == 0 || worst.kind == Opaque && open&^worst.peers == 0 {
			return worst
		}
		if kind := g.KindOfTest(tests.fn, tests.guard.Test); kind != Understood {
			return opacity{max(kind, worst.kind), worst.peers | open}
		}
		return worst
	})
}

// guardedAt reports whether [Game.GuardAt] is a kind or a worse one. It is for use while variation is being solved.
func (v variation) guardedAt(fn *resolve.Func, node parser.Node, least GuardKind) bool {
	tests := v.game.guardFor(fn, node)
	return v.opaqueAnyway(tests, node) || tests.guard != nil && v.get(guardOfKind{tests, least})
}

func (v variation) hasKind(key guardOfKind) bool {
	return v.game.openAt(key.guardFor) != 0 && v.kindOfTest(key.fn, key.guard.Test) >= key.least ||
		key.guard.Outer != nil && v.get(guardOfKind{key.outer(), key.least})
}

func (v variation) kindOfTest(fn *resolve.Func, test *flow.Test) GuardKind {
	cond := flow.Source(fn, test.Cond)
	if _, unread := cond.Syntax.(*parser.BadExpr); unread {
		return Opaque // Nobody is sure to get into a C# catch clause.
	}
	if test.Case == nil && !test.Holds && v.game.asksIfOnline(cond) {
		return Opaque // It is the way for offline play, which a peer in a session takes only while it connects.
	}
	if test.Case == nil && passesAtFirst(cond, test.Holds) {
		return Understood
	}
	if f, raised, ok := flagTested(cond, test); ok {
		if initial, known := f.initially(); known && initial == raised {
			return opaqueIf(v.get(flagSetUp{f.member}))
		} else if known && f.member.Value().Const != nil {
			return Opaque // Nobody passes `if debug:` while nothing changes `debug`.
		}
	}
	if test.Case != nil {
		return opaqueIf(v.switches(cond) || v.varies(cond))
	}
	if constant, known := cond.Value().Const.(bool); known && constant != test.Holds {
		return Opaque
	}
	return v.kindOf(cond, 0)
}

// asksIfOnline reports whether a condition calls a predicate such as `is_online()`, which is false unless the peer is connected.
func (g *Game) asksIfOnline(cond resolve.Expr) bool {
	call := flow.CallAt(cond.Func, cond.Syntax)
	if call == nil || len(g.Methods(call.Name)) == 0 {
		return false
	}
	callees, sure := call.Callees()
	if !sure || len(callees) != 1 || len(callees[0].Calls) > maxPredicateCalls {
		return false
	}
	predicate := callees[0]
	compares := func(expr parser.Expr, op string) bool {
		return flow.Contains(predicate, expr, func(part resolve.Expr) bool {
			comparison, ok := part.Syntax.(*parser.Binary)
			return ok && comparison.Op == op && flow.LastName(comparison.Y) == "CONNECTION_CONNECTED"
		})
	}
	return slices.ContainsFunc(predicate.Returns, func(stmt *parser.Return) bool {
		if literal, ok := stmt.Value.(*parser.Bool); ok && !literal.Value {
			tests := g.Flow.Graph(predicate).Tests(stmt)
			return slices.ContainsFunc(tests, func(test *flow.Test) bool {
				return test.Holds && compares(test.Cond, "!=") || !test.Holds && compares(test.Cond, "==")
			})
		}
		return compares(stmt.Value, "==")
	})
}

func opaqueIf(opaque bool) GuardKind {
	if opaque {
		return Opaque
	}
	return Understood
}

// flagTested reads `if dead` and `if state == State.DEAD`, and says whether the outcome is that the member has the value.
func flagTested(cond resolve.Expr, test *flow.Test) (f flag, raised, ok bool) {
	var value parser.Expr
	raised = test.Holds
	if comparison, ok := cond.Syntax.(*parser.Binary); ok && (comparison.Op == "==" || comparison.Op == "!=") && test.Case == nil {
		cond.Syntax, value, raised = comparison.X, comparison.Y, raised == (comparison.Op == "==")
	} else if test.Case != nil {
		if len(test.Case.Patterns) != 1 {
			return f, false, false
		}
		value = test.Case.Patterns[0]
	}
	if literal, ok := value.(*parser.Bool); ok {
		value, raised = nil, raised == literal.Value
	}
	if value != nil {
		if f.value = cond.Func.Eval(value).Const; f.value == nil {
			return f, false, false
		}
	}
	f.member = memberIn(cond)
	return f, raised, f.member != nil
}

// initially reports whether the member starts with the flag's value, if that is the same on every peer.
func (f flag) initially() (has, known bool) {
	member := f.member
	if member.Exported() || flow.GetterOf(member) != nil {
		return false, false
	}
	if member.Syntax.Value == nil {
		return false, f.value == nil && member.Declared().Name == "bool"
	}
	initial := member.Func.Eval(member.Syntax.Value).Const
	if f.value == nil {
		has, known = initial.(bool)
		return has, known
	}
	return initial == f.value, initial != nil
}

// choosesPath reports whether an expression is a parameter, or a local with several values. With `apply(hit, broadcast)`,
// one caller may pass what the other never does, so that the ways in say nothing of who passes the test.
func (g *Game) choosesPath(expr resolve.Expr) bool {
	local := expr.Func.LocalIn(flow.Source(expr.Func, expr.Syntax).Syntax)
	if local == nil || local.Declared().IsObject() {
		return false
	}
	return local.Param == nil || slices.ContainsFunc(g.CallGraph.Into(local.Func), func(edge *flow.Edge) bool {
		return edge.Kind != flow.Callback && (edge.Connection == nil || edge.Kind == flow.Handled)
	})
}

// switches is like [choosesPath], but leaves out a parameter that all callers work out as they go: `animate(Input.is_action_pressed("run"))`.
func (v variation) switches(expr resolve.Expr) bool {
	if !v.game.choosesPath(expr) {
		return false
	}
	source := flow.Source(expr.Func, expr.Syntax)
	local := source.Func.LocalIn(source.Syntax)
	if writes, _ := local.Writes(); local.Param == nil || len(writes) > 0 {
		return true
	}
	return v.get(switchOf{flow.Vertex{Func: local.Func}, slices.Index(local.Func.Params, local)})
}

// fixes reports whether an edge may always pass the same value for a parameter.
func (v variation) fixes(edge *flow.Edge, index int) bool {
	argument, known := flow.ArgumentFor(edge, index)
	switch edge.Kind {
	case flow.Received:
		return v.game.sendsUnseen() || len(v.game.Pairing.Links) > 0
	case flow.Handled:
		return v.get(switchOf{edge.Source(), index}) || edge.Connection.Handler != nil && isBound(edge.Connection.Handler)
	case flow.Sent:
		if args := v.game.Ops.SendOn(edge).Args; index < len(args) {
			argument, known = args[index], true
		}
	}
	if !known {
		return true
	}
	value := argument.Value()
	return value.Const != nil || value.IsNull() || len(value.Origins) > 0 || v.switches(argument)
}

func isBound(handler parser.Expr) bool {
	_, bound := resolve.Unbind(handler)
	return len(bound) > 0
}

// kindOf judges a condition, less the parts of it that the kind of peer decides.
func (v variation) kindOf(cond resolve.Expr, depth int) GuardKind {
	cond = flow.Source(cond.Func, cond.Syntax)
	g, fn := v.game, cond.Func
	of := func(part parser.Expr) GuardKind { return v.kindOf(resolve.Expr{Func: fn, Syntax: part}, depth+1) }
	switch {
	case depth > 2*maxPredicateDepth:
		return Opaque
	case g.guards.split(fn, cond.Syntax).open() == 0:
		return Understood
	}
	switch syntax := cond.Syntax.(type) {
	case *parser.Unary:
		return of(syntax.X)
	case *parser.Binary:
		if _, literal := syntax.Y.(*parser.Bool); literal {
			return of(syntax.X)
		}
		if syntax.Op == "and" || syntax.Op == "or" {
			return max(of(syntax.X), of(syntax.Y))
		}
		if kind, known := g.kindOfComparison(fn, syntax); known {
			return kind
		}
	case *parser.Call:
		call := fn.CallAt(syntax)
		if g.API.Call(call).Guard == api.IsAuthority && !call.On().Self {
			return OwnPlayer
		}
		if callees, sure := call.Callees(); sure && len(callees) == 1 && len(callees[0].Calls) <= maxPredicateCalls && call.On().Self {
			return v.kindOfPredicate(callees[0], depth)
		}
	}
	return opaqueIf(v.switches(cond) || v.varies(cond))
}

func (g *Game) kindOfComparison(fn *resolve.Func, comparison *parser.Binary) (kind GuardKind, known bool) {
	x, y := resolve.Expr{Func: fn, Syntax: comparison.X}, resolve.Expr{Func: fn, Syntax: comparison.Y}
	switch {
	case comparison.Op != "==" && comparison.Op != "!=":
		return Understood, false
	case g.API.Call(flow.CallIn(fn, x.Syntax)).Guard == api.ConnectionStatus:
		return Understood, true
	case g.isOwnPlayer(x, y) || g.isOwnPlayer(y, x):
		return OwnPlayer, true
	}
	return Opaque, g.choosesPath(x) && isFlagValue(y.Syntax)
}

// isOwnPlayer reads a comparison of the peer's own id with a node's name, its authority, or an id that each instance holds.
func (g *Game) isOwnPlayer(id, other resolve.Expr) bool {
	if !g.Ops.IsOwnID(id) {
		return false
	}
	other = netops.Unconverted(other)
	if call := flow.CallIn(other.Func, other.Syntax); call != nil {
		return g.API.Call(call).Guard == api.AuthorityID
	}
	if memberIn(other) == nil {
		return flow.LastName(other.Syntax) == "name"
	}
	// What an autoload or the current scene holds is one id for all, such as the host's.
	holder := flow.OwnerOfName(other)
	return len(holder.Nodes) > 0 && !slices.ContainsFunc(holder.Nodes, g.Tree.IsPermanent)
}

func (v variation) kindOfPredicate(predicate *resolve.Func, depth int) (worst GuardKind) {
	for _, step := range v.game.Flow.Graph(predicate).Steps {
		cond := resolve.Expr{Func: predicate}
		if stmt, ok := step.Node.(*parser.Return); ok {
			cond.Syntax = stmt.Value
		} else if step.Test != nil && step.Test.Holds {
			cond.Syntax = step.Test.Cond
		}
		if cond.Syntax != nil && worst < Opaque {
			// Each level of predicates counts for several, as they can call each other many times over.
			worst = max(worst, v.kindOf(cond, depth+3))
		}
	}
	return worst
}

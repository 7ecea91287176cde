package taint

import (
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Cause describes what may influence a place. Influence is wider than the flow of a value: it passes any operator or
// call of the engine, and goes from a test to what the test decides, as in `if pressed: heading.x -= 1`. It stays on one peer.
type Cause struct {
	// Is picks the expressions at which influence starts.
	Is func(resolve.Expr) bool
	// Through judges each expression on the way, and the variable that it goes into, which may be nil.
	Through func(expr resolve.Expr, into *resolve.Var) bool
	// Along judges each call, emission and connection on the way.
	Along func(*flow.Edge) bool
}

// Influence answers whether a [Cause] influences any place. It keeps its answers.
type Influence struct {
	game    *Game
	cause   Cause
	nearest *flow.Nearest[factor]
}

// factor is a holder's value, whether a function runs or a signal is emitted, or the outcome of some of a function's tests.
type factor struct {
	demand
	entry flow.Vertex
	// guard holds tests of entry.Func.
	guard *flow.Guard
}

// Influence returns the influence of a cause.
func (g *Game) Influence(cause Cause) *Influence {
	i := &Influence{game: g, cause: cause}
	i.nearest = flow.NewNearest(i.factorsOf, func(f factor) bool { return f.question != nil && f.expr.Syntax != nil && cause.Is(f.expr) })
	return i
}

// On returns the nearest expression of the cause on which it depends whether a place runs, or what one of its values is.
func (i *Influence) On(fn *resolve.Func, site parser.Node, values ...parser.Expr) (start resolve.Expr, found bool) {
	gathered := &factorList{Influence: i}
	for _, value := range values {
		gathered.value(in(fn, value))
	}
	gathered.tests(fn, site)
	gathered.entry(flow.Vertex{Func: fn})
	for _, f := range gathered.factors {
		if way := i.nearest.From(f); way != nil {
			return way[len(way)-1].expr, true
		}
	}
	return start, false
}

func (i *Influence) factorsOf(f factor) []factor {
	gathered := &factorList{Influence: i, of: f}
	switch {
	case f.guard != nil:
		gathered.guard(f.entry.Func, f.guard)
	case f.question == nil:
		gathered.callers()
	default:
		gathered.sources()
	}
	return gathered.factors
}

// factorList gathers what one factor depends on.
type factorList struct {
	*Influence
	of      factor
	factors []factor
}

func (l *factorList) sources() {
	switch expr := l.of.expr; {
	case expr.Syntax == nil:
		l.inflows()
	case expr.Func.Variable(expr.Syntax) != nil:
		l.inflows()
		l.parts(expr.Func.Variable(expr.Syntax))
	case callAt(expr) != nil && len(LikelyCallees(callAt(expr))) > 0:
		l.inflows()
	default:
		l.operands()
	}
}

func (l *factorList) value(expr resolve.Expr) {
	l.admit(demand{l.game.demand(holder{expr: expr}, nesting{}).question, l.callerOf(expr.Func)}, nil)
}

// callerOf returns the call whose arguments a function's parameters stand for, or nil.
func (l *factorList) callerOf(fn *resolve.Func) *resolve.Call {
	if fn == l.of.entry.Func || l.of.question != nil && fn == l.of.function() {
		return l.of.caller
	}
	return nil
}

func (l *factorList) admit(next demand, into *resolve.Var) bool {
	if next.expr.Syntax == nil || !l.cause.Through(next.expr, into) {
		return false
	}
	l.factors = append(l.factors, factor{demand: next})
	return true
}

func (l *factorList) entry(vertex flow.Vertex) { l.factors = append(l.factors, factor{entry: vertex}) }

// tests adds the conditions that lead to a place. What follows `if pressed: return` is what happens anyway.
func (l *factorList) tests(fn *resolve.Func, site parser.Node) {
	l.guard(fn, l.game.Flow.Graph(fn).Guard(site))
}

// guard adds the nearest tests, and the rest as one factor, which the places in a long function share.
func (l *factorList) guard(fn *resolve.Func, guard *flow.Guard) {
	const fewTests = 8
	for count := 0; guard != nil && count < fewTests; count, guard = count+1, guard.Outer {
		if _, compares := guard.Cond.(*parser.Binary); guard.Holds || compares {
			l.value(in(fn, guard.Cond))
		}
	}
	if guard != nil {
		l.factors = append(l.factors, factor{demand{caller: l.callerOf(fn)}, flow.Vertex{Func: fn}, guard})
	}
}

// stored adds a value that is put in a holder, and what decides that it is.
func (l *factorList) stored(value demand, into *resolve.Var) {
	if !l.admit(value, into) {
		return
	}
	l.tests(value.expr.Func, value.expr.Syntax)
	if into != nil && into.Member {
		l.entry(flow.Vertex{Func: value.expr.Func})
	}
}

func (l *factorList) inflows() {
	for link := range l.game.inflow(l.of.demand) {
		switch edge := link.origin.Edge; {
		case link.to == demand{}, link.ways&Sent != 0, edge != nil && !l.cause.Along(edge):
		case link.to.expr.Syntax != nil:
			whole := l.game.demand(link.to.holder, nesting{})
			l.stored(demand{whole.question, link.to.caller}, l.of.variable)
		default:
			l.factors = append(l.factors, factor{demand: link.to})
		}
	}
}

// parts adds what is assigned to a part of a vector or a container: `heading.x = 1`, `keys["left"] = true`.
func (l *factorList) parts(whole *resolve.Var) {
	if whole.Value().IsObject() {
		return
	}
	for _, part := range l.game.partsAssigned(whole) {
		l.stored(l.game.demand(holder{expr: part}, nesting{}), whole)
	}
}

func (g *Game) partsAssigned(whole *resolve.Var) []resolve.Expr {
	return g.parts.Get(whole, func() (values []resolve.Expr) {
		for _, read := range g.readsOf(whole) {
			target := parser.Node(read.Syntax)
			for isPartOf(read.Func.Parent(target), target) {
				target = read.Func.Parent(target)
			}
			if assign, ok := read.Func.Parent(target).(*parser.Assign); ok && target != read.Syntax && target == assign.Target {
				values = append(values, in(read.Func, assign.Value))
			}
		}
		return values
	})
}

func isPartOf(part, whole parser.Node) bool {
	switch part := part.(type) {
	case *parser.Selector:
		return part.X == whole
	case *parser.Index:
		return part.X == whole
	}
	return false
}

func (l *factorList) operands() {
	whole := l.of.expr
	if selector, ok := whole.Syntax.(*parser.Selector); ok {
		l.value(in(whole.Func, selector.X))
		return
	}
	parser.Walk(whole.Syntax, func(node parser.Node) bool {
		if _, lambda := node.(*parser.Lambda); lambda {
			return false
		}
		operand, ok := node.(parser.Expr)
		if ok && operand != whole.Syntax {
			l.value(in(whole.Func, operand))
			return false
		}
		return true
	})
}

func (l *factorList) callers() {
	for _, edge := range l.game.CallGraph.Edges(l.of.entry) {
		if edge.Source() == (flow.Vertex{}) || edge.Kind == flow.Sent || !l.cause.Along(edge) {
			continue
		}
		if edge.FromCode() {
			l.tests(edge.From, edge.Site)
		}
		l.entry(edge.Source())
	}
}

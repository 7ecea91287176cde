package taint

import (
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Origin is where the flow of a value starts: a literal, a call of the engine, a step that the search avoids,
// or the name of a variable that something other than known code fills.
type Origin struct {
	resolve.Expr
	// Edge is the way into a function that fills its parameter at Index, such as `peer_connected` or an RPC's arrival; or nil.
	Edge  *flow.Edge
	Index int
	// Part is set when the value lies somewhere in the expression, as an element of `get_peers()` does.
	Part bool
}

// Call returns the call that the origin is, or nil.
func (o Origin) Call() *resolve.Call {
	if o.Edge != nil {
		return nil
	}
	return callAt(o.Expr)
}

// Constant reports whether the origin is a value that never changes, or null.
func (o Origin) Constant() bool {
	return o.Edge == nil && o.Func.Variable(o.Syntax) == nil && (o.Value().Const != nil || o.Value().IsNull())
}

// each gives the answers to a demand to one function or the other.
func (g *Game) each(asked demand, avoid Way, onward func(demand), origin func(Origin)) {
	for link := range g.inflow(asked) {
		if link.leadsOn(avoid) {
			onward(link.to)
		} else {
			link.origin.Part = !asked.nesting.bare()
			origin(link.origin)
		}
	}
}

// Origins returns everything that an expression's value can come from, nearest first.
// It takes time in proportion to what it goes through. For one question about many places, use [Game.Source].
func (g *Game) Origins(expr resolve.Expr, avoid Way) []Origin {
	return g.origins(g.demand(holder{expr: expr}, nesting{}), avoid)
}

// Elements is like [Game.Origins] for the elements of an array, and the keys and values of a dictionary.
func (g *Game) Elements(container resolve.Expr, avoid Way) []Origin {
	of := func(kind slotKind) demand {
		return g.demand(holder{expr: container}, nesting{{kind: kind}})
	}
	return g.origins(of(entry), avoid, of(dictKey))
}

// Stored returns the expressions that are put into a container, by a literal or later, apart from literal text and numbers.
// Unlike [Game.Elements], it follows them no further.
func (g *Game) Stored(container resolve.Expr, avoid Way) []resolve.Expr {
	var stored []resolve.Expr
	store := func(fn *resolve.Func, parts ...parser.Expr) {
		for _, part := range parts {
			switch part.(type) {
			case *parser.String, *parser.Int, *parser.Float, *parser.Bool:
			default:
				stored = append(stored, in(fn, part))
			}
		}
	}
	var queue []demand
	asked := map[demand]bool{}
	// Literals are most of what is sent, and are read on the spot.
	ask := func(next demand) {
		whole := next.nesting == nesting{{kind: anywhere}}
		array, _ := next.expr.Syntax.(*parser.Array)
		dict, _ := next.expr.Syntax.(*parser.Dict)
		switch {
		case next.nesting.bare():
			store(next.expr.Func, next.expr.Syntax)
		case whole && array != nil:
			store(next.expr.Func, array.Elems...)
		case whole && dict != nil:
			for _, pair := range dict.Entries {
				store(next.expr.Func, pair.Key, pair.Value)
			}
		case !asked[next]:
			asked[next], queue = true, append(queue, next)
		}
	}
	ask(g.demand(holder{expr: container}, nesting{{kind: anywhere}}))
	for ; len(queue) > 0; queue = queue[1:] {
		g.each(queue[0], avoid, ask, func(Origin) {})
	}
	return stored
}

func (g *Game) origins(first demand, avoid Way, more ...demand) []Origin {
	var origins []Origin
	queue, asked, found := append([]demand{first}, more...), map[demand]bool{first: true}, map[Origin]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		g.each(queue[0], avoid, func(next demand) {
			if !asked[next] {
				asked[next], queue = true, append(queue, next)
			}
		}, func(origin Origin) {
			if !found[origin] {
				found[origin], origins = true, append(origins, origin)
			}
		})
	}
	return origins
}

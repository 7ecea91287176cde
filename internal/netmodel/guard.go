package netmodel

import (
	"strings"

	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// split is the peers for which a condition can be true, and those for which it can be false.
type split struct{ yes, no Peers }

var undecided = split{Anyone, Anyone}

func exactly(peers Peers) split { return split{peers, Anyone &^ peers} }

func (s split) not() split { return split{s.no, s.yes} }

func (s split) side(holds bool) Peers {
	if holds {
		return s.yes
	}
	return s.no
}

// split works out what a condition says of the peer that evaluates it.
func (g *Game) split(fn *resolve.Func, cond parser.Expr) split {
	source := Source(fn, cond)
	switch cond := source.Syntax.(type) {
	case *parser.Bool:
		if cond.Value {
			return exactly(Anyone)
		}
		return exactly(0)
	case *parser.Unary:
		if cond.Op == "not" {
			return g.split(source.Func, cond.X).not()
		}
	case *parser.Binary:
		return g.splitBinary(source.Func, cond)
	case *parser.Call:
		return g.splitCall(source.Func.CallAt(cond))
	}
	return undecided
}

func (g *Game) splitBinary(fn *resolve.Func, cond *parser.Binary) split {
	switch cond.Op {
	case "and":
		x, y := g.split(fn, cond.X), g.split(fn, cond.Y)
		return split{x.yes & y.yes, x.no | x.yes&y.no}
	case "or":
		x, y := g.split(fn, cond.X), g.split(fn, cond.Y)
		return split{x.yes | x.no&y.yes, x.no & y.no}
	case "in":
		return argumentTest(fn.Eval(cond.X))
	case "not in":
		return argumentTest(fn.Eval(cond.X)).not()
	case "==", "!=":
		equal := g.splitEquality(fn, cond.X, cond.Y)
		if equal == undecided {
			equal = g.splitEquality(fn, cond.Y, cond.X)
		}
		if cond.Op == "!=" {
			return equal.not()
		}
		return equal
	}
	return undecided
}

func (g *Game) splitEquality(fn *resolve.Func, x, y parser.Expr) split {
	other := fn.Eval(y)
	if literal, ok := y.(*parser.Bool); ok {
		if literal.Value {
			return g.split(fn, x)
		}
		return g.split(fn, x).not()
	}
	switch call := callIn(fn, x); {
	case call == nil:
	case displayTest(call, other):
		return exactly(Dedicated)
	case onAPI(call, "get_unique_id"):
		if id, _ := other.Int(); id == 1 {
			return exactly(Server)
		}
		if authority := callIn(fn, y); authority != nil && authority.Name == "get_multiplayer_authority" && authority.On().Self {
			return exactly(Authority)
		}
	}
	return undecided
}

func (g *Game) splitCall(call *resolve.Call) split {
	switch {
	case onAPI(call, "is_server"):
		return exactly(Server)
	case call.Name == "is_multiplayer_authority" && call.On().Self:
		return exactly(Authority)
	case featureTest(call):
		return split{Dedicated, Players}
	case call.Name == "has":
		return argumentTest(call.Arg(0))
	}
	callees, sure := call.Callees()
	if !sure || len(callees) != 1 || len(callees[0].Returns) == 0 || g.roles.asking[callees[0]] {
		return undecided
	}
	predicate := callees[0]
	g.roles.asking[predicate] = true
	defer delete(g.roles.asking, predicate)
	var result split
	for _, stmt := range predicate.Returns {
		passing, returned := g.passing(predicate, stmt), g.split(predicate, stmt.Value)
		result = split{result.yes | passing&returned.yes, result.no | passing&returned.no}
	}
	if !call.On().Self {
		return split{result.yes.AnyAuthority(), result.no.AnyAuthority()}
	}
	return result
}

// argumentTest reads a search for "--server" or the like among the command line's arguments.
// A server can often be started in other ways too, so their absence says little.
func argumentTest(needle *resolve.Value) split {
	switch text, _ := needle.Text(); text {
	case "--headless":
		return split{Dedicated, Anyone}
	case "--server", "--dedicated", "--dedicated-server", "--dedicated_server":
		return split{Server, Players}
	}
	return undecided
}

func displayTest(call *resolve.Call, other *resolve.Value) bool {
	return call.Name == "get_name" && call.Engine("DisplayServer") && other.Const == "headless"
}

func featureTest(call *resolve.Call) bool {
	if call.Name != "has_feature" || !call.Engine("OS") {
		return false
	}
	feature, _ := call.Arg(0).Text()
	return serverFeature(feature)
}

func serverFeature(feature string) bool {
	feature = strings.ToLower(feature)
	return feature == "dedicated_server" || feature == "server" || feature == "headless" || feature == "dedicated"
}

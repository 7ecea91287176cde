package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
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

func (g *Game) splitTest(fn *resolve.Func, test *flow.Test) split {
	if test.Case == nil {
		return g.split(fn, test.Cond)
	}
	if len(test.Case.Patterns) != 1 {
		return undecided
	}
	return g.splitEquality(fn, test.Cond, test.Case.Patterns[0])
}

// online is the split of a test for a peer: with none, everyone acts as a server.
var online = split{Anyone, Server}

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
	case *parser.TypeTest:
		if cond.Type.Names[0].Name == "OfflineMultiplayerPeer" {
			if cond.Negated {
				return online
			}
			return online.not()
		}
	case *parser.Ident, *parser.Selector:
		if name := lastName(cond); name == "multiplayer_peer" || name == "multiplayer" {
			return online
		}
		return g.splitFlag(source)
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
		return argumentTest(fn, cond.X)
	case "not in":
		return argumentTest(fn, cond.X).not()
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
	if _, null := y.(*parser.Null); null {
		if g.split(fn, x) == online {
			return online.not()
		}
		return undecided
	}
	if literal, ok := y.(*parser.Bool); ok {
		if literal.Value {
			return g.split(fn, x)
		}
		return g.split(fn, x).not()
	}
	switch call := callIn(fn, x); {
	case call != nil && call.Name == "get_name" && displayTest(call, fn.Eval(y)):
		return exactly(Dedicated)
	case !g.ownID(resolve.Expr{Func: fn, Syntax: x}):
	case fn.Eval(y).Const == int64(1):
		return exactly(Server)
	case ownName(fn, y) && g.namedAfterAuthority(fn.Class):
		return exactly(Authority)
	default:
		if authority := callIn(fn, y); authority != nil && authority.Name == "get_multiplayer_authority" {
			return g.splitAuthority(authority)
		}
	}
	return undecided
}

func ownName(fn *resolve.Func, expr parser.Expr) bool {
	name := unconverted(resolve.Expr{Func: fn, Syntax: expr})
	return lastName(name.Syntax) == "name" && ownerOfName(name).Self
}

func (g *Game) namedAfterAuthority(class *resolve.Class) bool {
	return slices.ContainsFunc(g.Handovers(), func(handover *Handover) bool {
		return class.Derives(handover.Func.Class) && handover.Target.Self && handover.FromName()
	})
}

// splitAuthority reads a call that asks about the authority of its receiver.
func (g *Game) splitAuthority(call *resolve.Call) split {
	switch on := call.On(); {
	case on.Self:
		return exactly(Authority)
	case !on.Partial && g.ownerOfAll(on.Nodes) == ServerOwned:
		return exactly(Server)
	}
	return undecided
}

func (g *Game) splitCall(call *resolve.Call) split {
	switch {
	case onAPI(call, "is_server"):
		return exactly(Server)
	case call.Name == "is_multiplayer_authority":
		return g.splitAuthority(call)
	case call.Name == "has_multiplayer_peer" || call.Name == "get_multiplayer_peer":
		return online
	case featureTest(call):
		return split{Dedicated, Players}
	case call.Name == "has" && len(call.Args) == 1:
		return argumentTest(call.Func, call.Args[0])
	case len(g.Methods(call.Name)) == 0:
		return undecided
	}
	callees, sure := call.Callees()
	if !sure || len(callees) != 1 {
		return undecided
	}
	return g.splitPredicate(callees[0], call.On().Self)
}

// maxPredicateCalls tells the project's small predicates from functions that do real work.
const maxPredicateCalls = 12

func (g *Game) splitPredicate(predicate *resolve.Func, onSelf bool) split {
	if len(predicate.Returns) == 0 || len(predicate.Calls) > maxPredicateCalls || g.roles.asking[predicate] || len(g.roles.asking) > maxAliases {
		return undecided
	}
	g.roles.asking[predicate] = true
	defer delete(g.roles.asking, predicate)
	var result split
	for _, stmt := range predicate.Returns {
		passing, returned := g.Passing(predicate, stmt), g.split(predicate, stmt.Value)
		result = split{result.yes | passing&returned.yes, result.no | passing&returned.no}
	}
	if !onSelf {
		if g.ownerOfClass(predicate.Class) == ServerOwned {
			result = split{result.yes & serverOwned, result.no & serverOwned}
		}
		return split{result.yes.AnyAuthority(), result.no.AnyAuthority()}
	}
	return result
}

// argumentTest reads a search for "--server" or the like among the command line's arguments.
// A server can often be started in other ways too, so their absence says little.
func argumentTest(fn *resolve.Func, needle parser.Expr) split {
	if _, literal := needle.(*parser.String); !literal && lastName(needle) != strings.ToUpper(lastName(needle)) {
		return undecided
	}
	switch text, _ := fn.Eval(needle).Text(); text {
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

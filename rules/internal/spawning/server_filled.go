package spawning

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// emptyOnClients returns the member whose being zero or empty is all that a call on self waits for, if clients never get it filled; or nil.
func (p *pass) emptyOnClients(call *resolve.Call) *resolve.Var {
	fn := call.Func
	tests := p.Flow.Graph(fn).Tests(call.Syntax)
	if len(tests) != 1 || !call.On().Self {
		return nil
	}
	member := fn.Variable(testedEmpty(fn, tests[0]))
	if member == nil || !member.Member || member.Exported() || flow.GetterOf(member) != nil || !startsEmpty(member) || p.Ops.Replicates(member.Name) {
		return nil
	}
	regularly := p.CallGraph.Paths(flow.Search{
		From: api.Tick | api.Ready | api.Timer, Avoid: flow.Unsure | flow.Remote | flow.OtherObject,
		Through: func(at *resolve.Func, site parser.Node) bool { return at == fn || p.Runs.OnlyRoleTests(at, site) },
	})
	if !regularly.Enter(fn) || !p.Runs.SurelyAt(fn, fn.Syntax, role.Client) || !p.filledByServerAlone(member) {
		return nil
	}
	return member
}

// testedEmpty returns the expression that a test finds zero or empty, or nil.
func testedEmpty(fn *resolve.Func, test *flow.Test) parser.Expr {
	if x, op, y := comparisonIn(fn, test); op != "" {
		if bound, known := y.Value().Number(); !known || (bound != 0 || op != "==" && op != "<=") && (bound <= 0 || op != "<") {
			return nil
		}
		switch call := flow.CallIn(fn, x.Syntax); {
		case call != nil && call.Name == "size":
			return call.Receiver
		case call != nil && call.Name == "len" && len(call.Args) == 1:
			return call.Args[0]
		}
		return x.Syntax
	}
	if call := flow.CallIn(fn, test.Cond); call != nil && call.Name == "is_empty" && test.Holds {
		return call.Receiver
	}
	if test.Case == nil && !test.Holds {
		return test.Cond
	}
	return nil
}

func startsEmpty(member *resolve.Var) bool {
	switch first := member.Syntax.Value.(type) {
	case nil:
		return true
	case *parser.Array:
		return len(first.Elems) == 0
	case *parser.Dict:
		return len(first.Entries) == 0
	}
	number, known := member.Func.Eval(member.Syntax.Value).Number()
	return known && number == 0
}

// filledByServerAlone reports whether the server gives a member a value or an element, and nothing on a client can.
func (p *pass) filledByServerAlone(member *resolve.Var) bool {
	fillers := map[parser.Node]*resolve.Func{}
	writes, complete := member.Writes()
	for _, write := range writes {
		if write.Op != "-=" {
			fillers[write.Syntax] = write.Func
		}
	}
	adders := []string{"append", "append_array", "push_back", "push_front", "insert", "assign", "merge", "resize", "get_or_add", "set"}
	for _, read := range p.Taint.Mentioning(member) {
		selector, _ := read.Func.Parent(read.Syntax).(*parser.Selector)
		if selector != nil && slices.Contains(adders, selector.Name.Name) {
			fillers[read.Func.Parent(selector)] = read.Func
		}
	}
	for site, fn := range fillers {
		if p.Runs.PeersAt(fn, site)&role.Client != 0 {
			return false
		}
	}
	return complete && len(fillers) > 0
}

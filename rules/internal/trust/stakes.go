package trust

import (
	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// traits is what the game's own code shows about a member.
type traits struct {
	// number is an int or a float, and stock one that starts with something to lose: `var leben := 100`.
	number, stock bool
	// counted is added to or taken from. For a clock, that is by the frame's time.
	counted, clock bool
	// measured changes by other steps than one. watched is compared by size, or handed to a signal or to a control's method.
	measured, watched bool
	// decides is compared with a fixed limit: `if leben <= 0`. shown is put on the screen.
	decides, shown bool
	// chooses picks one of several things: it is an enum, an index, a peer's id, or a count of those who have answered.
	chooses bool
	// places is copied from or to a node's position.
	places bool
}

// quantity reports whether the member is an amount that the game keeps, such as health or gold.
func (t traits) quantity() bool {
	return !t.chooses && (t.counted || t.number && !t.clock && (t.stock || t.decides))
}

// stakes tells what of a game's state is worth cheating at.
type stakes struct {
	*pass
	frameTime *taint.Source
	known     lazy.Map[*resolve.Var, traits]
}

func (p *pass) stakes() *stakes {
	isDelta := func(origin taint.Origin) bool { return origin.Edge != nil && origin.Edge.Trigger&api.Tick != 0 }
	return &stakes{pass: p, frameTime: p.Taint.Source(taint.Kept|taint.Sent|taint.Contained, isDelta)}
}

// of returns the traits of a member, which may be nil.
func (s *stakes) of(member *resolve.Var) traits {
	if member == nil {
		return traits{}
	}
	return s.known.Get(member, func() traits {
		t := traits{chooses: isEnum(member, member.Syntax.Type)}
		first := member.Func.Eval(member.Syntax.Value)
		amount, constant := first.Number()
		t.number = isScalar(member.Declared()) || isScalar(first.Type)
		t.stock = constant && amount > 1 || !constant && member.Func.Variable(member.Syntax.Value) != nil
		for _, mention := range s.Taint.Mentioning(member) {
			s.learn(&t, mention)
		}
		return t
	})
}

func isScalar(typ resolve.Type) bool { return typ.Name == "int" || typ.Name == "float" }

// isEnum reports whether a variable's type, or its first value, is of an enum.
func isEnum(v *resolve.Var, written *parser.Type) bool {
	if written != nil {
		return v.Declared().Name == "int" && (written.Names[0].Name != "int" || len(written.Names) > 1)
	}
	if v.Syntax == nil {
		return false
	}
	value, dotted := v.Syntax.Value.(*parser.Selector)
	return dotted && v.Func.Variable(value) == nil && v.Func.Eval(value).Name == "int"
}

// learn adds what one mention of a member shows.
func (s *stakes) learn(t *traits, mention resolve.Expr) {
	fn := mention.Func
	switch parent := fn.Parent(mention.Syntax).(type) {
	case *parser.Binary:
		other := parent.X
		if other == mention.Syntax {
			other = parent.Y
		}
		learnComparison(t, parent.Op, resolve.Expr{Func: fn, Syntax: other})
	case *parser.Index:
		t.chooses = t.chooses || parent.Index == mention.Syntax
	case *parser.Match:
		t.chooses = true
	case *parser.Call:
		call := fn.CallAt(parent)
		t.chooses = t.chooses || s.API.Does(call, api.SetsAuthority) || s.addresses(call, mention.Syntax)
	}
	for _, outer := range fn.Enclosing(mention.Syntax) {
		if assign, ok := outer.(*parser.Assign); ok {
			s.learnAssignment(t, mention, assign)
		} else if syntax, ok := outer.(*parser.Call); ok {
			call := fn.CallAt(syntax)
			t.watched = t.watched || call != nil && (call.Name == "emit" || call.Name == "emit_signal" || api.ShowsText(call.Name))
		}
	}
}

func learnComparison(t *traits, op string, other resolve.Expr) {
	ordered := op == "<" || op == "<=" || op == ">" || op == ">="
	if !ordered && op != "==" && op != "!=" {
		return
	}
	_, fixed := other.Value().Number()
	t.decides, t.watched = t.decides || fixed && ordered, t.watched || ordered
	// As in `if loaded == players.size()`.
	t.chooses = t.chooses || flow.Contains(other.Func, other.Syntax, func(part resolve.Expr) bool {
		call := flow.CallIn(part.Func, part.Syntax)
		return call != nil && (call.Name == "size" || call.Name == "len")
	})
}

func (s *stakes) learnAssignment(t *traits, mention resolve.Expr, assign *parser.Assign) {
	fn := mention.Func
	if assign.Target == mention.Syntax {
		if steps(fn, assign) {
			timed := s.frameTime.May(resolve.Expr{Func: fn, Syntax: assign.Value})
			t.counted, t.clock = t.counted || !timed, t.clock || timed
			step, _ := fn.Eval(assign.Value).Number()
			t.measured = t.measured || step != 1
		}
		t.places = t.places || api.Places(flow.LastName(assign.Value))
	} else if assign.Value.Range().Contains(mention.Syntax.Range()) {
		target := flow.LastName(assign.Target)
		t.shown = t.shown || api.ShowsText(target) || target == "value"
		t.places = t.places || api.Places(target) && assign.Value == mention.Syntax
	}
}

// steps reports whether an assignment adds to a number or takes from it: `x -= n`, `x = max(x - n, 0)`.
func steps(fn *resolve.Func, assign *parser.Assign) bool {
	if typ := fn.Eval(assign.Target).Type; typ.Name != "" && !isScalar(typ) || fn.Eval(assign.Value).Name == "String" {
		return false
	}
	return assign.Op == "+=" || assign.Op == "-=" || flow.Contains(fn, assign.Value, func(part resolve.Expr) bool {
		sum, ok := part.Syntax.(*parser.Binary)
		return ok && (sum.Op == "+" || sum.Op == "-") && flow.SameVariable(part.Func, sum.X, assign.Target)
	})
}

// isCounting reports whether a change adds to a number or takes from it, which may lie in a container: `scores[id] += 1`.
func (s *stakes) isCounting(change *taint.Change) bool {
	assign, ok := change.Site.(*parser.Assign)
	return ok && steps(change.Func, assign) && !s.of(change.Member).chooses && !s.of(change.Member).clock
}

// ofWorld reports whether a change moves, spawns, frees or hands over a node.
func ofWorld(change *taint.Change) bool {
	switch change.Kind {
	case taint.ChangesAuthority, taint.Spawns, taint.Frees:
		return true
	}
	return change.Kind == taint.ChangesPosition && change.Member == nil
}

// matters reports whether a change bears on the game, whatever its caller sends.
func (s *stakes) matters(change *taint.Change) bool {
	if ofWorld(change) || s.isCounting(change) {
		return true
	}
	t := s.of(change.Member)
	return t.quantity() || t.places || t.number && !t.chooses && !t.clock && (t.shown || s.Ops.Replicates(change.Name))
}

// slight reports whether a change is of a count that only keeps the books, such as of the peers that have loaded.
func (s *stakes) slight(change *taint.Change) bool {
	t := s.of(change.Member)
	return t.counted && !t.measured && !t.stock && !t.watched && !t.shown && !t.places && change.Member.Setter == nil && !s.Ops.Replicates(change.Name)
}

// proven reports whether more than one thing shows that a member decides the game.
func (s *stakes) proven(member *resolve.Var) bool {
	t := s.of(member)
	return t.places || t.quantity() && t.counted && (t.stock || t.decides || t.shown || s.Ops.Replicates(member.Name))
}

package runs

import (
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
)

// flag is a member with one value that it may hold, as in `mode == Mode.SERVER`. A nil value stands for any that is true, as in `if is_host`.
type flag struct {
	member *resolve.Var
	value  any
}

// maxFlagWrites tells a flag of the peer's role, which is set in a few places, from the game's changing state.
const maxFlagWrites = 8

// isFlagValue reports whether an expression is a literal or is written as a constant is, which spares evaluating any other.
func isFlagValue(expr parser.Expr) bool {
	switch expr.(type) {
	case *parser.Int, *parser.String:
		return true
	}
	name := flow.LastName(expr)
	return name != "" && name == strings.ToUpper(name)
}

func memberIn(expr resolve.Expr) *resolve.Var {
	if v := expr.Func.Variable(expr.Syntax); v != nil && v.Member && !v.Syntax.Const {
		return v
	}
	return nil
}

// splitFlag reads a member such as `is_host` by what is stored in it and where, whatever it is called.
func (r *guardReader) splitFlag(expr resolve.Expr, value any) split {
	member := memberIn(expr)
	if member == nil || r.below == nil {
		return undecided
	}
	if getter := flow.GetterOf(member); getter != nil {
		if value != nil {
			return undecided
		}
		return r.splitPredicate(getter, flow.OwnerOfName(expr).Self)
	}
	if r.flagless == nil {
		return undecided
	}
	f := flag{member, value}
	result := r.flags.Get(f, func() split { return r.readFlag(f) })
	if result == undecided || flow.OwnerOfName(expr).Self {
		return result
	}
	return r.game.seenFromElsewhere(result, member.Func.Class)
}

func (r *guardReader) readFlag(f flag) split {
	g, member := r.game, f.member
	initial := exactly(0)
	if member.Syntax.Value != nil {
		initial = r.stored(f, member.Func, member.Syntax.Value)
	} else if f.value == int64(0) || f.value == "" {
		return undecided
	}
	if initial.yes == everybody || member.Exported() || g.Ops.Replicates(member.Name) {
		return undecided
	}
	writes, complete := member.Writes()
	if !complete || len(writes) > maxFlagWrites {
		return undecided
	}
	// told holds the peers that set the flag as they take their role, and lowered those that may clear it during a session.
	raised, told, lowered := initial.yes, initial.yes&^initial.no, role.Set(0)
	for _, write := range writes {
		if write.Op != "=" || write.Key != nil {
			return undecided
		}
		if write.Func == flow.SetterOf(member) {
			continue
		}
		value, writers := r.stored(f, write.Func, write.Value), r.flagless.passing(write.Func, write.Syntax)
		if side := g.Ops.SideAhead(write.Func, write.Syntax); side != role.Anyone {
			writers = side
		}
		if !write.On().Self {
			value, writers = value.roles(), writers.Roles()
		}
		if raised |= value.yes & writers; raised&role.Anyone == role.Anyone {
			return undecided
		}
		if g.Ops.Starts(write.Func) || value.open() == 0 && value.no&role.Anyone != 0 {
			told |= value.yes & writers
		}
		if value.no&writers != 0 && !g.Ops.EndsSession(write.Func) && g.Flow.TriggerOf(write.Func)&api.Start == 0 {
			lowered |= value.no & writers
		}
	}
	if raised&role.Anyone == 0 {
		return undecided
	}
	// Those who can raise a flag such as `is_connected` need not have.
	return split{raised, everybody&^(told&^lowered) | initial.no&role.Offline}
}

// stored returns for whom an expression can be the flag's value, and for whom it can be another.
func (r *guardReader) stored(f flag, fn *resolve.Func, expr parser.Expr) split {
	if f.value == nil {
		return r.below.split(fn, expr)
	}
	switch value := fn.Eval(expr).Const; value {
	case nil:
		return undecided
	case f.value:
		return exactly(everybody)
	}
	return exactly(0)
}

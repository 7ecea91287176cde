package rollback

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// slot is a member or an engine property as code names it, or one axis of it.
type slot struct {
	// whole leaves the axis out.
	whole      resolve.Expr
	name, axis string
	// member is nil for a property of the engine.
	member *resolve.Var
}

func slotOf(fn *resolve.Func, expr parser.Expr) (slot, bool) {
	axis := ""
	if part, ok := expr.(*parser.Selector); ok && slices.Contains([]string{"x", "y", "z"}, part.Name.Name) && fn.Variable(expr) == nil {
		expr, axis = part.X, part.Name.Name
	}
	name := flow.LastName(expr)
	if name == "" || fn.LocalIn(expr) != nil {
		return slot{}, false
	}
	return slot{resolve.Expr{Func: fn, Syntax: expr}, name, axis, fn.Variable(expr)}, true
}

// changeAt returns the slot that a place assigns to.
func changeAt(fn *resolve.Func, site parser.Node) (slot, bool) {
	if assign, ok := site.(*parser.Assign); ok {
		return slotOf(fn, assign.Target)
	}
	return slot{}, false
}

func (s slot) owner() *resolve.Value { return flow.OwnerOfName(s.whole) }

// overlaps reports whether two slots may share a value, if they are of one object.
func (s slot) overlaps(other slot) bool {
	return s.member == other.member && sameState(s.name, other.name) && (s.axis == "" || other.axis == "" || s.axis == other.axis)
}

// sameState reports whether two properties are one, or are ways to say where a node is of which one holds the other.
func sameState(a, b string) bool {
	first, second := api.LookOfProperty(a), api.LookOfProperty(b)
	return a == b || first != nil && second != nil && first.Look.Places() && slices.Contains(first.Look.Overlapping(), second.Look)
}

// readIn reports whether an expression uses the slot's value.
func (s slot) readIn(fn *resolve.Func, expr parser.Expr) bool {
	var otherAxes []parser.Expr
	return flow.Contains(fn, expr, func(part resolve.Expr) bool {
		if flow.LastName(part.Syntax) == "" || slices.Contains(otherAxes, part.Syntax) {
			return false
		}
		read, ok := slotOf(part.Func, part.Syntax)
		if selector, dotted := part.Syntax.(*parser.Selector); dotted {
			otherAxes = append(otherAxes, selector.Name)
			if ok && read.axis != "" {
				otherAxes = append(otherAxes, selector.X)
			}
		}
		return ok && read.overlaps(s) && mayBeOne(read.owner(), s.owner())
	})
}

func mayBeOne(a, b *resolve.Value) bool {
	return a.Self && b.Self || !a.Self && !b.Self && len(a.Nodes) == 1 && b.Holds(a.Nodes[0])
}

// updatedBy reports whether an assignment to the slot makes the new value from the old. Putting a saved value back does not.
func (s slot) updatedBy(fn *resolve.Func, assign *parser.Assign) bool {
	if assign.Op != "=" {
		return !zeroes(fn, assign)
	}
	source := flow.Source(fn, assign.Value)
	if copied, ok := slotOf(source.Func, source.Syntax); ok && copied.overlaps(s) {
		return false
	}
	return s.readIn(fn, assign.Value) && !brakes(fn, assign)
}

// brakes reports whether an assignment is `move_toward(v, 0, SPEED)`. With the full speed as its step, that stops at once.
func brakes(fn *resolve.Func, assign *parser.Assign) bool {
	call := flow.CallIn(fn, assign.Value)
	if call == nil || call.Name != "move_toward" || len(call.Args) != 3 {
		return false
	}
	goal, known := call.Arg(1).Number()
	step := flow.Source(call.Func, call.Args[2])
	member := step.Func.Variable(step.Syntax)
	return known && goal == 0 && member != nil && member.Member && isSpeed(member)
}

// isSpeed reports whether code multiplies something by a member, as it does a direction by the full speed.
func isSpeed(member *resolve.Var) bool {
	return slices.ContainsFunc(flow.ReadsOf(member), func(read resolve.Expr) bool {
		product, ok := read.Func.Parent(read.Syntax).(*parser.Binary)
		return ok && product.Op == "*"
	})
}

// zeroes reports whether an assignment leaves a zero.
func zeroes(fn *resolve.Func, assign *parser.Assign) bool {
	isZero := func(expr parser.Expr) bool {
		number, known := fn.Eval(expr).Number()
		return known && number == 0
	}
	value := flow.Source(fn, assign.Value).Syntax
	if assign.Op != "=" && assign.Op != "*=" {
		return false
	}
	if made, ok := value.(*parser.Call); ok && strings.HasPrefix(flow.LastName(made.Fun), "Vector") {
		return !slices.ContainsFunc(made.Args, func(arg parser.Expr) bool { return !isZero(arg) })
	}
	return flow.LastName(value) == "ZERO" || isZero(value)
}

// resets reports whether a place gives the slot a value that owes nothing to the one before.
func (s slot) resets(fn *resolve.Func, site parser.Node) bool {
	changed, ok := changeAt(fn, site)
	if !ok || !changed.overlaps(s) {
		return false
	}
	assign := site.(*parser.Assign)
	return zeroes(fn, assign) || brakes(fn, assign) || assign.Op == "=" && !changed.readIn(fn, assign.Value)
}

// resetter finds where replayed code has given a slot a new value.
type resetter struct {
	*pass
	slot slot
	// always is set for the functions that reset the slot on every way through.
	always *flow.Solver[*resolve.Func, bool]
}

func (p *pass) resetterOf(s slot) *resetter {
	r := &resetter{pass: p, slot: s}
	r.always = flow.NewBoolSolver(func(fn *resolve.Func, get func(*resolve.Func) bool) bool {
		return r.before(fn, p.Flow.Graph(fn).Exit, get)
	})
	return r
}

// before reports whether every way to a step resets the slot, and does not put a saved value back.
func (r *resetter) before(fn *resolve.Func, end *flow.Step, always func(*resolve.Func) bool) bool {
	graph, old := r.Flow.Graph(fn), false
	graph.Before(end, func(step *flow.Step) bool {
		old = old || step == graph.Entry || r.restores(fn, step.Node)
		return !r.slot.resets(fn, step.Node) && !slices.ContainsFunc(r.runBy(fn, step), always)
	})
	return !old
}

// restores reports whether a place assigns the slot a local's copy of it.
func (r *resetter) restores(fn *resolve.Func, site parser.Node) bool {
	changed, ok := changeAt(fn, site)
	if !ok || !changed.overlaps(r.slot) {
		return false
	}
	assign := site.(*parser.Assign)
	return assign.Op == "=" && !brakes(fn, assign) && !changed.updatedBy(fn, assign) && changed.readIn(fn, assign.Value)
}

func (p *pass) runBy(fn *resolve.Func, step *flow.Step) []*resolve.Func {
	if call := flow.CallAt(fn, step.Node); call != nil {
		return p.Flow.Runs(call)
	}
	if changed, ok := changeAt(fn, step.Node); ok && flow.SetterOf(changed.member) != nil {
		return []*resolve.Func{flow.SetterOf(changed.member)}
	}
	return nil
}

// leftFromLastTick reports whether the slot can still hold, at a place, what the tick before left in it.
func (r *resetter) leftFromLastTick(t *tick, at place, all []*tick) bool {
	return !at.anyLevel(func(fn *resolve.Func, site parser.Node) bool {
		return r.before(fn, r.Flow.Graph(fn).At(site), r.always.Get)
	}) && !slices.ContainsFunc(all, func(other *tick) bool {
		return other != t && t.sharesSetup(other) && r.always.Get(other.Func)
	})
}

// propertyOf returns an entry's property without its parts.
func propertyOf(entry *netops.Replicated) string {
	name, _, _ := strings.Cut(entry.Name, ":")
	return name
}

package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
)

// localInput is the influence of a peer's keys and mouse on every copy of a scene.
type localInput struct {
	*everyCopy
	*taint.Influence
}

func (c *everyCopy) localInput() *localInput {
	return &localInput{c, c.Taint.Influence(taint.Cause{Is: c.readsInput, Through: c.carries, Along: c.leadsAlike})}
}

// readsInput reports whether an expression polls the input, or is the event of an input callback.
func (p *pass) readsInput(expr resolve.Expr) bool {
	fn := expr.Func
	if call, ok := expr.Syntax.(*parser.Call); ok {
		return p.API.Does(fn.CallAt(call), api.PollsInput) && !p.onlyOnStart(fn, call)
	}
	event := fn.LocalIn(expr.Syntax)
	return event != nil && event.Param != nil && p.Flow.TriggerOf(event.Func) == api.Input
}

// onlyOnStart reports whether a place runs only as a node is made or arrives. A key that is read then steers nothing.
func (p *pass) onlyOnStart(fn *resolve.Func, site parser.Node) bool {
	if p.Runs.TriggersOf(fn)&^api.Start != 0 || p.Flow.AwaitBefore(fn, site) != nil {
		return false
	}
	// A loop that waits, or a function that defers itself, goes on for the whole game.
	return p.CallGraph.Ascend(fn, func(edge *flow.Edge) flow.Verdict {
		if edge.Traits()&flow.Later != 0 || edge.FromCode() && p.Flow.AwaitBefore(edge.From, edge.Site) != nil {
			return flow.Stop
		}
		return flow.Follow
	}) == nil
}

// carries reports whether an expression takes the input on to every copy.
func (c *everyCopy) carries(expr resolve.Expr, into *resolve.Var) bool {
	if c.Ops.MayBeTickInput(into) {
		return false
	}
	if c.reaches(expr.Func, expr.Syntax) {
		return !c.cancelledForOthers(expr)
	}
	// An autoload may gather the input for all to read. If it hands the input to a player, it chooses which.
	return c.isShared(expr.Func) && (into == nil || !c.has(into.Func.Class))
}

func (c *everyCopy) leadsAlike(edge *flow.Edge) bool {
	if edge.To.Func != nil && !c.isShared(edge.To.Func) {
		return c.takes(edge)
	}
	return edge.Sure && (edge.From == nil || c.isShared(edge.From) || c.takes(edge))
}

func (p *pass) isShared(fn *resolve.Func) bool { return p.isOutside(fn.Class.Self()) }

// cancelledForOthers reads `axis * float(is_multiplayer_authority())`, and `axis` after `if not is_multiplayer_authority(): axis = 0`.
func (c *everyCopy) cancelledForOthers(expr resolve.Expr) bool {
	if product, ok := expr.Syntax.(*parser.Binary); ok && product.Op == "*" {
		return flow.Contains(expr.Func, product, func(part resolve.Expr) bool {
			call := flow.CallIn(part.Func, part.Syntax)
			return call != nil && c.asksOwner(call)
		})
	}
	variable := expr.Func.Variable(expr.Syntax)
	if variable == nil {
		return false
	}
	writes, _ := variable.Writes()
	return slices.ContainsFunc(writes, func(write *resolve.Write) bool {
		if write.Func != expr.Func || write.Op != "=" || write.At().Start > expr.At().Start {
			return false
		}
		return c.Runs.Passing(write.Func, write.Syntax)&role.Others != 0 && !c.passes(write.Func, write.Syntax)
	})
}

package taint

import (
	"slices"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// ChangeSearch describes changes, and the ways to them. Calls, signals, lambdas, setters and getters always lead on.
type ChangeSearch struct {
	Wants func(*Change) bool
	// Through, if not nil, judges each place on the way, and the change's own.
	Through func(fn *resolve.Func, site parser.Node) bool
	// Relays, if not nil, says into which RPCs a send leads on.
	Relays func(*netops.RPC) bool
}

// FindChange returns a function that gives the nearest wanted change which a function makes, or nil.
// It is a summary over the call graph: all its answers together take linear time.
func (g *Game) FindChange(search ChangeSearch) func(*resolve.Func) *Change {
	if search.Through == nil {
		search.Through = func(*resolve.Func, parser.Node) bool { return true }
	}
	own := func(fn *resolve.Func) *Change {
		changes := g.ownChanges(fn)
		if i := slices.IndexFunc(changes, func(c *Change) bool { return search.Wants(c) && search.Through(fn, c.Site) }); i >= 0 {
			return changes[i]
		}
		return nil
	}
	nearest := flow.NewNearest(func(from flow.Vertex) []flow.Vertex {
		return g.runBy(from, search)
	}, func(at flow.Vertex) bool { return at.Func != nil && own(at.Func) != nil })
	return func(fn *resolve.Func) *Change {
		if way := nearest.From(flow.Vertex{Func: fn}); way != nil {
			return own(way[len(way)-1].Func)
		}
		return nil
	}
}

func (g *Game) runBy(from flow.Vertex, search ChangeSearch) []flow.Vertex {
	var next []flow.Vertex
	for _, edge := range g.Flow.Out(from) {
		if from.Hub != nil || search.Through(from.Func, edge.Site) {
			next = append(next, edge.To)
		}
	}
	if from.Hub != nil || search.Relays == nil {
		return next
	}
	for _, call := range from.Func.Calls {
		send := g.Ops.SendAt(call)
		if send == nil || !search.Through(from.Func, call.Syntax) {
			continue
		}
		for _, receiver := range g.Receivers(send) {
			if rpc := g.Ops.RPCOf(receiver); rpc != nil && search.Relays(rpc) {
				next = append(next, flow.Vertex{Func: receiver})
			}
		}
	}
	return next
}

// OwnChanges returns the changes in a function's own body, in source order, less those that sound cosmetic.
func (g *Game) OwnChanges(fn *resolve.Func) []*Change {
	return lists.Filter(g.ownChanges(fn), func(change *Change) bool { return !change.SoundsCosmetic })
}

// Changes lists the [Game.OwnChanges] of a function and of all that it surely runs before it returns, nearest first.
// The list can be as long as the game, so ask [Game.FindChange] where one change will do.
func (g *Game) Changes(fn *resolve.Func) []*Change {
	return g.below.Get(fn, func() (changes []*Change) {
		for _, run := range g.Flow.RunFrom(fn) {
			changes = append(changes, g.OwnChanges(run)...)
		}
		return slices.Clip(changes)
	})
}

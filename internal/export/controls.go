package export

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// control is a place that shows, hides, disables or frees a node.
type control struct {
	fn   *resolve.Func
	site parser.Node
	name string
	// value is what a property is set to; nil for a call.
	value parser.Expr
	on    func() *resolve.Value
}

func (g *Game) controls() (controls []control) {
	for _, name := range g.API.Names(api.ShowsControl, api.FreesNode) {
		for _, call := range g.Calls(name) {
			controls = append(controls, control{call.Func, call.Syntax, name, nil, call.On})
		}
		for _, write := range g.Writes(name) {
			controls = append(controls, control{write.Func, write.Syntax, name, write.Value, write.On})
		}
	}
	return controls
}

// shows reports whether the place may let a player use the node.
func (c control) shows() bool {
	if c.value == nil {
		return c.name == "show"
	}
	return c.fn.Eval(c.value).Const != (c.name == "disabled")
}

// holds reports whether the control is a node or lies above it.
func (c control) holds(node *project.Node) bool {
	for _, seen := range append([]*project.Node{node}, node.Lifted()...) {
		for above := seen; above != nil; above = above.Parent {
			if c.on().Holds(above) {
				return true
			}
		}
	}
	return false
}

// hides reports whether, because of its platform, the build may keep players from a control.
func (b *Build) hides(c control) bool {
	if value, known := b.decides(c.fn, c.value); known {
		return value == (c.name == "disabled")
	}
	if c.value != nil && b.game.asksPlatform(resolve.Expr{Func: c.fn, Syntax: c.value}) {
		return true
	}
	return slices.ContainsFunc(b.game.Flow.Graph(c.fn).Tests(c.site), func(test *flow.Test) bool {
		if value, known := b.decides(c.fn, test.Cond); known && test.Case == nil {
			return (value == test.Holds) != c.shows()
		}
		return b.game.asksPlatform(resolve.Expr{Func: c.fn, Syntax: test.Cond})
	})
}

// hidesWayTo reports whether the build may hide a control by which players get to a function:
// its button, or the button of the menu which has that one, and so on.
func (b *Build) hidesWayTo(target *resolve.Func) bool {
	g := b.game
	hidden := b.hidden.Get(func() []control { return lists.Filter(g.controls(), b.hides) })
	if len(hidden) == 0 {
		return false
	}
	funcs := []*resolve.Func{target}
	for i := 0; i < len(funcs); i++ {
		if g.CallGraph.Ascend(funcs[i], func(edge *flow.Edge) flow.Verdict {
			nodes := entrances(edge)
			if slices.ContainsFunc(hidden, func(c control) bool {
				// A control that cannot be found may be any of its script's.
				lost := len(c.on().Nodes) == 0 && edge.To.Func != nil && edge.To.Func.Class == c.fn.Class
				return lost || slices.ContainsFunc(nodes, c.holds)
			}) {
				return flow.Stop
			}
			for _, node := range nodes {
				for _, opener := range g.openers(node) {
					funcs = lists.AppendNew(funcs, opener)
				}
			}
			return flow.Follow
		}) != nil {
			return true
		}
	}
	return false
}

// entrances returns the nodes that start the code at an edge: a button that is pressed, or a node that gets ready.
func entrances(edge *flow.Edge) []*project.Node {
	switch edge.Kind {
	case flow.Fired:
		return edge.Connection.On.Nodes
	case flow.Callback:
		return edge.To.Func.Class.Self().Nodes
	}
	return nil
}

// openers returns the functions that bring a node before the player, short of starting a session.
func (g *Game) openers(node *project.Node) (funcs []*resolve.Func) {
	for _, c := range g.controls() {
		if c.shows() && c.holds(node) {
			funcs = append(funcs, c.fn)
		}
	}
	for _, seen := range append([]*project.Node{node}, node.Lifted()...) {
		if seen.Scene == nil || slices.Contains(g.MainScenes(), seen.Scene) {
			continue
		}
		for _, change := range g.Ops.SceneChanges(seen.Scene) {
			funcs = append(funcs, change.Func)
		}
		for _, add := range g.Ops.AddsOf(seen.Scene) {
			funcs = append(funcs, add.Func)
		}
	}
	return slices.DeleteFunc(funcs, g.Ops.Starts)
}
